import { DeserializationError } from "../../../src/errors.ts";
import type { Frame } from "../../../src/framing/frame.ts";
import type { Collector, DeserializationSchema } from "../../../src/schema/deserialization_schema.ts";
import { FormatSchema, type FrameDecoder } from "../../../src/schema/format_schema.ts";
import { runCallback } from "../../../src/callback_fault.ts";
import { TypeHint } from "../../../src/types/type_like.ts";
import type { PinnedObject } from "./object.ts";

/** A record of a split. */
export interface Identified<T> {
  /** Names this record of this version of the object, on every attempt and for every size of split. */
  readonly id: string;
  /** The record. */
  readonly record: T;
}

/** Gives each record of a schema its id: `key#etag:position:number within its message`. */
export class IdentifyingSchema<T> extends FormatSchema<Identified<T>> {
  readonly #schema: DeserializationSchema<T>;
  readonly #decode: FrameDecoder<T>;
  readonly #prefix: string;

  constructor(schema: DeserializationSchema<T>, { key, etag }: PinnedObject) {
    super(new TypeHint());
    this.#schema = schema;
    this.#decode = FormatSchema.decoderOf(schema);
    this.#prefix = `${key}#${etag}:`;
  }

  open(): void | Promise<void> {
    return this.#schema.open?.();
  }

  protected decodeFrame(frame: Frame, out: Collector<Identified<T>>): void | Promise<void> {
    // A record in a compressed block has no offset of its own.
    const { offset, details } = frame;
    const position = details?.avroHeader ? `${details.blockOffset}.${details.indexInBlock}` : offset;
    let count = 0;
    return this.#decode(frame, {
      collect: (record) => {
        if (runCallback(this.#isEnd, record)) throw cannotEnd();
        out.collect({ id: `${this.#prefix}${position}:${count++}`, record });
      },
    });
  }

  readonly #isEnd = (record: T): boolean => this.#schema.isEndOfStream(record);
}

function cannotEnd(): DeserializationError {
  return new DeserializationError(
    "unsupported",
    "this record is the end of the stream, which cannot stop the other splits: use a schema without isEndOfStream",
  );
}
