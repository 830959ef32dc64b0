// Avro schemas that between them have every type, each with datums, a later version and a type that it fits.
import { AvroSerializationSchema } from "../../adapters/avro/mod.ts";
import { type TypeInformation, Types } from "../../mod.ts";

const { BIG_DEC, DOUBLE, INT, LAZY, LIST, LONG, MAP, NULLABLE, OPTIONAL, POJO, STRING } = Types;

const record = (name: string, fields: Record<string, unknown>, more: Record<string, object> = {}) => ({
  type: "record",
  name,
  fields: Object.entries(fields).map(([name, type]) => ({ name, type, ...more[name] })),
});
const array = (items: unknown) => ({ type: "array", items });
const logical = (type: string, logicalType: string, more = {}) => ({ type, logicalType, ...more });
const tier = (...symbols: string[]) => ({ type: "enum", name: "Tier", symbols, default: symbols[0] });

function sample(name: string, schema: object, later: object, type: TypeInformation, values: unknown[]) {
  const writer = new AvroSerializationSchema(Types.GENERIC, { schema });
  return { name, schema, later, type, datums: values.map((value) => writer.serialize(value)) };
}

const Chain: TypeInformation = POJO({ tags: MAP(INT, Types.SET(STRING)), next: NULLABLE(LAZY(() => Chain)) });

/** More fields than one copy of the stock reads. */
const WIDE = [..."abcdefghijkl"];

export const AVRO_SAMPLES = [
  sample(
    "flat record",
    record("shop.Order", {
      id: "long",
      qty: "int",
      name: "string",
      ok: "boolean",
      w: "float",
      tier: tier("A", "B"),
    }),
    record("Order", {
      tier: tier("A"),
      qty: "double",
      title: "bytes",
      id: ["null", "long"],
      at: array("int"),
    }, {
      title: { aliases: ["name"] },
      at: { default: [1, 2] },
    }),
    POJO({
      name: STRING,
      qty: Types.SHORT,
      id: Types.SAFE_LONG,
      tier: Types.ENUM(["A", "B"]),
      n: OPTIONAL(INT, 1),
    }),
    [
      { id: 1, qty: -300, name: "Fred", ok: true, w: 0.5, tier: "A" },
      { id: 2 ** 52, qty: 7, name: "a name of some length, €😀", ok: false, w: NaN, tier: "B" },
    ],
  ),
  sample(
    "lists of records",
    record("Trip", {
      from: record("Place", { x: "double", y: ["float", "null"] }),
      legs: array(record("Leg", { n: "int", at: "long", ok: "boolean", by: ["null", "string"] })),
      wide: array(record("Wide", Object.fromEntries(WIDE.map((name) => [name, ["null", "int"]])))),
      grid: array(array("int")),
    }),
    record("Trip", { legs: array(record("Leg", { by: ["string", "null"], at: "double" })) }),
    POJO({
      from: POJO({ x: DOUBLE, y: OPTIONAL(DOUBLE) }),
      legs: LIST(POJO({ n: INT, ok: Types.BOOLEAN, by: OPTIONAL(STRING) })),
      grid: LIST(Types.SET(INT)),
    }),
    [
      {
        from: { x: 1.5, y: 2 },
        legs: [{ n: 1, at: 17e11, ok: true, by: "bus" }, { n: -9000, at: -1, ok: false, by: null }],
        wide: [0, 1].map((odd) =>
          Object.fromEntries(WIDE.map((name, n) => [name, n % 2 === odd ? n : null]))
        ),
        grid: [[1, 2], []],
      },
      { from: { x: 0, y: null }, legs: [], wide: [], grid: [Array.from({ length: 70 }, (_, n) => n)] },
    ],
  ),
  sample(
    "recursion",
    record("Link", {
      tags: { type: "map", values: array("string") },
      gaps: array("null"),
      next: ["null", "Link"],
    }),
    record("Link", {
      next: ["Link", "null"],
      at: record("At", { x: "int", raw: "bytes" }, { x: { default: 0 } }),
    }, {
      at: { default: { raw: "\u00ff" } },
    }),
    Chain,
    [{ tags: { 1: ["a", "b"], 2: [] }, gaps: [null, null], next: { tags: {}, gaps: [], next: null } }],
  ),
  sample(
    "logical types",
    record("Log", {
      price: logical("bytes", "decimal", { precision: 9, scale: 2 }),
      any: logical("bytes", "big-decimal"),
      day: logical("int", "date"),
      time: logical("long", "time-micros"),
      at: logical("long", "timestamp-millis"),
      local: logical("long", "local-timestamp-nanos"),
      id: logical("fixed", "uuid", { name: "Id", size: 16 }),
      span: logical("fixed", "duration", { name: "Span", size: 12 }),
    }),
    record("Log", { at: logical("long", "timestamp-micros"), day: "long", price: "bytes" }),
    POJO({ price: Types.DECIMAL(6, 3), any: BIG_DEC, day: Types.DATE, time: LONG, at: Types.DATE }),
    [{
      price: "-12.50",
      any: "1.5",
      day: Temporal.PlainDate.from("2024-02-29"),
      time: Temporal.PlainTime.from("10:00:01"),
      at: Temporal.Instant.from("2026-01-31T10:00Z"),
      local: Temporal.PlainDateTime.from("2026-01-31T10:00"),
      id: "00112233-4455-6677-8899-aabbccddeeff",
      span: Temporal.Duration.from({ months: 1, days: 2 }),
    }],
  ),
  sample(
    "unions",
    array([record("Dot", { on: ["int", "string"] }), record("Ring", { r: "double" }), "null"]),
    array(["null", record("Ring", { r: "double" }), record("Dot", { on: ["string", "long"] })]),
    LIST(
      NULLABLE(
        Types.UNION("is", { dot: POJO({ on: Types.EITHER(INT, STRING) }), ring: POJO({ r: DOUBLE }) }),
      ),
    ),
    [[{ on: 1 }, { r: 2.5 }, null, { on: "x" }], []],
  ),
];
