import { DeserializationError } from "../../../src/errors.ts";
import { readAvroHeader } from "../../../src/formats/avro/container/header.ts";
import type { DeserializationSchema } from "../../../src/schema/deserialization_schema.ts";
import { Driver } from "../../../src/stream/driver.ts";
import type { DriverOptions } from "../../../src/stream/driver_options.ts";
import type { StreamOptions } from "../../../src/stream/options.ts";
import { RecordStream } from "../../../src/stream/record_stream.ts";
import type { ByteSource } from "../../../src/stream/source.ts";
import type { Bucket } from "../bindings.ts";
import { isAvro, lineFramingOf, linesOfRange } from "./formats.ts";
import { type Identified, IdentifyingSchema } from "./ids.ts";
import { objectSource, readStart } from "./object.ts";
import { type Split, SPLIT_VERSION } from "./plan.ts";

/** Options for {@link readSplit}. */
export type ReadSplitOptions = Pick<
  StreamOptions<unknown>,
  "onError" | "maxMessageBytes" | "idleTimeoutMs" | "signal"
>;

/**
 * A split's records, each with its id, as the stream that `decode` returns. Offsets are those of the whole
 * object. If the object has been replaced or deleted, that is a `remote` error.
 */
export async function readSplit<T>(
  bucket: Bucket,
  split: Split,
  schema: DeserializationSchema<T>,
  options: ReadSplitOptions = {},
): Promise<RecordStream<Identified<T>>> {
  const { source, ...placing } = await openSplit(bucket, split, schema);
  return new RecordStream(
    new Driver(source, new IdentifyingSchema(schema, split), { ...options, ...placing }),
  );
}

/** A split's bytes, and the options with which a driver finds its messages in them. */
export async function openSplit<T>(
  bucket: Bucket,
  split: Split,
  schema: DeserializationSchema<T>,
): Promise<{ source: ByteSource } & Pick<DriverOptions<unknown>, "framing" | "resume">> {
  const { version, start, end, headerBytes } = split;
  if (version !== SPLIT_VERSION) {
    const reason = `the split has version ${version}; this release reads ${SPLIT_VERSION}`;
    throw new DeserializationError("unsupported", reason);
  }
  if (isAvro(schema) !== (headerBytes !== undefined)) {
    throw new TypeError("Cannot read a split with a schema of another format than it was planned for");
  }
  if (isAvro(schema)) {
    const header = readAvroHeader(await readStart(bucket, split, headerBytes!))!;
    const framing = schema.framingOfRange({ header, start, end });
    return { source: objectSource(bucket, split, start, end), framing };
  }
  const offset = Math.max(0, start - 1);
  const framing = linesOfRange(lineFramingOf(schema), start, end);
  return { source: objectSource(bucket, split, offset, end), framing, resume: { index: 0, offset } };
}
