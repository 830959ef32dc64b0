// The records that a `fromWebSocket` client sends.
import { assert, assertEquals, assertRejects, assertStringIncludes, assertThrows } from "@std/assert";
import { ByteArraySchema, DeserializationError, fromWebSocket, JsonSerializationSchema } from "../../mod.ts";
import { bytes, drain, sleep } from "../support/streams.ts";
import { type Cases, numbers, QUICKLY as reconnect, Tick, tick, ticks, upTo } from "./plans.ts";

const serializer = new JsonSerializationSchema(Tick);
const json = (...ns: number[]) => ns.map((n) => `{"n":${n}}`);
const codeOf = async (sending: Promise<void>) =>
  (await assertRejects(() => sending, DeserializationError)).code;

export const sendCases: Cases = {
  async "the first send connects, and records follow the subscription in order"(open) {
    const feed = await open([{ send: json(9), then: "stay open" }]);
    const socket = fromWebSocket(feed.url, ticks, { serializer, subscribe: () => "hello" });
    await Promise.all([socket.send({ n: 1 }), socket.send({ n: 2, unnamed: true } as { n: number })]);
    await assertRejects(() => socket.send({ n: 0.5 }), TypeError, "$.n");
    for await (const { n } of socket) {
      await socket.send({ n });
      break;
    }
    const [{ received, closeCode, binaries }] = await feed.visits(([visit]) => visit.closed);
    assertEquals([received, binaries, closeCode], [["hello", ...json(1, 2, 9)], 0, 1000]);
    assertEquals(await codeOf(socket.send({ n: 3 })), "unavailable");
  },

  async "a binary format is sent as binary, after its open has run once"(open) {
    const feed = await open([{ then: "stay open" }]);
    let opened = 0;
    const raw = Object.assign(new ByteArraySchema(), { open: () => sleep(5).then(() => void opened++) });
    const socket = fromWebSocket(feed.url, ticks, { serializer: raw });
    await Promise.all(["a", "b"].map((text) => socket.send(bytes(text))));
    await socket.cancel();
    const [{ received, binaries }] = await feed.visits(([visit]) => visit.closed);
    assertEquals([received, binaries, opened], [["a", "b"], 2, 1]);
  },

  async "a server that does not read holds the sender up, and then gets every record"(open) {
    const feed = await open([{ then: "stay open", deaf: true }]);
    const socket = fromWebSocket(feed.url, ticks, { serializer });
    let sent = 0;
    const sending = (async () => {
      for (; sent < 300; sent++) await socket.send(tick(sent + 1, 100_000));
    })();
    for (let before = -1; sent === 0 || before < sent; await sleep(200)) before = sent;
    assert(sent < 200, `${sent} records of 100 KB were taken`);
    await feed.listen();
    await sending;
    await socket.cancel();
    const [{ received }] = await feed.visits(([visit]) => visit.closed);
    assertEquals(received.map((text) => parseInt(text.slice(5))), upTo(300));
  },

  async "sends that are not awaited are refused past maxQueuedBytes, and a stall times out"(open) {
    const { url } = await open([{ then: "stay open", deaf: true }]);
    const socket = fromWebSocket(url, ticks, { serializer, maxQueuedBytes: 10_000, idleTimeoutMs: 500 });
    const outcomes = await Promise.allSettled(upTo(5).map((n) => socket.send(tick(n, 4000))));
    assertEquals(outcomes.map((each) => "reason" in each ? each.reason.code : "sent"), [
      ...Array(3).fill("sent"),
      ...Array(2).fill("too_large"),
    ]);
    const flood = async () => {
      for (const n of upTo(500)) await socket.send(tick(n, 100_000));
    };
    assertEquals(await codeOf(flood()), "timeout");
    await socket.cancel();
  },

  async "a send that has no connection rejects, and says why"(open) {
    const refusing = await open([{ status: 401 }]);
    const refused = fromWebSocket(refusing.url, ticks, { serializer });
    const error = await assertRejects(() => refused.send({ n: 1 }), DeserializationError);
    assertStringIncludes(error.message, "Cannot send a record: the server answered 401");
    assertEquals([(await drain(refused)).error?.context?.status, (await refusing.visits()).length], [401, 1]);

    const silent = fromWebSocket((await open([{ then: "no answer" }])).url, ticks, { serializer });
    const outcome = codeOf(silent.send({ n: 1 }));
    await silent.cancel();
    assertEquals(await outcome, "unavailable");
  },

  async "between connections a send rejects, and the next one begins with what resend gives"(open) {
    const feed = await open([{ send: json(7), then: "cut" }, { send: json(8), then: "stay open" }]);
    const unconfirmed: { n: number }[] = [];
    const socket = fromWebSocket(feed.url, ticks, {
      serializer,
      reconnect,
      subscribe: () => "hello",
      resend: () => unconfirmed,
    });
    for await (const { n } of socket) {
      if (n === 8) {
        await socket.send({ n: 3 });
        break;
      }
      unconfirmed.push({ n: 1 }, { n: 2 });
      // Until the cut is noticed, a record is taken like any other: that is why `resend` is needed.
      const untilRefused = async () => {
        for (const _ of upTo(500)) await socket.send({ n: 2 }).then(() => sleep(10));
      };
      assertEquals(await codeOf(untilRefused()), "unavailable");
    }
    const [, { received }] = await feed.visits((visits) => visits[1].closed);
    assertEquals(received, ["hello", ...json(1, 2, 3)]);
    assertThrows(() => fromWebSocket(feed.url, ticks, { serializer, reconnect }), TypeError, "resend");
  },

  async "onText takes the text messages, and what it throws ends the stream"(open) {
    const { url } = await open([{ send: ["a", [...bytes('{"n":1}')], "b", [...bytes('{"n":2}')]] }]);
    const texts: string[] = [];
    const stream = fromWebSocket(url, ticks, { onText: (text) => void texts.push(text) });
    assertEquals([numbers(await Array.fromAsync(stream)), texts], [[1, 2], ["a", "b"]]);
    const faulty = fromWebSocket(url, ticks, { reconnect, onText: (text) => JSON.parse(text) });
    await assertRejects(() => Array.fromAsync(faulty), SyntaxError);
  },
};
