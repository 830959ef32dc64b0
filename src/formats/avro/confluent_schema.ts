import type { MessageContext } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema } from "../../schema/format_schema.ts";
import type { TypeLike } from "../../types/type_like.ts";
import type { SchemaRegistry } from "../confluent/registry.ts";
import { type SubjectOptions, WriterSchemas } from "../confluent/writer_schemas.ts";
import { frameOf } from "../frame_of.ts";
import type { AvroReaderOptions } from "./datum_schema.ts";
import { DatumDecoder } from "./decoder.ts";
import { Encoder } from "./encoder.ts";
import type { Node } from "./node.ts";
import { parseSchema } from "./parse.ts";
import { guessWrapping } from "./prefixes.ts";

/** Avro in Confluent's wire format, with the I/O left to a {@link SchemaRegistry}. */
export class ConfluentAvroSchema<T> extends FormatSchema<T> {
  readonly #decoders: WriterSchemas<DatumDecoder>;

  /** Asks `registry` for each id that it has not seen. */
  constructor(type: TypeLike<T>, registry: SchemaRegistry, options: AvroReaderOptions<T> & SubjectOptions) {
    super(type, options);
    const reader = options.readerSchema ? parseSchema(options.readerSchema) : undefined;
    this.#decoders = avroWriters(
      registry,
      options,
      (writer) => new DatumDecoder(writer, reader, super.getProducedType()),
    );
  }

  /** Emits the datum's value, once its schema is known. */
  protected decodeFrame(frame: Frame, out: Collector<T>): void | Promise<void> {
    return this.#decoders.read(frame, (message, { start }, decoder) => {
      const value = decoder.checkFit().writer.type === "bytes"
        ? decoder.decode(withLength(message.buffer.bytes.subarray(start, message.end)))
        : decoder.decode(message, start);
      return this.emit(value, out);
    });
  }

  /** Looks the message's schema up, if it is new. */
  protected override prepare(message: Uint8Array, context?: MessageContext): void | Promise<void> {
    return this.#decoders.prepare(message, context);
  }
}

/** What `build` makes of each Avro schema that wrote a message. */
export function avroWriters<Writer extends object>(
  registry: SchemaRegistry,
  options: SubjectOptions,
  build: (writer: Node) => Writer,
): WriterSchemas<Writer> {
  return new WriterSchemas(
    {
      schemaType: "AVRO",
      build: ({ schema, references }) => build(parseSchema(schema, references)),
      guess: (frame) =>
        guessWrapping(frame) ?? "it may be a bare datum, which AvroDeserializationSchema reads",
    },
    registry,
    options,
  );
}

/** The datum of a message whose whole schema is `bytes`, which Confluent writes without their length. */
function withLength(bytes: Uint8Array): Frame {
  const datum = new Encoder();
  datum.bytes(bytes);
  return frameOf(datum.finish());
}
