import { assert, assertEquals, assertThrows } from "@std/assert";
import { z } from "zod";
import {
  AvroDeserializationSchema,
  AvroRowDeserializationSchema,
  type AvroSchema,
} from "../../../adapters/avro/mod.ts";
import { Framing, type TypeInformation, Types } from "../../../mod.ts";
import { concat, hex, read } from "../../support/streams.ts";
import { assertRefused, decodeDatum, float, items, logical, long, record, sized } from "./building.ts";

const { BYTES, DOUBLE, ENUM, GENERIC, INT, LIST, LONG, NULLABLE, OPTIONAL, POJO, STRING } = Types;
const suits = (symbols: string[], rest = {}) => ({ type: "enum", name: "Suit", symbols, ...rest });
const decimal = (precision: number, scale: number) => logical("bytes", "decimal", { precision, scale });

const user = record("User", {
  id: "int",
  skipped: { type: "map", values: { type: "array", items: ["null", record("Inner", { s: "string" })] } },
  name: "string",
});
const ann = concat(
  long(7),
  items(concat(sized("k"), items(long(0), concat(long(1), sized("x"))))),
  sized("Ann"),
);

Deno.test("a type picks its fields in its own order, and fills in its defaults", () => {
  const type = POJO({
    name: STRING,
    tags: OPTIONAL(LIST(STRING), ["new"]),
    nick: OPTIONAL(STRING),
    id: LONG,
  });
  const schema = new AvroDeserializationSchema(type, { schema: user });
  const first = schema.deserialize(ann)!;
  assertEquals(Object.entries(first), [["name", "Ann"], ["tags", ["new"]], ["id", 7n]]);
  assert(first.tags !== schema.deserialize(ann)!.tags);
});

Deno.test("values are promoted as the specification says", () => {
  assertEquals(decodeDatum(LONG, "int", long(-1)), -1n);
  assertEquals(decodeDatum(DOUBLE, "int", long(3)), 3);
  assertEquals(decodeDatum(Types.FLOAT, "long", long(3)), 3);
  assertEquals(decodeDatum(DOUBLE, "long", long(2n ** 60n)), 2 ** 60);
  assertEquals(decodeDatum(DOUBLE, "float", float(0.1)), Math.fround(0.1));
  assertEquals(decodeDatum(BYTES, "string", sized("a")), hex("61"));
  assertEquals(decodeDatum(STRING, "bytes", sized("a")), "a");
  assertEquals(decodeDatum(GENERIC, "bytes", sized("a"), "string"), "a");
  assertEquals(decodeDatum(GENERIC, "string", sized("a"), ["null", "bytes"]), hex("61"));
  assertEquals(decodeDatum(GENERIC, "string", sized("a"), ["bytes", "string"]), "a");
});

Deno.test("a type that no datum could fit is refused at construction, by its field", () => {
  const refused: [TypeInformation, AvroSchema, string][] = [
    [
      POJO({ Name: STRING }),
      user,
      'at $.Name, got nothing; the writer\'s record User has "id", "skipped", "name"',
    ],
    [POJO({ id: STRING }), user, "expected STRING at $.id, got Avro int"],
    [INT, "long", "use Types.LONG or Types.SAFE_LONG"],
    [Types.FLOAT, "double", "got Avro double"],
    [Types.INSTANT, "long", "Types.EPOCH"],
    [Types.INSTANT, logical("long", "local-timestamp-millis"), "use Types.LOCAL_DATE_TIME"],
    [DOUBLE, decimal(4, 2), "use Types.BIG_DEC"],
    [LIST(INT), { type: "array", items: "string" }, "at $[0]"],
    [INT, ["null", "string"], "got Avro string"],
    [INT, ["string", "null"], "got Avro string"],
    [Types.UNION("kind", { a: POJO({}) }), user, "the field kind, or one named a"],
  ];
  for (const [type, schema, mentions] of refused) {
    assertThrows(() => new AvroDeserializationSchema(type, { schema }), TypeError, mentions);
  }
});

Deno.test("a branch or symbol that does not fit fails only the datums that use it", () => {
  const schema = record("R", { list: { type: "array", items: ["null", "int"] }, suit: suits(["A", "B"]) });
  const decode = (...datum: Uint8Array[]) =>
    decodeDatum(POJO({ list: LIST(INT), suit: ENUM(["B"]) }), schema, concat(...datum));
  const five = concat(long(1), long(5));
  assertEquals(decode(items(five), long(1)), { list: [5], suit: "B" });
  assertRefused(() => decode(items(five, long(0)), long(1)), "invalid", "Types.NULLABLE", "$.list[1]");
  assertRefused(() => decode(items(), long(0)), "invalid", 'got "A"', "$.suit");
  const defaulted = POJO({ a: OPTIONAL(INT, 1) });
  assertRefused(
    () => decodeDatum(defaulted, record("R", { a: ["null", "int"] }), long(0)),
    "invalid",
    "null",
  );
});

Deno.test("a reader's schema brings aliases and enum defaults", () => {
  const writer = record("old.Card", { suit: suits(["A", "B"]), n: "int", value: "int" });
  const reader = record("new.PlayingCard", {
    rank: { field: { type: "long", aliases: ["number", "n"] } },
    // The field of that very name comes before an alias.
    worth: { field: { type: "int", aliases: ["value"], default: -1 } },
    value: "double",
    suit: suits(["B", "OTHER"], { default: "OTHER" }),
  }, { aliases: ["old.Card"] });
  const datum = concat(long(0), long(9), long(3));
  assertEquals(decodeDatum(GENERIC, writer, datum, reader), { rank: 9, worth: -1, value: 3, suit: "OTHER" });
  assertEquals(decodeDatum(POJO({ rank: LONG }), writer, datum, reader), { rank: 9n });
  assertEquals(
    new AvroRowDeserializationSchema(reader, { writerSchema: writer }).deserialize(datum)!.values,
    [9n, -1, 3, "OTHER"],
  );
  assertThrows(() => decodeDatum(GENERIC, writer, datum, { ...reader, aliases: [] }), TypeError, "alias");
  assertRefused(() => decodeDatum(GENERIC, suits(["A", "B"]), long(0), suits(["B"])), "invalid", '"A"');
});

Deno.test("a reader's defaults are read as the specification spells them", () => {
  const reader = `{"type": "record", "name": "R", "fields": [ // Java's parser takes comments.
    {"name": "big", "type": "long", "default": 9223372036854775807, "doc": "not // a comment"},
    /* and these */
    {"name": "bytes", "type": "bytes", "default": "\\u00ff"},
    {"name": "nan", "type": "double", "default": "NaN"},
    {"name": "none", "type": ["null", "int"], "default": null},
    {"name": "second", "type": ["null", "int"], "default": 2},
    {"name": "day", "type": {"type": "int", "logicalType": "date"}, "default": 1},
    {"name": "map", "type": {"type": "map", "values": {"type": "array", "items": "int"}}, "default": {"a": [1]}},
    {"name": "inner", "default": {"a": 1}, "type": {"type": "record", "name": "I", "fields": [
      {"name": "a", "type": "int"}, {"name": "b", "type": "string", "default": "b"}]}}]}`;
  assertEquals(decodeDatum(GENERIC, record("R", {}), hex(""), `\ufeff${reader}`), {
    big: 2n ** 63n - 1n,
    bytes: hex("ff"),
    nan: NaN,
    none: null,
    second: 2,
    day: Temporal.PlainDate.from("1970-01-02"),
    map: { a: [1] },
    inner: { a: 1, b: "b" },
  });
  const bad = record("R", { a: { field: { type: "int", default: "one" } } });
  assertThrows(() => decodeDatum(GENERIC, record("R", {}), hex(""), bad), TypeError, 'default of "a"');
});

Deno.test("a change of unit or scale never changes a value", () => {
  const [millis, micros] = ["millis", "micros"].map((unit) => logical("long", `timestamp-${unit}`));
  const second = Temporal.Instant.from("1970-01-01T00:00:01Z");
  assertEquals(decodeDatum(GENERIC, millis, long(1000), micros), second);
  assertEquals(decodeDatum(GENERIC, "long", long(1000), millis), second);
  assertEquals(decodeDatum(GENERIC, decimal(4, 2), hex("0201"), decimal(9, 2)), "0.01");
  assertThrows(
    () => decodeDatum(GENERIC, decimal(4, 2), hex("0201"), decimal(4, 3)),
    TypeError,
    "decimal 4, 2",
  );
  assertThrows(() => decodeDatum(GENERIC, logical("int", "date"), long(1), millis), TypeError, "date");
});

Deno.test("names resolve through namespaces, and a record may hold itself", () => {
  const schema = record("List", {
    inner: record("other.Inner", { e: suits(["A"]), again: "Suit" }),
    outside: "other.Suit",
    next: ["null", { type: "List" }],
  }, { namespace: "ns" });
  type List = { outside: string; next: List | null };
  const List: TypeInformation<List> = POJO({ outside: STRING, next: NULLABLE(Types.LAZY(() => List)) });
  assertEquals(decodeDatum(List, schema, hex("00000002 00000000")), {
    outside: "A",
    next: { outside: "A", next: null },
  });
});

Deno.test("a schema that is not valid is a TypeError that says why", () => {
  const invalid: [AvroSchema, string][] = [
    ['{"type": "int"', "not JSON"],
    ["", "expected a type's name"],
    ["integer", 'does not define the type "integer"'],
    [{ type: "array" }, '"items"'],
    [{ type: "record", fields: [] }, "needs a name"],
    [{ type: "record", name: "R" }, '"fields"'],
    [
      { type: "record", name: "R", fields: [{ name: "a", type: "int" }, { name: "a", type: "int" }] },
      "two fields",
    ],
    [{ type: "enum", name: "E", symbols: [1] }, "array of strings"],
    [{ type: "fixed", name: "F", size: -1 }, "size"],
    [[suits([]), suits([])], "twice"],
    [["null", ["int"]], "cannot hold a union"],
    ['{"type": "array", "items": '.repeat(2000), "1000 levels"],
    [undefined!, "got undefined"],
  ];
  for (const [schema, mentions] of invalid) {
    assertThrows(() => new AvroDeserializationSchema(GENERIC, { schema }), TypeError, mentions);
  }
});

Deno.test("a Standard Schema validates the datum as written, even asynchronously", async () => {
  const type = z.object({ id: z.number().refine((id) => Promise.resolve(id > 0)), name: z.string() });
  const schema = new AvroDeserializationSchema(type, { schema: user });
  const { records, rejected } = await read([ann.with(0, 0), ann], schema, {
    framing: Framing.messages(),
    setAside: true,
  });
  assertEquals(records, [{ id: 7, name: "Ann" }]);
  assertEquals(rejected.map(({ code, path }) => [code, path]), [["invalid", "$.id"]]);
});

Deno.test("a null datum is a record, and isEndOfStream ends the stream", async () => {
  const schema = new AvroDeserializationSchema(NULLABLE(INT), {
    schema: ["null", "int"],
    isEndOfStream: (n) => n === 0,
  });
  const { records, error } = await read(["00", "0202", "0200", "ff"].map(hex), schema, {
    framing: Framing.messages(),
  });
  assertEquals([records, error], [[null, 1], undefined]);
});

Deno.test("a schema of 998 different records, one inside another, is read", () => {
  let schema: AvroSchema = "int";
  for (let i = 0; i < 998; i++) schema = record(`R${i}`, { n: schema });
  const value = decodeDatum(GENERIC, schema, long(7));
  assertEquals(JSON.stringify(value), `${'{"n":'.repeat(998)}7${"}".repeat(998)}`);
});
