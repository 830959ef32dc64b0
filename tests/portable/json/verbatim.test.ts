import { assertEquals, assertThrows } from "@std/assert";
import {
  CsvSerializationSchema,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  Types,
} from "../../../mod.ts";
import { VERBATIM } from "../../../src/formats/json/verbatim.ts";
import { bytes, text } from "../../support/streams.ts";

const read = (json: string) => new JsonDeserializationSchema(VERBATIM).deserialize(bytes(json));

Deno.test("verbatim JSON: every number is written back in its own digits", () => {
  const json =
    '{"a":[0,-0,-0.0,7,1.5,1.50,1E5,1e+21,1e-7,1e399,9007199254740993,1234567890123456.78],"b":"1.50"}';
  assertEquals(text(new JsonSerializationSchema(Types.GENERIC).serialize(read(json))), json);
  const csv = new CsvSerializationSchema(Types.GENERIC, { delimiter: ";", decimalMark: "," });
  assertEquals(text(csv.serialize(read("[1.25,-1.50]"))), "1,25;-1,50");
});

Deno.test("verbatim JSON: what is no number is refused", () => {
  for (const json of ["01", "[1.]", "-", "1e", "1e99999"]) {
    assertThrows(() => read(json), Error, "Cannot deserialize");
  }
});
