import { assert, assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import {
  type Cursor,
  Framing,
  fromWebSocket,
  JsonDeserializationSchema,
  SimpleStringSchema,
  Types,
} from "../../mod.ts";
import { bytes, drain, sleep } from "../support/streams.ts";
import { type Cases, numbers, QUICKLY as reconnect, ticks, upTo } from "./plans.ts";

const send = (...ns: number[]) => ns.map((n) => `{"n":${n}}`);
const at = (url: string) => (cursor?: Cursor) => `${url.replace("http", "ws")}?cursor=${cursor ?? ""}`;
const cursor = ({ n }: { n: number }) => n;
const strings = new SimpleStringSchema();

export const socketCases: Cases = {
  async "text, binary and empty messages are each one message"(open) {
    const feed = await open([{ send: ["a\nb", [...bytes("é")], "", "z".repeat(70_000), "c"] }]);
    assertEquals(await Array.fromAsync(fromWebSocket(feed.url, strings)), [
      "a\nb",
      "é",
      "",
      "z".repeat(70_000),
      "c",
    ]);
  },

  async "a framing reads across messages, and a line that was cut is forgotten"(open) {
    const feed = await open([{ send: ['{"n"', ':1}\n{"n":2'], then: 1001 }, {
      send: ['{"n":25}\n{"n":', "3}"],
    }]);
    const stream = fromWebSocket(feed.url, ticks, { framing: Framing.lines(), reconnect });
    assertEquals(numbers(await Array.fromAsync(stream)), [1, 25, 3]);
  },

  async "close codes"(open) {
    const outcome = async (code: number, options = {}) => {
      const feed = await open([{ send: send(1), then: code, reason: "why" }, { send: send(2) }]);
      const { records, error } = await drain(fromWebSocket(feed.url, ticks, options));
      if (error?.code === "remote") assertStringIncludes(error.message, `${code}: why`);
      return [numbers(records), error?.code, error?.context?.closeCode];
    };
    for (const code of [1000, 1005]) {
      assertEquals(await outcome(code, { reconnect }), [[1], undefined, undefined]);
    }
    assertEquals(await outcome(1000, { requireEnd: true }), [[1], "truncated", undefined]);
    for (const code of [1001, 1011, 1012, 1013, 4429]) {
      assertEquals(await outcome(code), [[1], "remote", code]);
      assertEquals(await outcome(code, { reconnect }), [[1, 2], undefined, undefined]);
    }
    for (const code of [1002, 1003, 1007, 1008, 1009, 3000, 4001, 4401]) {
      assertEquals(await outcome(code, { reconnect }), [[1], "remote", code]);
    }
  },

  async "a server that answers without upgrading is not tried again"(open) {
    const feed = await open([{ status: 200, body: "<html>" }]);
    const { error } = await drain(fromWebSocket(feed.url, ticks, { reconnect }));
    assertEquals([error?.code, error?.context?.status, (await feed.visits()).length], ["remote", 200, 1]);
  },

  async "subscribes with the cursor, offers protocols, and leaves with 1000"(open) {
    const feed = await open([{ send: send(7, 8), then: "stay open" }]);
    const subscribe = (from?: Cursor) => ["hello", `from ${from}`];
    for await (
      const { n } of fromWebSocket(feed.url, ticks, {
        cursor,
        after: 7,
        replays: "cursor",
        subscribe,
        protocols: ["v2", "v1"],
      })
    ) {
      assertEquals(n, 8);
      break;
    }
    const [{ received, closeCode, headers }] = await feed.visits(([visit]) => visit.closed);
    assertEquals([received, closeCode], [["hello", "from 7"], 1000]);
    assertEquals(headers["sec-websocket-protocol"].split(/, ?/), ["v2", "v1"]);
  },

  async "a cursor of 0, one past 2^53, and one that was saved as text"(open) {
    const longs = new JsonDeserializationSchema(Types.LONG);
    const feed = await open([
      { send: ["0"], then: "cut" },
      { send: ["0", "9007199254740992"], then: "cut" },
      { send: ["9007199254740992", "9007199254740993"] },
    ]);
    const options = { reconnect, cursor: (n: bigint) => n };
    assertEquals(await Array.fromAsync(fromWebSocket(at(feed.url), longs, options)), [
      0n,
      2n ** 53n,
      2n ** 53n + 1n,
    ]);
    const resumed = fromWebSocket(at(feed.url), longs, {
      ...options,
      replays: "cursor",
      after: "9007199254740992",
    });
    assertEquals(await Array.fromAsync(resumed), [2n ** 53n + 1n]);
  },

  async "a faulty cursor function is not taken for bad data"(open) {
    const { url } = await open([{ send: send(1, 2) }]);
    const { records, error } = await drain(
      fromWebSocket(at(url), ticks, { onError: "skip", cursor: ({ n }) => n > 1 ? NaN : n }),
    );
    assertEquals(numbers(records), [1]);
    assertStringIncludes(error!.message, "cursor must return");
    assertThrows(() => fromWebSocket(url, ticks, { cursor }), TypeError, "must learn the cursor");
    assertThrows(() => fromWebSocket(url, ticks, { after: 1 }), TypeError, "needs the cursor");
  },

  async "a full queue with no way to catch up is delivered in batches, and then fails"(open) {
    const feed = await open([{ send: send(...upTo(2000)), then: "stay open" }]);
    const batches = fromWebSocket(feed.url, ticks, { reconnect, maxQueuedBytes: 20_000 }).batches();
    const first = (await batches.next()).value;
    await feed.visits(([visit]) => visit.closed);
    const { records, error } = await drain(batches);
    const taken = numbers([first, ...records].flat());
    assertEquals([taken, error?.code], [upTo(taken.length), "too_large"]);
    assert(
      taken.length > 400 && taken.length < 1000 && records.length <= 1,
      `${taken.length} in ${records.length}`,
    );
  },

  async "a sender ten times faster than the consumer loses nothing, and little waits at a time"(open) {
    const feed = await open({ count: 3000, padding: 1000, burst: 100 });
    const stream = fromWebSocket(at(feed.url), ticks, { reconnect, cursor, maxQueuedBytes: 100_000 });
    const taken = [];
    for await (const { n } of stream) if (taken.push(n) % 10 === 0) await sleep(1);
    assertEquals(taken, upTo(3000));
    assert((await feed.visits()).length > 5, "The queue was never full");
  },
};
