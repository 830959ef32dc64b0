import { DeserializationError, type MessageContext } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema, type FrameDecoder, type SchemaOptions } from "../../schema/format_schema.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { JsonDeserializationSchema } from "../json/schema.ts";
import type { SchemaRegistry } from "./registry.ts";
import { type SchemaId, schemaIdOf } from "./schema_id.ts";
import { checkedBy, payloadOf, type SubjectOptions, type WriterSchemas } from "./writer_schemas.ts";

/** JSON behind Confluent's prefix. The type checks each value, so the writer's JSON Schema is not needed. */
export class ConfluentJsonSchema<T> extends FormatSchema<T> {
  readonly #decodeJson: FrameDecoder<T>;
  readonly #writers?: WriterSchemas<object>;

  /** Asks `registry`, if there is one, about each id that it has not seen. */
  constructor(
    type: TypeLike<T>,
    registry: SchemaRegistry | undefined,
    options: SchemaOptions<T> & SubjectOptions,
  ) {
    super(type, options);
    this.#decodeJson = FormatSchema.decoderOf(new JsonDeserializationSchema(type));
    this.#writers = checkedBy("JSON", registry, options);
  }

  /** Emits the message's value. */
  protected decodeFrame(frame: Frame, out: Collector<T>): void | Promise<void> {
    const decode = (message: Frame, id: SchemaId) => {
      if (id.start < message.end) return this.#decodeJson(payloadOf(message, id), out);
      throw new DeserializationError("malformed", "no JSON follows the schema's id", { incomplete: true });
    };
    return this.#writers ? this.#writers.read(frame, decode) : decode(frame, schemaIdOf(frame, guess));
  }

  /** Looks the message's schema up, if it is new. */
  protected override prepare(message: Uint8Array, context?: MessageContext): void | Promise<void> {
    return this.#writers?.prepare(message, context);
  }
}

const guess = () => "plain JSON is for JsonDeserializationSchema";
