// Inputs on which `deno task fuzz` has caught the JSON framing or decoder out.
import { assertEquals } from "@std/assert";
import { Framing, JsonDeserializationSchema, Types } from "../../../mod.ts";
import { readAnyCut } from "../../support/streams.ts";

const untyped = new JsonDeserializationSchema(Types.GENERIC);

async function framed(input: string, path?: string[]) {
  const { records, error } = await readAnyCut(input, untyped, { framing: Framing.json({ path }) });
  return [records, error?.code];
}

Deno.test("a byte-order mark may stand between documents, but not inside one", async () => {
  assertEquals(await framed("\ufeff[0]\ufeff[1]"), [[0, 1], undefined]);
  assertEquals(await framed("[0,\ufeff,1]"), [[0], "malformed"]);
  assertEquals(await framed("[0,\ufeff1]"), [[0], "malformed"]);
  assertEquals(await framed('{"rows":\ufeff}', ["rows"]), [[], "malformed"]);
});
