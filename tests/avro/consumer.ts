// A Worker that decodes Confluent's messages. Its schemas outlive their requests, as a user's would.
import {
  type ConfluentAvroOptions,
  ConfluentRegistryAvroDeserializationSchema,
  ConfluentRegistryAvroSerializationSchema,
} from "../../adapters/avro/mod.ts";
import { type DeserializationSchema, Framing, Types } from "../../mod.ts";
import { decodeKafka, KafkaRecordDeserializationSchema } from "../../adapters/kafka/mod.ts";
import { drain, hex, read } from "../support/streams.ts";

export interface Job {
  readonly options: ConfluentAvroOptions<unknown>;
  /** In hexadecimal. Bad ones are set aside. */
  readonly messages: string[];
  /** Reads them as the values of this topic, and writes one more there first if `produce` says how. */
  readonly topic?: string;
  readonly produce?: { readonly register?: boolean };
  /** Answers at once when this URL does, and leaves the stream behind. */
  readonly abandonWhen?: string;
}

export interface Outcome {
  readonly records: unknown[];
  readonly rejected: Failure[];
  readonly error?: Failure;
}

interface Failure {
  readonly code: string;
  readonly index?: number;
  readonly message: string;
  readonly cause?: string;
}

const schemas = new Map<string, DeserializationSchema<unknown>>();

function failureOf({ code, index, message, cause }: Omit<Failure, "cause"> & Error): Failure {
  return { code, index, message, cause: cause ? String(cause) : undefined };
}

async function throughTopic(schema: DeserializationSchema<unknown>, job: Job): Promise<Outcome> {
  const { options: { registry }, topic, produce } = job;
  const values = job.messages.map(hex);
  if (produce) {
    const place = { registry: registry as string, subject: `${topic}-value`, ...produce };
    const writer = new ConfluentRegistryAvroSerializationSchema(Types.POJO({ n: Types.INT }), place);
    const error = await writer.open().catch(failureOf);
    if (error) return { records: [], rejected: [], error };
    values.push(writer.serialize({ n: 2 }));
  }
  const fetched = values.map((value, offset) => ({ topic: topic!, partition: 0, offset, value }));
  const { records, error } = await drain(
    decodeKafka(fetched, KafkaRecordDeserializationSchema.valueOnly(schema), { onError: "skip" }),
  );
  return { records, rejected: [], error: error && failureOf(error) };
}

export default {
  async fetch(request: Request): Promise<Response> {
    const { options, messages, abandonWhen, topic, produce }: Job = await request.json();
    const key = JSON.stringify(options);
    if (!schemas.has(key)) {
      schemas.set(key, new ConfluentRegistryAvroDeserializationSchema(Types.GENERIC, options));
    }
    if (topic) {
      return Response.json(await throughTopic(schemas.get(key)!, { options, messages, topic, produce }));
    }
    const reading = read(messages.map(hex), schemas.get(key)!, {
      framing: Framing.messages(),
      setAside: true,
    });
    if (abandonWhen) {
      await (await fetch(abandonWhen)).text();
      return Response.json({ records: [], rejected: [] });
    }
    const { records, rejected, error } = await reading;
    return Response.json({ records, rejected: rejected.map(failureOf), error: error && failureOf(error) });
  },
};
