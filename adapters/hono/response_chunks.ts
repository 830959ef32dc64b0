import { joinBytes } from "../../src/bytes/join.ts";
import { iteratorOf } from "../../src/stream/iterator.ts";
import { RecordStream } from "../../src/stream/record_stream.ts";
import type { ResponseFormat } from "./response_formats.ts";

/** Whatever {@link streamRecords} can send. */
export type Records<T> = Iterable<T> | AsyncIterable<T> | ReadableStream<T>;

/** Records, as many at a time as are at hand. */
export interface RecordReader<T> {
  read(): Promise<readonly T[] | undefined>;
  /** Settles, without fail, once the source has cleaned up. */
  cancel(): Promise<unknown>;
}

const CHUNK_BYTES = 64 * 1024;

/** A batch's bytes, made on demand. */
export function* chunksOf<T>(batch: readonly T[], format: ResponseFormat<T>): Generator<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  try {
    for (const record of batch) {
      for (const piece of format.write(record)) {
        pieces.push(piece);
        size += piece.length;
      }
      if (size < CHUNK_BYTES) continue;
      size = 0;
      yield joinBytes(pieces.splice(0));
    }
  } finally {
    // Also when a record could not be written: its error follows this chunk.
    if (size) yield joinBytes(pieces);
  }
}

export function readerOf<T>(records: Records<T>): RecordReader<T> {
  const batched = records instanceof RecordStream ? records.batches() : Array.isArray(records) && [records];
  const iterator = iteratorOf<unknown>(batched || records);
  return {
    async read() {
      const { done, value } = await iterator.next();
      return done ? undefined : (batched ? value : [value]) as T[];
    },
    cancel: () => (async () => await iterator.return?.())().catch(() => {}),
  };
}
