import type { MessageContext } from "../errors.ts";
import { Batch } from "./batch.ts";
import type { StreamStats } from "./stats.ts";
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

/** The records that a stream's reader and its iterators take turns at. It is the stream's underlying source. */
export class RecordQueue<T> {
  closed = false;
  isLent = false;
  #controller!: ReadableStreamDefaultController<T>;
  readonly #source: BatchSource<T>;
  #batch = new Batch<T>();
  #taken = 0;
  /** How many records the batches before this one held, and how many the last take gave. */
  #earlier = 0;
  #lastTake = 1;
  #filling?: Promise<void>;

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
    return this.#controller.desiredSize! < 0;
  }

  isReady(): boolean {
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

  start(controller: ReadableStreamDefaultController<T>): void {
    this.#controller = controller;
  }

  /** Serves the stream's own reader. With no queue there, an error has nothing to discard. */
  pull(): void | Promise<void> {
    if (this.isLent || this.closed) return;
    if (this.isReady()) return this.#controller.enqueue(this.take());
    return this.fill().then(() => this.pull());
  }

  cancel(reason: unknown): void {
    this.closed = true;
    this.#source.cancel(reason);
  }

  /** Leaves the records to the iterator that holds `reader`, until `isLent` is false again. */
  lendTo(reader: ReadableStreamDefaultReader<T>): void {
    this.isLent = true;
    if (!this.#isStranded()) return;
    reader.read().catch(ignore);
    this.#taken--;
  }

  fill(): Promise<void> {
    // The last records may be heavy, and must not be held while the next ones are made.
    if (this.#taken === this.#batch.records.length) this.#replaceBatch(new Batch<T>());
    return this.#filling ??= this.#source.read().then((batch) => {
      this.#filling = undefined;
      if (!batch) return this.#close(() => this.#controller.close());
      this.#replaceBatch(batch);
    }, (error) => this.#close(() => this.#controller.error(error)));
  }

  #replaceBatch(batch: Batch<T>): void {
    this.#earlier += this.#batch.records.length;
    this.#batch = batch;
    this.#taken = 0;
  }

  #close(settle: () => void): void {
    if (!this.closed) settle();
    this.closed = true;
  }
}
