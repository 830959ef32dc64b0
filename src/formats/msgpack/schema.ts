import type { Frame } from "../../framing/frame.ts";
import type { Framing } from "../../framing/framer.ts";
import { refusalOfText } from "../../framing/refusal.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema, type SchemaOptions } from "../../schema/format_schema.ts";
import { orThrow } from "../../types/mismatch.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { typeToDecode } from "../../validators/reading.ts";
import { backToBack } from "./framing.ts";
import { readerOf } from "./readers.ts";
import { type Extensions, type Read, Unpacker } from "./unpacker.ts";

/** Options for {@link MessagePackDeserializationSchema}. */
export interface MessagePackSchemaOptions<T> extends SchemaOptions<T> {
  /** What turns an extension's bytes into a value, by its number. What it throws makes the message `malformed`. */
  readonly extensions?: Readonly<Record<number, (data: Uint8Array) => unknown>>;
}

/** Reads one MessagePack value a message. Fields that the type does not name are passed over, and never built. */
export class MessagePackDeserializationSchema<T> extends FormatSchema<T> {
  /** Values back to back, as Fluent Bit sends them. */
  readonly framing: Framing = backToBack();
  readonly #read: Read;
  readonly #extensions: Extensions;

  /** Takes a `TypeInformation`, class, `TypeHint` or Standard Schema. */
  constructor(type: TypeLike<T>, options: MessagePackSchemaOptions<NoInfer<T>> = {}) {
    super(type, options);
    this.#read = readerOf(typeToDecode(super.getProducedType()));
    this.#extensions = options.extensions ?? {};
  }

  /** Refuses a source that is labelled as text, each byte of which would be read as a number. */
  framingFor(mediaType: string): Framing | undefined {
    return refusalOfText(mediaType, "MessagePack");
  }

  /** Emits the message's value. An empty message gives nothing. */
  protected decodeFrame(frame: Frame, out: Collector<T>): void | Promise<void> {
    if (frame.start === frame.end) return;
    return this.emit(orThrow(this.#read(new Unpacker(frame, this.#extensions))), out);
  }
}
