import { assert, assertEquals } from "@std/assert";
import { AvroDeserializationSchema, type AvroSchema } from "../../../adapters/avro/mod.ts";
import { decode, type ErrorCode, Framing, Types } from "../../../mod.ts";
import { concat, hex, read, readAnyCut } from "../../support/streams.ts";
import { assertRefused, decodeDatum, double, items, logical, long, record, sized } from "./building.ts";

const { GENERIC, POJO } = Types;
const array = (items: unknown) => ({ type: "array", items });

const order = record("Order", {
  id: "long",
  items: array(record("Item", { name: "string", price: "double" })),
  paid: ["null", "boolean"],
});
const datum = concat(long(2 ** 40), items(concat(sized("tea"), double(2.5))), long(1), hex("01"));
const value = { id: 2 ** 40, items: [{ name: "tea", price: 2.5 }], paid: true };
// At module level, so that on Workers too the generated decoder meets each fault first.
const orders = new AvroDeserializationSchema(GENERIC, { schema: order });
const ids = new AvroDeserializationSchema(POJO({ id: Types.SAFE_LONG }), { schema: order });
const nulls = new AvroDeserializationSchema(GENERIC, { schema: array("null") });

Deno.test("a datum cut at any byte, or with a byte too many, is malformed and spoils no later one", async () => {
  const bad = [...datum.keys()].map((length) => datum.subarray(0, length)).concat(concat(datum, hex("00")));
  const stream = concat(
    ...bad.flatMap((each) => [each, datum]).flatMap((each) => [Uint8Array.of(each.length), each]),
  );
  const options = { framing: Framing.lengthPrefixed({ prefix: "varint" }), setAside: true };
  for (const [schema, expected] of [[orders, value], [ids, { id: value.id }]] as const) {
    const { records, rejected, error } = await readAnyCut<unknown>(stream, schema, options);
    assertEquals([records, error], [bad.map(() => expected), undefined]);
    assertEquals<unknown>(
      rejected.map(({ code, index, bytes }) => [code, index, bytes]),
      bad.map((each, i) => ["malformed", i * 2, each]),
    );
  }
});

Deno.test("a cut names its field, and is truncated where the input ends", async () => {
  assertRefused(
    () => orders.deserialize(datum.subarray(0, 17)),
    "malformed",
    "stops short",
    "$.items[0].price",
  );
  const { error } = await read([datum.subarray(0, 17)], orders, { framing: Framing.whole(), setAside: true });
  assertEquals(error?.code, "truncated");
});

Deno.test("damage and false claims are refused", () => {
  const refused: [AvroSchema, Uint8Array, ErrorCode, string][] = [
    ["boolean", hex("02"), "malformed", "boolean is 2"],
    ["int", long(2 ** 31), "malformed", "32 bits"],
    ["long", hex("ffffffffffffffffff02"), "malformed", "64 bits"],
    ["long", hex("8080808080808080808000"), "malformed", "64 bits"],
    ["string", hex("02ff"), "malformed", "UTF-8"],
    ["string", hex("01"), "malformed", "negative"],
    ["bytes", long(2n ** 62n), "malformed", `claims ${2n ** 62n} bytes`],
    [{ type: "fixed", name: "F", size: 2 ** 40 }, hex("00"), "malformed", "stops short"],
    [["null", "int"], hex("04"), "malformed", "branch 2"],
    [["null", "int"], hex("01"), "malformed", "branch -1"],
    [{ type: "enum", name: "E", symbols: ["A"] }, hex("02"), "malformed", "symbol 1"],
    [array("int"), long(2 ** 40), "malformed", "claims"],
    [array("int"), concat(long(-(2n ** 63n)), long(0)), "malformed", "claims"],
    [{ type: "map", values: "null" }, long(2 ** 30), "malformed", "claims"],
    [array("null"), concat(long(2 ** 40), long(0)), "too_large", "maxDecodedBytes"],
    [
      array(array(record("Empty", {}))),
      items(...Array(1000).fill(concat(long(2 ** 16), long(0)))),
      "too_large",
      "maxDecodedBytes",
    ],
    [logical("bytes", "decimal", { precision: 4 }), hex("00"), "malformed", "no bytes"],
    [logical("bytes", "decimal", { precision: 1e6 }), sized(new Uint8Array(1e5)), "too_large", "digits"],
    [logical("bytes", "big-decimal"), sized(concat(hex("0201"), long(2 ** 30))), "too_large", "digits"],
    [logical("bytes", "big-decimal"), hex("04 0201 00"), "malformed", "does not fill"],
  ];
  for (const [schema, bytes, code, mentions] of refused) {
    assertRefused(() => decodeDatum(GENERIC, schema, bytes), code, mentions);
    assertRefused(() => decodeDatum(GENERIC, record("R", { a: schema }), bytes), code, mentions);
  }
});

Deno.test("recursion stops at 1,000 levels, whether it is read or skipped", () => {
  const list = record("List", { next: ["null", "List"] });
  const nested = (levels: number) => concat(new Uint8Array(levels - 1).fill(2), hex("00"));
  for (const type of [GENERIC, POJO({})]) {
    assert(decodeDatum(type, list, nested(1000)));
    assertRefused(() => decodeDatum(type, list, nested(1001)), "too_large", "1000 levels");
    assertRefused(
      () => decodeDatum(type, record("Endless", { self: "Endless" }), hex("")),
      "too_large",
      "1000 levels",
    );
  }
});

Deno.test("a schema that doubles at each level cannot make much from nothing", () => {
  let schema = record("R0", {});
  for (let i = 1; i <= 80; i++) schema = record(`R${i}`, { a: schema, b: `R${i - 1}` });
  assertRefused(() => decodeDatum(GENERIC, schema, hex("")), "too_large", "maxDecodedBytes");
  assertEquals(decodeDatum(POJO({}), schema, hex("")), {});
});

Deno.test("small messages that make many values go in small batches", async () => {
  const message = concat(hex("00000004"), long(40_000), long(0));
  const stream = decode(concat(...Array(6).fill(message)), nulls, { framing: Framing.lengthPrefixed() });
  assertEquals(await Array.fromAsync(stream.batches(), (batch) => batch.length), [2, 2, 2]);
});

Deno.test("a message in another wrapping is named as such", () => {
  assertRefused(() => orders.deserialize(concat(hex("0000000007"), datum)), "malformed", "Confluent");
  assertRefused(
    () => orders.deserialize(concat(hex("c301 ffffffffffffffff"), datum)),
    "malformed",
    "single-object",
  );
  assertRefused(() => orders.deserialize(concat('{"id": 1}')), "malformed", "JSON");
});

Deno.test("a record's bytes are its own", () => {
  const schema = new AvroDeserializationSchema(Types.BYTES, { schema: "bytes" });
  const first = schema.deserialize(hex("0201"))!;
  schema.deserialize(hex("0202"));
  assertEquals([first, first.buffer.byteLength], [hex("01"), 1]);
});
