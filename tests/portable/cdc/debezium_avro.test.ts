import { assertEquals, assertStringIncludes } from "@std/assert";
import { Framing, type TypeInformation, Types } from "@decant/streams";
import { AvroSerializationSchema } from "@decant/streams/avro";
import { DebeziumAvroDeserializationSchema, DebeziumJsonDeserializationSchema } from "@decant/streams/cdc";
import { decodeKafka, KafkaRecordDeserializationSchema } from "@decant/streams/kafka";
import { concat, read } from "../../support/streams.ts";
import { record } from "../avro/building.ts";
import { avroEnvelope, row, wrapped } from "./events.ts";

const { BIG_DEC, LIST, NULLABLE, OPTIONAL, POJO, STRING } = Types;
const schemas: object[] = [
  avroEnvelope,
  record("io.debezium.connector.common.Heartbeat", { ts_ms: "long" }),
  // Flink writes Avro's own logical types, and no source.
  record("Flink", {
    after: record("Row", {
      at: { type: "long", logicalType: "timestamp-micros" },
      odd: { type: "array", items: "double" },
    }),
    op: "string",
  }),
];
const registry = { getSchema: (id: number) => Promise.resolve({ schema: schemas[id] }) };
const write = (event: object, schemaId = 0) =>
  new AvroSerializationSchema(Types.GENERIC, { schema: schemas[schemaId], schemaId }).serialize(event);
const options = { framing: Framing.messages(), setAside: true };

const source = { db: "shop", table: "items" };
const transaction = { id: "7:1", total_order: 1 };
const events = [
  { op: "r", after: row, source, ts_ms: 1 },
  {
    op: "u",
    before: row,
    after: { ...row, note: "__debezium_unavailable_value" },
    source,
    ts_ms: 2,
    transaction,
  },
  { op: "u", before: null, after: row, source },
  { op: "d", before: row, source },
  { op: "t", source },
  { op: "c", after: row, source: { ...source, table: "other" } },
];

/** What Avro gives, having checked that JSON gives the same. */
async function changesAs(type: TypeInformation) {
  const rules = { table: "items", emitTruncates: true };
  const avro = await read(
    events.map((each) => write(each)),
    new DebeziumAvroDeserializationSchema(type, { ...rules, registry }),
    options,
  );
  const json = await read(events.map(wrapped), new DebeziumJsonDeserializationSchema(type, rules), options);
  const outcome = ({ records, rejected, error }: typeof avro) => ({
    records,
    rejected: rejected.map(({ reason }) => reason.replace(".payload", "")),
    error,
  });
  assertEquals(outcome(avro), outcome(json));
  return outcome(avro);
}

Deno.test("Debezium in Avro gives the typed changes that JSON does", async () => {
  const { records, rejected } = await changesAs(POJO({
    id: Types.LONG,
    price: Types.DECIMAL(12, 3),
    prices: LIST(NULLABLE(BIG_DEC)),
    ratio: BIG_DEC,
    day: Types.LOCAL_DATE,
    until: STRING,
    made: Types.INSTANT,
    doc: Types.RECORD(Types.INT),
    weight: Types.DOUBLE,
    blob: Types.BYTES,
    note: OPTIONAL(NULLABLE(STRING)),
  }));
  assertEquals(records.map((change) => change.kind), [
    "INSERT",
    "UPDATE_BEFORE",
    "UPDATE_AFTER",
    "DELETE",
    "TRUNCATE",
  ]);
  assertEquals(records[2], {
    kind: "UPDATE_AFTER",
    value: {
      id: 9007199254740993n,
      price: "19.990",
      prices: ["19.99", null],
      ratio: "1.999",
      day: Temporal.PlainDate.from("2023-11-14"),
      until: "infinity",
      made: Temporal.Instant.from("2023-11-14T22:13:20.000001Z"),
      doc: { "é\n": 1 },
      weight: 1.1,
      blob: row.blob,
    },
    source,
    timestamp: 2,
    transaction,
  });
  assertEquals(rejected.length, 1);
  assertStringIncludes(rejected[0], "REPLICA IDENTITY");
});

Deno.test("Debezium in Avro gives the untyped rows and the errors that JSON does", async () => {
  const { records } = await changesAs(Types.GENERIC);
  const { price, day, far, tags } = records[0].value as Record<string, unknown>;
  assertEquals([price, day, far, tags], ["19.99", "2023-11-14", 1e300, row.tags]);
  assertStringIncludes((await changesAs(POJO({ note: NULLABLE(STRING) }))).rejected[0], "unchanged value");
});

Deno.test("Debezium in Avro: tombstones and heartbeats are counted, and a damaged datum costs itself alone", async () => {
  const insert = write(events[0]);
  const values = [null, write({ ts_ms: 1 }, 1), insert.slice(0, -3), concat(insert, "x"), insert];
  const changes = decodeKafka(
    values.map((value, offset) => ({ topic: "t", partition: 0, offset, value })),
    KafkaRecordDeserializationSchema.valueOnly(
      new DebeziumAvroDeserializationSchema(POJO({ id: Types.LONG }), { registry }),
    ),
    { onError: "skip" },
  );
  assertEquals((await Array.fromAsync(changes)).map((change) => change.value.id), [row.id]);
  assertEquals([changes.stats.skipped, changes.stats.rejected], [2, 2]);
});

Deno.test("Debezium in Avro: Avro's own logical types, and floats that JSON has no digits for", async () => {
  const odd = [NaN, -Infinity, -0, 2 ** 60];
  const message = write({ op: "c", after: { at: 1, odd } }, 2);
  const Row = POJO({ at: Types.INSTANT, odd: LIST(Types.DOUBLE) });
  const { records } = await read(
    [message],
    new DebeziumAvroDeserializationSchema(Row, { registry }),
    options,
  );
  assertEquals(records[0].value, { at: new Temporal.Instant(1000n), odd });
});

Deno.test("Debezium in Avro: long text and bytes arrive whole", async () => {
  const after = { note: `x${'😀"\n'.repeat(9000)}`, blob: Uint8Array.from({ length: 20_000 }, (_, i) => i) };
  const schema = new DebeziumAvroDeserializationSchema(POJO({ note: STRING, blob: Types.BYTES }), {
    registry,
  });
  assertEquals((await read([write({ op: "c", after, source })], schema, options)).records[0].value, after);
});
