import { assert, assertEquals } from "@std/assert";
import { AvroDeserializationSchema } from "../../../adapters/avro/mod.ts";
import { Framing, Types } from "../../../mod.ts";
import { DatumDecoder } from "../../../src/formats/avro/decoder.ts";
import { parseSchema } from "../../../src/formats/avro/parse.ts";
import { ByteBuffer } from "../../../src/bytes/byte_buffer.ts";
import { Frame } from "../../../src/framing/frame.ts";
import { watchAvroRuns, withoutFastAvro } from "../../support/fast_avro.ts";
import { concat, cut, read, summary } from "../../support/streams.ts";
import { long, record } from "./building.ts";

/** The widths at which fields are read in place, by a call each, and by the plain reader. */
const subjects = [3, 200, 2000].map((width) => {
  const value = Object.fromEntries(Array.from({ length: width }, (_, i) => [`f${i}`, i]));
  const schema = record("R", Object.fromEntries(Object.keys(value).map((name) => [name, ["null", "int"]])));
  const construct = () => new DatumDecoder(parseSchema(schema), undefined, Types.GENERIC);
  const buffer = new ByteBuffer();
  buffer.append(concat(...Object.values(value).flatMap((n) => [long(1), long(n)])));
  return { value, frame: new Frame(buffer, 0, buffer.end), construct, atStartup: construct() };
});

Deno.test("a decoder made at startup runs generated code", () => {
  for (const { value, frame, atStartup } of subjects) assertEquals(atStartup.decodeFast(frame), value);
});

Deno.test("a decoder made in a request gives the same, by the plain decoder if it is wider than the stock", () => {
  const onWorkers = navigator.userAgent === "Cloudflare-Workers";
  for (const { value, frame, construct } of subjects) {
    assertEquals(construct().decode(frame), value);
    if (onWorkers && Object.keys(value).length > 1000) assertEquals(construct().decodeFast(frame), undefined);
    else if (!onWorkers) assertEquals(construct().decodeFast(frame), value);
  }
});

const pairs = new DatumDecoder(
  parseSchema(record("R", { a: "long", b: "long" })),
  undefined,
  Types.POJO({ a: Types.SAFE_LONG, b: Types.GENERIC }),
);

Deno.test("generated code reads a long of every length, on both sides of each power of two", () => {
  for (let bits = 0; bits < 53; bits++) {
    for (const a of [2 ** bits - 1, 2 ** bits, -(2 ** bits), -(2 ** bits) - 1]) {
      const buffer = new ByteBuffer();
      buffer.append(concat(long(a), long(a)));
      assertEquals(pairs.decodeFast(new Frame(buffer, 0, buffer.end)), { a, b: a });
      assertEquals(pairs.decodeFast(new Frame(buffer, 0, buffer.end - 1)), undefined);
    }
  }
});

const POINT = record("Point", { n: "int", tags: { type: "array", items: ["null", "long"] } });
const point = (n: number) => concat(long(n), long(2), long(0), long(1), long(n * 2 ** 30), long(0));

for (const prefix of ["u32be", "u32le", "varint"] as const) {
  Deno.test(`datums behind a ${prefix} come in runs, with the positions and errors of the plain decoder`, async () => {
    const framing = Framing.lengthPrefixed({ prefix });
    const datums = Array.from({ length: 600 }, (_, n) => point(n));
    datums.splice(5, 3, point(5).subarray(1), concat(point(6), long(0)), new Uint8Array(200));
    const input = concat(...datums.flatMap(framing.createWriter!().write));
    const schema = new AvroDeserializationSchema(Types.POJO({ n: Types.INT, tags: Types.GENERIC }), {
      schema: POINT,
      isEndOfStream: ({ n }) => n === 590,
    });
    const outcome = async (size: number) =>
      summary(await read(cut(input, size), schema, { framing, setAside: true, maxMessageBytes: 100 }));
    let expected;
    {
      using _ = withoutFastAvro();
      expected = await outcome(input.length);
    }
    assertEquals(expected.records.length, 587);
    using runs = watchAvroRuns();
    assertEquals(await outcome(input.length), expected);
    assert(runs.datums > 580, `${runs.datums}`);
    for (const size of [1, 100]) assertEquals(await outcome(size), expected);
  });
}
