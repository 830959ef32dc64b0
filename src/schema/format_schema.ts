import { DeserializationError, draftErrors, type MessageContext } from "../errors.ts";
import { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Finder } from "../framing/finder.ts";
import { Frame } from "../framing/frame.ts";
import type { TypeLike } from "../types/type_like.ts";
import { AbstractDeserializationSchema } from "./abstract_schema.ts";
import type { Collector, DeserializationSchema } from "./deserialization_schema.ts";
import { rejecterOf } from "./rejecter.ts";
import { refuseToWait, valueOf } from "../validators/result.ts";
import { currentScale, onThisScale, rewind, Scale, useScale, weighed } from "../weight.ts";
import { forDecoded } from "../validators/reading.ts";
import { validatorOf } from "../types/wrappers.ts";

/** The options that every built-in schema takes. */
export interface SchemaOptions<T> {
  /** Whether a record marks the end of the stream. */
  readonly isEndOfStream?: (nextElement: T) => boolean;
}

/** Decodes a frame into `out`. It returns a promise only when it must wait. */
export type FrameDecoder<T> = (frame: Frame, out: Collector<T>) => void | Promise<void>;

/** The base of the built-in formats, which decode a message where it lies in the stream's buffer. */
export abstract class FormatSchema<T> extends AbstractDeserializationSchema<T> {
  readonly #isEnd?: (nextElement: T) => boolean;
  /** @internal Gives the record that the type's Standard Schema makes of a decoded value, or throws. */
  protected readonly runValidator?: (value: unknown, isFit?: boolean) => T | Promise<T>;
  /** Set while a subclass's `deserialize` runs, which may call this class's without the context. */
  #context?: MessageContext;

  /** Takes the records' type, in any of its forms. */
  constructor(type: TypeLike<T>, options: SchemaOptions<T> = {}) {
    // The base takes `undefined` for GENERIC. A format needs its type, and `null` is refused.
    super(type ?? null!);
    this.#isEnd = options.isEndOfStream;
    const validator = validatorOf(super.getProducedType());
    const validate = validator && forDecoded(validator);
    this.runValidator = validate && ((value, isFit) => {
      const result = validate(value, isFit);
      return "then" in result ? Promise.resolve(result).then(valueOf) : valueOf(result);
    });
  }

  /** Decodes one message. The frame's bytes are borrowed: copy what a record keeps or a promise needs. */
  protected abstract decodeFrame(frame: Frame, out: Collector<T>): void | Promise<void>;

  /** @internal Makes what finds one stream's messages for `decodeFrame` faster than a framer does. */
  protected createFinder?(maxMessageBytes: number): Finder | undefined;

  /** Returns the message's one record, or null if it has none. */
  deserialize(message: Uint8Array, context?: MessageContext): T | null {
    const records: T[] = [];
    const pending = this.#decodeMessage(message, { collect: (record) => records.push(record) }, context);
    if (pending) refuseToWait(pending);
    if (records.length <= 1) return records[0] ?? null;
    throw new DeserializationError("unsupported", "this message holds several records: use collect()");
  }

  /** Emits the message's records. */
  collect(message: Uint8Array, out: Collector<T>, context?: MessageContext): void | Promise<void> {
    if (this.deserialize === FormatSchema.prototype.deserialize) {
      return this.#decodeMessage(message, out, context);
    }
    const emit = () => {
      this.#context = context;
      try {
        return collectOne(this.deserialize(message, context), out);
      } finally {
        this.#context = undefined;
      }
    };
    return this.prepare?.(message, context)?.then(onThisScale(emit)) ?? emit();
  }

  /** Fetches what a message needs, so that a subclass's `deserialize`, which cannot wait, finds it ready. */
  protected prepare?(message: Uint8Array, context?: MessageContext): void | Promise<void>;

  /** What the `isEndOfStream` option says; false without it. */
  override isEndOfStream(nextElement: T): boolean {
    return this.#isEnd !== undefined && this.#isEnd(nextElement);
  }

  /** Emits a decoded value, through the validator if the type is a Standard Schema. */
  protected emit(value: unknown, out: Collector<T>): void | Promise<void> {
    if (!this.runValidator) return out.collect(value as T);
    const record = this.runValidator(value);
    return record instanceof Promise ? record.then((settled) => out.collect(settled)) : out.collect(record);
  }

  #decodeMessage(message: Uint8Array, out: Collector<T>, context?: MessageContext): void | Promise<void> {
    if (!message) return; // A Kafka tombstone.
    const buffer = spareBuffer ?? new ByteBuffer();
    spareBuffer = undefined;
    // Called from another schema or a callback, it adds to the weight of the message around it.
    const outer = useScale(currentScale() ?? new Scale());
    const before = weighed();
    // The caller may be a user's code, so a fault is thrown, as a real error, and does not go to a stream's `out`.
    const drafting = draftErrors(false);
    try {
      buffer.append(message);
      const frame = Frame.take(buffer, buffer.start, buffer.end);
      frame.details = context ?? this.#context;
      const pending = this.decodeFrame(
        frame,
        rejecterOf(out) ? { collect: (record) => out.collect(record) } : out,
      );
      if (pending instanceof Promise) return pending;
    } catch (error) {
      rewind(before);
      throw error;
    } finally {
      draftErrors(drafting);
      useScale(outer);
      if (message.length < SPARE_BUFFER_BYTES) spareBuffer = buffer;
    }
  }

  /** @internal How a stream calls `schema`: in place if it is built in and not overridden, or else on a copy. */
  static decoderOf<T>(schema: DeserializationSchema<T>): FrameDecoder<T> {
    if (decodesInPlace(schema)) return schema.decodeFrame.bind(schema);
    if (schema.collect) return (frame, out) => schema.collect!(frame.copy(), out, frame.context);
    return (frame, out) => collectOne(schema.deserialize(frame.copy(), frame.context), out);
  }

  /** @internal */
  static finderOf<T>(schema: DeserializationSchema<T>, maxMessageBytes: number): Finder | undefined {
    return decodesInPlace(schema) ? schema.createFinder?.(maxMessageBytes) : undefined;
  }
}

function decodesInPlace<T>(schema: DeserializationSchema<T>): schema is FormatSchema<T> {
  const { collect, deserialize } = FormatSchema.prototype;
  return schema instanceof FormatSchema && schema.collect === collect && schema.deserialize === deserialize;
}

/** Allocating a buffer costs more than decoding a small message, so calls outside a stream share one. */
let spareBuffer: ByteBuffer | undefined;
const SPARE_BUFFER_BYTES = 1 << 18;

/** Emits what a `deserialize` returned, unless that is nothing. */
export function collectOne<T>(record: T | null, out: Collector<T>): void | Promise<void> {
  if (record instanceof Promise) return record.then((settled) => collectOne(settled, out));
  if (record !== null && record !== undefined) out.collect(record);
}
