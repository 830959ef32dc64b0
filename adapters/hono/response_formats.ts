import { CsvSerializationSchema } from "../../src/formats/csv/serialization_schema.ts";
import { JsonSerializationSchema } from "../../src/formats/json/serialization_schema.ts";
import type { Framing } from "../../src/framing/framer.ts";
import { joinBytes } from "../../src/bytes/join.ts";
import { json, jsonSeq } from "../../src/framing/json.ts";
import { sse } from "../../src/framing/sse.ts";
import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import type { SerializationSchema } from "../../src/schema/serialization_schema.ts";
import type { TypeInformation } from "../../src/types/type_information.ts";
import { acceptable } from "./accept.ts";
import type { StreamProblem } from "./response_problem.ts";

/** How one response's records are written. */
export interface ResponseFormat<T> {
  readonly contentType: string;
  write(record: T): Uint8Array[];
  /** What follows the last record, when all has gone well. */
  end(): Uint8Array;
  /** Text that a reader ignores, where the format has any. */
  readonly heartbeat?: string;
  /** Tells of a failure, where the format can. */
  fail?(problem: StreamProblem): Uint8Array;
}

/** The options that only server-sent events have a use for. */
export interface EventOptions<T> {
  /** The data of a last event, such as `"[DONE]"`, that is sent only if the records end well. */
  readonly endMarker?: string;
  /** A record's event id, which a client that reconnects sends back as Last-Event-ID. */
  readonly eventId?: (record: T) => string | number | bigint;
  /** A record's event name, by which some clients tell events apart. */
  readonly eventName?: (record: T) => string | undefined;
}

/** The formats that `streamRecords` writes. */
export type RecordsFormat = "ndjson" | "sse" | "json" | "json-seq" | "csv";

/** Whatever compresses or buffers a body on its way would hold records back. */
export const UNBUFFERED: Readonly<Record<string, string>> = {
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
  "x-content-type-options": "nosniff",
};

const MEDIA_TYPES: Readonly<Record<RecordsFormat, string>> = {
  ndjson: "application/x-ndjson",
  sse: "text/event-stream",
  json: "application/json",
  csv: "text/csv",
  "json-seq": "application/json-seq",
};
/** The first is the default. */
const OFFERED = [...Object.values(MEDIA_TYPES), "application/ndjson", "application/jsonl"];
/** A type with the suffix of RFC 8091 is offered to a client that names it. */
const SEQUENCE_TYPES = /application\/[\w.-]{1,100}\+json-seq/g;

/** The format of that name. Throws a TypeError if there is none, or if it cannot hold the type. */
export function formatNamed<T>(
  name: RecordsFormat,
  type: TypeInformation<T>,
  options: EventOptions<T>,
): ResponseFormat<T> {
  if (!Object.hasOwn(MEDIA_TYPES, name)) {
    throw new TypeError('format must be "ndjson", "sse", "json", "json-seq" or "csv"');
  }
  return name === "csv" ? csvFormat(type) : negotiate(MEDIA_TYPES[name], type, options)!;
}

/** The format that the client likes best, of those that can hold the type. */
export function negotiate<T>(
  accept: string | undefined,
  type: TypeInformation<T>,
  options: EventOptions<T>,
): ResponseFormat<T> | undefined {
  const schema = new JsonSerializationSchema(type);
  // Made whatever the client asks for, so that a bad end marker shows at once.
  const events = sse({ endMarker: options.endMarker });
  const offered = [...OFFERED, ...accept?.toLowerCase().match(SEQUENCE_TYPES) ?? []];
  for (const mediaType of acceptable(accept, offered)) {
    if (mediaType === "text/event-stream") return asEvents(formatOf(mediaType, schema, events), options);
    if (mediaType === "application/json") return formatOf(mediaType, schema, json({ unwrap: true }));
    if (mediaType.endsWith("json-seq")) return formatOf(mediaType, schema, jsonSeq());
    if (mediaType !== "text/csv") return formatOf(mediaType, schema);
    try {
      return csvFormat(type);
    } catch (error) {
      // Rows cannot hold this type.
      if (!(error instanceof TypeError)) throw error;
    }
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

function csvFormat<T>(type: TypeInformation<T>): ResponseFormat<T> {
  return formatOf("text/csv; charset=utf-8", new CsvSerializationSchema(type));
}

function asEvents<T>(format: ResponseFormat<T>, { eventId, eventName }: EventOptions<T>): ResponseFormat<T> {
  return {
    ...format,
    write: (record) => [
      ...eventField("id", eventId?.(record)),
      ...eventField("event", eventName?.(record)),
      ...format.write(record),
    ],
    heartbeat: ":\n\n",
    fail: (problem) => encodeUtf8(`event: error\ndata: ${JSON.stringify(withErrorMember(problem))}\n\n`),
  };
}

function eventField(field: string, value: unknown): Uint8Array[] {
  if (value === undefined) return [];
  if (/[\r\n\0]/.test(String(value))) {
    throw new TypeError("An event's id or name cannot hold a line break or a NUL");
  }
  return [encodeUtf8(`${field}: ${value}\n`)];
}

/** Model SDKs that do not go by an event's name would otherwise take the problem for a record. */
function withErrorMember(problem: StreamProblem): object {
  return { ...problem, error: { message: problem.detail, type: problem.code } };
}
