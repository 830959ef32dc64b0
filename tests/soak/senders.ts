// The soak's senders. Each checks what it was told against what was stored, and returns how many that were.
import { assert, assertEquals } from "@std/assert";
import zlib from "node:zlib";
import type { Setup } from "../hono/app.ts";
import { ndjson, numbered, type Route } from "../hono/client.ts";
import { cut, sleep } from "../support/streams.ts";

type Below = (limit: number) => number;
type Sender = (route: (setup: Setup) => Route, below: Below) => Promise<number>;

const END = { n: -1 };
const COMPRESSORS = {
  identity: (body: string) => body,
  gzip: zlib.gzipSync,
  deflate: zlib.deflateSync,
  zstd: zlib.zstdCompressSync,
};

const slowSink = (below: Below) => ({
  sinkMs: below(20),
  batch: { maxRecords: 50 + below(300), maxWaitMs: below(50) },
});

/** Checks that exactly the first `count` records were stored, in order, by one sink call at a time. */
async function verify(target: Route, count: number): Promise<number> {
  const { batches, errors } = await target.log((log) => log.batches.flat().length >= count);
  assertEquals(batches.flat(), numbered(count));
  assertEquals(errors.filter((error) => error.includes("overlapping")), []);
  return count;
}

/** Starts an upload, and sends `body` in uneven pieces with stalls between them. */
async function trickle(
  target: Route,
  body: string,
  below: Below,
  encoding: keyof typeof COMPRESSORS = "identity",
) {
  const upload = await target.upload({ "transfer-encoding": "chunked", "content-encoding": encoding });
  for (const piece of cut(COMPRESSORS[encoding](body), 1 + below(9), 500 + below(9000))) {
    await upload.send(piece);
    await sleep(below(8) ? 0 : below(150));
  }
  return upload;
}

export const SENDERS: Record<string, Sender> = {
  async "an upload that stalls"(route, below) {
    const target = route(slowSink(below));
    const count = 500 + below(3000);
    const encodings = Object.keys(COMPRESSORS) as (keyof typeof COMPRESSORS)[];
    const upload = await trickle(target, ndjson(numbered(count)), below, encodings[below(encodings.length)]);
    await upload.end();
    assertEquals((await upload.answer()).body, { accepted: count, rejected: 0, ended: false });
    return verify(target, count);
  },

  async "an upload that is cut"(route, below) {
    const target = route(slowSink(below));
    const count = 500 + below(3000);
    const upload = await trickle(target, ndjson(numbered(count)), below);
    await target.stored(count);
    // Whole JSON, but with no line feed to show that the record ends there.
    await upload.send(JSON.stringify({ n: count }));
    upload.cut();
    await sleep(200);
    return verify(target, count);
  },

  async "an upload that is cut while the sink is busy"(route, below) {
    const target = route(slowSink(below));
    (await trickle(target, ndjson(numbered(500 + below(3000))), below)).cut();
    await sleep(500);
    // The runtime drops what it has not handed over, so any first records will do.
    const stored = await target.stored();
    assertEquals(stored, numbered(stored.length));
    return stored.length;
  },

  async "an upload that falls silent"(route, below) {
    const target = route({ ...slowSink(below), idleTimeoutMs: 2000 });
    const upload = await target.upload();
    await upload.send(`${ndjson(numbered(below(1000)))}{"n":`);
    const { status, body } = await upload.answer();
    assertEquals([status, body.resumeAt.index], [408, body.accepted]);
    return verify(target, body.accepted);
  },

  async "an upload whose sink fails, sent again from resumeAt"(route, below) {
    const first = route({ ...slowSink(below), failAt: below(5) });
    const body = ndjson(numbered(3000));
    const { status, body: { accepted, resumeAt } } = await first.post(zlib.gzipSync(body), {
      "content-encoding": "gzip",
    });
    assertEquals(status, 503);
    const second = route(slowSink(below));
    assertEquals((await second.post(body.slice(resumeAt.offset))).status, 200);
    assertEquals(await second.stored(), numbered(3000 - accepted, accepted));
    return await verify(first, accepted) + 3000 - accepted;
  },

  async "a socket that stalls, with bad frames"(route, below) {
    const target = route({ ...slowSink(below), ack: true, onError: "skip" });
    const { send, acks, closed } = await target.connect();
    const bursts = 5 + below(10);
    for (let burst = 0; burst < bursts; burst++, await sleep(below(150))) {
      send(...numbered(100, burst * 100), "bad");
    }
    send(END);
    const counts = { accepted: bursts * 100, rejected: bursts };
    assertEquals([await closed, acks.at(-1)?.accepted], [
      { code: 1000, reason: { ...counts, ended: true } },
      counts.accepted,
    ]);
    return verify(target, counts.accepted);
  },

  async "a socket whose sink fails"(route, below) {
    const target = route({ ...slowSink(below), failAt: below(4) });
    const { send, closed } = await target.connect();
    send(...numbered(1500));
    const { code, reason } = await closed;
    assertEquals([code, reason.resumeAt?.index], [1011, reason.accepted]);
    return verify(target, reason.accepted);
  },

  async "a socket that outruns its sink"(route, below) {
    const target = route({ hold: true, maxQueuedBytes: 2000, batch: { maxRecords: 20 + below(50) } });
    const { send, closed } = await target.connect();
    send(...numbered(1000), END);
    await target.log((log) => log.sinkCalls);
    await sleep(500);
    await target.release();
    const { code, reason } = await closed;
    // A server that is busy enough reads the frames only after the sink is free again.
    assert(code === 1013 || (code === 1000 && reason.accepted === 1000), `closed with ${code}`);
    return verify(target, reason.accepted);
  },

  async "a socket that closes first"(route, below) {
    const target = route(slowSink(below));
    const { send, socket, closed } = await target.connect();
    const count = 200 + below(1000);
    send(...numbered(count));
    socket.close(1000);
    await closed;
    return verify(target, count);
  },

  async "a socket that vanishes"(route, below) {
    const target = route(slowSink(below));
    const socket = await target.handshake();
    const count = 50 + below(300);
    for (const record of numbered(count)) await socket.send(JSON.stringify(record));
    socket.cut();
    return verify(target, count);
  },
};
