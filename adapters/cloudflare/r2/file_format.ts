import * as zlib from "node:zlib";
import { joinBytes } from "../../../src/bytes/join.ts";
import { AvroFileSerializationSchema } from "../../../src/formats/avro/container/serialization_schema.ts";
import { CsvSerializationSchema } from "../../../src/formats/csv/serialization_schema.ts";
import { JsonSerializationSchema } from "../../../src/formats/json/serialization_schema.ts";
import type { SerializationSchema } from "../../../src/schema/serialization_schema.ts";

/** How an object is written. */
export interface FileOptions {
  /** Compresses each object as a whole. An Avro container has a `codec` of its own instead. */
  readonly compression?: "gzip" | "zstd";
  /** What follows the dot in a key. The default is `ndjson`, `csv` or `avro`, and `bin` for another schema. */
  readonly extension?: string;
}

/** Makes a file of messages, which can be read by itself. */
export interface FileFormat {
  readonly suffix: string;
  readonly contentType: string;
  write(messages: readonly Uint8Array[]): Uint8Array;
}

const COMPRESSIONS = {
  gzip: { suffix: ".gz", compress: (bytes: Uint8Array) => zlib.gzipSync(bytes) },
  zstd: { suffix: ".zst", compress: (bytes: Uint8Array) => zlib.zstdCompressSync(bytes) },
};

function labelsOf(schema: SerializationSchema<never>): [extension: string, contentType: string] {
  if (schema instanceof JsonSerializationSchema) return ["ndjson", "application/x-ndjson"];
  if (schema instanceof CsvSerializationSchema) return ["csv", "text/csv; charset=utf-8"];
  if (schema instanceof AvroFileSerializationSchema) return ["avro", "application/avro"];
  return ["bin", "application/octet-stream"];
}

/** Throws a TypeError for a schema or options that cannot make a file. */
export function fileFormatOf<T>(schema: SerializationSchema<T>, options: FileOptions): FileFormat {
  const createWriter = schema.framing?.createWriter?.bind(schema.framing);
  if (typeof schema.serialize !== "function" || !createWriter) {
    throw new TypeError(
      "Expected a schema that writes files, such as a JsonSerializationSchema, CsvSerializationSchema or AvroFileSerializationSchema",
    );
  }
  const [usualExtension, contentType] = labelsOf(schema);
  const { compression, extension = usualExtension } = options;
  if (compression !== undefined && !Object.hasOwn(COMPRESSIONS, compression)) {
    throw new TypeError('compression must be "gzip" or "zstd"');
  }
  if (compression && schema instanceof AvroFileSerializationSchema) {
    throw new TypeError(
      "Avro's readers cannot open a container that is compressed as a whole: set its codec",
    );
  }
  const outer = compression && COMPRESSIONS[compression];
  return {
    suffix: `.${extension}${outer?.suffix ?? ""}`,
    // With a Content-Encoding instead, some clients would undo the compression and keep the name.
    contentType: compression ? `application/${compression}` : contentType,
    write(messages) {
      const writer = createWriter(schema);
      const bytes = joinBytes(messages.flatMap((each) => writer.write(each)).concat(writer.end?.() ?? []));
      return outer ? outer.compress(bytes) : bytes;
    },
  };
}
