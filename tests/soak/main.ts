// deno task soak [--runtime deno|workerd] [--senders N] [--hostile N] [--rounds N] [--seed N]
// Many uploads and sockets at once, on loopback, with cuts, stalls and failing sinks. Whatever was reported
// as accepted must have been stored, nothing out of order, and the server must stay up under a 128 MB heap
// while hostile senders take all that they can. The first round weighs the server, and the others time pings.
import { assert, assertEquals } from "@std/assert";
import { parseArgs } from "node:util";
import { ndjson, numbered, Route } from "../hono/client.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { sleep } from "../support/streams.ts";
import { BOMBS, GRINDERS, HOARDERS, isAllowed } from "./hostile.ts";
import type { Pings } from "./ping.ts";
import { SENDERS } from "./senders.ts";
import { BUDGET_BYTES, MIB, serveSmall, type SmallServer } from "./server.ts";

const ROUND_LIMIT_MS = 120_000;
/** What the budget cannot count: the program, each connection's chunks, and the app's log of what it stored. */
const OVERHEAD_BYTES = 48 * MIB;

const number = (value: number) => ({ type: "string", default: String(value) }) as const;
const { values: flags } = parseArgs({
  args: Deno.args,
  options: {
    runtime: { type: "string" },
    senders: number(200),
    hostile: number(50),
    rounds: number(3),
    seed: number(1),
  },
});

function randomBelow(seed: number): (limit: number) => number {
  let state = seed % 0x7ffffffe + 1;
  return (limit) => (state = state * 48271 % 0x7fffffff) % limit;
}

function withinLimit<T>(sending: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error(`Still waiting after ${ROUND_LIMIT_MS} ms`)),
      ROUND_LIMIT_MS,
    );
    sending.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

const senders = Object.entries(SENDERS);
const hostiles = Object.entries({ ...HOARDERS, ...GRINDERS, ...BOMBS });
const mib = (bytes: number) => `${Math.round(bytes / MIB)} MiB`;
let passed = 0;
let failed = 0;

/** Counts a check, and gives its result if it passed. */
async function check<T>(name: string, work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    const result = await withinLimit(Promise.resolve(work()));
    passed++;
    return result;
  } catch (error) {
    failed++;
    console.log(`FAILED: ${name}: ${String(error).slice(0, 500)}`);
  }
}

/** Runs every sender at once. The hostile ones hold what they can until the honest ones have finished. */
async function runRound(name: string, server: SmallServer, seeds: (limit: number) => number): Promise<void> {
  await server.get("hold/true");
  const honest = Promise.all(Array.from({ length: Number(flags.senders) }, (_, i) => {
    const [kind, send] = senders[i % senders.length];
    const below = randomBelow(seeds(2 ** 30));
    const base = `${server.url}${4 + below(2)}/`;
    return check(`${name}, sender ${i}, ${kind}`, () => send((setup) => new Route(base, setup), below));
  }));
  const released = honest.then(() => server.get("hold/false"));
  const answers = await Promise.all(Array.from({ length: Number(flags.hostile) }, (_, i) => {
    const [kind, hostile] = hostiles[i % hostiles.length];
    return check(`${name}, ${kind}`, async () => {
      const answer = await hostile.send(server.url, released);
      assert(isAllowed(hostile, answer), `answered ${answer}`);
      return answer;
    });
  }));
  await released;

  const { body } = await new Route(`${server.url}5/`).post(ndjson(numbered(3)));
  assertEquals(body, { accepted: 3, rejected: 0, ended: false }, "the server has stopped working");
  const counts = await honest;
  const stored = counts.reduce((sum: number, count) => sum + (count ?? 0), 0);
  const lost = counts.filter((count) => count === undefined).length;
  const tally = Object.entries(Object.groupBy(answers, String)).map(([code, all]) =>
    `${all!.length} x ${code}`
  );
  console.log(
    `${name}: ${counts.length} honest senders stored ${stored} records, and ${lost} lost any or failed`,
  );
  console.log(`  ${answers.length} hostile senders got ${tally.join(", ")}`);
}

async function whilePinging(server: SmallServer, round: () => Promise<void>): Promise<void> {
  const thread = new Worker(new URL("ping.ts", import.meta.url), { type: "module" });
  const ask = (message: string) =>
    new Promise<Pings>((resolve) => {
      thread.onmessage = ({ data }) => resolve(data);
      thread.postMessage(message);
    });
  await ask(server.url);
  await round();
  const { waitsMs, peakBytes } = await ask("report");
  thread.terminate();
  waitsMs.sort((a, b) => a - b);
  const [median, worst] = [waitsMs[waitsMs.length >> 1], waitsMs.at(-1)!].map(Math.round);
  console.log(`  ${waitsMs.length} pings waited ${median} ms at the median, and ${worst} ms at worst`);
  console.log(`  the budget counted ${mib(peakBytes)} at most, of ${mib(BUDGET_BYTES)}`);
}

/** This forces collections, so it is not done while pings are timed. */
async function whileWeighing(server: SmallServer, round: () => Promise<void>): Promise<void> {
  const before = await server.weigh();
  const peak = { ...before };
  for (const done = round().then(() => true); !await Promise.race([done, sleep(500)]);) {
    const { live, resident } = await server.weigh();
    peak.live = Math.max(peak.live, live);
    peak.resident = Math.max(peak.resident, resident);
  }
  const allowed = `${mib(BUDGET_BYTES)} of budget and ${mib(OVERHEAD_BYTES)} of overhead`;
  console.log(
    `  the isolate held ${mib(peak.live)} at most, from ${mib(before.live)} at rest, against ${allowed}`,
  );
  console.log(
    `  its process, with garbage and freed pages, went from ${mib(before.resident)} to ${mib(peak.resident)}`,
  );
  await check("memory", () => assert(peak.live < BUDGET_BYTES + OVERHEAD_BYTES));
}

for (const runtime of RUNTIMES.filter((each) => each === (flags.runtime ?? each))) {
  await using server = await serveSmall(runtime);
  const seeds = randomBelow(Number(flags.seed));
  for (let round = 1; round <= Number(flags.rounds); round++) {
    const measure = round === 1 ? whileWeighing : whilePinging;
    await measure(server, () => runRound(`${runtime}, round ${round}`, server, seeds));
  }
}
console.log(`${passed} passed, ${failed} failed`);
Deno.exit(failed || !passed ? 1 : 0);
