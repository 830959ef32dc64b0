import { assertEquals, assertThrows } from "@std/assert";
import { z } from "zod/v3";
import {
  CsvDeserializationSchema,
  decode,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  partials,
  type TypeLike,
} from "../../../mod.ts";

const read = (validator: TypeLike, text: string) =>
  new JsonDeserializationSchema(validator).deserialize(new TextEncoder().encode(text));
const write = (validator: TypeLike, record: unknown) =>
  new TextDecoder().decode(new JsonSerializationSchema(validator).serialize(record));

Deno.test("Zod 3 gets integers as it wants them, and cells as its fields' types", async () => {
  const Row = z.object({ id: z.bigint(), n: z.number(), ok: z.boolean(), note: z.string().optional() });
  const row = { id: 7n, n: 17e17, ok: true };
  assertEquals(read(Row, '{"id":7,"n":1700000000000000000,"ok":true}'), row);
  const file = new Blob(["id,n,ok,note\n7,1700000000000000000,true,\n"]);
  assertEquals(await Array.fromAsync(decode(file, new CsvDeserializationSchema(Row))), [row]);
});

Deno.test("Zod 3 sees every field that bears on its result", () => {
  const plain = z.object({ a: z.string() });
  const validators = [
    plain,
    plain.strict(),
    plain.passthrough(),
    plain.catchall(z.number()),
    plain.brand("A").readonly().nullish(),
    plain.catch(({ input }) => ({ a: JSON.stringify(input) })),
    plain.refine(({ a }) => a !== "x"),
    plain.and(z.object({ b: z.number() })),
    plain.strict().or(z.record(z.unknown())),
    z.preprocess((value) => ({ a: JSON.stringify(value) }), plain),
    z.discriminatedUnion("a", [
      z.object({ a: z.literal("x") }),
      z.object({ a: z.enum(["y"]), b: z.number() }),
    ]),
    z.lazy(() => z.tuple([plain])),
  ];
  for (const validator of validators) {
    for (const text of ['{"a":"x"}', '{"a":"y","b":1}', '{"a":1,"b":"2"}', '[{"a":"x","b":1}]']) {
      const { success, data } = validator.safeParse(JSON.parse(text));
      if (success) assertEquals(read(validator, text), data);
      else assertThrows(() => read(validator, text), Error, "Cannot deserialize");
    }
  }
});

Deno.test("a record of Zod 3 is checked and written around a transform, which does not run again", () => {
  const Order = z.object({ id: z.string(), cents: z.number().transform((n) => n * 100).array().min(1) })
    .refine(({ id }) => id !== "", "no id");
  assertEquals(write(Order, { id: "a", cents: [500], secret: 1 }), '{"id":"a","cents":[500]}');
  assertThrows(() => write(Order, { id: "", cents: [500] }), TypeError, "no id");
  assertThrows(() => write(Order, { id: "a", cents: [] }), TypeError, "$.cents");
});

Deno.test("partials shows what Zod 3 will leave as it is", async () => {
  const Reply = z.object({ code: z.string().toUpperCase(), text: z.string() });
  const values = await Array.fromAsync(partials(['{"code":"a","text":"h', 'i"}'], Reply));
  assertEquals([values[0], values.at(-1)], [{ text: "h" }, { code: "A", text: "hi" }]);
});
