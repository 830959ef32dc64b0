import type { Message, MessageSource } from "../../src/stream/source.ts";
import type { Arrival, Arrivals } from "./record.ts";

/** A large fetch is handed over this many records at a time, since each gets a copy of its key and headers. */
const CHUNK_RECORDS = 256;
const NO_BYTES = /* @__PURE__ */ new Uint8Array();

/** Kafka records as the driver takes them: each value is a message, and the rest of its record is its context. */
export class RecordSource implements MessageSource {
  readonly #arrivals: Arrivals;
  readonly #onChunk: (records: readonly Arrival[]) => void;
  #rest?: Iterator<Arrival>;
  /** It is thrown once the records before it have been read. */
  #failure?: { error: unknown };

  /** `onChunk` sees each chunk's records. By then, all earlier ones have been dealt with. */
  constructor(arrivals: Arrivals, onChunk: (records: readonly Arrival[]) => void) {
    this.#arrivals = arrivals;
    this.#onChunk = onChunk;
  }

  async readMessages(): Promise<Message[] | undefined> {
    if (this.#failure) throw this.#failure.error;
    this.#rest ??= (await this.#arrivals.read())?.[Symbol.iterator]();
    if (!this.#rest) return;
    const chunk: Arrival[] = [];
    try {
      while (this.#rest && chunk.length < CHUNK_RECORDS) {
        const { done, value }: IteratorResult<Arrival> = this.#rest.next();
        if (done) this.#rest = undefined;
        else chunk.push(value);
      }
    } catch (error) {
      this.#failure = { error };
    }
    this.#onChunk(chunk);
    return chunk.map(messageOf);
  }

  cancel(reason?: unknown): void {
    this.#arrivals.cancel(reason);
  }
}

function messageOf({ topic, partition, offset, timestamp, headers, key, value, error }: Arrival): Message {
  return {
    bytes: value ?? NO_BYTES,
    offset,
    details: { topic, partition, timestamp, headers, key, tombstone: value === null },
    size: Math.max(key?.length ?? 0, value?.length ?? 0),
    error,
  };
}
