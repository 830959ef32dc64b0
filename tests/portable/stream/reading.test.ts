// The readable side: its iterators keep the standard's rules, and share their records with a reader.
import { assert, assertEquals, assertInstanceOf, assertRejects, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { DeserializationError, DeserializationStream, Framing } from "../../../mod.ts";
import { bytes, cut, drain, sleep, source } from "../../support/streams.ts";
import { byReader, ints, range, testShells, untilNegative } from "./shells.ts";

const KEEP = { preventCancel: true };
const DONE = { done: true, value: undefined } as const;

/** A source that the test feeds by hand. */
function tap() {
  let controller!: ReadableStreamDefaultController<Uint8Array>;
  const stream = new ReadableStream<Uint8Array>({ start: (given) => void (controller = given) });
  return { stream, send: (chunk: string) => controller.enqueue(bytes(chunk)), end: () => controller.close() };
}

testShells("each iterator locks the stream until it is done", async (open) => {
  for (const method of ["values", "batches", "entries"] as const) {
    const stream = open(source(["1\n"]).stream, ints);
    const iterator = stream[method]();
    assert(stream.locked);
    assertThrows(() => stream.getReader(), TypeError);
    assertThrows(() => stream.batches(), TypeError);
    await assertRejects(() => stream.cancel(), TypeError);
    assertEquals((await drain<unknown>(iterator)).records.length, 1);
    assert(!stream.locked);
    assertEquals<unknown>(await iterator.next(), DONE);
    await stream.getReader().closed;
  }
});

testShells("an iterator is refused while a reader holds the lock, and harms nothing", async (open) => {
  const stream = open(source(["1\n"]).stream, ints);
  const reader = stream.getReader();
  assertThrows(() => stream.values(), TypeError);
  assertEquals((await reader.read()).value, 1);
});

testShells("an error ends its iterator, unlocks the stream and stays on it", async (open) => {
  const stream = open(source(["x\n"]).stream, ints);
  const iterator = stream.values();
  const error = await assertRejects(() => iterator.next(), DeserializationError);
  assertEquals(await iterator.next(), DONE);
  assert((await drain(stream.batches())).error === error);
  assert(await assertRejects(() => stream.getReader().closed) === error);
});

testShells("after a break the stream is closed, and its unread records are gone", async (open) => {
  const stream = open(source(["1\n2\n3\nx\n"]).stream, ints);
  for await (const _ of stream) break;
  assertEquals(await drain(stream), { records: [] });
  assertEquals(await drain(byReader(stream)), { records: [] });
});

testShells("with preventCancel, the next loop goes on where the last one left", async (open) => {
  const input = source(["1\n2\n3\n", "4\n"]);
  const stream = open(input.stream, ints);
  for await (const _ of stream.values(KEEP)) break;
  assertEquals(await drain(stream.batches()), { records: [[2, 3], [4]] });
  assert(!input.cancelled);
});

testShells("an iterator that has returned takes nothing more", async (open) => {
  const stream = open(source(["1\n2\n"]).stream, ints);
  const first = stream.values(KEEP);
  await first.next();
  await first.return!();
  const second = stream.values();
  assertEquals(await first.next(), DONE);
  await first.return!();
  assertEquals(await drain(second), { records: [2] });
});

testShells("calls of next that overlap are answered in order", async (open) => {
  const iterator = open(source(["1\n", "2\n3\n", "4\nx\n"]).stream, ints).values();
  const results = await Promise.all(
    range(6).map(() => iterator.next().then(({ value }) => value, (error) => error.code)),
  );
  assertEquals(results, [1, 2, 3, 4, "malformed", undefined]);
});

testShells("a reader that lets go while waiting loses no record", async (open) => {
  for (const arrivesFirst of [true, false]) {
    const input = tap();
    const stream = open(input.stream, ints);
    const reader = stream.getReader();
    const abandoned = reader.read();
    await sleep();
    reader.releaseLock();
    await assertRejects(() => abandoned, TypeError);
    const sendAll = () => (input.send("1\n2\n"), input.end());
    if (arrivesFirst) await (sendAll(), sleep(5));
    const entries = drain(stream.entries());
    if (!arrivesFirst) sendAll();
    assertEquals((await entries).records.map(({ record, context }) => [record, context.line]), [
      [1, 1],
      [2, 2],
    ]);
  }
});

testShells("an iterator that returns while waiting loses no record", async (open) => {
  const input = tap();
  const stream = open(input.stream, ints);
  const iterator = stream.values(KEEP);
  const pending = iterator.next();
  const returned = iterator.return!();
  input.send("1\n2\n");
  input.end();
  await returned;
  const { done, value } = await pending;
  assertEquals([...done ? [] : [value], ...(await drain(byReader(stream))).records], [1, 2]);
});

testShells("readers and iterators may take turns in any order", (open) => {
  const turn = fc.tuple(fc.constantFrom("reader", "values", "entries", "batches"), fc.nat(3));
  const sizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });
  const property = fc.asyncProperty(fc.array(turn), sizes, async (turns, sizes) => {
    const stream = open(source(cut(`${range(200).join("\n")}\nx\n`, ...sizes)).stream, ints);
    const taken: number[] = [];
    for (const [way, count] of turns) {
      if (taken.length > 150) break;
      if (way === "reader") {
        const reader = stream.getReader();
        for (const _ of range(count)) taken.push((await reader.read()).value!);
        reader.releaseLock();
        continue;
      }
      const iterator = stream[way](KEEP);
      for (const _ of range(count)) {
        const { value } = await iterator.next();
        taken.push(...[value.record ?? value].flat());
      }
      await iterator.return!();
    }
    const rest = await drain(stream);
    assertEquals([[...taken, ...rest.records], rest.error?.index], [range(200), 200]);
  });
  return fc.assert(property, { seed: 1, numRuns: 60 });
});

testShells("a batch is never empty, and is the reader's to keep or change", async (open) => {
  const stream = open(source(["\n", "1\n2\n", "x\n", "", "3\n"]).stream, ints, { onError: "skip" });
  const batches = [];
  for await (const batch of stream.batches()) batches.push(batch.splice(0, Infinity, 99));
  assertEquals(batches, [[1, 2], [3]]);
});

testShells("entries carry what the transport knows", async (open) => {
  const input = source(["id: 7\nevent: tick\ndata: 1\n\ndata: 2\n\n"]);
  assertEquals((await drain(open(input.stream, ints, { framing: Framing.sse() }).entries())).records, [
    { record: 1, context: { index: 0, offset: 0, line: 1, event: "tick", id: "7" } },
    { record: 2, context: { index: 1, offset: 27, line: 5, event: "message", id: "7" } },
  ]);
});

testShells("stats are live", async (open) => {
  const stream = open(source(["1\nx\n\n", "2\n-1\n"]).stream, untilNegative, { onError: "skip" });
  const { stats } = stream;
  assertEquals({ ...stats }, { bytes: 0, messages: 0, records: 0, rejected: 0, skipped: 0 });
  const iterator = stream.values();
  await iterator.next();
  assertEquals({ ...stats }, { bytes: 5, messages: 2, records: 1, rejected: 1, skipped: 1 });
  await drain(iterator);
  assertEquals({ ...stats }, { bytes: 10, messages: 4, records: 2, rejected: 1, skipped: 1 });
});

testShells("the records work with tee, pipeThrough and ReadableStream.from", async (open) => {
  const records = () => open(source(["1\n2\n", "3\n"]).stream, ints);
  const doubling = new TransformStream<number, number>({ transform: (n, out) => out.enqueue(n * 2) });
  assertEquals(await drain(records().pipeThrough(doubling)), { records: [2, 4, 6] });
  for (const stream of [...records().tee(), ReadableStream.from(records())]) {
    assertEquals(await drain(stream), { records: [1, 2, 3] });
  }
});

Deno.test("DeserializationStream is a TransformStream that a native body pipes through", async () => {
  const transform = new DeserializationStream(ints);
  assertInstanceOf(transform, TransformStream);
  assertInstanceOf(transform.readable, ReadableStream);
  assertInstanceOf(transform.writable, WritableStream);
  assertEquals(await drain(new Response("1\n2").body!.pipeThrough(transform)), { records: [1, 2] });
  assertEquals(transform.stats.records, 2);
});

Deno.test("a writer may reuse its chunk once the write has settled", async () => {
  const { readable, writable } = new DeserializationStream(ints);
  const records = drain(readable.batches());
  const writer = writable.getWriter();
  const chunk = new Uint8Array(200_000);
  for (const line of ["1\n", "2\n"]) await writer.write((chunk.set(bytes(line.repeat(100_000))), chunk));
  await writer.close();
  assertEquals((await records).records.flat().join(""), "1".repeat(100_000) + "2".repeat(100_000));
});

Deno.test("a writer learns of bad data and of the end of the stream", async () => {
  for (const [chunk, Class] of [["x\n", DeserializationError], ["-1\n", TypeError]] as const) {
    const { readable, writable } = new DeserializationStream(untilNegative);
    const writer = writable.getWriter();
    await Promise.all([drain(readable), writer.write(bytes(chunk))]);
    await assertRejects<Error>(() => writer.write(bytes("1\n")), Class);
  }
});

Deno.test("a writer's abort comes after the records that it wrote", async () => {
  const { readable, writable } = new DeserializationStream(ints);
  const writer = writable.getWriter();
  const failure = new Error("gave up");
  const writing = writer.write(bytes("1\n2\n3")).then(() => writer.abort(failure));
  assertEquals<unknown>(await drain(readable), { records: [1, 2], error: failure });
  await writing;
});
