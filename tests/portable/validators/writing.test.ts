import { assert, assertEquals, assertThrows } from "@std/assert";
import { type } from "arktype";
import * as v from "valibot";
import { z } from "zod";
import * as mini from "zod/mini";
import { lineWriterOf } from "../../../adapters/cloudflare/queues/encoding.ts";
import {
  CsvSerializationSchema,
  JsonSerializationSchema,
  typeFromJsonSchema,
  type TypeLike,
  typeOf,
  Types,
} from "../../../mod.ts";
import { TypeInformationSerializationSchema } from "../../../src/formats/flink/mod.ts";
import { MessagePackSerializationSchema } from "../../../src/formats/msgpack/mod.ts";

const text = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
const json = (validator: unknown, record: unknown) =>
  text(new JsonSerializationSchema(validator as TypeLike).serialize(record));
const same = <T>(value: T) => value;

const USERS: Record<string, TypeLike> = {
  "a Zod pipe": z.object({ name: z.string().pipe(z.string().min(1)) }),
  "a Zod transform of a field": z.object({ name: z.string().transform((name) => name.trim()) }),
  "a Zod transform of the record": z.object({ name: z.string() }).transform(same),
  "a Zod preprocess": z.preprocess(same, z.object({ name: z.string() })),
  "a Zod union with a transform": z.union([z.string().transform(same), z.object({ name: z.string() })]),
  "a Zod intersection": z.object({ name: z.string().transform(same) }).and(z.object({})).readonly(),
  "Zod Mini": mini.object({ name: mini.pipe(mini.string(), mini.transform(same)) }),
  "a Valibot brand": v.object({ name: v.pipe(v.string(), v.brand("Name")) }),
  "a readonly Valibot object": v.pipe(v.object({ name: v.string() }), v.readonly()),
  "a Valibot transform of a field": v.object({ name: v.pipe(v.string(), v.transform(same)) }),
  "a Valibot transform of the record": v.pipe(v.object({ name: v.string() }), v.transform(same)),
  "ArkType": type({ name: "string" }),
  "an ArkType morph of a field": type({ name: type("string").pipe(same) }),
};

const WRITERS: Record<string, (type: TypeLike, record: unknown) => string> = {
  JSON: json,
  "JSON, inside Types": (type, record) =>
    json(Types.LIST(Types.POJO({ user: type as never })), [{ user: record }]),
  CSV: (type, record) => text(new CsvSerializationSchema(type).serialize(record)),
  MessagePack: (type, record) => text(new MessagePackSerializationSchema(type).serialize(record)),
  Flink: (type, record) => text(new TypeInformationSerializationSchema(type).serialize(record)),
};

for (const [format, write] of Object.entries(WRITERS)) {
  Deno.test(`a field that the validator does not name stays out of ${format}`, () => {
    for (const [name, validator] of Object.entries(USERS)) {
      const written = write(validator, { name: "Ann", passwordHash: "hunter2" });
      assert(written.includes("Ann") && !/passwordHash|hunter2/.test(written), `${name}: ${written}`);
    }
  });
}

Deno.test("a queue gets only named fields, and a validator's output as it is", () => {
  const stored = (validator: TypeLike, record: unknown) => lineWriterOf(typeOf(validator), {}).write(record);
  const checked = z.object({ name: z.string().refine(() => Promise.resolve(true)) });
  for (const validator of [USERS["a Zod pipe"], USERS["a Valibot brand"], USERS.ArkType, checked]) {
    assert(!stored(validator, { name: "Ann", passwordHash: "x" }).includes("passwordHash"));
  }
  const renamed = z.object({ name: z.string() }).transform(({ name }) => ({ who: name }));
  assert(stored(renamed, { who: "Ann" }).includes("who"));
  assert(stored(z.object({ on: z.stringbool() }), { on: true }).includes(",true"));
});

Deno.test("one variant of a union does not write another's fields", () => {
  const record = { role: "guest", key: "hunter2" };
  const [admin, guest] = [{ role: "'admin'", key: "string" }, { role: "'guest'" }] as const;
  assertEquals(json(type(admin).or(guest), record), '{"role":"guest"}');
  assertEquals(
    json(Types.UNION("role", { admin: type(admin), guest: type(guest) }), record),
    '{"role":"guest"}',
  );
  const role = <R extends string>(name: R) => ({ role: z.literal(name), id: z.string().transform(Number) });
  const roles = z.union([z.object({ ...role("admin"), key: z.string() }), z.object(role("guest"))]);
  assertEquals(json(roles, { ...record, id: 1 }), '{"role":"guest","id":1}');
});

Deno.test("the fields that a validator lets in on purpose are written", () => {
  const record = { name: "Ann", age: 3 };
  const name = z.string().transform(same);
  const open = [
    z.looseObject({ name }),
    z.object({ name }).catchall(z.number()),
    v.looseObject({}),
    type("object"),
  ];
  for (const validator of [...open, type({ "[string]": "string | number" })]) {
    assertEquals(json(validator, record), JSON.stringify(record));
  }
  const parsed = z.object({ data: z.string().transform((data) => JSON.parse(data)) });
  assertEquals(json(parsed, { data: record }), JSON.stringify({ data: record }));
});

Deno.test("a record is checked around a transform, and the error names the field", () => {
  const size = (value: string) => value.length;
  const few = ({ rows }: { rows: unknown[] }) => rows.length < 2;
  const validators = [
    z.object({ rows: z.array(z.object({ n: z.number(), size: z.string().transform(size) })) }).refine(few),
    v.pipe(
      v.object({ rows: v.array(v.object({ n: v.number(), size: v.pipe(v.string(), v.transform(size)) })) }),
      v.check(few),
    ),
  ];
  const row = { n: 1, size: 2 };
  for (const validator of validators) {
    assertEquals(json(validator, { rows: [row] }), '{"rows":[{"n":1,"size":2}]}');
    assertThrows(() => json(validator, { rows: [{ n: "1", size: 2 }] }), TypeError, "$.rows[0].n");
    assertThrows(() => json(validator, { rows: [row, row] }), TypeError, "Cannot serialize");
  }
  const parsed = type({ n: "string.numeric.parse" });
  assertEquals(json(parsed, { n: 1 }), '{"n":1}');
  assertThrows(() => json(parsed, { n: "1" }), TypeError, "$.n");
  assertThrows(
    () => new CsvSerializationSchema(z.object({ n: z.int() })).serialize({ n: 0.5 }),
    TypeError,
    "$.n",
  );
});

Deno.test("a transform that hides its fields is refused, until its output has a schema", () => {
  const rename = ({ name }: { name: string }) => ({ who: name });
  const record = { who: "Ann", passwordHash: "x" };
  const renamed = z.object({ name: z.string() }).transform(rename);
  const hiding = [
    renamed,
    v.pipe(v.object({ name: v.string() }), v.transform(rename)),
    type({ name: "string" }).pipe(rename),
  ];
  for (const validator of hiding) {
    assertThrows(() => json(validator, record), TypeError, "schema of its output");
  }
  assertEquals(json(renamed.pipe(z.object({ who: z.string() })), record), '{"who":"Ann"}');

  const extended = z.object({ name: z.string() }).transform((user) => ({ ...user, ...rename(user) }));
  assertEquals(json(extended, { name: "Ann", ...record }), '{"name":"Ann","who":"Ann"}');
});

Deno.test("a Zod codec is encoded", () => {
  const steps = {
    decode: (seconds: number) => new Date(seconds * 1000),
    encode: (date: Date) => +date / 1000,
  };
  const at = z.codec(z.int(), z.date(), steps);
  const Event = z.object({ at, on: z.stringbool().optional(), more: z.array(at.nullable()).default([]) });
  const record = { at: new Date(5000), on: true, more: [null, new Date(0)] };
  assertEquals(json(Event, record), '{"at":5,"on":"true","more":[null,0]}');
  assertEquals(json(Event, { at: record.at }), '{"at":5,"more":[]}');
  assertEquals(json(mini.object({ at: mini.codec(mini.int(), mini.date(), steps) }), record), '{"at":5}');
  assertEquals(json(Types.POJO({ at }), record), '{"at":5}');
  assertThrows(() => json(Event, { at: 5 }), TypeError, "$.at");
  assertThrows(() => json(Event, { at: new Date(1) }), TypeError, "$.at");
});

Deno.test("no field leaves under a name that only another option, or no pattern, gives it", () => {
  const user = type({ name: "string" });
  const validators = [
    user.or({ id: "number", passwordHash: "string" }),
    type({ "[/^na/]": "string" }),
    z.unknown().transform((value) => z.object({ name: z.string() }).parse(value)),
  ];
  for (const validator of validators) {
    assertEquals(json(validator, { name: "Ann", passwordHash: "x" }), '{"name":"Ann"}');
  }
});

Deno.test("an error or a tagged model loses its unnamed fields as a plain object does", () => {
  const fields = { name: "Ann", passwordHash: "x" };
  for (const record of [Object.assign(new Error(), fields), { ...fields, [Symbol.toStringTag]: "User" }]) {
    for (const [name, validator] of Object.entries(USERS)) {
      assertEquals(json(validator, record), '{"name":"Ann"}', name);
    }
  }
});

Deno.test("a JSON Schema with no plain type writes only the fields that it names", () => {
  const object = (...names: string[]) => ({
    type: "object",
    properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
    required: names,
  });
  const user = object("name");
  const record = { name: "Ann", passwordHash: "x" };
  const schemas = [
    { anyOf: [object("id", "passwordHash"), user] },
    { oneOf: [{ $ref: "#/$defs/user" }, object("id")], $defs: { user } },
    { properties: user.properties },
    { ...user, minProperties: 1 },
    { ...object("name"), if: object("id"), then: object("passwordHash") },
    { properties: { id: {} }, patternProperties: { "^na": {} } },
  ];
  for (const schema of schemas) assertEquals(json(typeFromJsonSchema(schema), record), '{"name":"Ann"}');
  const list = typeFromJsonSchema({ type: "array", uniqueItems: true, prefixItems: [{}], items: user });
  assertEquals(JSON.parse(json(list, [record, record])), [record, { name: "Ann" }]);
  const open = typeFromJsonSchema({ ...user, additionalProperties: { type: "string" } });
  assertEquals(json(open, record), JSON.stringify(record));
});

Deno.test("an intersection with a transform writes the nested fields of both sides", () => {
  const side = (name: string) => {
    const user = z.object({ [name]: z.string().transform(same) });
    return z.object({ user, all: z.array(user) });
  };
  const named = { id: "1", name: "Ann" };
  const user = { ...named, passwordHash: "x" };
  const written = json(side("id").and(side("name")), { user, all: [user] });
  assertEquals(JSON.parse(written), { user: named, all: [named] });
});
