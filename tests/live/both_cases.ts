// What holds for either source.
import { assert, assertEquals, assertRejects, assertStringIncludes, assertThrows } from "@std/assert";
import { inspect } from "node:util";
import {
  type DeserializationError,
  type FeedOptions,
  Framing,
  fromEventSource,
  fromWebSocket,
  type Infer,
  JsonDeserializationSchema,
} from "../../mod.ts";
import { drain, sleep, text } from "../support/streams.ts";
import { type Cases, numbers, QUICKLY, Tick, tick, ticks, upTo } from "./plans.ts";

type Options = FeedOptions<Infer<typeof Tick>>;

const SOURCES = {
  fromWebSocket: {
    follow: (url: string, options?: Options, schema = ticks) =>
      fromWebSocket((cursor) => cursor ? `${url}?cursor=${cursor}` : url, schema, {
        cursor: ({ n }) => n,
        ...options,
      }),
    message: (data: string, _id?: number) => data,
    ending: {},
  },
  fromEventSource: {
    follow: (url: string, options?: Options, schema = ticks) => fromEventSource(url, schema, options),
    message: (data: string, id?: number) => `${id ? `id: ${id}\n` : ""}data: ${data}\n\n`,
    ending: { framing: Framing.sse({ endMarker: "[DONE]" }) },
  },
};

const untilZero = new JsonDeserializationSchema(Tick, { isEndOfStream: ({ n }) => n === 0 });
const reconnect = QUICKLY;

function casesOf({ follow, message, ending }: (typeof SOURCES)["fromWebSocket"]): Cases {
  const send = (...ns: number[]) => ns.map((n) => message(`{"n":${n}}`, n));
  const cutCase = (seed: number, rewind: number, options?: Options): Cases[string] => async (open) => {
    const feed = await open({ cuts: 200, count: 1500, seed, rewind });
    const stream = follow(feed.url, { reconnect, ...ending, ...options });
    assertEquals(await Array.fromAsync(stream), upTo(1500).map((n) => tick(n)));
    assertEquals([(await feed.visits()).length, stream.stats.records], [201, 1500]);
  };
  return {
    "200 cuts, resumed after the cursor": cutCase(1, 0),
    "200 cuts, resumed at the cursor or before it": cutCase(2, 5),
    "200 cuts, with replays known by their cursors": cutCase(3, 5, { replays: "cursor" }),

    async "connects only when read"(open) {
      const feed = await open([{ send: send(1) }]);
      const stream = follow(feed.url);
      await sleep(20);
      assertEquals(await feed.visits(), []);
      assertEquals(numbers(await Array.fromAsync(stream)), [1]);
    },

    async "a cut is an error, and nothing reconnects unasked"(open) {
      const feed = await open([{ send: send(1, 2), then: "cut" }]);
      const { records, error } = await drain(follow(feed.url));
      assertEquals([numbers(records), error?.code, error?.index], [[1, 2], "truncated", 2]);
      assertEquals((await feed.visits()).length, 1);
    },

    async "reconnects only once every record has been taken"(open) {
      const feed = await open([{ send: send(1, 2, 3), then: "cut" }, { send: send(3, 4, 0) }]);
      const reader = follow(feed.url, { reconnect }, untilZero).getReader();
      assertEquals((await reader.read()).value?.n, 1);
      await sleep(50);
      assertEquals((await feed.visits()).length, 1);
      for (const n of [2, 3, 4, undefined]) assertEquals((await reader.read()).value?.n, n);
    },

    async "the end element closes the connection for good, even straight after a reconnect"(open) {
      const feed = await open([{ send: send(5), then: "cut" }, { send: send(0, 6), then: "stay open" }]);
      assertEquals(numbers(await Array.fromAsync(follow(feed.url, { reconnect }, untilZero))), [5]);
      assertEquals((await feed.visits((visits) => visits[1].closed)).length, 2);
    },

    async "opens the schema once, and positions run on across connections"(open) {
      let opened = 0;
      const schema = Object.assign(new JsonDeserializationSchema(Tick), { open: () => void opened++ });
      const feed = await open([{ send: send(1), then: "cut" }, { send: [...send(2), message("{")] }]);
      const { records, error } = await drain(follow(feed.url, { reconnect }, schema).entries());
      assertEquals([opened, records.map(({ context }) => context.index)], [1, [0, 1]]);
      assertEquals([error?.code, error?.index, (await feed.visits()).length], ["malformed", 2, 2]);
    },

    async "retries 408, 429 and 5xx, and no other status"(open) {
      const feed = await open([...[408, 429, 500, 503].map((status) => ({ status })), { send: send(1, 0) }]);
      assertEquals(numbers(await Array.fromAsync(follow(feed.url, { reconnect }, untilZero))), [1]);
      for (const status of [400, 401, 403, 404, 410]) {
        const refusing = await open([{ status }]);
        const { error } = await drain(follow(refusing.url, { reconnect }));
        assertEquals([error?.code, error?.context?.status], ["remote", status]);
        assertEquals((await refusing.visits()).length, 1);
      }
    },

    async "backs off with jitter, starts over after progress, and gives up"(open) {
      const feed = await open([{ status: 503 }, { then: "cut" }, { send: send(1), then: "cut" }, {
        status: 502,
      }]);
      const retries: { attempt: number; delayMs: number }[] = [];
      const { error } = await drain(follow(feed.url, {
        reconnect: {
          initialDelayMs: 4,
          maxDelayMs: 16,
          maxAttempts: 4,
          onRetry: (_, retry) => retries.push(retry),
        },
      }));
      assertEquals([retries.map((retry) => retry.attempt), error?.context?.status], [
        [1, 2, 1, 2, 3, 4],
        502,
      ]);
      [4, 8, 4, 8, 16, 16].forEach((most, i) =>
        assert(retries[i].delayMs >= most / 2 && retries[i].delayMs <= most)
      );
      assertEquals(new Set(retries.map((retry) => retry.delayMs)).size, 6);
    },

    async "notices silence, before the answer and after it"(open) {
      for (const then of ["no answer", "stay open"] as const) {
        const feed = await open([{ then }]);
        assertEquals((await drain(follow(feed.url, { idleTimeoutMs: 30 }))).error?.code, "timeout");
        await feed.visits((visits) => visits.every((visit) => visit.closed));
      }
      const feed = await open([{ send: send(1), then: "stay open" }, { send: send(1, 2, 0) }]);
      const stream = follow(feed.url, { idleTimeoutMs: 200, reconnect }, untilZero);
      assertEquals(numbers(await Array.fromAsync(stream)), [1, 2]);
    },

    async "cancelling or aborting closes the connection, at any stage"(open) {
      for (const then of ["no answer", "stay open"] as const) {
        const feed = await open([{ then }]);
        const reader = follow(feed.url, { reconnect }).getReader();
        const read = reader.read();
        await feed.visits((visits) => visits.length);
        await reader.cancel();
        assert((await read).done);
        assertEquals((await feed.visits(([visit]) => visit.closed)).length, 1);
      }
      const feed = await open([{ status: 503 }]);
      const stop = new AbortController();
      const onRetry = () => void setTimeout(() => stop.abort(new RangeError("enough")));
      const stream = follow(feed.url, { signal: stop.signal, reconnect: { initialDelayMs: 1e7, onRetry } });
      await assertRejects(() => Array.fromAsync(stream), RangeError, "enough");
    },

    async "a bad message is set aside once, though it is replayed"(open) {
      const bad = message("oops");
      const feed = await open([
        { send: [...send(1), bad, ...send(2), bad], then: "cut" },
        { send: [...send(1), bad, ...send(2), bad, bad], then: "cut" },
        { send: [bad, bad, ...send(3), bad, ...send(0)] },
      ]);
      const dead: string[] = [];
      const stream = follow(
        feed.url,
        { reconnect, onError: (error) => dead.push(text(error.bytes)) },
        untilZero,
      );
      assertEquals(numbers(await Array.fromAsync(stream)), [1, 2, 3]);
      assertEquals([dead, stream.stats.rejected], [["oops", "oops", "oops", "oops"], 4]);
    },

    async "a message over the limit can be skipped"(open) {
      const feed = await open([{ send: [...send(1), message(`"${"x".repeat(200_000)}"`), ...send(2)] }]);
      const codes: string[] = [];
      const stream = follow(feed.url, { maxMessageBytes: 100, onError: (error) => codes.push(error.code) });
      assertEquals([numbers(await Array.fromAsync(stream)), codes], [[1, 2], ["too_large"]]);
    },

    async "makes the headers anew for each connection, and sends a login as one"(open) {
      const feed = await open([{ status: 503 }, { send: send(0) }]);
      let count = 0;
      const headers = () => Promise.resolve({ "x-token": `t${++count}` });
      await Array.fromAsync(
        follow(feed.url.replace("//", "//ann:p%40ss@"), { reconnect, headers }, untilZero),
      );
      const login = `Basic ${btoa("ann:p@ss")}`;
      const seen = (await feed.visits()).map(({ headers }) => [headers["x-token"], headers.authorization]);
      assertEquals(seen, [["t1", login], ["t2", login]]);
    },

    async "no error shows a credential, even one that the server quotes"(open) {
      const [password, query, path, bearer, cookie] = [
        "pw-3f9",
        "q-81c2e7/+a",
        "p".repeat(9) + "0123456",
        "b-55d0a1c4e9b7",
        "c-7a7a01",
      ];
      const all = [password, query, encodeURIComponent(query), path, bearer, cookie].join(" ");
      const options = { headers: { authorization: `Bearer ${bearer}`, cookie: `a=b; id=${cookie}` } };
      const address = (url: string) =>
        `${url.replace("//", `//ann:${password}@`)}/${path}?k=${encodeURIComponent(query)}`;
      const reported = new JsonDeserializationSchema(Tick, { remoteError: (message) => message.error });
      const errors: DeserializationError[] = [];
      for (
        const reply of [
          { status: 401, body: `unknown: ${all}` },
          { status: 401, body: `${"-".repeat(290)}${bearer}` },
          { then: "cut" as const },
          { then: 1008, reason: all },
          { send: [message(JSON.stringify({ error: all }))] },
          { send: [message(`{"n":"${bearer}"}`)] },
        ]
      ) {
        const feed = await open([reply]);
        const onError = (error: DeserializationError) => errors.push(error);
        const { error } = await drain(follow(address(feed.url), { ...options, onError }, reported));
        if (error) errors.push(error);
      }
      assert(errors.length >= 5);
      const shown = errors.map((error) => inspect(error, { depth: 9 }) + text(error.bytes)).join();
      for (const secret of all.split(" ")) {
        assert(!shown.includes(secret.slice(0, 8)), `${secret} is in ${shown}`);
      }
      assertStringIncludes(shown, "***");
    },

    async "a bad URL or header is refused without being quoted"(open) {
      const { url } = await open([{}]);
      for (
        const read of [
          () => follow("127.0.0.1:x?key=hunter2"),
          () => follow(url, { headers: { a: "hunter2\nb" } }),
        ]
      ) {
        const error = await assertRejects(async () => await Array.fromAsync(read()), TypeError);
        assert(!inspect(error).includes("hunter2"));
      }
      assertThrows(() => follow(url, { reconnect: { maxAttempts: 0 } }), TypeError, "maxAttempts");
      assertThrows(() => follow(url, { idleTimeoutMs: -1 }), TypeError, "idleTimeoutMs");
    },
  };
}

export const bothCases: Cases = Object.fromEntries(
  Object.entries(SOURCES).flatMap(([source, how]) =>
    Object.entries(casesOf(how)).map(([name, run]) => [`${source}: ${name}`, run])
  ),
);
