// The answer to a poll of a Kafka REST Proxy, API v2: one JSON array of records.
import { clip, DeserializationError } from "../../src/errors.ts";
import { Envelope } from "../../src/formats/json/envelope.ts";
import { Cursor } from "../../src/formats/json/cursor.ts";
import { readerOf } from "../../src/formats/json/plain.ts";
import { QUOTE } from "../../src/bytes/ascii.ts";
import type { Frame } from "../../src/framing/frame.ts";
import { json } from "../../src/framing/json.ts";
import { preview } from "../../src/bytes/utf8.ts";
import type { Collector } from "../../src/schema/deserialization_schema.ts";
import { FormatSchema } from "../../src/schema/format_schema.ts";
import { Driver } from "../../src/stream/driver.ts";
import { DEFAULT_MAX_MESSAGE_BYTES } from "../../src/stream/options.ts";
import { Mismatch } from "../../src/types/mismatch.ts";
import type { TypeInformation } from "../../src/types/type_information.ts";
import { Types } from "../../src/types/types.ts";
import { type Bytes, sourceOf } from "../fetch/body.ts";
import { type KafkaOptions, KafkaRecordStream } from "./decode.ts";
import type { Arrival } from "./record.ts";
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
  });
  return new KafkaRecordStream(
    { read: async () => (await poll.read())?.records, cancel: (reason) => poll.cancel(reason) },
    schema,
    options,
  );
}

class PollSchema extends FormatSchema<Arrival> {
  readonly #format: "binary" | "json";

  constructor(format: "binary" | "json") {
    super(Types.GENERIC as TypeInformation<Arrival>);
    this.#format = format;
  }

  protected decodeFrame(frame: Frame, out: Collector<Arrival>): void {
    const cursor = new Cursor(frame);
    try {
      const record = Envelope.of(cursor);
      if (!record) throw new Mismatch("a Kafka record", "null").toError();
      out.collect(this.#arrivalOf(record));
    } finally {
      cursor.close();
    }
  }

  #arrivalOf(record: Envelope): Arrival {
    if (record.members.has("error_code")) {
      const message = record.value("message");
      const said = typeof message === "string" ? clip(message, 300) : preview(record.cursor.frame.copy());
      throw new DeserializationError("remote", `the proxy reported an error: ${said}`);
    }
    let error: DeserializationError | undefined;
    // Bad base64 costs its own record alone, which keeps the text as it came.
    const bytesOf = (name: string): Uint8Array | null => {
      if (!record.seek(name)) return null;
      const { cursor } = record;
      const start = cursor.at;
      if (this.#format === "binary") {
        if (cursor.bytes[start] !== QUOTE) {
          throw record.error(
            cursor.mismatch("base64", 'if this is JSON, set the format option to "json"').under(name),
          );
        }
        const bytes = readerOf(Types.BYTES)(cursor);
        if (!(bytes instanceof Mismatch)) return bytes as Uint8Array;
        error = new DeserializationError("malformed", `the record's ${name} is not base64`);
      } else cursor.skipValue();
      return cursor.bytes.slice(start, cursor.at);
    };
    return {
      topic: required(record, "topic", Types.STRING),
      partition: required(record, "partition", Types.INT),
      offset: required(record, "offset", Types.SAFE_LONG),
      timestamp: undefined,
      headers: [],
      key: bytesOf("key"),
      value: bytesOf("value"),
      error,
    };
  }
}

function required<T>(record: Envelope, name: string, type: TypeInformation<T>): T {
  if (!record.seek(name)) record.lacks(name, String(type));
  const value = readerOf(type)(record.cursor);
  if (value instanceof Mismatch) throw record.error(value.under(name));
  return value as T;
}
