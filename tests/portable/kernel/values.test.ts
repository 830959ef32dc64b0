// Values that the kernel and its assembler could get wrong where the plain decoder could not.
import { assertEquals } from "@std/assert";
import { JsonDeserializationSchema, type TypeInformation, Types } from "../../../mod.ts";
import { bytes, read } from "../../support/streams.ts";

const { GENERIC, INT, LAZY, OPTIONAL, POJO, STRING } = Types;

Deno.test("long strings are whole when they come in another order than the type's", () => {
  const schema = new JsonDeserializationSchema(POJO({ a: STRING, b: STRING, c: STRING }));
  for (const letter of ["c", "é"]) {
    for (let length = 1; length < 1100; length++) {
      const record = { c: letter.repeat(length), b: `b${letter.repeat(600)}`, a: `a${letter.repeat(500)}` };
      assertEquals(schema.deserialize(bytes(JSON.stringify(record))), record);
    }
  }
});

Deno.test("an empty object is no scalar, though the type is behind a LAZY", async () => {
  const outcome = async (type: TypeInformation) => {
    const { records, error } = await read(["{}\n"], new JsonDeserializationSchema(LAZY(() => type)));
    return error?.code ?? records;
  };
  assertEquals(await outcome(GENERIC), [{}]);
  for (const type of [STRING, INT, Types.DOUBLE, Types.BOOLEAN, Types.ENUM(["a"])]) {
    assertEquals(await outcome(type), "invalid");
  }
});

Deno.test("a schema may be made before the type that a field's LAZY names", async () => {
  const schema = new JsonDeserializationSchema(POJO({ n: LAZY(() => Later) }));
  const Later = OPTIONAL(INT, 7);
  assertEquals((await read(['{"n":1}\n{}\n'], schema)).records, [{ n: 1 }, { n: 7 }]);
});
