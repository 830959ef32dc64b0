import { assertEquals } from "@std/assert";
import { Types } from "../../../mod.ts";
import {
  MessagePackDeserializationSchema,
  MessagePackSerializationSchema,
} from "../../../src/formats/msgpack/mod.ts";

Deno.test("an EITHER's sides are left and right, even if their types were picked from renamed fields", () => {
  const type = Types.EITHER(Types.NAMED("user_id", Types.INT), Types.NAMED("user_name", Types.STRING));
  for (const record of [{ left: 7 }, { right: "Ann" }]) {
    const message = new MessagePackSerializationSchema(type).serialize(record);
    assertEquals(new MessagePackDeserializationSchema(type).deserialize(message), record);
  }
});
