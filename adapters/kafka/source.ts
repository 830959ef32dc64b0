import type { ByteBuffer } from "../../src/bytes/byte_buffer.ts";
import { Frame } from "../../src/framing/frame.ts";
import type { Framer, FramerOptions, Framing } from "../../src/framing/framer.ts";
import { joinBytes } from "../../src/bytes/join.ts";
import type { ByteSource } from "../../src/stream/source.ts";
import type { Arrival, Arrivals } from "./record.ts";

/** A large fetch is handed over this much at a time. */
const CHUNK_RECORDS = 1024;
const CHUNK_BYTES = 64 * 1024;
const NO_BYTES = /* @__PURE__ */ new Uint8Array();

/**
 * Kafka records as the driver takes them. As a source it gives their values end to end, and as the framing of
 * that one stream it cuts them apart again and puts the rest of each record in its context.
 */
export class RecordSource implements ByteSource, Framing {
  readonly #arrivals: Arrivals;
  readonly #onChunk: (records: readonly Arrival[]) => void;
  #rest?: Iterator<Arrival>;
  /** It is thrown once the records before it have been read. */
  #failure?: { error: unknown };
  #chunk: Arrival[] = [];
  #framed = 0;
  #limit = Infinity;

  /** `onChunk` sees each chunk's records. By then, all earlier ones have been dealt with. */
  constructor(arrivals: Arrivals, onChunk: (records: readonly Arrival[]) => void) {
    this.#arrivals = arrivals;
    this.#onChunk = onChunk;
  }

  async read(): Promise<Uint8Array | undefined> {
    if (this.#failure) throw this.#failure.error;
    this.#rest ??= (await this.#arrivals.read())?.[Symbol.iterator]();
    if (!this.#rest) return;
    this.#chunk = [];
    this.#framed = 0;
    try {
      for (let bytes = 0; this.#rest && this.#chunk.length < CHUNK_RECORDS && bytes < CHUNK_BYTES;) {
        const { done, value: record }: IteratorResult<Arrival> = this.#rest.next();
        if (done) this.#rest = undefined;
        else {
          this.#chunk.push(record);
          bytes += record.value?.length ?? 0;
        }
      }
    } catch (error) {
      this.#failure = { error };
    }
    this.#onChunk(this.#chunk);
    return joinBytes(this.#chunk.map((record) => this.#bytesOf(record)));
  }

  cancel(reason?: unknown): void {
    this.#arrivals.cancel(reason);
  }

  createFramer({ maxMessageBytes }: FramerOptions): Framer {
    this.#limit = maxMessageBytes;
    return { enforcesLimit: true, next: (input) => this.#nextFrame(input) };
  }

  /** The record's value, or only the start of one that is too large. */
  #bytesOf({ value }: Arrival): Uint8Array {
    return value && value.length > this.#limit ? value.subarray(0, this.#limit) : value ?? NO_BYTES;
  }

  #nextFrame(input: ByteBuffer): Frame | undefined {
    const record = this.#chunk[this.#framed];
    const length = record && this.#bytesOf(record).length;
    if (!record || input.length < length) return;
    this.#framed++;
    const { topic, partition, timestamp, headers, key, value } = record;
    const frame = Frame.take(input, input.start, input.start + length);
    frame.offset = record.offset;
    frame.details = { topic, partition, timestamp, headers, key, tombstone: value === null };
    frame.error = record.error;
    const tooLarge = Math.max(key?.length ?? 0, value?.length ?? 0) > this.#limit;
    return tooLarge ? frame.rejectTooLarge(this.#limit) : frame;
  }
}
