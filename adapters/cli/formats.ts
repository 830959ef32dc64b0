// Which schema and framing each format's name stands for.
import { type FileRegistry, type Message, toJsonString } from "@bufbuild/protobuf";
import {
  CsvDeserializationSchema,
  type CsvReadingOptions,
  type DeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  SimpleStringSchema,
  type StreamOptions,
  type TypeLike,
  Types,
} from "../../mod.ts";
import * as cdc from "../cdc/mod.ts";
import { MessagePackDeserializationSchema } from "../../src/formats/msgpack/mod.ts";
import { ProtobufDeserializationSchema } from "../protobuf/mod.ts";
import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import { checkOptions } from "../../src/stream/options.ts";
import { AvroFileDeserializationSchema } from "../avro/mod.ts";
import { asUsage, type FormatName, UsageError } from "./arguments.ts";
import { validatorOf } from "../../src/types/wrappers.ts";

/** How to read a stream and print its records. */
export interface Reading {
  readonly schema: DeserializationSchema<unknown>;
  readonly options: StreamOptions<unknown>;
  toJson(record: unknown): Uint8Array;
}

interface Format {
  readonly extensions?: readonly string[];
  readonly mediaType?: RegExp;
  /** The names of the options that it takes. */
  readonly options?: readonly string[];
  build(type: TypeLike, options: object): Pick<Reading, "schema"> & Partial<Reading>;
}

const STREAM_OPTIONS = ["maxMessageBytes", "idleTimeoutMs"];
const CHANGE_OPTIONS = ["database", "table", "upsert"];
/** As an object, so that the compiler notices an option that is missing here. */
const CSV_OPTIONS = Object.keys(
  {
    delimiter: true,
    quote: true,
    escape: true,
    comment: true,
    header: true,
    columns: true,
    titles: true,
    nullLiteral: true,
    arrayDelimiter: true,
    decimalMark: true,
    dateOrder: true,
    centuryStart: true,
    encoding: true,
    trim: true,
    skipRows: true,
    totals: true,
  } satisfies Record<keyof CsvReadingOptions, true>,
);
/** These are taken as they are typed. Any other is JSON, if it can be. */
const TEXT_OPTIONS = ["database", "table", "nullLiteral", "encoding", "endMarker"];

function changes(Schema: typeof cdc.MaxwellJsonDeserializationSchema, options: string[]): Format {
  return {
    options,
    build: (type, options) => ({
      schema: new Schema(type, { ...options, emitTruncates: true }),
      options: { framing: Framing.json() },
    }),
  };
}

function protobuf(
  type: unknown,
  { message, prefix = "varint" }: { message?: string; prefix?: "varint" | "none" },
) {
  const registry = type as FileRegistry;
  if (registry.kind !== "registry") throw new TypeError("protobuf needs a descriptor set as its --type");
  const { messages } = [...registry.files].at(-1) ?? { messages: [] };
  const desc = message ? registry.getMessage(message) : messages.length === 1 && messages[0];
  if (!desc) throw new TypeError(`--option message must name a message, such as ${messages[0]?.typeName}`);
  return {
    schema: new ProtobufDeserializationSchema(desc),
    options: { framing: prefix === "none" ? Framing.whole() : Framing.lengthPrefixed({ prefix }) },
    toJson: (record: unknown) =>
      encodeUtf8(toJsonString(desc, record as Message, { alwaysEmitImplicit: true, registry })),
  };
}

const FORMATS: Record<FormatName, Format> = {
  ndjson: {
    extensions: ["ndjson", "jsonl", "ldjson"],
    mediaType: /(ndjson|jsonl|json-?lines)$/,
    build: (type) => ({ schema: new JsonDeserializationSchema(type), options: { framing: Framing.lines() } }),
  },
  json: {
    extensions: ["json", "geojson"],
    mediaType: /[/+]json$/,
    options: ["path", "unwrap"],
    build: (type, options) => ({
      schema: new JsonDeserializationSchema(type),
      options: { framing: Framing.json(options) },
    }),
  },
  sse: {
    extensions: ["sse"],
    mediaType: /^text\/event-stream$/,
    options: ["endMarker", "events"],
    build: (type, options) => ({
      schema: new JsonDeserializationSchema(type),
      options: {
        framing: Framing.sse({ endMarker: "[DONE]", ...options }),
        requireEnd: "endMarker" in options,
      },
    }),
  },
  csv: {
    extensions: ["csv", "psv"],
    mediaType: /\/csv$/,
    options: CSV_OPTIONS,
    build: (type, options) => ({ schema: new CsvDeserializationSchema(type, options) }),
  },
  tsv: {
    extensions: ["tsv", "tab"],
    mediaType: /^text\/tab-separated-values$/,
    options: CSV_OPTIONS,
    build: (type, options) => ({
      schema: new CsvDeserializationSchema(type, { delimiter: "\t", ...options }),
    }),
  },
  text: {
    build(type) {
      if (type !== Types.GENERIC) throw new TypeError("text takes no --type");
      return { schema: new SimpleStringSchema() };
    },
  },
  avro: {
    extensions: ["avro"],
    mediaType: /^(application\/(x-)?avro|avro\/binary)$/,
    build: (type) => ({ schema: new AvroFileDeserializationSchema(type) }),
  },
  msgpack: {
    extensions: ["msgpack", "mpk"],
    mediaType: /msgpack$/,
    build: (type) => ({ schema: new MessagePackDeserializationSchema(type) }),
  },
  protobuf: {
    extensions: ["pb", "binpb"],
    mediaType: /protobuf$/,
    options: ["message", "prefix"],
    build: protobuf,
  },
  debezium: changes(cdc.DebeziumJsonDeserializationSchema, [
    ...CHANGE_OPTIONS,
    "timeUnit",
    "decimals",
    "times",
  ]),
  canal: changes(cdc.CanalJsonDeserializationSchema, CHANGE_OPTIONS),
  maxwell: changes(cdc.MaxwellJsonDeserializationSchema, CHANGE_OPTIONS),
};

export function chooseFormat(extension = "", contentType = ""): FormatName | undefined {
  const mediaType = contentType.split(";")[0].trim().toLowerCase();
  const names = Object.keys(FORMATS) as FormatName[];
  const named = names.find((name) => FORMATS[name].extensions?.includes(extension));
  const labelled = names.find((name) => FORMATS[name].mediaType?.test(mediaType));
  // Servers often label NDJSON as JSON.
  return labelled === "json" && named === "ndjson" ? named : labelled ?? named;
}

export function readingOf(name: FormatName, type: unknown, given: [string, string][]): Reading {
  const format = FORMATS[name];
  const known = [...format.options ?? [], ...STREAM_OPTIONS];
  const options = Object.fromEntries(given.map(([option, text]) => {
    if (!known.includes(option)) {
      throw new UsageError(`${name} has no option ${option}; it has ${known.join(", ")}`);
    }
    return [option, optionValue(option, text)];
  }));
  return asUsage(() => {
    const limits = {
      maxMessageBytes: options.maxMessageBytes,
      idleTimeoutMs: options.idleTimeoutMs,
    } as StreamOptions<unknown>;
    checkOptions(limits);
    const built = format.build(type as TypeLike ?? Types.GENERIC, options);
    const produced = built.schema.getProducedType();
    // A validator has already seen each record, and may be asynchronous.
    const writer = new JsonSerializationSchema(validatorOf(produced) ? Types.GENERIC : produced);
    return {
      toJson: (record) => writer.serialize(record),
      ...built,
      options: { ...built.options, ...limits },
    };
  });
}

function optionValue(option: string, text: string): unknown {
  if (TEXT_OPTIONS.includes(option)) return text;
  try {
    return JSON.parse(text);
  } catch {
    if (text === "\\t") return "\t";
    return /^(path|columns|events)$/.test(option) ? text.split(option === "path" ? "." : ",") : text;
  }
}
