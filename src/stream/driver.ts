import { DeserializationError, draftErrors, type MessageContext } from "../errors.ts";
import { lastContentType } from "../framing/content_type.ts";
import type { Finder } from "../framing/finder.ts";
import type { Frame } from "../framing/frame.ts";
import type { Framer } from "../framing/framer.ts";
import type { Collector, DeserializationSchema } from "../schema/deserialization_schema.ts";
import { FormatSchema, type FrameDecoder } from "../schema/format_schema.ts";
import { asMissingTemporal } from "../schema/record_type.ts";
import type { Rejecter } from "../schema/rejecter.ts";
import { Mismatch } from "../types/mismatch.ts";
import { isCallbackFault } from "../callback_fault.ts";
import { DEFAULT_MAX_DECODED_BYTES, rewind, Scale, TooHeavy, useScale, weighed } from "../weight.ts";
import { Batch, MAX_BATCH_RECORDS } from "./batch.ts";
import { ByteReader } from "./byte_reader.ts";
import type { DriverOptions } from "./driver_options.ts";
import { type MessageReader, SLICE_BYTES } from "./message_reader.ts";
import { checkOptions, checkSchema, DEFAULT_MAX_MESSAGE_BYTES, framingOf, MAX_TIMER_MS } from "./options.ts";
import { Pacer } from "./pacer.ts";
import { isTooHeavy, locate, maySetAside } from "./rejection.ts";
import { withSizeLimit } from "./size_limit.ts";
import type { ByteSource, Source } from "./source.ts";
import { WholeMessageReader } from "./whole_message_reader.ts";

/** Boxed, since `undefined` can be thrown too. */
interface Failure {
  readonly error: unknown;
}

const MAX_BATCH_BYTES = 1 << 20;
/** What each step costs beside its bytes, in the units of a {@link Pacer}. */
const WORK = { read: 1024, message: 128, rejection: 4096, skip: 32 };
/** How much less a message costs that a {@link Finder} has parsed. */
const FINDER_SPEED = 8;

/**
 * Joins a source, a framing and a schema, and owns positions, limits, the error policy and the end of the
 * stream. It works only while `read` is waiting, and gives every record before an error ahead of that error.
 */
export class Driver<T> implements Collector<T>, Rejecter {
  readonly stats = { bytes: 0, messages: 0, records: 0, rejected: 0, skipped: 0 };
  /** Whether `isEndOfStream` or an end marker stopped the stream. */
  ended = false;
  /** Whether it was cancelled or aborted, so that records already read are not wanted either. */
  interrupted = false;
  readonly skips: boolean;
  /** What finds the messages, unless the source gives them whole. */
  readonly framer?: Framer;

  readonly #source: Source;
  readonly #schema: DeserializationSchema<T>;
  readonly #options: DriverOptions<T>;
  readonly #messages: MessageReader;
  readonly #decode: FrameDecoder<T>;
  readonly #finder?: Finder;
  readonly #pacer = new Pacer();
  readonly #maxDecodedBytes: number;
  #scale: Scale;
  /** What `memory` last heard of the buffers. */
  #capacity = 0;
  /** `requireEnd` as a function: a record that passes it shows that the stream is complete. */
  readonly #provesComplete?: (record: T) => boolean;
  /** If the input stopped now, the stream would be `truncated`. */
  #awaitingEnd: boolean;
  #batch = new Batch<T>();
  /** How much more the batch may weigh. */
  #room = 0;
  /** The index of the first message that belongs to a later batch. */
  #batchEnd = 0;
  /** The message being dealt with. */
  #frame?: Frame;
  /** Whether the schema has made a record of it, or rejected it. */
  #answered = false;
  /** What must be awaited before the next message. It waits until the batch so far has been handed over. */
  #deferred?: () => unknown;
  /** The framer has found all that it can in the bytes that it was fed. */
  #starved = true;
  /** Nothing more is decoded. The batch so far, and then any failure, may still be owed to the reader. */
  #done = false;
  #failure?: Failure;
  /** Ends the current `#wait` early. */
  #stopWaiting?: (value: undefined) => void;
  readonly #abort = (): void => this.#interrupt({ error: this.#options.signal!.reason });

  constructor(source: Source, schema: DeserializationSchema<T>, options: DriverOptions<T> = {}) {
    checkSchema(schema);
    checkOptions(options);
    const { maxMessageBytes = DEFAULT_MAX_MESSAGE_BYTES, signal, resume } = options;
    let { requireEnd } = options;
    if ("readMessages" in source) {
      this.#messages = new WholeMessageReader(source, maxMessageBytes, resume?.offset ?? 0);
    } else {
      const contentType = lastContentType(source.contentType);
      const framing = framingOf(schema, options.framing, contentType);
      const framer = this.framer = framing.createFramer({
        maxMessageBytes,
        contentType,
        recordsAreArrays: schema.recordsAreArrays,
        onSkipped: () => void this.stats.skipped++,
      });
      // A finder's runs would pass by a `next` that has been put in the place of the class's own.
      const takesFinder = framer.useFinder && !Object.hasOwn(framer, "next");
      if (takesFinder) this.#finder = FormatSchema.finderOf(schema, maxMessageBytes);
      if (this.#finder) framer.useFinder!(this.#finder);
      this.#messages = new ByteReader(source, framer, maxMessageBytes, resume?.offset ?? 0);
      requireEnd ??= framing.requiresEnd;
    }
    this.#source = source;
    this.#schema = schema;
    this.#options = options;
    this.skips = options.onError === "skip";
    this.stats.messages = resume?.index ?? 0;
    this.#maxDecodedBytes = options.maxDecodedBytes ?? DEFAULT_MAX_DECODED_BYTES;
    this.#scale = new Scale(this.#maxDecodedBytes);
    this.#decode = FormatSchema.decoderOf(schema);
    if (options.sizeLimit) this.#decode = withSizeLimit(this.#decode, options.sizeLimit);
    this.#awaitingEnd = Boolean(requireEnd);
    if (typeof requireEnd === "function") this.#provesComplete = requireEnd;
    if (schema.open) this.#deferred = () => schema.open!();
    if (signal?.aborted) this.#abort();
    else signal?.addEventListener("abort", this.#abort);
  }

  /** The first message that has not been dealt with. */
  get position(): MessageContext {
    const { index, offset } = this.#frame ?? this.#messages.oversized ??
      { index: this.stats.messages, offset: this.#messages.offset };
    return { index, offset };
  }

  /** The message being decoded, for a subclass's `collect`. */
  protected get message(): Frame | undefined {
    return this.#frame;
  }

  /** Whether a part of a message has arrived, and is held until the rest does. */
  get midMessage(): boolean {
    return this.#messages.midMessage;
  }

  /** Whether nothing more will be decoded. */
  get done(): boolean {
    return this.#done;
  }

  /** The next records, never none; `undefined` at the end. Call it again only once it has settled. */
  async read(): Promise<Batch<T> | undefined> {
    try {
      // Each pass takes the step nearest the reader: await, decode, feed the framer, or read the source.
      while (!this.#done && this.#batch.records.length === 0) {
        const deferred = this.#deferred;
        if (deferred) {
          this.#deferred = undefined;
          this.#options.onCaughtUp?.();
          const pending = deferred();
          if (pending) await this.#wait(pending);
          // The message is dealt with, unless it failed or now waits for the dead-letter function.
          if (!this.#deferred && !this.#done) this.#frame = undefined;
        } else if (this.#pacer.due) {
          this.#options.onCaughtUp?.();
          await this.#pacer.turn();
        } else if (!this.#starved) {
          this.#decodeBuffered();
        } else if (this.#messages.hasInput) {
          const room = this.#reportBuffers();
          if (room) {
            this.#options.onCaughtUp?.();
            await this.#wait(room);
          }
          if (!this.#done) this.#feed();
        } else {
          this.#messages.shrink();
          this.#reportBuffers();
          if (!(this.#source as ByteSource).isSpent?.()) this.#options.onCaughtUp?.();
          this.#pacer.add(WORK.read);
          await this.#wait(this.#messages.read(), this.#options.idleTimeoutMs);
          // A chunk must be fed first. The end has no bytes, but may complete a message.
          this.#starved = !this.#messages.ended;
        }
      }
    } catch (error) {
      this.#finish({ error });
    }

    const batch = this.#batch;
    if (batch.records.length > 0 && !this.interrupted) {
      this.#batch = new Batch(batch);
      return batch;
    }
    this.#options.signal?.removeEventListener("abort", this.#abort);
    if (this.#failure) throw this.#failure.error;
  }

  /** Stops reading and cancels the source. A `read` that is waiting ends at once. */
  cancel(reason?: unknown): void {
    this.#interrupt(undefined, reason);
  }

  /** Takes a record from the schema. */
  collect(record: T): void {
    this.#answered = true;
    if (this.#admits(record)) this.#batch.add(record, this.#frame!);
  }

  /** Whether a record is for the reader. It may end the stream. */
  #admits(record: T): boolean {
    if (this.#done) return false;
    try {
      const isEnd = this.#schema.isEndOfStream(record);
      if (this.#awaitingEnd && this.#provesComplete?.(record)) this.#awaitingEnd = false;
      if (isEnd) this.#reachEnd();
      if (isEnd && !this.#options.emitEnd) return false;
    } catch (error) {
      if (error instanceof TooHeavy) throw error;
      // A fault of the program, not of the message, so `onError` has no say.
      this.#finish({ error });
      return false;
    }
    this.stats.records++;
    return true;
  }

  /** Takes the fault of the message being decoded. */
  reject(fault: unknown): void {
    this.#answered = true;
    if (!(fault instanceof Mismatch)) this.#reject(this.#frame!, fault);
    else if (this.skips) this.#countRejection();
    else this.#reject(this.#frame!, fault.toError());
  }

  #feed(): void {
    const size = this.#messages.feed();
    this.stats.bytes += size;
    this.#pacer.add(size);
    this.#starved = false;
  }

  #reportBuffers(): void | Promise<void> {
    const { memory } = this.#options;
    const capacity = memory && this.#messages.capacity;
    if (memory && capacity !== this.#capacity) return memory.buffer(this.#capacity = capacity!);
  }

  /** Decodes a batch, and accounts for the time and memory that it took. */
  #decodeBuffered(): void {
    const { memory } = this.#options;
    const room = memory?.room() ?? Infinity;
    if (memory) this.#scale = new Scale(Math.min(this.#maxDecodedBytes, room));
    const { messages, rejected, skipped } = this.stats;
    const drafting = draftErrors(true);
    const outer = useScale(this.#scale);
    try {
      const weight = this.#decodeUpTo(Math.min(MAX_BATCH_BYTES, room / 4));
      const { stats } = this;
      const speed = this.#finder?.close() ? FINDER_SPEED : 1;
      const work = (weight + (stats.messages - messages) * WORK.message) / speed +
        (stats.rejected - rejected) * WORK.rejection + (stats.skipped - skipped) * WORK.skip;
      if (!this.#done) this.#pacer.add(work);
      if (this.#batch.records.length > 0) this.#batch.weight += weight;
    } finally {
      this.#finder?.close();
      useScale(outer);
      draftErrors(drafting);
    }
    memory?.records(this.#batch.weight);
  }

  /** Decodes messages until the batch is full, the bytes run out, or something must be awaited. Returns their weight. */
  #decodeUpTo(maxWeight: number): number {
    const { records } = this.#batch;
    this.#room = maxWeight;
    const last = this.#batchEnd = this.stats.messages + MAX_BATCH_RECORDS;
    while (this.stats.messages < last && records.length < MAX_BATCH_RECORDS) {
      rewind(0);
      this.#scale.keys = undefined;
      const frame = this.#messages.next();
      if (frame === undefined || frame === "end") {
        if (frame) this.#reachEnd();
        else this.#runDry();
        break;
      }
      frame.index = this.stats.messages++;
      this.#frame = frame;
      const weight = this.#decodeMessage(frame);
      this.#room -= frame.end - frame.start + weight;
      if (this.#done || this.#deferred) break;
      if (this.#finder && this.#hasRoom() && !this.#options.sizeLimit) this.#follow(this.#finder, frame);
      if (this.#done || this.#deferred) break;
      this.#frame = undefined;
      if (this.#room <= 0) break;
    }
    return maxWeight - this.#room;
  }

  /** A finder may only try a message that this batch will deal with, or the user's code would see it twice. */
  #hasRoom(): boolean {
    return this.#room > 0 && this.stats.messages < this.#batchEnd;
  }

  /** Takes the good messages after `frame` straight from the finder, which moves that frame along. */
  #follow(finder: Finder, frame: Frame): void {
    if (!this.#batch.beginRun()) return;
    const index = this.stats.messages;
    this.#scale.keys = undefined;
    try {
      finder.follow(this);
    } catch (error) {
      // The error takes its position from the frame.
      frame.index = this.stats.messages - 1;
      this.#reject(frame, error);
    } finally {
      frame.index = this.stats.messages - 1;
      this.#batch.endRun(index, frame.details);
    }
  }

  /** @internal Hot code: all that `#decodeMessage` and `collect` do, for a message that the finder has decoded. */
  take(record: T, offset: number, line: number, size: number): boolean {
    const weight = Math.ceil(weighed());
    this.stats.messages++;
    if (this.#admits(record)) this.#batch.addToRun(record, offset, line, size, weight);
    this.#scale.keys = undefined;
    this.#room -= size + weight;
    return this.#hasRoom() && !this.#done;
  }

  /** Returns the message's weight. */
  #decodeMessage(frame: Frame): number {
    this.#answered = false;
    try {
      const pending = frame.error ? this.reject(frame.error) : this.#decode(frame, this);
      if (pending !== undefined && typeof pending?.then === "function") this.#await(frame, pending);
      else this.#countIfSkipped();
    } catch (error) {
      this.#reject(frame, error);
    }
    const weight = Math.ceil(weighed());
    this.#batch.weigh(frame.index, weight);
    return weight;
  }

  /** Apart from `#decodeMessage`, where its closures would cost every message an allocation. */
  #await(frame: Frame, pending: PromiseLike<unknown>): void {
    // Caught at once, since the reader may be slow to come back, or never come.
    const settled = Promise.resolve(pending).then(() => undefined, (error) => ({ error }));
    this.#deferred = () =>
      settled.then((failure) => {
        this.#batch.weigh(frame.index, this.#scale.weight);
        if (failure) this.#reject(frame, failure.error);
        else this.#countIfSkipped();
      });
  }

  #countIfSkipped(): void {
    if (!this.#answered && !this.#done) this.stats.skipped++;
  }

  /** Applies `onError` to a message that gave an error. */
  #reject(frame: Frame, thrown: unknown): void {
    if (this.#done) return;
    const fault = isCallbackFault(thrown) ? thrown : asMissingTemporal(thrown);
    if (fault) return this.#finish({ error: fault });
    const { onError = "fail", onReport, memory } = this.#options;
    if (onReport && thrown instanceof DeserializationError && thrown.code === "remote") {
      onReport(locate(thrown, frame, false));
    } else if (this.#scale.limit < this.#maxDecodedBytes && isTooHeavy(thrown)) {
      this.#finish({ error: memory!.refusal() });
    } else if (onError === "fail" || !maySetAside(thrown, frame)) {
      this.#finish({ error: locate(thrown, frame, true) });
    } else if (onError === "skip") {
      this.#countRejection();
    } else {
      this.#pacer.add(WORK.rejection);
      this.#deferred = () => {
        const pending = onError(locate(thrown, frame, false)) as PromiseLike<unknown> | undefined;
        const count = () => void this.stats.rejected++;
        return typeof pending?.then === "function" ? pending.then(count) : count();
      };
    }
  }

  #countRejection(): void {
    this.stats.rejected++;
    const { records, rejections } = this.#batch;
    if (records.length > 0) rejections.push(records.length);
  }

  /** The framer has no further message: ask for more bytes, or end with the input. */
  #runDry(): void {
    this.#starved = true;
    if (!this.#messages.ended) return;
    if (!this.#awaitingEnd) return this.#finish();
    throw new DeserializationError("truncated", "the input stopped before the end of the stream", {
      context: this.position,
    });
  }

  #reachEnd(): void {
    this.ended = true;
    this.#finish();
  }

  /** Waits for `work`, but no longer than the stream lasts. A race would leak a reaction on every call. */
  #wait<R>(work: R | Promise<R>, timeoutMs = Infinity): Promise<R | undefined> {
    const { promise, resolve, reject } = Promise.withResolvers<R | undefined>();
    Promise.resolve(work).then(resolve, reject);
    this.#stopWaiting = resolve;
    if (this.#done) resolve(undefined);
    if (timeoutMs > MAX_TIMER_MS) return promise;
    const timer = setTimeout(() => {
      const reason = `the source sent nothing for idleTimeoutMs (${timeoutMs})`;
      reject(new DeserializationError("timeout", reason, { context: this.position }));
    }, timeoutMs);
    return promise.finally(() => clearTimeout(timer));
  }

  #interrupt(failure?: Failure, reason?: unknown): void {
    this.interrupted = true;
    this.#options.signal?.removeEventListener("abort", this.#abort);
    this.#finish(failure, reason);
    // If the stream had already finished, this replaces the failure that the reader has yet to see.
    this.#failure = failure;
  }

  #finish(failure?: Failure, reason = failure?.error): void {
    if (this.#done) return;
    this.#done = true;
    this.#failure = failure;
    if (!this.#messages.ended) this.#source.cancel(reason);
    this.#stopWaiting?.(undefined);
    this.#pacer.stop();
    // A short stream that went well leaves its small buffer to the collector, which is quicker.
    if (!failure && !this.#capacity && this.stats.bytes < SLICE_BYTES) return;
    // A decoder may be in the middle of the buffer.
    queueMicrotask(() => {
      this.#messages.shrink(true);
      if (this.#capacity) this.#options.memory!.buffer(0);
    });
  }
}
