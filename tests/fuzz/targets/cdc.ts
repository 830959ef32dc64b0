import { type TypeInformation, Types } from "../../../mod.ts";
import {
  CanalJsonDeserializationSchema,
  type ChangeOptions,
  DebeziumJsonDeserializationSchema,
  MaxwellJsonDeserializationSchema,
} from "../../../adapters/cdc/mod.ts";
import { message } from "../subjects.ts";
import { JSON_WORDS, words } from "../words.ts";

const { NULLABLE, OPTIONAL, POJO } = Types;
const Item = POJO({
  id: Types.INT,
  price: OPTIONAL(Types.DECIMAL(6, 2)),
  at: OPTIONAL(NULLABLE(Types.INSTANT)),
  time: OPTIONAL(Types.LOCAL_TIME),
  ok: OPTIONAL(Types.BOOLEAN),
  doc: OPTIONAL(POJO({ tags: Types.LIST(Types.STRING) })),
  days: OPTIONAL(Types.LIST(Types.LOCAL_DATE)),
});

const source = { db: "shop", table: "items" };
const after = {
  id: 1,
  price: "BOI=",
  at: 1769853600000,
  time: 5000,
  ok: 1,
  doc: '{"tags":["a"]}',
  days: [1],
};
const columns = [
  { field: "price", name: "org.apache.kafka.connect.data.Decimal", parameters: { scale: "2" } },
  { field: "at", name: "io.debezium.time.MicroTimestamp" },
  { field: "days", items: { name: "io.debezium.time.Date" } },
];
const DEBEZIUM = [
  { op: "u", before: { id: 1, price: { scale: 1, value: "AQ==" } }, after, source },
  { schema: { fields: [{ field: "after", fields: columns }] }, payload: { op: "c", after, source } },
  { op: "t", source },
  { ddl: "/* x */ TRUNCATE TABLE items", source },
  { status: "END", event_count: 1 },
];
const table = { database: "shop", table: "items" };
const row = { id: "1", price: "12.50", at: "0000-00-00", ok: "1", doc: '{"tags":[]}' };
const mysqlType = { id: "enum('7','it''s')", price: "enum", days: "set('2026-01-01','2026-01-02')" };
const CANAL = [
  { type: "INSERT", data: [{ id: "1", days: "3" }], mysqlType, sqlType: { id: 4 }, ...table },
  { type: "UPDATE", data: [row, { id: 2 }], old: [{ price: "1" }, {}], ...table },
  { type: "ALTER", isDdl: true, sql: "ALTER TABLE items ADD x INT", ...table },
];
const MAXWELL = [
  { type: "update", data: { id: 1 }, old: { at: "2026-01-01 00:00:00", id: 2 }, ...table },
  { type: "update", data: { ...row, id: 1, doc: { tags: ["a"] } }, old: { id: 2 }, ...table },
  { type: "table-alter", sql: "truncate items", ...table },
];
const WORDS = [
  ...JSON_WORDS,
  ...words(`
    "d" "r" "t" "m" "delete" "INSERT" "TRUNCATE" "__debezium_unavailable_value" 9223372036825200000
    "io.debezium.data.VariableScaleDecimal" "io.debezium.time.NanoTime" {"scale":-9,"value":"/w=="}
    "io.debezium.time.IsoTimestamp" "2026-01-13Z" "04:05:06Z" "NAN" -2147472692 [95,95,100] "bytes"
  `),
];

const senders = [
  [DebeziumJsonDeserializationSchema, DEBEZIUM],
  [CanalJsonDeserializationSchema, CANAL],
  [MaxwellJsonDeserializationSchema, MAXWELL],
] as const;

export default senders.flatMap(([Schema, messages]) => {
  const seeds = messages.map((each) => JSON.stringify(each));
  const subject = (name: string, type: TypeInformation, emitTruncates: boolean) =>
    message({
      name: `${Schema.name}, ${name}`,
      schema: () =>
        new Schema(
          type,
          { timeUnit: "ms", emitTruncates, outputNulls: true } as ChangeOptions<unknown, boolean>,
        ),
      seeds: seeds.filter((seed) => emitTruncates || !/truncate|"op":"t"/i.test(seed)),
      words: WORDS,
    });
  return [
    subject("typed", Item, true),
    subject("untyped", Types.GENERIC, true),
    subject("no truncates", Item, false),
  ];
});
