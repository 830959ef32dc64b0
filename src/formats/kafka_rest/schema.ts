// The answer to a poll of a Kafka REST Proxy, API v2: one JSON array of records.
import { QUOTE } from "../../bytes/ascii.ts";
import { preview } from "../../bytes/utf8.ts";
import { clip, DeserializationError } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema } from "../../schema/format_schema.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { Cursor } from "../json/cursor.ts";
import { Envelope } from "../json/envelope.ts";
import { readerOf } from "../json/plain.ts";

/** A record with its key and value as bytes, whether they came as base64 or as embedded JSON. */
export interface PolledRecord {
  readonly topic: string;
  readonly partition: number;
  readonly offset: number;
  readonly key: Uint8Array | null;
  readonly value: Uint8Array | null;
  /** What is wrong with this record alone. */
  readonly error?: DeserializationError;
}

/** Reads the records of a poll, one a message. */
export class PollSchema extends FormatSchema<PolledRecord> {
  readonly #format: "binary" | "json";

  constructor(format: "binary" | "json") {
    super(Types.GENERIC as TypeInformation<PolledRecord>);
    this.#format = format;
  }

  protected decodeFrame(frame: Frame, out: Collector<PolledRecord>): void {
    const cursor = new Cursor(frame);
    try {
      const record = Envelope.of(cursor);
      if (!record) throw new Mismatch("a Kafka record", "null").toError();
      out.collect(this.#recordOf(record));
    } finally {
      cursor.close();
    }
  }

  #recordOf(record: Envelope): PolledRecord {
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
