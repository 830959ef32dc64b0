import { assert, assertEquals, assertStrictEquals } from "@std/assert";
import * as fc from "fast-check";
import {
  AbstractDeserializationSchema,
  type Collector,
  type DeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  Types,
} from "../../../mod.ts";
import { type Counts, Delivery, type DeliveryOptions } from "../../../src/stream/sink.ts";
import { iterableSource, streamSource } from "../../../src/stream/source.ts";
import { bytes, cut, sleep, source, text } from "../../support/streams.ts";

const numbers = new JsonDeserializationSchema(Types.INT);

async function deliver(
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  options: Partial<DeliveryOptions<number>> & { failAt?: number },
  schema: DeserializationSchema<number> = numbers,
) {
  const batches: number[][] = [];
  const acks: Counts[] = [];
  const outcome = await new Delivery(iterableSource(chunks), schema, {
    sink: (records) =>
      batches.length === options.failAt ? Promise.reject("down") : batches.push(records.splice(0)),
    onProgress: (counts) => acks.push(counts),
    ...options,
  }).run();
  return { ...outcome, batches, acks };
}

Deno.test("batches, counts and resumeAt follow from the messages alone, wherever the sink fails", async () => {
  const line = fc.oneof(fc.nat(9999).map(String), fc.constant("bad"));
  const small = fc.integer({ min: 1, max: 9 });
  await fc.assert(
    fc.asyncProperty(
      fc.array(line, { maxLength: 40, size: "max" }),
      small,
      small,
      small,
      async (lines, maxRecords, failAt, size) => {
        const input = lines.map((line) => `${line}\n`).join("");
        const batch = { maxRecords, maxWaitMs: Infinity };
        const { batches, accepted, rejected, resumeAt, failure } = await deliver(cut(input, size), {
          batch,
          failAt,
          onError: "skip",
        });
        const good = lines.flatMap((line, index) => line === "bad" ? [] : [{ index, value: Number(line) }]);
        const stored = good.slice(0, failAt * maxRecords);
        const index = good[stored.length]?.index ?? lines.length;
        assertEquals(batches.flat(), stored.map(({ value }) => value));
        assert(batches.slice(0, -1).every((each) => each.length === maxRecords));
        assertEquals([accepted, rejected, Boolean(failure)], [
          stored.length,
          index - stored.length,
          index < lines.length,
        ]);
        assertEquals(resumeAt, { index, offset: lines.slice(0, index).join("").length + index });
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a batch stays within maxBytes, unless one message is larger", async () => {
  const { batches } = await deliver([bytes("11\n22\n3\n4444444\n5\n")], {
    batch: { maxBytes: 4, maxWaitMs: Infinity },
  });
  assertEquals(batches, [[11, 22], [3], [4444444], [5]]);
});

Deno.test("a message whose records span batches is where to resume, until all of them are stored", async () => {
  class Digits extends AbstractDeserializationSchema<number> {
    readonly framing = Framing.lines();
    deserialize = () => null;
    async collect(message: Uint8Array, out: Collector<number>) {
      await Promise.resolve();
      for (const digit of text(message)) out.collect(Number(digit));
    }
  }
  const batch = { maxRecords: 2, maxWaitMs: Infinity };
  const { batches, accepted, resumeAt } = await deliver(
    [bytes("1\n234\n")],
    { batch, failAt: 1 },
    new Digits(),
  );
  assertEquals([batches, accepted, resumeAt], [[[1, 2]], 2, { index: 1, offset: 2 }]);
});

Deno.test("batches that the timer closes never overlap, and their counts only grow", async () => {
  async function* trickle() {
    for (let n = 0; n < 30; n++) yield await sleep(1).then(() => bytes(n % 3 ? `${n}\n` : "bad\n"));
  }
  const stored: number[] = [];
  let busy = false;
  async function sink(records: number[]) {
    assert(!busy);
    busy = true;
    await sleep(3);
    stored.push(...records);
    busy = false;
  }
  const { acks, failure } = await deliver(trickle(), { sink, onError: "skip", batch: { maxWaitMs: 0 } });
  assertEquals([failure, stored], [undefined, [...Array(30).keys()].filter((n) => n % 3)]);
  assertEquals(acks.at(-1), { accepted: 20, rejected: 10, resumeAt: { index: 30, offset: 94 } });
  // Each is a count of some first messages, of which every third is bad.
  for (const { accepted, rejected } of acks) assertEquals(rejected, Math.ceil((accepted + rejected) / 3));
});

Deno.test("a sink that fails while the source is silent ends the delivery and cancels the source", async () => {
  const input = source(["1\n2"], "stay open");
  const cause = new Error("down");
  const options = { sink: () => Promise.reject(cause), batch: { maxWaitMs: 1 } };
  const { accepted, resumeAt, failure } = await new Delivery(streamSource(input.stream), numbers, options)
    .run();
  assertStrictEquals((failure?.error as Error).cause, cause);
  assertEquals([accepted, resumeAt, input.cancelled], [0, { index: 0, offset: 0 }, true]);
});

Deno.test("a failure of the sink outranks a later fault in the data", async () => {
  const { failure, resumeAt } = await deliver([bytes("1\nbad\n")], { failAt: 0 });
  assertEquals([(failure?.error as Error).cause, resumeAt.index], ["down", 0]);
});

Deno.test("after an abort, resumeAt is no further than what was stored", async () => {
  const stop = new AbortController();
  const isEndOfStream = (n: number) => Boolean(n === 4 && stop.abort("shutdown"));
  const schema = new JsonDeserializationSchema(Types.INT, { isEndOfStream });
  const outcome = await deliver(["1\n2\n", "3\n4\n5\n"].map(bytes), { signal: stop.signal }, schema);
  assertEquals([outcome.batches.flat(), outcome.resumeAt, outcome.failure], [
    [1, 2],
    { index: 2, offset: 4 },
    { error: "shutdown" },
  ]);
});
