// A finder gives a stream whole runs of messages in one frame. What wraps a framer or a schema must not notice.
import { assertEquals } from "@std/assert";
import { z } from "zod";
import {
  type Collector,
  decode,
  type Frame,
  type Framer,
  Framing,
  JsonDeserializationSchema,
  Types,
} from "../../../mod.ts";
import { AvroDeserializationSchema } from "../../../src/formats/avro/datum_schema.ts";
import { CsvDeserializationSchema } from "../../../src/formats/csv/schema.ts";
import { bytes, drain, read } from "../../support/streams.ts";

const Item = Types.POJO({ n: Types.INT });
const linesOf = (length: number) => Array.from({ length }, (_, n) => `{"n":${n}}\n`).join("");

/** The framing, with a `next` that `put` has set in place, and that passes over every second message. */
function everyOther(framing: Framing, put: (framer: Framer, next: Framer["next"]) => Framer): Framing {
  return {
    createFramer(options) {
      const framer = framing.createFramer(options);
      const next = framer.next.bind(framer);
      return put(framer, (input, boundary) => next(input, boundary) && next(input, boundary));
    },
  };
}

Deno.test("a framer's replaced next sees every message", async () => {
  const datums = new AvroDeserializationSchema(Item, {
    schema: { type: "record", name: "Item", fields: [{ name: "n", type: "int" }] },
  });
  const cases = [
    [linesOf(4), new JsonDeserializationSchema(Item), Framing.lines()],
    [Uint8Array.of(1, 0, 1, 2, 1, 4, 1, 6), datums, Framing.lengthPrefixed({ prefix: "varint" })],
  ] as const;
  for (const [input, schema, inner] of cases) {
    const copied = everyOther(inner, (framer, next) => ({ ...framer, next }));
    const patched = everyOther(inner, (framer, next) => Object.assign(framer, { next }));
    for (const framing of [copied, patched]) {
      assertEquals((await read([input], schema, { framing })).records, [{ n: 1 }, { n: 3 }]);
    }
  }
});

Deno.test("what a subclass notes on a frame stays with that message", async () => {
  class Json extends JsonDeserializationSchema<{ n: number }> {
    protected override decodeFrame(frame: Frame, out: Collector<{ n: number }>) {
      if (frame.index === 1) frame.details = { event: "second" };
      return super.decodeFrame(frame, out);
    }
  }
  const { contexts } = await read([linesOf(3)], new Json(Item));
  assertEquals(contexts.map(({ event }) => event), [undefined, "second", undefined]);
});

Deno.test("a subclass may keep a frame for its position", async () => {
  const frames: Frame[] = [];
  class Csv extends CsvDeserializationSchema<{ n: number }> {
    protected override decodeFrame(frame: Frame, out: Collector<{ n: number }>) {
      frames.push(frame);
      return super.decodeFrame(frame, out);
    }
  }
  await read(["n\n1\n2\n3\n4\n"], new Csv(Item));
  assertEquals(frames.map(({ line }) => line), [2, 3, 4, 5]);
});

Deno.test("a validator sees a bad message once, also where a batch ends", async () => {
  let calls = 0;
  const schema = new JsonDeserializationSchema(
    z.object({ n: z.number() }).refine(({ n }) => ++calls && n < 500),
  );
  const options = { framing: Framing.lines(), onError: "skip" } as const;
  const { records } = await drain(decode([bytes(`\n${linesOf(600)}`)], schema, options));
  assertEquals([records.length, calls], [500, 600]);
});
