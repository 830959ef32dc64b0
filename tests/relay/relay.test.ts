import { assert, assertEquals } from "@std/assert";
import { deflateSync, gzipSync } from "node:zlib";
import { type Peer, serveWire } from "../live/wire.ts";
import { RUNTIMES, serve, serveOnDeno } from "../support/runtimes.ts";
import { sleep } from "../support/streams.ts";
import { streaming } from "./clients.ts";
import { DONE, event } from "./streams.ts";

const tick = (n: unknown) => event({ n, unknown: "é" }, "tick");

async function until<T>(get: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (let tries = 0; tries < 1000; tries++, await sleep(10)) {
    const value = await get();
    if (value) return value;
  }
  throw new Error(`It never came to ${get}`);
}

/** The body's text, with `!` after it if it broke. */
async function textOf(response: Response): Promise<string> {
  const chunks = [];
  try {
    for await (const chunk of response.body ?? []) chunks.push(chunk);
  } catch {
    chunks.push("!");
  }
  return new Blob(chunks).text();
}

for (const runtime of RUNTIMES) {
  Deno.test(`relay on ${runtime}`, async (t) => {
    await using gateway = await serve(runtime, new URL("app.ts", import.meta.url));
    const open = (upstream: string, headers = {}, path = "") =>
      fetch(gateway.url + path, {
        method: "POST",
        headers: { upstream, schema: "ticks", end: "marker", ...headers },
      });
    const heard = (upstream: string) =>
      until(async () => {
        const log = await (await fetch(gateway.url, { headers: { upstream } })).json();
        return log?.ends.length && log;
      });
    async function through(answer: (peer: Peer) => unknown, headers = {}, path = "") {
      await using upstream = await serveWire(answer);
      const response = await open(upstream.url, headers, path);
      return { response, text: await textOf(response), ...await heard(upstream.url) };
    }
    const thenStay = (text: string, last = (_: Peer) => {}) => (peer: Peer) => {
      peer.accept();
      peer.write(peer.wrap(text)).then(() => sleep(50)).then(() => last(peer));
    };

    await t.step("passes every byte, and reports what does not fit", async () => {
      const sent = `: hello\r\n\r\nid: 1\nretry: 5\n${tick(1)}${tick("x")}data: {oops\n\n${
        tick(2)
      }${DONE}: bye\n\n`;
      for (const path of ["4", "5"]) {
        const { response, text, records, rejected, ends } = await through(streaming(sent), {}, path);
        assertEquals([text, response.headers.get("content-type")], [
          sent,
          "text/event-stream; charset=utf-8",
        ]);
        assertEquals([records, rejected], [[{ n: 1 }, { n: 2 }], ["invalid", "malformed"]]);
        assertEquals(ends, [["complete", 200, null, 2]]);
      }
    });

    await t.step(
      "passes half an event at once, and cancels the upstream when the client leaves",
      async () => {
        let model!: Peer;
        await using upstream = await serveWire((peer) => thenStay(`${tick(1)}data: {"n"`)(model = peer));
        const reader = (await open(upstream.url)).body!.pipeThrough(new TextDecoderStream()).getReader();
        for (let text = ""; !text.endsWith('{"n"');) text += (await reader.read()).value;
        await reader.cancel();
        // workerd notices only when it next writes.
        await until(() => (model.write(model.wrap(" ")), model.visit.closed));
        assertEquals((await heard(upstream.url)).ends, [["left", 200, null, 1]]);
      },
    );

    await t.step("reads the upstream no faster than the client", async () => {
      let sent = 0;
      await using upstream = await serveWire(async (peer) => {
        peer.accept();
        const comment = peer.wrap(`:${"x".repeat(100_000)}\n\n`);
        for (; sent < 2000 && peer.isOpen; sent++) await peer.write(comment);
      });
      const response = await open(upstream.url, { idle: "2000" });
      for (let before = -1; before < sent; await sleep(400)) before = sent;
      assert(sent < 600, `${sent} of 2000 were sent to a client that reads nothing`);
      await response.body!.cancel();
    });

    await t.step("a cut, stalled or unfinished upstream breaks the body", async () => {
      const cases = [
        [thenStay(tick(1), (peer) => peer.cut()), { end: "" }, tick(1)],
        [streaming(tick(1)), {}, tick(1), "truncated"],
        [streaming(`${tick(1)}data: {"n":{"a":1}`), { end: "" }, `${tick(1)}data: {"n":{"a":1}`, "truncated"],
        [streaming(`${tick(1)}data: {"n`), { end: "" }, `${tick(1)}data: {"n`, "truncated"],
        [thenStay(tick(1)), { idle: "300" }, tick(1), "timeout"],
        [thenStay(tick(1) + tick(13)), {}, tick(1) + tick(13), "RangeError"],
      ] as const;
      for (const [answer, headers, sent, code] of cases) {
        const { text, records, ends: [[outcome, , error]] } = await through(answer, headers);
        assertEquals([text, records, outcome, code && error], [`${sent}!`, [{ n: 1 }], "failed", code]);
      }
    });

    await t.step("a stream that is whole ends well, however its upstream then behaves", async () => {
      const cases = [
        [thenStay(tick(1) + DONE), {}, tick(1) + DONE],
        [thenStay(tick(1) + DONE, (peer) => peer.cut()), {}, tick(1) + DONE],
        [streaming(tick(1).trim()), { end: "" }, tick(1).trim()],
        [
          (peer: Peer) => peer.refuse(200, { "content-type": "application/json" }, '{\n"n":1}'),
          {},
          '{\n"n":1}',
        ],
      ] as const;
      for (const [answer, headers, sent] of cases) {
        const { text, ends } = await through(answer, headers);
        assertEquals([text, ends], [sent, [["complete", 200, null, 1]]]);
      }
      const empty = await through((peer) => peer.refuse(204), { end: "" });
      assertEquals([empty.response.status, empty.ends], [204, [["complete", 204, null, 0]]]);
    });

    await t.step("an error event reaches the client, and the server hears of it", async () => {
      for (const failure of [event({ message: "Overloaded" }, "error"), event({ error: "Overloaded" })]) {
        const { text, ends } = await through(streaming(tick(1) + failure));
        assertEquals([text, ends], [tick(1) + failure, [["failed", 200, "remote", 1]]]);
      }
    });

    await t.step("records that follow a reported error are metered", async () => {
      const failure = event({ message: "Overloaded" }, "error");
      for (const rest of [DONE, "", "event: error\ndata: again"]) {
        const sent = tick(1) + failure + tick(2) + rest;
        const { text, ends } = await through(streaming(sent));
        assertEquals([text, ends], [sent, [["failed", 200, "remote", 2]]]);
      }
      const { text, ends } = await through(thenStay(failure, (peer) => peer.cut()));
      assertEquals([text, ends], [`${failure}!`, [["failed", 200, "remote", 0]]]);
    });

    await t.step("one JSON object needs no end, and whatever else is labelled as JSON does", async () => {
      const cases = [
        ['\n{"n":1}\n', "nine", "complete", 1],
        ['{"n":1}', "events", "complete", 1],
        [tick(1) + DONE, "marker", "complete", 1],
        [tick(1), "marker", "failed", 1],
        ['[{"n":1}]', "nine", "failed", 1],
        ['{"n":1}\n{"n":2}\n', "nine", "failed", 2],
        ['{"n":1', "nine", "failed", 0],
        [" ", "marker", "failed", 0],
      ] as const;
      const headers = { "content-type": "application/json" };
      for (const [sent, end, outcome, count] of cases) {
        const { text, ends } = await through((peer) => peer.refuse(200, headers, sent), { end });
        const [broken, code] = outcome === "failed" ? ["!", "truncated"] : ["", null];
        assertEquals([text, ends], [sent + broken, [[outcome, 200, code, count]]]);
      }
    });

    await t.step("an upstream that never answers is a 504 after idleTimeoutMs", async () => {
      const { response, ends } = await through(() => {}, { idle: "100" });
      assertEquals([response.status, ends], [504, [["failed", null, "timeout", 0]]]);
    });

    await t.step("a client that leaves before the answer has left, and after the end has not", async () => {
      // Local workerd hears of it only when it next writes.
      if (runtime === "deno") {
        const leave = new AbortController();
        await using silent = await serveWire(() => leave.abort());
        const headers = { upstream: silent.url, linked: "yes" };
        await fetch(gateway.url, { method: "POST", headers, signal: leave.signal }).catch(() => {});
        assertEquals((await heard(silent.url)).ends, [["left", null, null, 0]]);
      }

      let model!: Peer;
      await using upstream = await serveWire((peer) => thenStay(tick(9))(model = peer));
      const reader = (await open(upstream.url, { end: "nine" })).body!.getReader();
      await reader.read();
      await reader.cancel();
      await until(() => (model.write(model.wrap("\n")), model.visit.closed));
      assertEquals((await heard(upstream.url)).ends, [["complete", 200, null, 1]]);
    });

    await t.step("a refusal passes with its safe headers, unless it is about our credentials", async () => {
      const sent = {
        "retry-after": "20",
        "x-model": "m",
        "set-cookie": "a=b",
        "openai-organization": "ours",
      };
      const { response, text, ends } = await through((peer) => peer.refuse(429, sent, "Slow down"));
      assertEquals([response.status, text, ends], [429, "Slow down", [["refused", 429, null, 0]]]);
      assertEquals(Object.keys(sent).map((name) => response.headers.get(name)), ["20", "m", null, null]);
      for (const status of [401, 403]) {
        const { response, text, ends } = await through((peer) => peer.refuse(status, sent, "Bad key k-123"));
        assertEquals([response.status, /k-123/.test(text), ends], [502, false, [[
          "refused",
          status,
          "remote",
          0,
        ]]]);
      }
      const unreached = await through((peer) => peer.cut());
      assertEquals([unreached.response.status, unreached.ends[0].slice(0, 2)], [502, ["failed", null]]);
    });

    await t.step("a compressed upstream arrives plain", async () => {
      for (const [encoding, compress] of [["gzip", gzipSync], ["deflate", deflateSync]] as const) {
        const headers = { "content-type": "text/event-stream", "content-encoding": encoding };
        await using upstream = serveOnDeno(() => new Response(compress(tick(1) + DONE), { headers }));
        assertEquals(await textOf(await open(upstream.url)), tick(1) + DONE);
        assertEquals((await heard(upstream.url)).records, [{ n: 1 }]);
      }
    });
  });
}
