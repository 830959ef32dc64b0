import { assert, assertEquals, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import Type from "typebox";
import { Check } from "typebox/schema";
import { z } from "zod";
import {
  CsvDeserializationSchema,
  decode,
  DeserializationError,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  typeFromJson,
  typeFromJsonSchema,
  typeToJson,
} from "../../../mod.ts";

const encode = (text: string) => new TextEncoder().encode(text);
const read = (schema: object, text: string) =>
  new JsonDeserializationSchema(typeFromJsonSchema(schema)).deserialize(encode(text));

const names = fc.constantFrom("a", "b", "c");
const scalars = fc.constantFrom<unknown>(null, true, 0, 1, 2, -3, 1.5, "", "a", "ab", "1", "NaN");
const { value: values } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalars,
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(names, tie("value"), { noNullPrototype: true }),
    fc.dictionary(names, scalars, { noNullPrototype: true, minKeys: 2 }),
  ),
}));

function schemas(depth: number): fc.Arbitrary<object> {
  const some = (keywords: Record<string, fc.Arbitrary<unknown>>, ...requiredKeys: string[]) =>
    fc.record(keywords, { requiredKeys, noNullPrototype: true });
  const typed = (type: unknown, keywords = {}) => some({ type: fc.constant(type), ...keywords }, "type");
  const small = fc.nat(2);
  const leaves = fc.oneof(
    fc.constantFrom("string", "number", "integer", "boolean", "null", "object", ["integer", "string", "null"])
      .map((type) => ({ type })),
    typed("string", { minLength: small, maxLength: small, pattern: fc.constant("^a") }),
    typed("number", { minimum: small, exclusiveMaximum: small, multipleOf: fc.constantFrom(0.5, 2) }),
    some({ const: values }, "const"),
    some(
      { enum: fc.uniqueArray(scalars, { minLength: 1, maxLength: 4 }), type: fc.constant("string") },
      "enum",
    ),
  );
  if (depth === 0) return leaves;
  const inner = schemas(depth - 1);
  const list = fc.array(inner, { minLength: 1, maxLength: 3 });
  const fields = {
    properties: fc.dictionary(names, inner),
    required: fc.uniqueArray(names, { maxLength: 1 }),
  };
  const others = fc.oneof(fc.boolean(), inner);
  const variant = (tag: unknown) =>
    inner.map((b) => ({ type: "object", properties: { a: { const: tag }, b }, required: ["a"] }));
  const options = fc.oneof(
    list,
    fc.tuple(variant("a"), variant(1), leaves),
    fc.tuple(typed("object", fields), typed("object", fields)),
  );
  return fc.oneof(
    leaves,
    typed("object", { ...fields, additionalProperties: others }),
    some({ ...fields, patternProperties: inner.map((each) => ({ "^b": each })), minProperties: small }),
    typed("array", { items: inner, minItems: small }),
    typed("array", { prefixItems: list, items: others, uniqueItems: fc.boolean(), contains: inner }),
    fc.tuple(fc.constantFrom("anyOf", "oneOf", "allOf"), options).map((entry) => Object.fromEntries([entry])),
    some({ not: inner, if: inner, then: inner, else: inner, dependentRequired: fc.constant({ a: ["b"] }) }),
  );
}

/** Whether `record` is `value`, less some fields. */
function isPartOf(record: unknown, value: unknown): boolean {
  if (Object(record) !== record) return record === value;
  return (!Array.isArray(record) || record.length === (value as []).length) &&
    Object.entries(record!).every(([key, part]) => isPartOf(part, Object(value)[key]));
}

Deno.test("a type from a JSON Schema takes just what TypeBox's checker does", async () => {
  const seen = [0, 0];
  await fc.assert(
    fc.property(schemas(2), fc.array(values, { minLength: 40, maxLength: 40 }), (schema, samples) => {
      const reader = new JsonDeserializationSchema(typeFromJsonSchema(schema));
      for (const sample of samples) {
        const [text, fits] = [JSON.stringify(sample), Check(schema, sample)];
        if (fits) assert(isPartOf(reader.deserialize(encode(text)), sample), text);
        else assertThrows(() => reader.deserialize(encode(text)), DeserializationError, "", text);
        seen[+fits]++;
      }
    }),
    { seed: 16, numRuns: 400, endOnFailure: true },
  );
  assert(seen.every((count) => count > 2000), `${seen}`);
});

Deno.test("TypeBox's usual schemas become plain types, which every format reads", async () => {
  const Part = Type.Union([
    Type.Object({ type: Type.Literal("text"), text: Type.String() }),
    Type.Object({ type: Type.Literal("image") }),
  ]);
  const Row = Type.Object({
    id: Type.Integer({ format: "int64" }),
    n: Type.Integer(),
    role: Type.Union([Type.Literal("user"), Type.Literal("tool")]),
    score: Type.Optional(Type.Union([Type.Number(), Type.Null()], { default: null })),
  });
  const type = typeFromJsonSchema(
    Type.Intersect([Row, Type.Object({ parts: Type.Record(Type.String(), Type.Array(Part)) })]),
  );
  assertEquals(
    String(type),
    "POJO({id: LONG, n: SAFE_LONG, role: ENUM(user | tool), score: OPTIONAL(NULLABLE(DOUBLE)), " +
      "parts: RECORD(LIST(UNION(type: text | image)))})",
  );
  assert(typeFromJson(JSON.parse(JSON.stringify(typeToJson(type)))).equals(type));

  const record = { id: 9007199254740993n, n: 7, role: "user", score: null };
  const rows = decode(
    new Blob(["id,n,role\n9007199254740993,7,user\n"]),
    new CsvDeserializationSchema(typeFromJsonSchema(Row)),
  );
  assertEquals(await Array.fromAsync(rows), [record]);
  const written = new JsonSerializationSchema(typeFromJsonSchema<object>(Row)).serialize({
    ...record,
    secret: 1,
  });
  assertEquals(written, encode('{"id":9007199254740993,"n":7,"role":"user","score":null}'));
});

Deno.test("references are followed, into a schema that holds itself too", () => {
  const tree = '{"kids":[{"kids":[]}]}';
  const node = (reference: string) => ({
    type: "object",
    properties: { kids: { type: "array", items: { $ref: reference } } },
  });
  const schemas = [
    node("#"),
    { $ref: "#/definitions/a~1b", definitions: { "a/b": node("#/definitions/a~1b") } },
    { ...node("#"), minProperties: 1 },
    Type.Cyclic({ Node: Type.Object({ kids: Type.Array(Type.Ref("Node")) }) }, "Node"),
  ];
  for (const schema of schemas) {
    assertEquals(read(schema, tree), JSON.parse(tree));
    assertThrows(() => read(schema, '{"kids":[{"kids":[1]}]}'), DeserializationError);
  }
  const twice = { oneOf: [{ items: { $ref: "#" }, minItems: 2 }, { items: { $ref: "#" }, maxItems: 1 }] };
  assertEquals((read(twice, "[".repeat(60) + "]".repeat(60)) as []).length, 1);
});

Deno.test("formats and decimal steps are enforced", () => {
  const samples = {
    date: ["2028-02-29", "2026-02-29"],
    time: ["23:59:60.5+01:00", "12:00:00"],
    "date-time": ["2026-03-14T15:09:26Z", "2026-03-14 15:09"],
    uuid: ["123e4567-e89b-12d3-a456-426614174000", "123e4567"],
    email: ["a.b+c@example.org", "a..b@example.org"],
    hostname: ["a-b.example", "-a.example"],
    ipv4: ["192.0.2.1", "192.0.2.256"],
    ipv6: ["2001:db8::1", "2001:db8:::1"],
    duration: ["P1DT2H0.5S", "P1DT"],
    uuid4: ["123e4567-e89b-42d3-a456-426614174000", "123e4567-e89b-12d3-a456-426614174000"],
    byte: ["AQ==", "AQ="],
    "uri-reference": ["../a?b", "a b"],
    uri: ["https://example.org/a?b=c#d", "/a b"],
  };
  for (const [format, [good, bad]] of Object.entries(samples)) {
    assertEquals(read({ type: "string", format }, `"${good}"`), good);
    assertThrows(() => read({ type: "string", format }, `"${bad}"`), DeserializationError, format);
  }
  assertEquals(read({ type: "number", multipleOf: 0.1 }, "0.3"), 0.3);
  assertEquals(read({ type: "string", maxLength: 1 }, '"🍷"'), "🍷");
  assertThrows(() => read({ type: "number", minimum: 1, exclusiveMinimum: true }, "1"), DeserializationError);
  assertThrows(() => read({ type: "integer" }, "9007199254740993"), DeserializationError);
  const { jsonSchema } = typeFromJsonSchema({ type: "string", minLength: 2 })["~standard"];
  assertEquals(jsonSchema.input({ target: "openapi-3.0" }), { type: "string", minLength: 2 });
});

Deno.test("what cannot be enforced is a TypeError that names it", () => {
  const refused = [
    [{ type: "object", properties: { a: { unevaluatedProperties: false } } }, "unevaluatedProperties"],
    [{ type: "string", minLenght: 1 }, "minLenght"],
    [{ type: "string", format: "iban" }, "iban"],
    [{ type: "text" }, "text"],
    [{ pattern: "(" }, "pattern"],
    [{ pattern: "a\\h" }, "pattern"],
    [{ type: "string", format: "cuid" }, "cuid"],
    [{ type: "object", properties: { a: { $ref: "#", default: {} } } }, "default"],
    [{ $ref: "https://example.org/a.json" }, "$ref"],
    [{ anyOf: [{ $ref: "#" }] }, "itself"],
    [Type.Refine(Type.String(), () => false), "refine"],
  ] as const;
  for (const [schema, named] of refused) assertThrows(() => typeFromJsonSchema(schema), TypeError, named);
});

Deno.test("the JSON Schema that Zod emits is read as Zod reads", () => {
  const User = z.object({
    id: z.nanoid(),
    tag: z.string().regex(/^[\w-.]+\@$/),
    scores: z.record(z.string(), z.object({ n: z.int().default(1) })),
  });
  const schema = z.toJSONSchema(User, { io: "input" });
  const user = { id: "V1StGXR8_Z5jdHi6B-myT", tag: "a.b@", scores: { a: { other: 2 } } };
  assertEquals(read(schema, JSON.stringify(user)), User.parse(user));
  for (const name of ["id", "tag", "scores"]) {
    assertThrows(() => read(schema, JSON.stringify({ ...user, [name]: "!" })), Error, `$.${name}`);
  }
  assert(String(typeFromJsonSchema(schema)).includes("scores: RECORD(POJO("));
});

Deno.test("OpenAPI's components are found, and nullable holds beside a reference", () => {
  const pet = { $ref: "#/components/schemas/Pet" };
  const Pet = { type: "object", properties: { id: { type: "integer", format: "uint64" } } };
  for (const owned of [{ allOf: [pet] }, pet, { oneOf: [pet, { type: "string" }] }]) {
    const schema = { type: "array", items: { ...owned, nullable: true }, components: { schemas: { Pet } } };
    for (const each of [schema, { ...schema, uniqueItems: true }]) {
      assertEquals(read(each, '[null,{"id":18446744073709551615,"x":1}]'), [null, { id: 2n ** 64n - 1n }]);
      assertThrows(() => read(each, '[{"id":-1}]'), DeserializationError);
    }
  }
});

Deno.test("defaults are filled in under a reference, in a schema that holds itself, and as bigints", () => {
  const schema = {
    type: "object",
    properties: {
      kids: { type: "array", items: { $ref: "#" }, default: [] },
      size: { $ref: "#/$defs/size" },
    },
    $defs: { size: { type: "integer", format: "int64", default: 5 } },
  };
  assertEquals(read(schema, '{"kids":[{}]}'), { kids: [{ kids: [], size: 5n }], size: 5n });
});

Deno.test("a part with no plain type gives the same record as one that has it", () => {
  const properties = {
    id: { type: "integer", format: "int64" },
    n: { type: "integer", default: 9 },
    x: { type: "number" },
  };
  for (const schema of [{ type: "object", properties }, { properties }]) {
    assertEquals(read(schema, '{"id":7,"x":1700000000000000000,"other":1}'), { id: 7n, x: 17e17, n: 9 });
    assertThrows(() => read(schema, '{"n":9007199254740993}'), DeserializationError, "$.n");
  }
  const anyObject = { anyOf: [{ type: "object", properties }, { type: "object" }] };
  assertEquals(Object(read(anyObject, '{"other":1}')).other, 1);
  const conditional = { if: { properties: { a: { const: 1 } } }, then: { required: ["b"] } };
  assertEquals(read(conditional, '{"a":1,"b":2,"c":3}'), { a: 1, b: 2, c: 3 });
});

Deno.test("a union as Pydantic emits it has its defaults, and is whole in the type's own JSON Schema", () => {
  const model = (kind: string, more = {}) => ({
    type: "object",
    properties: { kind: { const: kind, default: kind, type: "string" }, ...more },
  });
  const pet = {
    discriminator: { propertyName: "kind", mapping: { cat: "#/$defs/Cat", dog: "#/$defs/Dog" } },
    oneOf: [{ $ref: "#/$defs/Cat" }, { $ref: "#/$defs/Dog" }],
  };
  const $defs = { Cat: model("cat", { lives: { type: "integer", default: 9 } }), Dog: model("dog") };
  const schema = { type: "object", properties: { pet }, $defs };
  assertEquals(read(schema, '{"pet":{"kind":"cat"}}'), { pet: { kind: "cat", lives: 9 } });
  const own = typeFromJsonSchema(schema)["~standard"].jsonSchema.input({ target: "draft-2020-12" });
  assertEquals(["dog", "eel"].map((kind) => Check(own, { pet: { kind } })), [true, false]);
});

Deno.test("CSV's cells are typed under a schema that has no plain type", async () => {
  const type = typeFromJsonSchema({
    type: "object",
    properties: {
      n: { type: "integer" },
      ids: { type: "array", items: { type: "integer" }, uniqueItems: true },
    },
    anyOf: [{ required: ["n"] }, { required: ["ids"] }],
  });
  const rows = decode(new Blob(["n,ids,x\n1,2;3,a\n,,a\n4,5;5,a\n"]), new CsvDeserializationSchema(type), {
    onError: "skip",
  });
  assertEquals(await Array.fromAsync(rows), [{ n: 1, ids: [2, 3] }]);
});
