// Each Avro value against its bytes, in both directions.
import { assertEquals, assertThrows } from "@std/assert";
import {
  AvroRowDeserializationSchema,
  avroRowType,
  type AvroSchema,
  AvroSerializationSchema,
} from "../../../adapters/avro/mod.ts";
import { Row, Tuple2, type TypeInformation, Types } from "../../../mod.ts";
import { concat, hex } from "../../support/streams.ts";
import {
  assertRefused,
  decodeDatum,
  double,
  float,
  items,
  logical,
  long,
  record,
  sized,
} from "./building.ts";

const { BIG_DEC, BYTES, DOUBLE, GENERIC, INSTANT, INT, LIST, LONG, NULLABLE, OPTIONAL, POJO, STRING } = Types;

type Case = [type: TypeInformation, schema: AvroSchema, datum: Uint8Array, value: unknown];

function assertBothWays(cases: Case[]): void {
  for (const [type, schema, datum, value] of cases) {
    const name = `${JSON.stringify(schema)} as ${type}`;
    assertEquals(decodeDatum(type, schema, datum), value, name);
    assertEquals(new AvroSerializationSchema(type, { schema }).serialize(value), datum, name);
  }
}

const instant = (text: string) => Temporal.Instant.from(text);
const decimal = (precision: number, scale: number) => logical("bytes", "decimal", { precision, scale });
const fixed = (size: number, rest: object = {}) => ({ type: "fixed", name: "F", size, ...rest });

Deno.test("primitives have the specification's bytes", () => {
  assertBothWays([
    [Types.VOID, "null", hex(""), null],
    [Types.BOOLEAN, "boolean", hex("01"), true],
    [INT, "int", hex("7f"), -64],
    [INT, '"int"', hex("8001"), 64],
    [INT, { type: "int" }, hex("ffffffff0f"), -(2 ** 31)],
    [INT, "int", hex("feffffff0f"), 2 ** 31 - 1],
    [Types.FLOAT, "float", float(1.5), 1.5],
    [DOUBLE, "double", double(-0), -0],
    [DOUBLE, "double", double(-Infinity), -Infinity],
    [STRING, "string", hex("06666f6f"), "foo"],
    [STRING, "string", sized("\ufeffé😀"), "\ufeffé😀"],
    [STRING, "string", sized("x".repeat(5000)), "x".repeat(5000)],
    [BYTES, "bytes", hex("04ff00"), hex("ff00")],
    [BYTES, fixed(2), hex("ff00"), hex("ff00")],
    [Types.PRIMITIVE_ARRAY(Types.BYTE), "bytes", hex("04ff00"), Int8Array.of(-1, 0)],
  ]);
});

Deno.test("a long is exact on each side of every power of two", () => {
  for (let power = 1n; power <= 2n ** 63n; power *= 2n) {
    for (const value of [power - 1n, power, -power, -power - 1n].filter((n) => BigInt.asIntN(64, n) === n)) {
      const safe = Number.isSafeInteger(Number(value));
      assertBothWays([[LONG, "long", long(value), value], [
        GENERIC,
        "long",
        long(value),
        safe ? Number(value) : value,
      ]]);
      const asNumber = () => decodeDatum(Types.SAFE_LONG, "long", long(value));
      if (safe) assertEquals(asNumber(), Number(value));
      else assertRefused(asNumber, "invalid", "Types.LONG");
    }
  }
});

Deno.test("times keep their unit and are not shifted", () => {
  const { DATE, LOCAL_DATE, LOCAL_DATE_TIME, LOCAL_TIME } = Types;
  const local = Temporal.PlainDateTime.from;
  const cases: Case[] = [
    [LOCAL_DATE, logical("int", "date"), long(19_782), Temporal.PlainDate.from("2024-02-29")],
    [LOCAL_DATE, logical("int", "date"), long(-719_162), Temporal.PlainDate.from("0001-01-01")],
    [LOCAL_TIME, logical("int", "time-millis"), long(86_399_999), Temporal.PlainTime.from("23:59:59.999")],
    [
      LOCAL_TIME,
      logical("long", "time-micros"),
      long(3_600_000_001),
      Temporal.PlainTime.from("01:00:00.000001"),
    ],
    [INSTANT, logical("long", "timestamp-millis"), long(-1), instant("1969-12-31T23:59:59.999Z")],
    [
      INSTANT,
      logical("long", "timestamp-micros"),
      long(1_700_000_000_123_456),
      instant("2023-11-14T22:13:20.123456Z"),
    ],
    [
      INSTANT,
      logical("long", "timestamp-nanos"),
      long(1_700_000_000_123_456_789n),
      instant("2023-11-14T22:13:20.123456789Z"),
    ],
    [
      LOCAL_DATE_TIME,
      logical("long", "local-timestamp-millis"),
      long(946_728_000_000),
      local("2000-01-01T12:00"),
    ],
    [
      LOCAL_DATE_TIME,
      logical("long", "local-timestamp-micros"),
      long(-1),
      local("1969-12-31T23:59:59.999999"),
    ],
    [
      LOCAL_DATE_TIME,
      logical("long", "local-timestamp-nanos"),
      long(1),
      local("1970-01-01T00:00:00.000000001"),
    ],
  ];
  assertBothWays([...cases, ...cases.map(([, ...rest]): Case => [GENERIC, ...rest])]);
  assertBothWays([
    [DATE, logical("long", "timestamp-micros"), long(5000), new Date(5)],
    [DATE, logical("int", "date"), long(1), new Date("1970-01-02")],
    [Types.EPOCH("s"), "long", long(60), instant("1970-01-01T00:01Z")],
    [Types.EPOCH("s"), logical("long", "timestamp-millis"), long(60), instant("1970-01-01T00:00:00.06Z")],
    [LONG, logical("long", "timestamp-millis"), long(2n ** 63n - 1n), 2n ** 63n - 1n],
    [INSTANT, "string", sized("2024-02-29T01:02:03Z"), instant("2024-02-29T01:02:03Z")],
  ]);
});

Deno.test("decimals, UUIDs and durations are exact", () => {
  const digits = "12345678901234567890123456789012.345678";
  const uuid = "00112233-4455-6677-8899-aabbccddeeff";
  assertBothWays([
    [BIG_DEC, decimal(4, 2), hex("040080"), "1.28"],
    [BIG_DEC, decimal(4, 2), hex("0280"), "-1.28"],
    [GENERIC, decimal(4, 2), hex("0200"), "0.00"],
    [GENERIC, decimal(38, 6), sized(hex("0949b0f6f0023313c4499050de38f34e")), digits],
    [
      Types.DECIMAL(6, 3),
      fixed(5, { logicalType: "decimal", precision: 9, scale: 2 }),
      hex("fffffffffb"),
      "-0.050",
    ],
    [Types.BIG_INT, decimal(9, 0), hex("040100"), 256n],
    [BYTES, decimal(4, 2), hex("0280"), hex("80")],
    [GENERIC, logical("bytes", "big-decimal"), hex("06 027b 04"), "1.23"],
    [GENERIC, logical("string", "uuid"), sized(uuid), uuid],
    [GENERIC, fixed(16, { logicalType: "uuid" }), hex(uuid.replaceAll("-", "")), uuid],
    [
      GENERIC,
      fixed(12, { logicalType: "duration" }),
      hex("01000000 0f000000 f4010000"),
      Temporal.Duration.from("P1M15DT0.5S"),
    ],
  ]);
});

Deno.test("an unknown or invalid logical type is its underlying type", () => {
  assertBothWays([
    [GENERIC, logical("long", "fortnights"), long(3), 3],
    [GENERIC, logical("string", "date"), sized("x"), "x"],
    [GENERIC, decimal(2, 3), hex("0201"), hex("01")],
    [GENERIC, fixed(1, { logicalType: "decimal", precision: 3 }), hex("01"), hex("01")],
  ]);
});

Deno.test("a value that its type would have to round or wrap is invalid", () => {
  const refused: [TypeInformation, AvroSchema, Uint8Array][] = [
    [Types.BYTE, "int", long(128)],
    [DOUBLE, "long", long(2n ** 53n + 1n)],
    [Types.CHAR, "string", sized("ab")],
    [Types.DATE, logical("long", "timestamp-micros"), long(1)],
    [INSTANT, logical("long", "timestamp-millis"), long(2n ** 63n - 1n)],
    [Types.LOCAL_DATE, logical("int", "date"), long(2 ** 31 - 1)],
    [Types.LOCAL_TIME, logical("int", "time-millis"), long(86_400_000)],
    [Types.DECIMAL(4, 1), decimal(4, 2), hex("0201")],
    [Types.DECIMAL(2, 2), decimal(4, 2), hex("0264")],
  ];
  for (const [type, schema, datum] of refused) {
    assertRefused(() => decodeDatum(type, schema, datum), "invalid", `expected ${type}`);
  }
});

class Point {
  x = 0;
  #label = "";
  getLabel(): string {
    return this.#label;
  }
  setLabel(label: string): void {
    this.#label = label;
  }
}

class Pair {
  x: number;
  label: string;
  constructor(x: number, label: string) {
    this.x = x;
    this.label = label;
  }
}

Deno.test("a record may be any composite type", () => {
  const schema = record("R", { x: "int", label: "string" });
  const datum = concat(long(1), sized("a"));
  const fields = { x: INT, label: STRING };
  const point = Object.assign(new Point(), { x: 1 });
  point.setLabel("a");
  assertBothWays([
    [GENERIC, schema, datum, { x: 1, label: "a" }],
    [POJO(fields), schema, datum, { x: 1, label: "a" }],
    [POJO(Point), schema, datum, point],
    [Types.CASE_CLASS(Pair, fields), schema, datum, new Pair(1, "a")],
    [Types.ROW_NAMED({ label: STRING, x: INT }), schema, datum, Row.named({ label: "a", x: 1 })],
    [Types.ROW(INT, STRING), schema, datum, Row.of(1, "a")],
    [Types.TUPLE(INT, STRING), schema, datum, new Tuple2(1, "a")],
    [Types.TUPLE(STRING, INT), record("R", { f1: "int", f0: "string" }), datum, new Tuple2("a", 1)],
  ]);
  assertEquals(decodeDatum(Point, schema, datum)!.getLabel(), "a");
});

Deno.test("a record that is named as a declared subclass is read as that subclass", () => {
  class Animal {
    name = "";
  }
  class Cat extends Animal {
    lives = 9;
  }
  const subclasses = { "zoo.Cat": POJO(Cat, { name: STRING, lives: INT }) };
  const type = POJO(Animal, { name: STRING }, { subclasses });
  const schema = [
    record("zoo.Animal", { name: "string" }),
    record("zoo.Cat", { name: "string", lives: "int" }),
  ];
  assertBothWays([
    [type, schema, concat(long(0), sized("")), new Animal()],
    [type, schema, concat(long(1), sized(""), long(9)), new Cat()],
  ]);
});

Deno.test("arrays and maps may be any collection, in any blocks", () => {
  const array = { type: "array", items: "int" };
  const map = { type: "map", values: "int" };
  const entries = items(concat(sized("7"), long(1)));
  assertBothWays([
    [LIST(INT), array, items(long(1), long(2)), [1, 2]],
    [LIST(INT), array, items(), []],
    [Types.SET(INT), array, items(long(1)), new Set([1])],
    [Types.PRIMITIVE_ARRAY(LONG), array, items(long(1)), BigInt64Array.of(1n)],
    [Types.MAP(STRING, INT), map, entries, new Map([["7", 1]])],
    [Types.MAP(LONG, INT), map, entries, new Map([[7n, 1]])],
    [GENERIC, map, entries, { 7: 1 }],
  ]);
  // A negative count is followed by the block's size, and a zero may be spelled in two bytes.
  assertEquals(decodeDatum(GENERIC, array, hex("03 04 0204  02 06  8000")), [1, 2, 3]);
  assertEquals(decodeDatum(GENERIC, map, hex("01 06 0261 02  00")), { a: 1 });
});

Deno.test("names from a schema or a datum stay plain keys", () => {
  const names = ["__proto__", "constructor", '"]; throw 1; //', "${x}\n"];
  const schema = { type: "record", name: "R$", fields: names.map((name) => ({ name, type: "int" })) };
  const expected = Object.fromEntries(names.map((name, i) => [name, i]));
  assertBothWays([
    [GENERIC, schema, concat(...names.map((_, i) => long(i))), expected],
    [
      GENERIC,
      { type: "map", values: "int" },
      items(...names.map((name, i) => concat(sized(name), long(i)))),
      expected,
    ],
  ]);
});

Deno.test("a union may be nullable, optional, either, tagged or untyped", () => {
  const optional = record("R", { a: ["null", "string"] });
  const events = [record("shop.Click", { x: "int" }), record("shop.View", { x: "int" })];
  const Event = Types.UNION("kind", { click: POJO({ x: INT }), View: POJO({ x: INT }) });
  const flat = record("E", { x: ["null", "int"], kind: "string" });
  const sameKeys = [record("A", { v: "int" }), record("B", { v: "string" })];
  assertBothWays([
    [POJO({ a: NULLABLE(STRING) }), optional, long(0), { a: null }],
    [POJO({ a: OPTIONAL(STRING) }), optional, long(0), {}],
    [POJO({ a: OPTIONAL(STRING) }), optional, concat(long(1), sized("b")), { a: "b" }],
    [Types.EITHER(STRING, INT), ["int", "string"], concat(long(0), long(5)), { right: 5 }],
    [Types.EITHER(LONG, INT), ["int", "long"], concat(long(0), long(5)), { right: 5 }],
    [Types.EITHER(POJO({ x: INT }), POJO({ x: INT })), events, concat(long(1), long(5)), { right: { x: 5 } }],
    [Event, events, concat(long(0), long(5)), { kind: "click", x: 5 }],
    [Event, events, concat(long(1), long(5)), { kind: "View", x: 5 }],
    [Event, flat, concat(long(1), long(5), sized("View")), { kind: "View", x: 5 }],
    [DOUBLE, ["int", "double"], concat(long(1), double(1)), 1],
    [GENERIC, ["float", "double"], concat(long(1), double(0.1)), 0.1],
    [GENERIC, ["double", "long"], concat(long(1), long(2n ** 60n)), 2n ** 60n],
    [GENERIC, sameKeys, concat(long(1), sized("s")), { v: "s" }],
  ]);
});

Deno.test("rows follow Flink's mapping, with exact times", () => {
  const schema = record("Order", {
    id: "long",
    state: { type: "enum", name: "State", symbols: ["NEW", "PAID"] },
    price: decimal(4, 2),
    at: logical("long", "timestamp-micros"),
    tags: { type: "array", items: ["string"] },
    extra: { type: "map", values: ["int", "string"] },
    parent: ["null", "Order"],
  });
  const fields = [
    long(1),
    long(1),
    hex("0201"),
    long(1),
    items(),
    items(concat(sized("k"), long(0), long(2))),
  ];
  const datum = concat(...fields, long(1), ...fields, long(0));
  const common = () => ({
    id: 1n,
    state: "PAID",
    price: "0.01",
    at: instant("1970-01-01T00:00:00.000001Z"),
    tags: [],
    extra: new Map([["k", 2]]),
  });
  const row = Row.named({ ...common(), parent: Row.named({ ...common(), parent: null }) });

  const rows = new AvroRowDeserializationSchema(JSON.stringify(schema));
  assertEquals<unknown>(rows.deserialize(datum), row);
  assertEquals(
    String(rows.getProducedType()),
    "ROW_NAMED({id: LONG, state: STRING, price: BIG_DEC, at: INSTANT, tags: OBJECT_ARRAY(STRING), " +
      "extra: MAP(STRING, GENERIC), parent: NULLABLE(LAZY(...))})",
  );
  assertBothWays([[avroRowType(schema), schema, datum, row]]);
  assertThrows(() => new AvroRowDeserializationSchema("int"), TypeError, "needs a record");
});
