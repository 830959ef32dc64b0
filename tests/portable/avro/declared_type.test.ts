import { assertEquals } from "@std/assert";
import { JsonDeserializationSchema } from "../../../mod.ts";
import { typeFromAvroSchema } from "../../../adapters/avro/mod.ts";
import { bytes } from "../../support/streams.ts";

Deno.test("typeFromAvroSchema: a union is a choice only if its branches cannot be confused", () => {
  const typeOf = (...branches: unknown[]) => String(typeFromAvroSchema(branches));
  assertEquals(typeOf("null", "string", "long"), "NULLABLE(ANY_OF(STRING, LONG))");
  assertEquals(typeOf("string", "bytes"), "GENERIC");
  assertEquals(typeOf("long", "double"), "GENERIC");
  assertEquals(typeOf("string", { type: "int", logicalType: "date" }), "GENERIC");
});

Deno.test("typeFromAvroSchema: the type reads JSON, with defaults, decimals and a record that holds itself", () => {
  const type = typeFromAvroSchema({
    type: "record",
    name: "Part",
    fields: [
      { name: "id", type: "long", default: 7 },
      { name: "cost", type: { type: "bytes", logicalType: "decimal", precision: 5, scale: 2 } },
      { name: "next", type: ["null", "Part"], default: null },
      { name: "parts", type: { type: "array", items: "Part" }, default: [] },
      { name: "name", type: "string", default: null },
    ],
  });
  const part = { id: 7n, cost: "1.50", next: null, parts: [], name: "a" };
  const message = bytes('{"cost":1.5,"name":"a","parts":[{"cost":1.5,"name":"a"}]}');
  assertEquals(new JsonDeserializationSchema(type).deserialize(message), { ...part, parts: [part] });
});
