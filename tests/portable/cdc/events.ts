// One table's events, as each of Kafka Connect's converters describes them.
const optional = (type: unknown) => ({ type: ["null", type], default: null });
const named = (type: string, name: string, more = {}) => ({
  type,
  "connect.version": 1,
  "connect.name": name,
  ...more,
});
const DECIMAL = "org.apache.kafka.connect.data.Decimal";
const VARIABLE = "io.debezium.data.VariableScaleDecimal";
const parameters = { scale: "2", "connect.decimal.precision": "10" };
const avroDecimal = named("bytes", DECIMAL, {
  scale: 2,
  precision: 10,
  "connect.parameters": parameters,
  logicalType: "decimal",
});
const jsonDecimal = { type: "bytes", name: DECIMAL, parameters };
const both = (avro: string, json: string, name: string) => [named(avro, name), { type: json, name }];
const digits = Uint8Array.of(0x07, 0xcf);

/** Each column's Avro type, its type for the JSON converter, and a value. */
const COLUMNS: Record<string, unknown[]> = {
  id: ["long", { type: "int64" }, 2n ** 53n + 1n],
  price: [avroDecimal, jsonDecimal, digits],
  prices: [{ type: "array", items: ["null", avroDecimal] }, { type: "array", items: jsonDecimal }, [
    digits,
    null,
  ]],
  ratio: [
    {
      type: "record",
      name: VARIABLE,
      fields: [{ name: "scale", type: "int" }, { name: "value", type: "bytes" }],
    },
    { type: "struct", name: VARIABLE },
    { scale: 3, value: digits },
  ],
  day: [...both("int", "int32", "io.debezium.time.Date"), 19675],
  until: [...both("long", "int64", "io.debezium.time.NanoTimestamp"), 2n ** 63n - 1n],
  made: [...both("long", "int64", "io.debezium.time.MicroTimestamp"), 1700000000000001],
  seen: [...both("string", "string", "io.debezium.time.ZonedTimestamp"), "2023-11-14T22:13:20Z"],
  doc: [...both("string", "string", "io.debezium.data.Json"), '{"é\\n":1}'],
  weight: ["float", { type: "float" }, 1.1],
  far: ["double", { type: "double" }, 1e300],
  live: ["boolean", { type: "boolean" }, true],
  blob: ["bytes", { type: "bytes" }, Uint8Array.fromBase64("deadbeef")],
  tags: [{ type: "map", values: ["null", "string"] }, { type: "map" }, { a: "b", c: null }],
  note: ["string", { type: "string" }, null],
};
const columns = Object.entries(COLUMNS);

export const row = Object.fromEntries(columns.map(([name, [, , value]]) => [name, value]));

const recordOf = (name: string, fields: Record<string, string>) => ({
  type: "record",
  name,
  fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
});

export const avroEnvelope = {
  type: "record",
  name: "Envelope",
  namespace: "server.shop.items",
  fields: [
    {
      name: "before",
      ...optional({
        type: "record",
        name: "Value",
        fields: columns.map(([name, [type]]) => ({ name, ...optional(type) })),
      }),
    },
    { name: "after", ...optional("Value") },
    {
      name: "source",
      type: recordOf("io.debezium.connector.postgresql.Source", { db: "string", table: "string" }),
    },
    { name: "op", type: "string" },
    { name: "ts_ms", ...optional("long") },
    { name: "transaction", ...optional(recordOf("event.block", { id: "string", total_order: "long" })) },
  ],
};

const jsonEnvelope = {
  type: "struct",
  fields: ["before", "after"].map((field) => ({
    field,
    fields: columns.map(([name, [, type]]) => ({ ...type as object, field: name })),
  })),
};

/** An event as the JSON converter writes it. */
export function wrapped(payload: object): string {
  return JSON.stringify({ schema: jsonEnvelope, payload }, (_, value) => {
    if (value instanceof Uint8Array) return value.toBase64();
    return typeof value === "bigint" ? `bigint ${value}` : value;
  }).replace(/"bigint (\d+)"/g, "$1");
}
