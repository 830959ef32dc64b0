// Shorthand for the CSV tests. Every input is read under several chunkings.
import { assertEquals, assertStringIncludes } from "@std/assert";
import {
  CsvDeserializationSchema,
  type CsvReadingOptions,
  type CsvSerializationOptions,
  CsvSerializationSchema,
  SerializationStream,
  type TypeLike,
} from "../../../mod.ts";
import { type Chunk, concat, readAnyCut } from "../../support/streams.ts";

/** The outcome, with bad rows set aside. */
export function readCsv<T>(input: Chunk, type: TypeLike<T>, options?: CsvReadingOptions) {
  return readAnyCut(input, new CsvDeserializationSchema(type, options), { setAside: true });
}

/** The records of an input that must have no fault. */
export async function recordsOf(
  input: Chunk,
  type: TypeLike,
  options?: CsvReadingOptions,
): Promise<unknown[]> {
  const { records, rejected, error } = await readCsv(input, type, options);
  assertEquals([...rejected, error].map((each) => each?.message), [undefined], JSON.stringify(input));
  return records;
}

/** Checks that the stream ends with an error, whatever `onError` says, and gives no record. */
export async function assertRefused(
  input: Chunk,
  type: TypeLike,
  mention: string,
  options?: CsvReadingOptions,
) {
  const { records, error } = await readCsv(input, type, options);
  assertEquals(records, []);
  assertStringIncludes(String(error?.message), mention);
  return error!;
}

/** Checks that the first fault names `mention`, whether it costs a row or the stream. */
export async function assertFault(
  input: Chunk,
  type: TypeLike,
  mention: string,
  options?: CsvReadingOptions,
) {
  const { records, rejected, error } = await readCsv(input, type, options);
  assertStringIncludes(String((rejected[0] ?? error)?.message), mention);
  return records;
}

/** The file that a stream of these records becomes. */
export async function writeCsv(type: TypeLike, records: unknown[], options?: CsvSerializationOptions) {
  const rows = ReadableStream.from(records).pipeThrough(
    new SerializationStream(new CsvSerializationSchema(type, options)),
  );
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(concat(...await Array.fromAsync(rows)));
}

export function utf16(text: string, littleEndian = true): Uint8Array {
  const view = new DataView(new ArrayBuffer(text.length * 2));
  for (let i = 0; i < text.length; i++) view.setUint16(i * 2, text.charCodeAt(i), littleEndian);
  return new Uint8Array(view.buffer);
}
