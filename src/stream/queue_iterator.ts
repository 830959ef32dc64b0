import type { RecordQueue } from "./record_queue.ts";
import { withStackLimit } from "./rejection.ts";

const DONE = { done: true, value: undefined } as const;

/**
 * Locks a stream, and iterates over whatever `take` takes from its queue. It is a class because V8 makes an object
 * literal in the old generation once a hundred have lived long, and each would keep its ended stream alive.
 */
export class QueueIterator<T, Item> implements AsyncIterableIterator<Item> {
  readonly #queue: RecordQueue<T>;
  readonly #take: (queue: RecordQueue<T>) => Item;
  readonly #reader: ReadableStreamDefaultReader<T>;
  readonly #preventCancel?: boolean;
  #finished = false;
  /** How many calls of `next` have not settled, and the last of them. */
  #waiting = 0;
  #last?: Promise<IteratorResult<Item>>;

  constructor(
    stream: ReadableStream<T>,
    queue: RecordQueue<T>,
    take: (queue: RecordQueue<T>) => Item,
    preventCancel?: boolean,
  ) {
    this.#queue = queue;
    this.#take = take;
    this.#preventCancel = preventCancel;
    queue.lendTo(this.#reader = stream.getReader());
  }

  next(): Promise<IteratorResult<Item>> {
    if (this.#waiting === 0 && !this.#finished && this.#queue.isReady()) {
      return Promise.resolve({ done: false, value: this.#take(this.#queue) });
    }
    const wait = this.#waitForItem.bind(this);
    return this.#last = this.#waiting++ ? this.#last!.then(wait, wait) : wait();
  }

  async return(value?: unknown): Promise<IteratorResult<Item>> {
    const cancelled = this.#finished || this.#preventCancel ? undefined : this.#reader.cancel(value);
    this.#finish();
    await cancelled;
    return { done: true, value };
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async #waitForItem(): Promise<IteratorResult<Item>> {
    const queue = this.#queue;
    try {
      while (!this.#finished && !queue.isReady() && !queue.closed) await queue.fill();
      if (this.#finished) return DONE;
      if (queue.isReady()) return { done: false, value: this.#take(queue) };
      await this.#reader.closed.finally(() => this.#finish());
      return DONE;
    } finally {
      this.#waiting--;
    }
  }

  #finish(): void {
    if (this.#finished) return;
    this.#finished = true;
    this.#queue.isLent = false;
    // It makes two errors that nobody sees, whose stacks would be a tenth of a short stream's work.
    withStackLimit(undefined, () => this.#reader.releaseLock());
  }
}
