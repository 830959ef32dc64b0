// Flink's binary format beside Decant's JSON and avsc's Avro, on the same records.
import avsc from "avsc";
import { Buffer } from "node:buffer";
import {
  decode,
  type DeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  JsonSerializationSchema,
} from "../../mod.ts";
import { TypeInformationSerializationSchema } from "../../src/formats/flink/mod.ts";
import { joinBytes } from "../../src/bytes/join.ts";
import { type Contest, type Contestant, streamOf, suite, type Workload } from "../workload.ts";
import { orders, readings, type Sample } from "./avro/samples.ts";

type Contestants = Record<"Flink binary" | "JSON" | "avsc", Contestant>;

function batches(messages: Uint8Array[], schema: DeserializationSchema<unknown>): Contestant {
  const framing = schema.framing ?? Framing.lengthPrefixed();
  const input = joinBytes(messages.flatMap(framing.createWriter!().write));
  return async (consume) => {
    const stream = decode(streamOf(input), schema, { framing });
    for await (const batch of stream.batches()) batch.forEach((record) => consume(record));
  };
}

/** avsc at its best: the datums lie back to back in one buffer, with no stream and no framing. */
function inPlace(datums: Uint8Array[], type: avsc.Type): Contestant {
  const input = Buffer.concat(datums);
  return (consume) => {
    for (let at = 0; at < input.length;) {
      const { value, offset } = type.decode(input, at);
      consume(value);
      at = offset;
    }
  };
}

function each<T>(items: T[], convert: (item: T) => unknown): Contestant {
  return (consume) => items.forEach((item) => consume(convert(item)));
}

/** All three generate their code here, at startup. */
function workloadsOf({ name, type, schema, count, record }: Sample): Workload[] {
  const avro = avsc.Type.forSchema(schema as avsc.Schema);
  const json = new JsonDeserializationSchema(type);
  const jsonWriter = new JsonSerializationSchema(type);
  const flink = new TypeInformationSerializationSchema(type);
  const readers: Record<string, (message: Buffer) => unknown> = {
    "Flink binary": (message) => flink.deserialize(message),
    JSON: (message) => json.deserialize(message),
    avsc: (message) => avro.fromBuffer(message),
  };

  function workload(task: string, contestantsFor: (records: object[]) => Contestants): Workload {
    const prepare = (): Contest => ({
      contestants: contestantsFor(Array.from({ length: count }, (_, i) => record(i))),
      ratios: ["JSON", "avsc"].map((peer) => ({ subject: "Flink binary", peer })),
      // What was written is read again. avsc's records are instances of classes of its own.
      normalize: (result: Buffer, by) =>
        structuredClone(result instanceof Uint8Array ? readers[by](result) : result),
    });
    return { name: `${name}, ${task}`, prepare };
  }

  return [
    workload("a stream", (records) => ({
      "Flink binary": batches(records.map((r) => flink.serialize(r)), flink),
      JSON: batches(records.map((r) => jsonWriter.serialize(r)), json),
      avsc: inPlace(records.map((r) => avro.toBuffer(r)), avro),
    })),
    workload("writing", (records) => ({
      "Flink binary": each(records, (r) => flink.serialize(r)),
      JSON: each(records, (r) => jsonWriter.serialize(r)),
      avsc: each(records, (r) => avro.toBuffer(r)),
    })),
  ];
}

export default suite([orders, readings].flatMap(workloadsOf));
