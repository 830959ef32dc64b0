// Runs under a compatibility date that has no Temporal, and answers with what each attempt threw.
import * as decant from "@decant/streams";
import * as avro from "@decant/streams/avro";
import { DebeziumJsonDeserializationSchema } from "@decant/streams/cdc";
import { TypeInformationSerializationSchema } from "@decant/streams/flink";
import * as msgpack from "@decant/streams/msgpack";
import { hex } from "../support/streams.ts";

const { decode, Framing, JsonDeserializationSchema, Types } = decant;
const timed = Types.POJO({ at: Types.NULLABLE(Types.INSTANT) });
const at = { name: "at", type: { type: "long", logicalType: "timestamp-millis" } };
const schema = { type: "record", name: "R", fields: [at] };

function skipping(input: Uint8Array, reader) {
  return Array.fromAsync(decode(input, reader, { framing: Framing.whole(), onError: "skip" }));
}

const attempts = {
  "JSON in": () => new JsonDeserializationSchema(timed),
  "JSON out": () => new decant.JsonSerializationSchema(timed),
  "CSV in": () => new decant.CsvDeserializationSchema(timed),
  "CSV out": () => new decant.CsvSerializationSchema(timed),
  "Avro in": () => new avro.AvroFileDeserializationSchema(timed),
  "Avro out": () => new avro.AvroSerializationSchema(timed, { schema }),
  "MessagePack in": () => new msgpack.MessagePackDeserializationSchema(timed),
  "MessagePack out": () => new msgpack.MessagePackSerializationSchema(timed),
  "Flink": () => new TypeInformationSerializationSchema(timed),
  "Debezium": () => new DebeziumJsonDeserializationSchema(timed),
  "deep in a lazy type": () => new JsonDeserializationSchema(Types.LIST(Types.LAZY(() => Types.LOCAL_DATE))),
  "a lazy type that is defined later": () => {
    const reader = new JsonDeserializationSchema(Types.LIST(Types.LAZY(() => later)));
    const later = Types.EPOCH("s");
    return skipping(new TextEncoder().encode("[1]"), reader);
  },
  "a time in untyped MessagePack": () =>
    skipping(hex("d6ff00000001"), new msgpack.MessagePackDeserializationSchema(Types.GENERIC)),
  "a time in untyped Avro": () =>
    skipping(hex("02"), new avro.AvroDeserializationSchema(Types.GENERIC, { schema })),
  "DATE": () =>
    skipping(new TextEncoder().encode('"2026-01-02T03:04:05Z"'), new JsonDeserializationSchema(Types.DATE)),
};

export default {
  async fetch(): Promise<Response> {
    const outcomes: Record<string, unknown> = {};
    for (const [name, attempt] of Object.entries(attempts)) {
      outcomes[name] = await Promise.resolve().then(attempt).catch(String);
    }
    return Response.json(outcomes);
  },
};
