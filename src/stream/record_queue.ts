import type { MessageContext } from "../errors.ts";
import { Batch } from "./batch.ts";
import type { StreamStats } from "./stats.ts";
import { withStackLimit } from "./rejection.ts";
import { ignore } from "./source.ts";

/** What a record stream reads from: a driver, or something that joins several. */
export interface BatchSource<T> {
  readonly stats: StreamStats;
  /** Records already read are no longer wanted. */
  readonly interrupted: boolean;
  /** The next records, or `undefined` at the end. It is called only once the last ones have all been taken. */
  read(): Promise<Batch<T> | undefined>;
  cancel(reason?: unknown): void;
}

const DONE = { done: true, value: undefined } as const;

/** The records that a stream's reader and its iterators take turns at. */
export class RecordQueue<T> {
  controller!: ReadableStreamDefaultController<T>;
  readonly #source: BatchSource<T>;
  #batch = new Batch<T>();
  #taken = 0;
  /** How many records the batches before this one held, and how many the last take gave. */
  #earlier = 0;
  #lastTake = 1;
  #filling?: Promise<void>;
  #closed = false;
  #iterating = false;

  constructor(source: BatchSource<T>) {
    this.#source = source;
  }

  /** Where the next record came from. */
  get context(): MessageContext {
    return this.#batch.contextAt(this.#taken);
  }

  /** How many records the caller has got, and how many of those it got last. */
  get progress(): { taken: number; last: number } {
    return { taken: this.#earlier + this.#taken - (this.#isStranded() ? 1 : 0), last: this.#lastTake };
  }

  /** A reader that let go while it was waiting leaves a record in the stream's own queue. */
  #isStranded(): boolean {
    return this.controller.desiredSize! < 0;
  }

  #isReady(): boolean {
    return this.#taken < this.#batch.records.length && !this.#source.interrupted;
  }

  take(): T {
    this.#lastTake = 1;
    return this.#batch.records[this.#taken++];
  }

  takeAll(): T[] {
    const records = this.#taken ? this.#batch.records.slice(this.#taken) : this.#batch.records;
    this.#replaceBatch(new Batch<T>());
    this.#lastTake = records.length;
    return records;
  }

  /** Serves the stream's own reader. With no queue there, an error has nothing to discard. */
  pull(): void | Promise<void> {
    if (this.#iterating || this.#closed) return;
    if (this.#isReady()) return this.controller.enqueue(this.take());
    return this.#fill().then(() => this.pull());
  }

  cancel(reason: unknown): void {
    this.#closed = true;
    this.#source.cancel(reason);
  }

  /** Locks `stream` and iterates over whatever `take` takes from this queue. */
  iterate<Item>(
    stream: ReadableStream<T>,
    options: { preventCancel?: boolean } | undefined,
    take: (queue: RecordQueue<T>) => Item,
  ): AsyncIterableIterator<Item> {
    const reader = stream.getReader();
    this.#iterating = true;
    if (this.#isStranded()) {
      reader.read().catch(ignore);
      this.#taken--;
    }

    let finished = false;
    let waiting = 0;
    let last: Promise<unknown> = Promise.resolve();
    const finish = (): void => {
      if (finished) return;
      finished = true;
      this.#iterating = false;
      // It makes two errors that nobody sees, whose stacks would be a fifth of a short stream's work.
      withStackLimit(undefined, () => reader.releaseLock());
    };
    const waitForItem = async (): Promise<IteratorResult<Item>> => {
      try {
        while (!finished && !this.#isReady() && !this.#closed) await this.#fill();
        if (finished) return DONE;
        if (this.#isReady()) return { done: false, value: take(this) };
        await reader.closed.finally(finish);
        return DONE;
      } finally {
        waiting--;
      }
    };

    return {
      next: () => {
        if (waiting === 0 && !finished && this.#isReady()) {
          return Promise.resolve({ done: false, value: take(this) });
        }
        return last = waiting++ ? last.then(waitForItem, waitForItem) : waitForItem();
      },
      return: async (value) => {
        const cancelled = finished || options?.preventCancel ? undefined : reader.cancel(value);
        finish();
        await cancelled;
        return { done: true, value };
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  #fill(): Promise<void> {
    // The last records may be heavy, and must not be held while the next ones are made.
    if (this.#taken === this.#batch.records.length) this.#replaceBatch(new Batch<T>());
    return this.#filling ??= this.#source.read().then((batch) => {
      this.#filling = undefined;
      if (!batch) return this.#close(() => this.controller.close());
      this.#replaceBatch(batch);
    }, (error) => this.#close(() => this.controller.error(error)));
  }

  #replaceBatch(batch: Batch<T>): void {
    this.#earlier += this.#batch.records.length;
    this.#batch = batch;
    this.#taken = 0;
  }

  #close(settle: () => void): void {
    if (!this.#closed) settle();
    this.#closed = true;
  }
}
