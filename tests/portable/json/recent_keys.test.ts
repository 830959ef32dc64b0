import { assertEquals } from "@std/assert";
import { JsonDeserializationSchema, Types } from "../../../mod.ts";
import { bytes } from "../../support/streams.ts";

Deno.test("the plain decoder tells apart more keys than it remembers, however alike", () => {
  const keys = Array.from({ length: 3000 }, (_, i) => "k".repeat(i % 40) + i.toString(36));
  const object = Object.fromEntries(["", "Aa", "BB", "é", 'a"b', ...keys].map((key, i) => [key, i]));
  // JSON.parse would round the integer, so the message is left to the plain decoder.
  const message = `[${JSON.stringify(object)},${JSON.stringify(object)},${2n ** 60n}]`;
  const schema = new JsonDeserializationSchema(Types.GENERIC);
  assertEquals(schema.deserialize(bytes(message)), [object, object, 2n ** 60n]);
});
