import type { Frame } from "../../framing/frame.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema, type SchemaOptions } from "../../schema/format_schema.ts";
import type { SerializationSchema } from "../../schema/serialization_schema.ts";
import { asWriteError, Mismatch } from "../../types/mismatch.ts";
import type { ClassRegistry } from "../../types/type_json.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { checkToWrite } from "../../validators/writing.ts";
import { Input } from "./input.ts";
import { Output } from "./output.ts";
import { buildRoot } from "./serializers.ts";
import type { Slot } from "./slot.ts";

/** Options for {@link TypeInformationSerializationSchema}. */
export interface FlinkSchemaOptions<T> extends SchemaOptions<T> {
  /** Flink's `pipeline.generic-types`. If false, a type with `GENERIC` in it is refused. The default is true. */
  readonly genericTypes?: boolean;
  /** The classes whose instances a `GENERIC` value may hold. No other class is ever constructed for one. */
  readonly classes?: ClassRegistry;
  /**
   * The Java names of the subclasses that the job registers as POJOs in `pipeline.serialization-config`, in
   * that order. Flink writes these as an index, and any other by its name.
   */
  readonly registeredSubclasses?: readonly string[];
}

/**
 * Reads and writes one value a message, as Flink's class of this name does. A message holds no names and no
 * length, so both sides need the same type, and a byte stream needs a framing.
 */
export class TypeInformationSerializationSchema<T> extends FormatSchema<T> implements SerializationSchema<T> {
  readonly #root: Slot;
  readonly #needsCheck: boolean;

  /** Throws a TypeError, which names the field, for a type that has no binary form under these options. */
  constructor(type: TypeLike<T>, options: FlinkSchemaOptions<NoInfer<T>> = {}) {
    super(type, options);
    const { slot, needsCheck } = buildRoot(super.getProducedType(), options);
    this.#root = slot;
    this.#needsCheck = needsCheck;
  }

  /** Throws a TypeError, which names the field, if the record does not fit the type. */
  serialize(element: T): Uint8Array {
    const value = this.#needsCheck ? checkToWrite(super.getProducedType(), element) : element;
    const output = Output.borrow();
    try {
      this.#root.write(output, value);
      return output.copy();
    } catch (error) {
      throw asWriteError(error);
    } finally {
      output.release();
    }
  }

  /** Emits the message's value. */
  protected decodeFrame(frame: Frame, out: Collector<T>): void | Promise<void> {
    const input = new Input(frame);
    let value;
    try {
      value = this.#root.read(input);
      input.finish();
    } catch (error) {
      throw error instanceof Mismatch ? error.toError() : error;
    }
    if (value !== undefined) return this.emit(value, out);
  }
}
