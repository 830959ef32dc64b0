import { assertEquals } from "@std/assert";
import avsc from "avsc";
import { avroSchemaOf } from "../../adapters/avro/mod.ts";
import { SAMPLES } from "../portable/avro/derived_samples.ts";

Deno.test("avsc, which is strict about names, unions and defaults, takes every derived schema", () => {
  for (const options of [{}, { name: "shop.Point" }]) {
    const refused = SAMPLES.flatMap(([type]) => {
      try {
        avsc.Type.forSchema(avroSchemaOf(type, options) as avsc.Schema);
        return [];
      } catch (error) {
        return [`${type}: ${error}`];
      }
    });
    assertEquals(refused, []);
  }
});
