import { CsvSerializationSchema } from "../../src/formats/csv/serialization_schema.ts";
import { JsonSerializationSchema } from "../../src/formats/json/serialization_schema.ts";
import type { Framing } from "../../src/framing/framer.ts";
import { joinBytes } from "../../src/bytes/join.ts";
import { json } from "../../src/framing/json.ts";
import { sse } from "../../src/framing/sse.ts";
import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import type { SerializationSchema } from "../../src/schema/serialization_schema.ts";
import type { TypeInformation } from "../../src/types/type_information.ts";
import { acceptable } from "./accept.ts";

/** How one response's records are written. */
export interface ResponseFormat<T> {
  readonly contentType: string;
  write(record: T): Uint8Array[];
  /** What follows the last record, when all has gone well. */
  end(): Uint8Array;
  /** Text that a reader ignores, where the format has any. */
  readonly heartbeat?: string;
  /** Tells of a failure, where the format can. */
  fail?(problem: object): Uint8Array;
}

/** The options that only server-sent events have a use for. */
export interface EventOptions<T> {
  /** The data of a last event, such as `"[DONE]"`, that is sent only if the records end well. */
  readonly endMarker?: string;
  /** A record's event id, which a client that reconnects sends back as Last-Event-ID. */
  readonly eventId?: (record: T) => string | number | bigint;
}

/** The first is the default. */
const MEDIA_TYPES = [
  "application/x-ndjson",
  "text/event-stream",
  "application/json",
  "text/csv",
  "application/ndjson",
  "application/jsonl",
];

/** The format that the client likes best, of those that can hold the type. */
export function negotiate<T>(
  accept: string | undefined,
  type: TypeInformation<T>,
  options: EventOptions<T>,
): ResponseFormat<T> | undefined {
  const schema = new JsonSerializationSchema(type);
  // Made whatever the client asks for, so that a bad end marker shows at once.
  const events = sse({ endMarker: options.endMarker });
  for (const mediaType of acceptable(accept, MEDIA_TYPES)) {
    if (mediaType === "text/event-stream") return asEvents(formatOf(mediaType, schema, events), options);
    if (mediaType === "application/json") return formatOf(mediaType, schema, json({ unwrap: true }));
    if (mediaType !== "text/csv") return formatOf(mediaType, schema);
    const csv = csvSchemaOf(type);
    if (csv) return formatOf("text/csv; charset=utf-8", csv);
  }
}

function formatOf<T>(
  contentType: string,
  schema: SerializationSchema<T>,
  framing: Framing = schema.framing!,
): ResponseFormat<T> {
  const writer = framing.createWriter!();
  return {
    contentType,
    write: (record) => writer.write(schema.serialize(record)),
    end: () => joinBytes(writer.end?.() ?? []),
  };
}

function asEvents<T>(format: ResponseFormat<T>, { eventId }: EventOptions<T>): ResponseFormat<T> {
  return {
    ...format,
    write: eventId ? (record) => [idField(String(eventId(record))), ...format.write(record)] : format.write,
    heartbeat: ":\n\n",
    fail: (problem) => encodeUtf8(`event: error\ndata: ${JSON.stringify(problem)}\n\n`),
  };
}

function idField(id: string): Uint8Array {
  if (/[\r\n\0]/.test(id)) throw new TypeError("An event id cannot hold a line break or a NUL");
  return encodeUtf8(`id: ${id}\n`);
}

function csvSchemaOf<T>(type: TypeInformation<T>): CsvSerializationSchema<T> | undefined {
  try {
    return new CsvSerializationSchema(type);
  } catch (error) {
    // Rows cannot hold this type.
    if (!(error instanceof TypeError)) throw error;
  }
}
