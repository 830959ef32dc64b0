import type { MessageContext } from "../errors.ts";
import type { StreamStats } from "./stats.ts";
import { QueueIterator } from "./queue_iterator.ts";
import { type BatchSource, RecordQueue } from "./record_queue.ts";

/** A record beside its message's position and details. */
export interface Entry<T> {
  /** The record. */
  readonly record: T;
  /** Where it came from. */
  readonly context: MessageContext;
}

/** Whatever the runtime's own typings call a stream's iterator. */
export type RecordIterator<T> = ReturnType<ReadableStream<T>["values"]>;

/** As for `ReadableStream.values`. */
export interface IterationOptions {
  /** Whether leaving the loop early keeps the stream open, with its unread records. */
  readonly preventCancel?: boolean;
}

/**
 * A `ReadableStream` of records that never drops one ahead of an error. Its iterators bypass the stream
 * machinery, which costs microseconds a record on workerd, but keep its rules: each locks the stream, and
 * leaving one early cancels it.
 */
export class RecordStream<T> extends ReadableStream<T> {
  /** The counts so far. They change as the stream is read. */
  readonly stats: StreamStats;
  readonly #queue: RecordQueue<T>;

  /** @internal `decode` and `DeserializationStream` make these. */
  constructor(source: BatchSource<T>) {
    const queue = new RecordQueue(source);
    super(queue, { highWaterMark: 0 });
    this.stats = source.stats;
    this.#queue = queue;
  }

  /** How many records the reader has got, and how many of those it got last. */
  protected get progress(): { taken: number; last: number } {
    return this.#queue.progress;
  }

  /** The records, as many at a time as have arrived. This is the fastest way to read. */
  batches(options?: IterationOptions): AsyncIterableIterator<T[]> {
    return new QueueIterator(this, this.#queue, takeAll, options?.preventCancel);
  }

  /** Each record with its {@link MessageContext}. */
  entries(options?: IterationOptions): AsyncIterableIterator<Entry<T>> {
    return new QueueIterator(this, this.#queue, takeEntry, options?.preventCancel);
  }

  /** The records, one at a time. */
  override values(options?: IterationOptions): RecordIterator<T> {
    return new QueueIterator(this, this.#queue, takeOne, options?.preventCancel) as AsyncIterableIterator<
      T
    > as RecordIterator<T>;
  }

  /** The records, one at a time. */
  override [Symbol.asyncIterator](options?: IterationOptions): RecordIterator<T> {
    return this.values(options);
  }
}

const takeOne = <T>(queue: RecordQueue<T>): T => queue.take();
const takeAll = <T>(queue: RecordQueue<T>): T[] => queue.takeAll();
const takeEntry = <T>(queue: RecordQueue<T>): Entry<T> => ({ context: queue.context, record: queue.take() });
