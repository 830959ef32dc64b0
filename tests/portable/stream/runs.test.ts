// A batch keeps the positions of a long run of good messages in one piece, and those of a short run one by one.
import { assertEquals } from "@std/assert";
import { AvroDeserializationSchema } from "@decant/streams/avro";
import { decode, Framing, JsonDeserializationSchema, Types } from "../../../mod.ts";
import { Delivery } from "../../../src/stream/sink.ts";
import { iterableSource } from "../../../src/stream/source.ts";
import { withoutKernel } from "../../support/kernel.ts";
import { bytes, read } from "../../support/streams.ts";

const Item = Types.POJO({ n: Types.INT });
const lines = [1, 2, 63, 64, 65, 66, 700, 3].flatMap((length) => [
  ...Array.from({ length }, (_, n) => `{"n":${n ** 3}}\n`),
  "bad\n",
]);
const input = bytes(lines.join(""));
let end = 0;
const places = lines.map((line, index) => ({
  index,
  offset: (end += line.length) - line.length,
  line: index + 1,
}))
  .filter(({ index }) => lines[index] !== "bad\n");

Deno.test("runs of every length keep their positions", async () => {
  assertEquals(
    (await read([input], new JsonDeserializationSchema(Item), { setAside: true })).contexts,
    places,
  );
});

Deno.test("a sink's batches are cut at the same sizes within a run as outside one", async () => {
  async function deliver() {
    const steps: unknown[] = [];
    await new Delivery(iterableSource([input]), new JsonDeserializationSchema(Item), {
      onError: "skip",
      batch: { maxBytes: 333, maxWaitMs: Infinity },
      sink: (records) => steps.push(records.length),
      onProgress: (progress) => steps.push(progress),
    }).run();
    return steps;
  }
  const inRuns = await deliver();
  using _ = withoutKernel();
  assertEquals(inRuns, await deliver());
});

Deno.test("a stream that a callback reads in the middle of a run moves no position of either", async () => {
  const datums = Uint8Array.from({ length: 2 * 1000 }, (_, i) => i % 2 ? 2 : 1);
  const ones = new AvroDeserializationSchema(Item, {
    schema: { type: "record", name: "Item", fields: [{ name: "n", type: "int" }] },
  });
  const inner = decode(datums, ones, { framing: Framing.lengthPrefixed({ prefix: "varint" }) }).entries();
  const taken = [await inner.next()];
  const pending: ReturnType<typeof inner.next>[] = [];
  const schema = new JsonDeserializationSchema(Item, { isEndOfStream: () => !pending.push(inner.next()) });
  assertEquals((await read([input], schema, { setAside: true })).contexts, places);
  taken.push(...await Promise.all(pending));
  assertEquals(taken.map(({ value }) => value.context.offset), taken.map((_, n) => 2 * n));
});
