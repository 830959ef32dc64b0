// Generated code and the stock, each against the plain decoder.
import { assert, assertEquals, assertThrows } from "@std/assert";
import type { AvroSchema } from "../../../adapters/avro/mod.ts";
import { type TypeInformation, Types } from "../../../mod.ts";
import { ByteBuffer } from "../../../src/bytes/byte_buffer.ts";
import { DatumInput } from "../../../src/formats/avro/datum_input.ts";
import { DatumDecoder } from "../../../src/formats/avro/decoder.ts";
import { parseSchema } from "../../../src/formats/avro/parse.ts";
import { MAX_DEPTH } from "../../../src/limits.ts";
import { onScale, Scale } from "../../../src/weight.ts";
import { withoutGeneration } from "../../fuzz/generation.ts";
import { weighDatum } from "../../support/fast_avro.ts";
import { concat } from "../../support/streams.ts";
import { double, float, items, long, record, sized } from "./building.ts";

const { DOUBLE, GENERIC, INT, LIST, NULLABLE, OPTIONAL, POJO, STRING } = Types;
const array = (items: unknown) => ({ type: "array", items });
const times = (length: number, item: (n: number) => Uint8Array) => Array.from({ length }, (_, n) => item(n));

/** The fast decoder must accept the datum, under just those limits that the plain one does. */
function assertAgrees(decoder: DatumDecoder, datum: Uint8Array): void {
  const plain = weighDatum(decoder, "decodePlain", datum);
  const fast = weighDatum(decoder, "decodeFast", datum, { limit: plain.weight });
  assertEquals(fast, plain);
  assertEquals(JSON.stringify(fast.value), JSON.stringify(plain.value), "the keys are in another order");
  assertGivesUp(decoder, datum, { limit: plain.weight - 1 });
  assertGivesUp(decoder, datum, { end: datum.length - 1 });
}

function assertGivesUp(decoder: DatumDecoder, datum: Uint8Array, options = {}): void {
  assertEquals(weighDatum(decoder, "decodeFast", datum, options).value, undefined);
  assertThrows(() => weighDatum(decoder, "decodePlain", datum, options));
}

for (const source of ["generated code", "the stock"]) {
  const decoderOf = (schema: AvroSchema, type: TypeInformation = GENERIC) => {
    using _ = source === "the stock" ? withoutGeneration() : undefined;
    return new DatumDecoder(parseSchema(schema), undefined, type);
  };

  const POINT = record("Point", { n: "int", x: "float", ok: "boolean" });
  const point = (n: number) => concat(long(n * n - 70), float(n / 4), Uint8Array.of(n % 2));
  const lists = [
    { decoder: decoderOf(array(POINT)), item: point },
    { decoder: decoderOf(array(POINT), LIST(POJO({ ok: GENERIC, n: INT }))), item: point },
    { decoder: decoderOf(array("int"), Types.SET(INT)), item: long },
    { decoder: decoderOf(array(array("null"))), item: (n: number) => concat(long(n + 1), long(0)) },
  ];

  Deno.test(`${source} reads lists of any length, in any blocks`, () => {
    for (const { decoder, item } of lists) {
      const block = (count: number) => concat(long(count), ...times(count, item));
      const sizedBlock = (count: number) => concat(long(-count), sized(concat(...times(count, item))));
      for (const count of [0, 1, 63, 64, 65, 128, 129]) assertAgrees(decoder, items(...times(count, item)));
      assertAgrees(decoder, concat(block(1), block(2), sizedBlock(70), block(1), long(0)));
      assertAgrees(decoder, concat(sizedBlock(2), block(1), long(0)));
      const paddedZero = Uint8Array.of(0x80, 0);
      assertAgrees(decoder, paddedZero);
      assertAgrees(decoder, concat(block(2), paddedZero));
      for (const claim of [3, 63, 2 ** 40]) assertGivesUp(decoder, concat(long(claim), item(0), long(0)));
    }
  });

  Deno.test(`${source} gives up at a boolean that is neither 0 nor 1`, () => {
    assertGivesUp(lists[0].decoder, items(concat(long(1), float(1), Uint8Array.of(2))));
  });

  const SIDES = record("Sides", { a: ["null", "double"], b: ["string", "null"] });
  const nullable = decoderOf(SIDES, POJO({ a: NULLABLE(DOUBLE), b: NULLABLE(STRING) }));
  const optional = decoderOf(SIDES, POJO({ a: OPTIONAL(DOUBLE), b: OPTIONAL(STRING) }));

  Deno.test(`${source} reads a null on either side of a union, as null or as absent`, () => {
    for (const decoder of [nullable, optional]) {
      assertAgrees(decoder, concat(long(0), long(1)));
      assertAgrees(decoder, concat(long(1), double(-0), long(0), sized("")));
      for (const branch of [-1, 2]) assertGivesUp(decoder, concat(long(branch), long(1)));
    }
  });

  Deno.test(`${source} weighs text of any length and alphabet`, () => {
    for (const text of ["é", "a€", "aaaaaaa€", ...[1, 32, 33, 63, 64].map((length) => "a".repeat(length))]) {
      assertAgrees(nullable, concat(long(0), long(0), sized(text)));
    }
  });

  const namesakes = ["double", "long"].map((type) => decoderOf(record("One", { a: type })));

  Deno.test(`${source} keeps apart records that differ only in their fields' types`, () => {
    for (const value of [1, -0, 0.5, NaN]) assertAgrees(namesakes[0], double(value));
    for (const value of [-64, 63, 64, 2 ** 40]) assertAgrees(namesakes[1], long(value));
  });

  const wideLists = [10, 11, 21].map((width) => {
    const fields = Object.fromEntries(Array.from({ length: width }, (_, n) => [`f${n}`, "int"]));
    return { width, decoder: decoderOf(array(record("Wide", fields))) };
  });

  Deno.test(`${source} reads a list of wide records`, () => {
    for (const { width, decoder } of wideLists) {
      assertAgrees(decoder, items(...times(3, (row) => concat(...times(width, (n) => long(row * n * 9))))));
    }
  });

  const tree = decoderOf(record("Tree", { children: array("Tree") }));
  /** It is twice as deep as it has generations. */
  const treeOf = (generations: number) =>
    concat(...times(generations - 1, () => long(1)), ...times(generations, () => long(0)));

  Deno.test(`${source} counts depth`, () => {
    assertAgrees(tree, treeOf(MAX_DEPTH / 2 - 5));
    assertGivesUp(tree, treeOf(MAX_DEPTH / 2 + 1));
  });

  const chain = decoderOf(record("Link", { next: ["null", "Link"], n: "int" }));

  Deno.test(`${source} does not follow a cut record's links through the messages after it`, () => {
    const buffer = new ByteBuffer();
    buffer.append(concat(...times(200, () => long(1))));
    const input = new DatumInput(buffer, 0, 2);
    assertEquals(onScale(new Scale(), () => chain.attempt(input)), undefined);
    assert(input.depth <= 3, `it went ${input.depth} deep`);
  });

  const seen: unknown[] = [];
  const watched = Types.CHECKED(INT, (value) => seen.push(value) > 0, "any int");
  const checked = decoderOf(record("Two", { a: "int", b: "int" }), POJO({ a: INT, b: watched }));

  Deno.test(`${source} shows a user's test nothing from past the datum's end`, () => {
    assertGivesUp(checked, concat(long(1), long(2)), { end: 1 });
    assertEquals(seen, []);
    assertAgrees(checked, concat(long(1), long(2)));
    assert(seen.length > 0);
  });
}
