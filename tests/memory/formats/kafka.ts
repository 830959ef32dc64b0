// Small messages that become large: change data in each of its forms, and Kafka's envelopes.
import {
  decode,
  type DeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  Types,
} from "../../../mod.ts";
import {
  CanalJsonDeserializationSchema,
  DebeziumAvroDeserializationSchema,
  DebeziumJsonDeserializationSchema,
  MaxwellJsonDeserializationSchema,
} from "../../../adapters/cdc/mod.ts";
import {
  decodeKafka,
  decodeKafkaRest,
  KafkaRecordDeserializationSchema as Kafka,
} from "../../../adapters/kafka/mod.ts";
import { long, record, sized } from "../../portable/avro/building.ts";
import { concat, hex } from "../../support/streams.ts";
import type { Case, Cases } from "../format_limits.ts";
import { copies, joined, MIB, repeated } from "../inputs.ts";

const { BYTES, GENERIC, LIST, OPTIONAL, POJO, STRING } = Types;
const Row = POJO({
  any: OPTIONAL(GENERIC),
  blobs: OPTIONAL(LIST(BYTES)),
  days: OPTIONAL(LIST(Types.LOCAL_DATE)),
  numbers: OPTIONAL(LIST(Types.BIG_INT)),
  name: OPTIONAL(STRING),
});
const debezium = new DebeziumJsonDeserializationSchema(Row);
const canal = new CanalJsonDeserializationSchema(Row);

/** Half as much of `piece` as a message may hold. */
function heavy(
  schema: DeserializationSchema<unknown>,
  opening: string,
  piece: string,
  closing: string,
): Case {
  return ["maxDecodedBytes", () => decode(joined(opening, repeated(piece, 8 * MIB), closing), schema)];
}

function* columns(count: number): Generator<Uint8Array> {
  for (let i = 0; i < count; i += 1000) {
    yield concat(Array.from({ length: 1000 }, (_, n) => `"c${i + n}":0,`).join(""));
  }
}

function avro(column: unknown, datum: () => Uint8Array): Case {
  const schema = record("Envelope", { op: "string", after: record("Value", { any: column }) });
  const changes = new DebeziumAvroDeserializationSchema(Row, {
    registry: { getSchema: () => Promise.resolve({ schema }) },
  });
  return [
    "maxDecodedBytes",
    () => decode([concat(hex("0000000001"), sized("c"), datum())], changes, { framing: Framing.messages() }),
  ];
}
const arrayOf = (items: unknown) => ({ type: "array", items });

const untyped = new JsonDeserializationSchema(GENERIC);
const objects = (count: number) => concat("[", copies("{},", count), "{}]");
const place = { topic: "t", partition: 0, offset: 0 };

export default {
  "Debezium: empty objects in a column": heavy(debezium, '{"op":"c","after":{"any":[', "{},", "0]}}"),
  "Debezium: empty objects in the source": heavy(debezium, '{"op":"c","source":{"x":[', "{},", "0]}}"),
  "Debezium: empty objects in the schema": heavy(
    debezium,
    '{"payload":{"op":"c"},"schema":{"fields":[',
    "{},",
    "0]}}",
  ),
  "Debezium: empty bytes": heavy(debezium, '{"op":"c","after":{"blobs":[', '"",', '""]}}'),
  "Debezium: dates": heavy(debezium, '{"op":"c","after":{"days":[', "0,", "0]}}"),
  "Debezium: long integers": heavy(debezium, '{"op":"c","after":{"numbers":[', '"1e399",', "0]}}"),
  "Canal: empty rows": heavy(canal, '{"type":"INSERT","data":[', "{},", "{}]}"),
  "Canal: empty bytes in a column of JSON": heavy(
    canal,
    '{"type":"INSERT","data":[{"blobs":"[',
    "[],",
    '[]]"}]}',
  ),
  "Canal: the names of an ENUM": heavy(
    canal,
    '{"type":"INSERT","data":[{"name":"1"}],"mysqlType":{"name":"enum(',
    "'ab',",
    ')"}}',
  ),
  "Maxwell: a million columns": [
    "maxDecodedBytes",
    () =>
      decode(
        joined('{"type":"update","old":{},"data":{', columns(1e6), '"n":0}}'),
        new MaxwellJsonDeserializationSchema(GENERIC),
      ),
  ],
  "Avro: nulls, which take no bytes": avro(arrayOf("null"), () => concat(long(2 ** 40), long(0))),
  "Avro: records with a long field name": avro(
    arrayOf(record("R", { ["n".repeat(1000)]: "null" })),
    () => concat(long(1e6), long(0)),
  ),
  "Avro: empty arrays": avro(arrayOf(arrayOf("int")), () => concat(long(4e6), new Uint8Array(4e6), long(0))),
  "Avro: text that JSON must escape": avro("string", () => sized(new Uint8Array(8 * MIB))),
  "Kafka: a key and a value that each fit": [
    "maxDecodedBytes",
    () => decodeKafka({ ...place, key: objects(6e5), value: objects(6e5) }, Kafka.keyValue(untyped, untyped)),
  ],
  "REST Proxy: embedded JSON": [
    "maxDecodedBytes",
    () =>
      decodeKafkaRest(
        joined('[{"topic":"t","partition":0,"offset":0,"value":', objects(4e6), "}]"),
        Kafka.valueOnly(untyped),
        { format: "json" },
      ),
  ],
  "REST Proxy: a million members": [
    "maxDecodedBytes",
    () => decodeKafkaRest(joined("[{", columns(1e6), '"n":0}]'), Kafka.valueOnly(untyped)),
  ],
} satisfies Cases;
