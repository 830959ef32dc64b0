import { assert, assertEquals, assertRejects, assertStringIncludes, assertThrows } from "@std/assert";
import { type EventSourceOptions, Framing, fromEventSource, SimpleStringSchema } from "../../mod.ts";
import { drain, text } from "../support/streams.ts";
import { type Cases, type OpenFeed, QUICKLY as reconnect, type Reply, tick, ticks, upTo } from "./plans.ts";

const strings = new SimpleStringSchema();
const untilDone = Framing.sse({ endMarker: "[DONE]" });
const NO_MORE = { status: 204 };

/** Reads these replies, each a response's text if it is a string, and then a 204. */
async function follow(open: OpenFeed, replies: (string | Reply)[], options: EventSourceOptions<string> = {}) {
  const feed = await open([
    ...replies.map((each) => typeof each === "string" ? { send: [each] } : each),
    NO_MORE,
  ]);
  const { records, error } = await drain(
    fromEventSource(feed.url, strings, { reconnect, ...options }).entries(),
  );
  const visits = await feed.visits();
  return {
    data: records.map(({ record }) => record).join(" "),
    ids: records.map(({ context }) => context.id),
    sent: visits.map(({ headers }) => headers["last-event-id"]),
    code: error?.code,
    visits,
  };
}

/** The wait that the first reply leads to. */
async function firstDelay(open: OpenFeed, reply: Reply): Promise<number> {
  let delay = NaN;
  const onRetry = (_: unknown, { delayMs }: { delayMs: number }) =>
    Promise.reject(new RangeError(`${delay = delayMs}`));
  const { url } = await open([reply]);
  await assertRejects(
    () => Array.fromAsync(fromEventSource(url, strings, { reconnect: { onRetry } })),
    RangeError,
  );
  return delay;
}

export const eventCases: Cases = {
  async "200 cuts, with an id on only every third event"(open) {
    for (const rewind of [0, 3]) {
      const feed = await open({ cuts: 200, count: 1500, seed: 3, rewind, idEvery: 3 });
      const stream = fromEventSource(feed.url, ticks, { reconnect, framing: untilDone });
      assertEquals(await Array.fromAsync(stream), upTo(1500).map((n) => tick(n)));
    }
  },

  async "an orderly close is the end, unless it may reconnect; then 204 is"(open) {
    const replies = ["id: 1\ndata: a\n\n", "data: b\n\n"];
    const once = await follow(open, replies, { reconnect: false });
    assertEquals([once.data, once.code], ["a", undefined]);
    const { data, ids, sent, code } = await follow(open, replies);
    assertEquals([data, ids, sent, code], ["a b", ["1", "1"], [undefined, "1", "1"], undefined]);
    assertEquals((await follow(open, replies, { framing: untilDone })).code, "truncated");
  },

  async "an unfinished event gives neither data nor id"(open) {
    const replies = ["id: 1\ndata: a\n\nid: 2\ndata: b\n", "id: 2\ndata: bc\n\n"];
    const { data, sent } = await follow(open, replies);
    assertEquals([data, sent], ["a bc", [undefined, "1", "2"]]);
    assertEquals((await follow(open, replies, { reconnect: false })).code, "truncated");
  },

  async "a sloppy end marker or an error is final, even with no newline"(open) {
    const endings = {
      "data: [DONE]": undefined,
      "data: [DONE] \r\n": undefined,
      "event: error\ndata: no": "remote",
      "error: no": "remote",
      'error: {"message":"context is full"}\n\ndata: [DONE]\n\n': "remote",
    };
    for (const [ending, expected] of Object.entries(endings)) {
      const { data, code, sent } = await follow(open, [`id: 1\ndata: a\n\n${ending}`], {
        framing: untilDone,
      });
      assertEquals([data, code, sent.length], ["a", expected, 1], ending);
    }
  },

  async "an event that gives no record moves the id, and an empty id clears it"(open) {
    const replies = [
      "id: 1\n\ndata: a\n\n",
      "data: a\n\nid: 2\nevent: other\ndata: x\n\n",
      "id:\ndata: b\n\n",
    ];
    const { data, sent } = await follow(open, replies, { framing: Framing.sse({ events: ["message"] }) });
    assertEquals([data, sent], ["a b", [undefined, "1", "2", undefined]]);
  },

  async "an id goes back in UTF-8, and a replay does not move it back"(open) {
    const { data, sent } = await follow(open, [
      "id: 1\ndata: a\n\nid: é🍷\ndata: b\n\n",
      "id: 1\ndata: a\n\nid: é🍷\ndata: b\n\n",
    ]);
    assertEquals([data, sent], ["a b", [undefined, "é🍷", "é🍷"]]);
  },

  async "new events are kept, whatever their ids"(open) {
    const event = (data: string, id = "") => `${id && `id: ${id}\n`}data: ${data}\n\n`;
    assertEquals((await follow(open, [event("a") + event("a"), event("a")])).data, "a a a");
    const renumbered = [event("a", "1") + event("b", "2"), event("c", "1") + event("b", "2")];
    assertEquals((await follow(open, renumbered)).data, "a b c b");
    const repeated = [event("a", "1") + event("b"), event("b") + event("b")];
    assertEquals((await follow(open, repeated)).data, "a b b");
  },

  async "starts after a saved id"(open) {
    for (const options of [{ lastEventId: "7" }, { headers: { "Last-Event-ID": "7" } }]) {
      const { data, sent } = await follow(
        open,
        ["id: 7\ndata: old\n\ndata: a\n\nid: 8\ndata: b\n\n"],
        options,
      );
      assertEquals([data, sent], ["old a b", ["7", "8"]]);
      assertEquals((await follow(open, ["data: a\n\n"], options)).data, "a");
      assertEquals((await follow(open, ["id: 6\ndata: a\n\n", "id: 7\ndata: b\n\n"], options)).data, "a b");
    }
  },

  async "a POST is sent again to resume, but never to start an answer over"(open) {
    const resumed = await follow(open, [{ status: 429 }, "id: 1\ndata: a\n\n"], { body: "question" });
    const requests = resumed.visits.map((
      { method, headers },
    ) => [method, headers["content-length"], headers.accept]);
    assertEquals(requests, Array(3).fill(["POST", "8", "text/event-stream"]));
    const ended = await follow(open, ["data: a\n\n"], { body: "question" });
    assertEquals([ended.data, ended.code, ended.sent.length], ["a", undefined, 1]);
    for (const options of [{ body: "question" }, { framing: untilDone }]) {
      const cut = await follow(open, [{ send: ["data: a\n\n"], then: "cut" }], options);
      assertEquals([cut.data, cut.code, cut.sent.length], ["a", "truncated", 1]);
    }
  },

  async "waits as long as retry or Retry-After says"(open) {
    const date = new Date(Date.now() + 3_600_000).toUTCString();
    const expected: [Reply, number, number][] = [
      [{ send: ["retry: 40000\n\n"] }, 40_000, 55_000],
      [{ send: ["retry: 10\n"] }, 10, 15],
      [{ status: 429, headers: { "retry-after": "120" } }, 120_000, 120_250],
      [{ status: 503, headers: { "retry-after": date } }, 3_000_000, 3_600_250],
      [{ status: 503, headers: { "retry-after": "soon" } }, 250, 500],
    ];
    for (const [reply, least, most] of expected) {
      const delay = await firstDelay(open, reply);
      assert(delay >= least && delay <= most, `${JSON.stringify(reply)} gave ${delay}`);
    }
  },

  async "an answer that is no event stream is an error that keeps the server's text"(open) {
    for (
      const [type, body, code] of [
        ["text/html", "<p>Sign in", "malformed"],
        ["application/json", '{"choices":[]}', "malformed"],
        ["application/json", '{"error":{"message":"no model is loaded"}}', "remote"],
      ]
    ) {
      const feed = await open([{ status: 200, headers: { "content-type": type }, body }]);
      const { error } = await drain(fromEventSource(feed.url, strings, { reconnect }));
      assertEquals([error?.code, text(error?.bytes), (await feed.visits()).length], [code, body, 1]);
      assertStringIncludes(error!.message, body);
    }
  },

  async "of two media types the last counts"(open) {
    const headers = { "content-type": "application/json, text/event-stream" };
    assertEquals((await follow(open, [{ status: 200, headers, body: "data: a\n\n" }])).data, "a");
  },

  async "a fetch that fails is retried, and its error does not bring the URL along"(open) {
    const { url } = await open([{ send: ["data: a\n\n"] }]);
    let calls = 0;
    const fetch = (request: Request) =>
      Promise.reject(new TypeError(`${++calls}`, { cause: new Error(request.url) }));
    const stream = fromEventSource(`${url}?k=abc`, strings, {
      fetch,
      reconnect: { ...reconnect, maxAttempts: 2 },
    });
    const { error } = await drain(stream);
    assertEquals([calls, error?.code, error?.cause, error?.message.includes("abc")], [
      3,
      "unavailable",
      undefined,
      false,
    ]);
    assertThrows(() => fromEventSource(url, strings, { framing: Framing.lines() }), TypeError, "decode()");
  },
};
