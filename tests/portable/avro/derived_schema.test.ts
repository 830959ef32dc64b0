import { assertEquals, assertThrows } from "@std/assert";
import {
  AvroDeserializationSchema,
  avroSchemaOf,
  AvroSerializationSchema,
} from "../../../adapters/avro/mod.ts";
import { type TypeInformation, Types } from "../../../mod.ts";
import { SAMPLES } from "./derived_samples.ts";

const { INT, LIST, NULLABLE, OPTIONAL, POJO, STRING } = Types;

for (const [type, ...values] of SAMPLES) {
  Deno.test(`a derived schema holds ${String(type).slice(0, 60)}`, () => {
    const options = { schema: avroSchemaOf(type) };
    const [writer, reader] = [
      new AvroSerializationSchema(type, options),
      new AvroDeserializationSchema(type, options),
    ];
    for (const value of values) assertEquals(reader.deserialize(writer.serialize(value)), value);
  });
}

Deno.test("a derived schema is named after its fields, and has their defaults", () => {
  const Order = POJO({
    ship_to: NULLABLE(POJO({})),
    note: OPTIONAL(STRING),
    qty: OPTIONAL(NULLABLE(INT), 1),
  });
  assertEquals(avroSchemaOf(Order, { name: "shop.Order" }), {
    type: "record",
    name: "shop.Order",
    fields: [
      { name: "ship_to", type: ["null", { type: "record", name: "ShipTo", fields: [] }] },
      { name: "note", type: ["null", "string"], default: null },
      { name: "qty", type: ["int", "null"], default: 1 },
    ],
  });
});

Deno.test("a time finer than the derived unit is refused, and timeUnit makes room for it", () => {
  const write = (options = {}) =>
    new AvroSerializationSchema(Types.INSTANT, { schema: avroSchemaOf(Types.INSTANT, options) }).serialize(
      new Temporal.Instant(1n),
    );
  assertThrows(write, TypeError, "more precise");
  assertEquals(write({ timeUnit: "ns" }), Uint8Array.of(2));
});

Deno.test("what Avro cannot hold is a TypeError that names the field", () => {
  const Nested: TypeInformation = LIST(Types.LAZY(() => Nested));
  const unfit = [
    Types.GENERIC,
    Nested,
    POJO({}, { rest: "keep" }),
    POJO({ "first name": STRING }),
    Types.MAP(POJO({}), INT),
    Types.ANY_OF(Types.LONG, Types.INSTANT),
    Types.EITHER(INT, INT),
  ];
  for (const type of unfit) assertThrows(() => avroSchemaOf(POJO({ odd: type })), TypeError, "at $.odd");
  assertThrows(() => avroSchemaOf(POJO({}), { name: "a-b" }), TypeError, "name");
});
