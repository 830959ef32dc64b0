// Which schema and framing each format's name stands for.
import {
  CsvDeserializationSchema,
  type CsvReadingOptions,
  type DeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  type JsonFramingOptions,
  SimpleStringSchema,
  type TypeInformation,
  Types,
} from "../../mod.ts";
import { VERBATIM } from "../../src/formats/json/verbatim.ts";
import { MessagePackDeserializationSchema } from "../../src/formats/msgpack/mod.ts";
import { AvroFileDeserializationSchema } from "../avro/mod.ts";
import * as cdc from "../cdc/mod.ts";
import type { FormatName } from "./arguments.ts";
import { withAvroNames } from "./avro_names.ts";
import { StoredTypeSchema } from "./avro_type.ts";
import type { Input } from "./input.ts";
import type { GivenType } from "./type_file.ts";

/** How to read a stream. */
export interface Reading {
  readonly schema: DeserializationSchema<unknown>;
  readonly framing?: Framing;
  readonly requireEnd?: boolean;
  /** The records' type, where that is not what the schema produces. */
  readonly type?: TypeInformation;
  /** Makes a record of what the schema gives. */
  readonly convert?: (value: unknown) => unknown;
}

interface Format {
  readonly extensions?: readonly string[];
  readonly mediaType?: RegExp;
  /** The names of the options that it takes. */
  readonly options?: readonly string[];
  /** Its type describes the row in each record. */
  readonly givesChanges?: boolean;
  build(given: GivenType, options: object, input: Input): Reading;
}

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

function changes(Schema: typeof cdc.MaxwellJsonDeserializationSchema, ...options: string[]): Format {
  return {
    options: [...CHANGE_OPTIONS, ...options],
    givesChanges: true,
    build: ({ type = VERBATIM }, options) => ({
      schema: new Schema(type, { ...options, emitTruncates: true }),
      framing: Framing.json(),
    }),
  };
}

function table(defaults: CsvReadingOptions): Pick<Format, "options" | "build"> {
  return {
    options: CSV_OPTIONS,
    build: ({ type = Types.GENERIC }, options) => ({
      schema: new CsvDeserializationSchema(type, { ...defaults, ...options }),
    }),
  };
}

export const FORMATS: Record<FormatName, Format> = {
  ndjson: {
    extensions: ["ndjson", "jsonl", "ldjson"],
    mediaType: /(ndjson|jsonl|json-?lines)$/,
    build: ({ type = VERBATIM }) => ({
      schema: new JsonDeserializationSchema(type),
      framing: Framing.lines(),
    }),
  },
  json: {
    extensions: ["json", "geojson"],
    mediaType: /[/+]json$/,
    options: ["path", "unwrap"],
    build: ({ type = VERBATIM }, options: JsonFramingOptions) => ({
      schema: new JsonDeserializationSchema(type),
      // The same records with a type as without, though they are arrays.
      framing: Framing.json({ unwrap: true, ...options }),
    }),
  },
  sse: {
    extensions: ["sse"],
    mediaType: /^text\/event-stream$/,
    options: ["endMarker", "events"],
    build: ({ type = VERBATIM }, options) => ({
      schema: new JsonDeserializationSchema(type),
      framing: Framing.sse({ endMarker: "[DONE]", ...options }),
      requireEnd: "endMarker" in options,
    }),
  },
  csv: { extensions: ["csv", "psv"], mediaType: /\/csv$/, ...table({}) },
  tsv: {
    extensions: ["tsv", "tab"],
    mediaType: /^text\/tab-separated-values$/,
    ...table({ delimiter: "\t" }),
  },
  text: {
    build({ type = Types.STRING }) {
      if (!type.equals(Types.STRING)) throw new TypeError("text takes no --type but STRING");
      return { schema: new SimpleStringSchema() };
    },
  },
  avro: {
    extensions: ["avro"],
    mediaType: /^(application\/(x-)?avro|avro\/binary)$/,
    build({ type, avroSchema: readerSchema, isStored }, _, { avroSchema = "", avroHeader }) {
      if (!type) return { schema: new AvroFileDeserializationSchema(Types.GENERIC) };
      // A field that `--to avro` had to rename is found under that name.
      const inFile = readerSchema
        ? type
        : withAvroNames(type, (name) => isStored || !avroSchema.includes(JSON.stringify(name)));
      if (isStored) return { schema: new StoredTypeSchema(inFile, avroHeader!), type };
      return { schema: new AvroFileDeserializationSchema(inFile, { readerSchema }), type };
    },
  },
  msgpack: {
    extensions: ["msgpack", "mpk"],
    mediaType: /msgpack$/,
    build: ({ type = Types.GENERIC }) => ({ schema: new MessagePackDeserializationSchema(type) }),
  },
  protobuf: {
    extensions: ["pb", "binpb"],
    mediaType: /protobuf$/,
    options: ["message", "prefix"],
    build({ readProtobuf }, options) {
      if (!readProtobuf) throw new TypeError("protobuf needs a descriptor set as its --type");
      return readProtobuf(options);
    },
  },
  debezium: changes(
    cdc.DebeziumJsonDeserializationSchema,
    "timeUnit",
    "decimals",
    "times",
    "binary",
    "unavailableValue",
  ),
  canal: changes(cdc.CanalJsonDeserializationSchema, "binary"),
  maxwell: changes(cdc.MaxwellJsonDeserializationSchema, "outputNulls"),
};

export function chooseFormat(extension = "", contentType = ""): FormatName | undefined {
  const mediaType = contentType.split(";")[0].trim().toLowerCase();
  const names = Object.keys(FORMATS) as FormatName[];
  const named = names.find((name) => FORMATS[name].extensions?.includes(extension));
  const labelled = names.find((name) => FORMATS[name].mediaType?.test(mediaType));
  // Servers often label NDJSON as JSON.
  return labelled === "json" && named === "ndjson" ? named : labelled ?? named;
}
