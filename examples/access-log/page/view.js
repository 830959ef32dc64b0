// What the page shows. Whatever comes from a record is set as text, and never parsed as HTML.
import { KEPT } from "../update.ts";

const HISTORY_SECONDS = 60;
/** Senders work in bursts, so the figure is an average. */
const AVERAGED_SECONDS = 5;

const byId = (id) => document.getElementById(id);
const format = (number) => number.toLocaleString("en", { maximumFractionDigits: number < 10 ? 1 : 0 });

/** The entries that came in each second, the present one last. */
const history = Array(HISTORY_SECONDS).fill(0);
let second = 0;
let accepted = 0;
/** While the lists are paused, what they have not shown, as one update. */
let held;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** A button that shows the fields in full, in a dialog, where they stay while the lists move on. */
function opener(label, title, fields, className) {
  const button = element("button", label, className);
  button.onclick = () => {
    const terms = Object.entries(fields).map((
      [name, value],
    ) => [element("dt", name), element("dd", `${value}`)]);
    byId("reader-title").textContent = title;
    byId("fields").replaceChildren(...terms.flat());
    byId("reader").showModal();
    byId("fields").scrollTop = 0;
  };
  return button;
}
byId("close").onclick = () => byId("reader").close();

function rowOf(entry) {
  const { time, remote_ip, request, response, bytes } = entry;
  const row = document.createElement("tr");
  const requestCell = document.createElement("td");
  requestCell.append(opener(request.trim() || "(empty)", "Entry", entry));
  row.append(
    element("td", time),
    element("td", remote_ip),
    requestCell,
    element("td", response, `status-${Math.floor(response / 100)}`),
    element("td", bytes === null ? "-" : format(bytes)),
  );
  return row;
}

function itemOf({ message, text }) {
  const item = document.createElement("li");
  item.append(
    element("p", message),
    element("code", text),
    opener("Read in full", "Rejected line", { reason: message, line: text }, "quiet"),
  );
  return item;
}

function addOnTop(list, children, replace) {
  if (replace) list.replaceChildren();
  list.prepend(...children.reverse());
  while (list.children.length > KEPT) list.lastChild.remove();
}

/** By the clock, since a tab in the background gets few ticks. */
function showRate(arrived = 0) {
  const now = Math.floor(performance.now() / 1000);
  for (second = Math.max(second, now - HISTORY_SECONDS); second < now; second++) {
    history.shift();
    history.push(0);
  }
  history[HISTORY_SECONDS - 1] += arrived;

  const lately = history.slice(-AVERAGED_SECONDS).reduce((sum, count) => sum + count);
  byId("rate").textContent = format(lately / (AVERAGED_SECONDS - 1 + performance.now() / 1000 % 1));
  const peak = Math.max(1, ...history);
  const points = history.map((count, x) => `${x},${20 - 20 * count / peak}`);
  byId("history").setAttribute("points", `0,20 ${points.join(" ")} ${HISTORY_SECONDS - 1},20`);
}
setInterval(showRate, 1000);

function showLists({ first, entries, rejections }) {
  if (held) {
    if (first) held = { first, entries: [], rejections: [] };
    held.entries = [...held.entries, ...entries].slice(-KEPT);
    held.rejections = [...held.rejections, ...rejections].slice(-KEPT);
    return;
  }
  addOnTop(byId("entries"), entries.map(rowOf), first);
  addOnTop(byId("rejections"), rejections.map(itemOf), first);
}

byId("pause").onclick = () => {
  const missed = held;
  held = missed ? undefined : { first: false, entries: [], rejections: [] };
  byId("pause").textContent = held ? "Resume" : "Pause";
  if (missed) showLists(missed);
};

function showFaults(faults) {
  const list = byId("faults");
  const newestFirst = faults.toReversed();
  byId("failed").hidden = faults.length === 0;
  // Replacing them would undo a selection.
  if (list.textContent === newestFirst.join("")) return;
  list.replaceChildren(...newestFirst.map((fault) => element("li", fault)));
}

export function showUpdate(update) {
  showStatus("Live", "live");
  byId("board").hidden = false;
  byId("accepted").textContent = format(update.accepted);
  byId("rejected").textContent = format(update.rejected);
  showLists(update);
  showFaults(update.faults);
  showRate(update.first ? 0 : update.accepted - accepted);
  accepted = update.accepted;
}

export function showStatus(text, className = "") {
  const status = byId("status");
  // A screen reader announces every change.
  if (status.textContent !== text) Object.assign(status, { textContent: text, className });
}

export function showCommand(withToken) {
  const header = withToken ? ' -H "Authorization: Bearer $ACCESS_LOG_TOKEN"' : "";
  byId("command").textContent =
    `curl${header} --data-binary @examples/access-log/sample.ndjson ${location.origin}/logs`;
}

/** @param {(() => void) | undefined} signOut */
export function offerSignOut(signOut) {
  Object.assign(byId("sign-out"), { hidden: !signOut, onclick: signOut });
}

/** @returns {Promise<string>} */
export function askForToken(refusal = "") {
  const [form, input] = [byId("login"), byId("token")];
  byId("board").hidden = true;
  byId("reader").close();
  form.hidden = false;
  byId("refusal").textContent = refusal;
  input.ariaInvalid = String(refusal !== "");
  input.focus();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(input.value.trim());
      form.reset();
      form.hidden = true;
    };
  });
}
