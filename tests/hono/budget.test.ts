// The memory budget, the watch for stalls and the limits on inflation, with the handlers called in this process.
import { assert, assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { Hono } from "hono";
import zlib from "node:zlib";
import { deserializer, ingest, type IngestOptions, memoryBudget } from "../../adapters/hono/mod.ts";
import { Framing, JsonDeserializationSchema, SimpleStringSchema, Types } from "../../mod.ts";
import { bytes, type Chunk, concat, sleep } from "../support/streams.ts";

const MIB = 1 << 20;
const line = (length: number) => "a".repeat(length);

/** An upload that stays open. */
function upload(options: Partial<IngestOptions<string>> = {}, init: RequestInit = {}) {
  const lengths: number[] = [];
  const sink = (records: string[]) => records.forEach(({ length }) => lengths.push(length));
  const app = new Hono().post("/", ingest(new SimpleStringSchema(), { sink, ...options }));
  const { readable, writable } = new TransformStream<Uint8Array>();
  const writer = writable.getWriter();
  const answer = Promise.resolve(app.request("/", { method: "POST", body: readable, ...init }))
    .then(async (response) => ({
      ...await response.json(),
      status: response.status,
      headers: response.headers,
    }));
  const send = (chunk: Chunk) => writer.write(bytes(chunk)).catch(() => {});
  const end = () => writer.close().catch(() => {}).then(() => answer);
  return { lengths, answer, send, end, finish: (chunk: Chunk) => send(chunk).then(end) };
}

const encoded = (encoding: string) => ({ headers: { "content-encoding": encoding } });

/** Runs the test beside a stream that has all of a budget of 4 MiB. `pass` moves the clock on. */
function besideHoarder(
  name: string,
  test: (hoarder: ReturnType<typeof upload>, pass: (ms: number) => void) => Promise<void>,
) {
  Deno.test(name, async () => {
    const [{ now }, { maxBytes }] = [Date, memoryBudget];
    let passed = 0;
    Date.now = () => now() + passed;
    memoryBudget.maxBytes = 4 * MIB;
    const hoarder = upload();
    try {
      await hoarder.send(`first\n${line(5 * MIB)}`);
      // A chunk is taken only once the one before it is in the buffer.
      await hoarder.send("a");
      await sleep(0);
      await test(hoarder, (ms) => passed += ms);
    } finally {
      await hoarder.end();
      Date.now = now;
      memoryBudget.maxBytes = maxBytes;
    }
    assertEquals(memoryBudget.usedBytes, 0);
  });
}

besideHoarder("small streams go on in every encoding while the budget is full", async () => {
  const body = `${line(99)}\n`.repeat(500);
  const bodies = {
    identity: body.repeat(100),
    gzip: zlib.gzipSync(body.repeat(100)),
    br: zlib.brotliCompressSync(body.repeat(10)),
    zstd: zlib.zstdCompressSync(body),
  };
  for (const [encoding, sent] of Object.entries(bodies)) {
    assertEquals((await upload({}, encoded(encoding)).finish(sent)).status, 200, encoding);
  }
});

besideHoarder("a stream with no room gets 503, whatever onError says, and can resume", async (hoarder) => {
  const body = `a\nbb\n${line(MIB)}\nc\n`;
  const first = upload({ onError: "skip" });
  const { status, headers, accepted, rejected, resumeAt } = await first.finish(body);
  assertEquals([status, headers.get("retry-after"), accepted, rejected], [503, "1", 2, 0]);
  await hoarder.end();
  const second = upload();
  await second.finish(body.slice(resumeAt.offset));
  assertEquals([...first.lengths, ...second.lengths], [1, 2, MIB, 1]);
});

besideHoarder("a stream waits for room that comes free", async (hoarder) => {
  const waiting = upload().finish(line(MIB));
  await sleep(100);
  await hoarder.end();
  assertEquals((await waiting).accepted, 1);
});

besideHoarder(
  "silence inside a message times out, and between messages it does not",
  async (hoarder, pass) => {
    const [between, patient] = [upload(), upload({ idleTimeoutMs: Infinity })];
    await Promise.all([between.send("a\n"), patient.send("a")]);
    await sleep(20);
    pass(30_000);
    const { status, resumeAt } = await hoarder.answer;
    assertEquals([status, resumeAt], [408, { index: 1, offset: 6 }]);
    await sleep(1100);
    assertEquals([(await between.end()).status, (await patient.end()).status], [200, 200]);
  },
);

besideHoarder(
  "a hoarder that trickles times out, but only once another is refused",
  async (hoarder, pass) => {
    let answered = false;
    hoarder.answer.then(() => answered = true);
    async function trickle(): Promise<void> {
      pass(20_000);
      await hoarder.send("a");
      await sleep(20);
    }
    for (let i = 0; i < 3; i++) await trickle();
    assert(!answered);
    assertEquals((await upload().finish(line(MIB))).status, 503);
    await trickle();
    assertStringIncludes((await hoarder.answer).detail, "memory that others need");
  },
);

Deno.test("the records that a handler's loop has had are counted until it gets the next", async () => {
  const app = new Hono().post("/", deserializer(new JsonDeserializationSchema(Types.GENERIC)), async (c) => {
    let count = 0;
    for await (const _ of c.var.records) count++;
    return c.json(count);
  });
  const { readable, writable } = new TransformStream<Uint8Array>();
  const writer = writable.getWriter();
  const answer = app.request("/", { method: "POST", body: readable });
  for (const chunk of [`{"a":[${"{},".repeat(100_000)}{}]}\n`, "\n", "\n"]) await writer.write(bytes(chunk));
  const held = memoryBudget.usedBytes;
  await writer.close();
  assertEquals([held > 4 * MIB, await (await answer).json(), memoryBudget.usedBytes], [true, 1, 0]);
});

Deno.test("a budget must be a number above zero", () => {
  for (const wrong of [0, NaN, undefined]) {
    assertThrows(() => memoryBudget.maxBytes = wrong as number, TypeError, "maxBytes");
  }
});

Deno.test("a body may inflate 1,000-fold, and further within its first 16 MiB", async () => {
  const lines = (mebibytes: number) => `${line(1023)}\n`.repeat(1024 * mebibytes);
  const twice = (body: string) => zlib.gzipSync(zlib.gzipSync(body));
  assertEquals((await upload({}, encoded("gzip, gzip")).finish(twice(lines(16)))).status, 200);
  assertEquals((await upload({}, encoded("gzip")).finish(zlib.gzipSync(lines(20)))).status, 200);
  const { status, detail, accepted } = await upload({}, encoded("gzip, gzip")).finish(twice(lines(20)));
  assertEquals([status, detail, accepted], [413, "the body inflates more than 1000-fold", 16 * 1024]);
});

Deno.test("past 16 MiB, a message that gives no record counts for 100 bytes more", async () => {
  // Each inflates some hundreds of times.
  const lines = (fill: string) => zlib.gzipSync(`${fill.repeat(15)}\n`.repeat(1_100_000));
  assertEquals((await upload({}, encoded("gzip")).finish(lines("a"))).accepted, 1_100_000);
  const { status, detail } = await upload({ framing: Framing.lines() }, encoded("gzip")).finish(lines(" "));
  assertEquals(status, 413);
  assertStringIncludes(detail, "each message that gave no record");
});

Deno.test("a layer that inflates to padding, and so gives nothing, is held to the same limit", async () => {
  const padded = zlib.gzipSync(zlib.gzipSync(concat(zlib.gzipSync("a\n"), new Uint8Array(20 * MIB))));
  const { status, accepted } = await upload({}, encoded("gzip, gzip, gzip")).finish(padded);
  assertEquals([status, accepted], [413, 1]);
});

Deno.test("inflation stops once the sender has left", async () => {
  const leaving = new AbortController();
  const { code, accepted } = await upload({
    sink: () => leaving.signal.aborted || sleep(300).then(() => leaving.abort()),
  }, {
    ...encoded("gzip"),
    signal: leaving.signal,
  })
    .finish(zlib.gzipSync(`${line(99)}\n`.repeat(150_000)));
  assert(code === "truncated" && accepted < 50_000, `${code} after ${accepted} records`);
});
