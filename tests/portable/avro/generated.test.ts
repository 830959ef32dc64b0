import { assertEquals } from "@std/assert";
import { Types } from "../../../mod.ts";
import { DatumDecoder } from "../../../src/formats/avro/decoder.ts";
import { parseSchema } from "../../../src/formats/avro/parse.ts";
import { ByteBuffer } from "../../../src/bytes/byte_buffer.ts";
import { Frame } from "../../../src/framing/frame.ts";
import { concat } from "../../support/streams.ts";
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
  for (const { value, frame, atStartup } of subjects) assertEquals(atStartup.decodeGenerated(frame), value);
});

Deno.test("a decoder made in a request gives the same, without generated code on Workers", () => {
  const onWorkers = navigator.userAgent === "Cloudflare-Workers";
  for (const { value, frame, construct } of subjects) {
    assertEquals([construct().decode(frame), construct().decodeGenerated(frame)], [
      value,
      onWorkers ? undefined : value,
    ]);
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
      assertEquals(pairs.decodeGenerated(new Frame(buffer, 0, buffer.end)), { a, b: a });
      assertEquals(pairs.decodeGenerated(new Frame(buffer, 0, buffer.end - 1)), undefined);
    }
  }
});
