import { assertThrows } from "@std/assert";
import { DeserializationError } from "../../../mod.ts";
import { GenericCodec } from "../../../src/formats/generic/codec.ts";

Deno.test("a row whose kind is no text is damaged", () => {
  for (const kind of ['{"toString":4}', "[4]"]) {
    const text = `v1:[["Row",1],[2,3],${kind},[],"INSERT"]`;
    assertThrows(() => new GenericCodec().parse(text), DeserializationError, "a row lacks its kind");
  }
});
