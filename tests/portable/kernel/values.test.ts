// Values that the kernel and its assembler could get wrong where the plain decoder could not.
import { assertEquals } from "@std/assert";
import { z } from "zod";
import { JsonDeserializationSchema, type TypeInformation, Types } from "../../../mod.ts";
import { MessagePackDeserializationSchema } from "../../../src/formats/msgpack/schema.ts";
import { withoutKernel } from "../../support/kernel.ts";
import { bytes, hex, read } from "../../support/streams.ts";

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

Deno.test("a field that a validator turns into undefined was sent all the same", () => {
  const blank = z.string().transform((text) => text || undefined);
  const type = POJO({ a: blank, b: OPTIONAL(blank, "default") });
  assertEquals<unknown>(
    new MessagePackDeserializationSchema(type).deserialize(hex("82 a161 a0 a162 a0")),
    {},
  );
  const schema = new JsonDeserializationSchema(type);
  const message = bytes('{"a":"","b":""}');
  assertEquals<unknown>(schema.deserialize(message), {});
  using _ = withoutKernel();
  assertEquals<unknown>(schema.deserialize(message), {});
});
