import type { Frame } from "../../framing/frame.ts";
import type { Framing } from "../../framing/framer.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema, type SchemaOptions } from "../../schema/format_schema.ts";
import { orThrow } from "../../types/mismatch.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { withoutValidator } from "../../types/wrappers.ts";
import { converterOf } from "./convert.ts";
import { backToBack } from "./framing.ts";
import type { Convert } from "./scalars.ts";
import { type Extensions, Unpacked } from "./unpacked.ts";

/** Options for {@link MessagePackDeserializationSchema}. */
export interface MessagePackSchemaOptions<T> extends SchemaOptions<T> {
  /** What turns an extension's bytes into a value, by its number. What it throws makes the message `malformed`. */
  readonly extensions?: Readonly<Record<number, (data: Uint8Array) => unknown>>;
}

/** Reads one MessagePack value a message. Fields that the type does not name are ignored. */
export class MessagePackDeserializationSchema<T> extends FormatSchema<T> {
  /** Values back to back, as Fluent Bit sends them. */
  readonly framing: Framing = backToBack();
  readonly #convert: Convert;
  readonly #extensions: Extensions;

  /** Takes a `TypeInformation`, class, `TypeHint` or Standard Schema. */
  constructor(type: TypeLike<T>, options: MessagePackSchemaOptions<NoInfer<T>> = {}) {
    super(type, options);
    this.#convert = converterOf(withoutValidator(super.getProducedType()));
    this.#extensions = options.extensions ?? {};
  }

  /** Emits the message's value. An empty message gives nothing. */
  protected decodeFrame(frame: Frame, out: Collector<T>): void | Promise<void> {
    if (frame.start === frame.end) return;
    const message = new Unpacked(frame, this.#extensions);
    return this.emit(orThrow(this.#convert(message.value, message)), out);
  }
}
