import { DeserializationError } from "../errors.ts";
import type { DeserializationSchema } from "../schema/deserialization_schema.ts";
import { DEFAULT_MAX_DECODED_BYTES } from "../weight.ts";
import type { Batch } from "./batch.ts";
import { Driver } from "./driver.ts";
import type { DriverOptions } from "./driver_options.ts";
import { checkPositive, type ErrorPolicy, MAX_TIMER_MS } from "./options.ts";
import type { StreamStats } from "./stats.ts";
import { RecordTooLargeError } from "./size_limit.ts";
import type { Source } from "./source.ts";

/** When a batch goes to the sink: at whichever of these it reaches first. */
export interface BatchOptions {
  /** The most records in a batch. The default is 1,000. */
  readonly maxRecords?: number;
  /** The most bytes of messages in a batch, unless it holds just one. The default is 4 MiB. */
  readonly maxBytes?: number;
  /** How long a batch waits for more records. The default is 50. */
  readonly maxWaitMs?: number;
}

/** How much of a stream has been dealt with. */
export interface Counts {
  /** Records that the sink has finished with. */
  readonly accepted: number;
  /** Messages that `onError` set aside. */
  readonly rejected: number;
}

/** The first message that has not been dealt with. */
export interface ResumePoint {
  /** Its number, from 0. */
  readonly index: number;
  /** The offset of its first byte, after decompression. */
  readonly offset: number;
}

/** The counts of the messages before `resumeAt`. */
export interface Progress extends Counts {
  readonly resumeAt: ResumePoint;
}

export interface Outcome extends Progress {
  /** Whether `isEndOfStream` or an end marker stopped the stream. */
  readonly ended: boolean;
  /** What stopped it short. A failure of the sink or the dead-letter function is an `unavailable` error. */
  readonly failure?: { readonly error: unknown };
}

export interface DeliveryOptions<T> extends DriverOptions<T> {
  readonly sink: (records: T[]) => unknown;
  readonly batch?: BatchOptions;
  /** Where an earlier delivery of the same stream stopped. Counts and positions go on from there. */
  readonly from?: Progress;
  /** Hears how far the stream is dealt with: after each batch, and after input that gave no record. */
  readonly onProgress?: (progress: Progress) => void;
}

/** Throws a TypeError for limits that cannot work. */
export function checkBatchOptions({ maxRecords, maxBytes, maxWaitMs }: BatchOptions = {}): void {
  checkPositive({ maxRecords, maxBytes, maxWaitMs: maxWaitMs === 0 ? undefined : maxWaitMs });
}

/** The limits, with the defaults for those that are not given. */
export function batchLimits(batch: BatchOptions = {}): Required<BatchOptions> {
  const { maxRecords = 1000, maxBytes = 4 * 1024 * 1024, maxWaitMs = 50 } = batch;
  return { maxRecords, maxBytes, maxWaitMs };
}

/** Takes one stream's records to a sink: in order, one batch at a time, and reading no faster than that. */
export class Delivery<T> {
  readonly #driver: Driver<T>;
  readonly #options: DeliveryOptions<T>;
  readonly #limits: Required<BatchOptions>;
  #accepted: number;
  /** Every record before this place is in the open batch or an earlier one. */
  #reached: Mark;
  /** The place as of the last flush. */
  #flushed: Mark;
  #open?: OpenBatch<T>;
  #timer?: ReturnType<typeof setTimeout>;
  /** Settles when the sink is idle. It never rejects. */
  #sinking: Promise<void> = Promise.resolve();
  #sinkFailure?: Outcome;
  #running?: Promise<Outcome>;
  /** The weight of the records that wait to join a batch, and of those in batches that are not stored yet. */
  readonly #held = { decoded: 0, batched: 0 };

  constructor(source: Source, schema: DeserializationSchema<T>, options: DeliveryOptions<T>) {
    const { from, memory, resume = from?.resumeAt } = options;
    this.#limits = batchLimits(options.batch);
    this.#options = options;
    this.#driver = new Driver(source, schema, {
      ...options,
      resume,
      onError: guardDeadLetters(options.onError),
      memory: memory && {
        buffer: (capacity) => memory.buffer(capacity),
        room: () => memory.room(),
        refusal: () => memory.refusal(),
        records: (weight) => this.#hold(weight),
      },
      onCaughtUp: () => this.#reach(this.#mark(this.#driver.position)),
    });
    this.#accepted = from?.accepted ?? 0;
    this.#driver.stats.rejected = from?.rejected ?? 0;
    this.#reached = this.#flushed = this.#mark(this.#driver.position);
  }

  /** Whether a part of a message has arrived, and is held until the rest does. */
  get midMessage(): boolean {
    return this.#driver.midMessage;
  }

  get resumeAs(): string | undefined {
    return this.#driver.framer?.resumeAs;
  }

  get stats(): StreamStats {
    return this.#driver.stats;
  }

  /** Runs to the end of the stream. Records before a fault reach the sink first. It never rejects. */
  run(): Promise<Outcome> {
    return this.#running ??= this.#run();
  }

  /** For a source that has run dry: stores what has been read. Gives the outcome if the stream is over. */
  async settle(): Promise<Outcome | undefined> {
    if (!this.#driver.done) await this.#flush();
    if (this.#driver.done) return await this.run();
  }

  async #run(): Promise<Outcome> {
    const driver = this.#driver;
    let failure;
    try {
      for (let batch; (batch = await driver.read()); batch = undefined) await this.#add(batch);
    } catch (error) {
      failure = { error };
    }
    // An abort makes the driver drop records that it has already moved past.
    if (!driver.interrupted) this.#reached = this.#mark(driver.position);
    await this.#flush();
    return this.#sinkFailure ?? { accepted: this.#accepted, ...this.#reached, ended: driver.ended, failure };
  }

  async #add(batch: Batch<T>): Promise<void> {
    const { records, rejections } = batch;
    const { maxRecords, maxBytes } = this.#limits;
    // A batch that waits must leave room for the next message, which may weigh all that is allowed.
    const maxWeight = (this.#options.maxDecodedBytes ?? DEFAULT_MAX_DECODED_BYTES) / 4;
    // While memory is short, batches are small.
    const maxHeld = (this.#options.memory?.room() ?? Infinity) / 4;
    const end = this.#mark(this.#driver.position);
    let passed = 0;
    const markAt = (i: number): Mark => {
      while (passed < rejections.length && rejections[passed] <= i) passed++;
      return i < records.length
        ? this.#mark(batch.contextAt(i), end.rejected - rejections.length + passed)
        : end;
    };
    const flushBefore = (i: number): Promise<void> => {
      this.#reached = markAt(i);
      return this.#flush();
    };

    await this.#sinking;
    for (let i = 0; i < records.length; i++) {
      const bytes = batch.sizeAt(i);
      if (bytes > 0 && this.#open && this.#open.bytes + bytes > maxBytes) await flushBefore(i);
      const open = this.#open ??= { records: [], bytes: 0, weight: 0, start: markAt(i) };
      const weight = batch.weightAt(i);
      open.bytes += bytes;
      open.weight += weight;
      this.#held.decoded -= bytes + weight;
      this.#held.batched += bytes + weight;
      const heavy = (open.weight >= maxWeight || open.bytes + open.weight >= maxHeld) &&
        batch.endsMessage(i);
      if (open.records.push(records[i]) >= maxRecords || heavy) await flushBefore(i + 1);
    }
    this.#hold(0);
    // The driver says when it is about to wait, so a stream that never does needs no timer.
    this.#reached = end;
  }

  #hold(decoded = this.#held.decoded): void {
    this.#held.decoded = decoded;
    this.#options.memory?.records(Math.max(0, decoded) + this.#held.batched);
  }

  /** Whether the sink is owed records, or `onProgress` some news. */
  #owes(): boolean {
    const [now, then] = [this.#reached, this.#flushed];
    return Boolean(this.#open) || now.rejected !== then.rejected ||
      now.resumeAt.offset !== then.resumeAt.offset ||
      now.resumeAt.index !== then.resumeAt.index;
  }

  #reach(mark: Mark): void {
    this.#reached = mark;
    const { maxWaitMs } = this.#limits;
    if (this.#owes() && maxWaitMs <= MAX_TIMER_MS && !this.#driver.interrupted) {
      this.#timer ??= setTimeout(() => this.#flush(), maxWaitMs);
    }
  }

  #flush(): Promise<void> {
    if (this.#timer !== undefined) clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#owes()) return this.#sinking;
    const batch = this.#open;
    const reached = this.#flushed = this.#reached;
    this.#open = undefined;
    return this.#sinking = this.#sinking.then(async () => {
      if (batch) {
        if (!this.#sinkFailure) await this.#store(batch);
        this.#held.batched -= batch.bytes + batch.weight;
        this.#hold();
      }
      if (!this.#sinkFailure) this.#options.onProgress?.({ accepted: this.#accepted, ...reached });
    });
  }

  async #store({ records, start }: OpenBatch<T>): Promise<void> {
    // The sink may do as it likes with the array.
    const count = records.length;
    try {
      await this.#options.sink(records);
      this.#accepted += count;
    } catch (cause) {
      const error = cause instanceof RecordTooLargeError
        ? new DeserializationError("too_large", `the sink refused the batch from here on. ${cause.message}`)
        : new DeserializationError("unavailable", "the sink failed", { cause });
      this.#sinkFailure = { accepted: this.#accepted, ...start, ended: false, failure: { error } };
      this.#driver.cancel(error);
    }
  }

  #mark({ index, offset }: ResumePoint, rejected = this.#driver.stats.rejected): Mark {
    return { rejected, resumeAt: { index, offset } };
  }
}

/** A place in the stream, and how many messages before it were set aside. */
type Mark = Omit<Progress, "accepted">;

interface OpenBatch<T> {
  readonly records: T[];
  bytes: number;
  weight: number;
  readonly start: Mark;
}

/** The policy, with a failure of its dead-letter function as an `unavailable` error. */
export function guardDeadLetters(policy: ErrorPolicy = "fail"): ErrorPolicy {
  if (typeof policy !== "function") return policy;
  return (error) => {
    const fail = (cause: unknown): never => {
      // Throwing the error itself is how a function declines to set it aside.
      if (cause === error) throw error;
      throw new DeserializationError("unavailable", "the dead-letter function failed", { cause });
    };
    try {
      const pending = policy(error) as PromiseLike<unknown> | undefined;
      if (typeof pending?.then === "function") return Promise.resolve(pending).catch(fail);
    } catch (cause) {
      fail(cause);
    }
  };
}
