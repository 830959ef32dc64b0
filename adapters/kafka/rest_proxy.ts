import { PollSchema } from "../../src/formats/kafka_rest/schema.ts";
import { json } from "../../src/framing/json.ts";
import { Driver } from "../../src/stream/driver.ts";
import { DEFAULT_MAX_MESSAGE_BYTES } from "../../src/stream/options.ts";
import { DEFAULT_MAX_DECODED_BYTES } from "../../src/weight.ts";
import { type Bytes, sourceOf } from "../fetch/body.ts";
import { type KafkaOptions, KafkaRecordStream } from "./decode.ts";
import type { KafkaRecordDeserializationSchema } from "./schema.ts";

/** Options for {@link decodeKafkaRest}. */
export interface KafkaRestOptions<T> extends KafkaOptions<T> {
  /** Whether keys and values are base64 or embedded JSON. The default goes by Content-Type, or is `"binary"`. */
  readonly format?: "binary" | "json";
}

/** The proxy turns Avro and protobuf into JSON too. */
const EMBEDS_JSON = /^application\/vnd\.kafka\.(json|jsonschema|avro|protobuf)\./i;
/** Room for a key and a value at the limit in base64, so that a record just over it is still found. */
const ENVELOPE_FACTOR = 3;

/** The records in a REST Proxy's answer to a poll, as they arrive. An answer that is not 2xx is a `remote` error. */
export function decodeKafkaRest<T>(
  response: Bytes,
  schema: KafkaRecordDeserializationSchema<T>,
  { format, idleTimeoutMs, ...options }: KafkaRestOptions<NoInfer<T>> = {},
): KafkaRecordStream<T> {
  const body = sourceOf(response);
  format ??= EMBEDS_JSON.test(body.contentType ?? "") ? "json" : "binary";
  const poll = new Driver(body, new PollSchema(format), {
    framing: json(),
    idleTimeoutMs,
    maxMessageBytes: ENVELOPE_FACTOR * Math.max(options.maxMessageBytes ?? 0, DEFAULT_MAX_MESSAGE_BYTES),
    maxDecodedBytes: Math.max(options.maxDecodedBytes ?? 0, DEFAULT_MAX_DECODED_BYTES),
  });
  const read = async () =>
    (await poll.read())?.records.map((record) => ({ ...record, timestamp: undefined, headers: [] }));
  return new KafkaRecordStream({ read, cancel: (reason) => poll.cancel(reason) }, schema, options);
}
