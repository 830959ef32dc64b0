import { assert, assertEquals, assertRejects, assertThrows } from "@std/assert";
import { type } from "arktype";
import * as v from "valibot";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";
import {
  CsvDeserializationSchema,
  decode,
  type DeserializationError,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  Types,
} from "../../../mod.ts";

const parse = (text: string) => JSON.parse(text);
const PARSERS = {
  Zod: z.string().transform(parse),
  "Zod Mini": mini.pipe(mini.string(), mini.transform(parse)),
  "Zod 3": z3.string().transform(parse),
  Valibot: v.pipe(v.string(), v.transform(parse)),
  ArkType: type("string").pipe(parse),
};

for (const [name, args] of Object.entries(PARSERS)) {
  Deno.test(`what a transform of ${name} throws inside a type sets its message aside`, async () => {
    const Call = Types.POJO({ args });
    const inputs = [
      [new JsonDeserializationSchema(Call), '{"args":"[1]"}\n{"args":"[1"}\n{"args":"[2]"}\n'],
      [new CsvDeserializationSchema(Call), "args\n[1]\n[1\n[2]\n"],
    ] as const;
    for (const [schema, text] of inputs) {
      const errors: DeserializationError[] = [];
      const records = decode(new Blob([text]), schema, { onError: (error) => void errors.push(error) });
      assertEquals(await Array.fromAsync(records), [{ args: [1] }, { args: [2] }]);
      assertEquals(errors.map(({ code, path }) => [code, path]), [["invalid", "$.args"]]);
      assert(errors[0].cause instanceof SyntaxError);
    }
    assertEquals((await Call["~standard"].validate({ args: "[1" })).issues?.[0].path, ["args"]);
  });
}

Deno.test("an asynchronous validator inside a type stops the stream", async () => {
  const wait = () => Promise.resolve(true);
  const validators = [
    z.number().refine(wait),
    z3.number().refine(wait),
    z3.number().transform(wait),
    v.pipeAsync(v.number(), v.checkAsync(wait)),
  ];
  for (const a of validators) {
    const schema = new JsonDeserializationSchema(Types.POJO({ a }));
    const records = decode(new Blob(['{"a":1}\n']), schema, { onError: "skip" });
    await assertRejects(() => Array.fromAsync(records), Error, "asynchronous");
  }
});

Deno.test("a writer reports what a refinement threw", () => {
  const schema = new JsonSerializationSchema(z.string().refine((text) => BigInt(text) > 0));
  assertThrows(() => schema.serialize("x"), TypeError, "Cannot convert x");
});

Deno.test("a transform that finds no Temporal stops the stream, since its message is not at fault", async () => {
  const at = z.string().transform(() => {
    throw new ReferenceError("Temporal is not defined");
  });
  const schema = new JsonDeserializationSchema(Types.POJO({ at }));
  const records = decode(new Blob(['{"at":"2026-03-14"}\n']), schema, { onError: "skip" });
  await assertRejects(() => Array.fromAsync(records), Error, "Temporal");
});
