import { assertEquals, assertRejects, assertThrows } from "@std/assert";
import { type } from "arktype";
import { Schema } from "effect";
import * as v from "valibot";
import { z } from "zod";
import { decode, Framing, JsonDeserializationSchema, type TypeLike, Types } from "../../../mod.ts";
import { MessagePackDeserializationSchema, MessagePackSerializationSchema } from "@decant/streams/msgpack";

const read = (validator: TypeLike, text: string) =>
  new JsonDeserializationSchema(validator).deserialize(new TextEncoder().encode(text));

const PAIRS = {
  Zod: z.object({ n: z.number(), big: z.array(z.bigint().nullable()) }),
  Valibot: v.object({ n: v.number(), big: v.array(v.nullable(v.bigint())) }),
  ArkType: type({ n: "number", big: "(bigint | null)[]" }),
  "Types around Zod": Types.POJO({ n: z.number(), big: Types.LIST(z.bigint().nullable()) }),
};

for (const [name, validator] of Object.entries(PAIRS)) {
  Deno.test(`${name} gets each integer as it wants it, and none rounded`, () => {
    assertEquals(read(validator, '{"n":1700000000000000000,"big":[7,null,9007199254740993]}'), {
      n: 1700000000000000000,
      big: [7n, null, 9007199254740993n],
    });
    assertThrows(() => read(validator, '{"n":9007199254740993,"big":[]}'), Error, "rounded");
    assertThrows(() => read(validator, '{"n":1,"big":[1.5]}'), Error, "$.big[0]");
    assertThrows(() => read(validator, '{"n":1,"big":["7"]}'), Error, "$.big[0]");
  });
}

Deno.test("a union's tag says which integers are bigints", () => {
  const validator = z.discriminatedUnion("tag", [
    z.object({ tag: z.literal("small"), n: z.number() }),
    z.object({ tag: z.literal("big"), n: z.bigint() }),
  ]);
  assertEquals(read(validator, '{"n":7,"tag":"small"}'), { tag: "small", n: 7 });
  assertEquals(read(validator, '{"n":7,"tag":"big"}'), { tag: "big", n: 7n });
});

Deno.test("coercion does not round, and a preprocess sees the number that was sent", () => {
  assertThrows(() => read(z.coerce.number(), "9007199254740993"), Error, "rounded");
  assertEquals(read(z.preprocess((n) => typeof n === "number" ? BigInt(n * 100) : n, z.bigint()), "7"), 700n);
  assertEquals(read(z.preprocess((n) => n, z.number()), "1700000000000000000"), 1700000000000000000);
  assertEquals(read(z.unknown(), "9007199254740993"), 9007199254740993n);
});

Deno.test("an array is one record, however its validator is wrapped", async () => {
  const lists = [
    z.array(z.number()).readonly(),
    z.lazy(() => z.array(z.number())).nullable(),
    v.pipe(v.array(v.number()), v.readonly()),
    type("number[]"),
  ];
  for (const list of lists) {
    const records = decode(new Blob(["[1,2] [3]"]), new JsonDeserializationSchema(list as TypeLike), {
      framing: Framing.json(),
    });
    assertEquals(await Array.fromAsync(records), [[1, 2], [3]]);
  }
});

Deno.test("a long list is read when it is good, and refused before its issues are made when it is not", () => {
  const zeros = `[${"0,".repeat(200_000)}0]`;
  const lists = (item: "number" | "string") => [z.array(z[item]()), v.array(v[item]()), type(item).array()];
  for (const list of lists("number")) assertEquals((read(list, zeros) as unknown[]).length, 200_001);
  for (const list of [...lists("string"), z.array(z.number().positive()), type("(number > 0)[]")]) {
    assertThrows(() => read(list, zeros), Error, "maxDecodedBytes");
  }
});

Deno.test("a validator that does not show what it takes gets an exact number, and never a rounded one", () => {
  const hidden = [
    Schema.toStandardSchemaV1(Schema.Struct({ n: Schema.Number })),
    v.pipe(v.unknown(), v.object({ n: v.number() })),
  ];
  for (const validator of hidden) {
    assertEquals(read(validator, '{"n":1700000000000000000}'), { n: 1700000000000000000 });
    assertThrows(() => read(validator, '{"n":9007199254740993}'), Error, "$.n");
  }
});

Deno.test("a validator that wants a Date gets one from a binary timestamp", () => {
  const [validator, record] = [z.object({ at: z.date() }), { at: new Date(1234) }];
  const message = new MessagePackSerializationSchema(validator).serialize(record);
  assertEquals(new MessagePackDeserializationSchema(validator).deserialize(message), record);
});

Deno.test("every message of a stream gets its integers as the validator wants them, whatever came before", async () => {
  const recordsOf = (integer: z.ZodType, texts: string[]) => {
    const lines = texts.map((text) => `{"rows":[{"n":${text}}]}\n`).join("");
    const schema = new JsonDeserializationSchema(z.object({ rows: z.array(z.object({ n: integer })) }));
    return Array.fromAsync(decode(new TextEncoder().encode(lines), schema), ({ rows }) => rows[0].n);
  };
  const texts = ["1", "2", `${2n ** 60n}`, "3"];
  assertEquals(await recordsOf(z.bigint(), texts), [1n, 2n, 2n ** 60n, 3n]);
  assertEquals(await recordsOf(z.number(), texts), [1, 2, 2 ** 60, 3]);
  await assertRejects(() => recordsOf(z.coerce.number(), ["1", `${2n ** 60n + 1n}`]), Error, "rounded");
});
