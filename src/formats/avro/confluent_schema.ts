import { DeserializationError, messageOf } from "../../errors.ts";
import { showByte } from "../../bytes/ascii.ts";
import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { Frame } from "../../framing/frame.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema } from "../../schema/format_schema.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { malformed } from "./cursor.ts";
import type { AvroReaderOptions } from "./datum_schema.ts";
import { DatumDecoder } from "./decoder.ts";
import { Encoder } from "./encoder.ts";
import type { Node } from "./node.ts";
import { parseSchema, type RegisteredSchema } from "./parse.ts";
import { CONFLUENT_PREFIX_BYTES, guessWrapping } from "./prefixes.ts";
import { SchemaCache } from "./schema_cache.ts";

/** Where writers' schemas come from. */
export interface SchemaRegistry {
  /**
   * The schema with this id, or `undefined` if the registry is sure that it has none. A rejection is an outage:
   * it ends the stream with an `unavailable` error, and the next stream asks again.
   */
  getSchema(id: number): Promise<RegisteredSchema | undefined>;
}

/** Confluent's wire format, with the I/O left to a {@link SchemaRegistry}. */
export class ConfluentAvroSchema<T> extends FormatSchema<T> {
  readonly #registry: SchemaRegistry;
  readonly #reader?: Node;
  readonly #decoders = new SchemaCache<number, DatumDecoder>();

  /** Asks `registry` for each id that it has not seen. */
  constructor(type: TypeLike<T>, registry: SchemaRegistry, options: AvroReaderOptions<T>) {
    super(type, options);
    this.#registry = registry;
    if (options.readerSchema) this.#reader = parseSchema(options.readerSchema);
  }

  /** Emits the datum's value, once its schema is known. */
  protected decodeFrame(frame: Frame, out: Collector<T>): void | Promise<void> {
    const id = schemaIdAt(frame.buffer.bytes, frame.start, frame.end);
    if (id === undefined) throw noPrefix(frame);
    const decoder = this.#decoders.get(id);
    return decoder ? this.#decode(decoder, frame, out) : this.#decodeLater(id, frame.copy(), out);
  }

  /** Looks the message's schema up, if it is new. */
  protected override prepare(message: Uint8Array): void | Promise<void> {
    const id = message ? schemaIdAt(message, 0, message.length) : undefined;
    if (id !== undefined && !this.#decoders.get(id)) return this.#load(id).then(() => {});
  }

  #decode(decoder: DatumDecoder, frame: Frame, out: Collector<T>): void | Promise<void> {
    const start = frame.start + CONFLUENT_PREFIX_BYTES;
    const value = decoder.checkFit().writer.type === "bytes"
      ? decoder.decode(withLength(frame.buffer.bytes.subarray(start, frame.end)))
      : decoder.decode(frame, start);
    return this.emit(value, out);
  }

  async #decodeLater(id: number, message: Uint8Array, out: Collector<T>): Promise<void> {
    await this.#decode(await this.#load(id), frameOf(message), out);
  }

  async #load(id: number): Promise<DatumDecoder> {
    let registered;
    try {
      registered = await this.#registry.getSchema(id);
    } catch (cause) {
      if (cause instanceof DeserializationError && cause.code === "unavailable") throw cause;
      throw new DeserializationError("unavailable", `the schema registry failed to give schema ${id}`, {
        cause,
      });
    }
    if (!registered) throw malformed(`the schema registry has no schema with the id ${id}`);
    const { schemaType = "AVRO" } = registered;
    if (schemaType !== "AVRO") throw malformed(`schema ${id} is ${schemaType}, not Avro`);
    return this.#decoders.get(id) ??
      this.#decoders.set(id, this.#build(id, registered), textLength(registered));
  }

  #build(id: number, { schema, references }: RegisteredSchema): DatumDecoder {
    try {
      return new DatumDecoder(parseSchema(schema, references), this.#reader, super.getProducedType());
    } catch (cause) {
      // The message is not at fault, so it must not be set aside.
      const reason = cause instanceof DeserializationError ? cause.reason : messageOf(cause);
      throw new DeserializationError("unsupported", `schema ${id} cannot be used: ${reason}`, { cause });
    }
  }
}

function frameOf(bytes: Uint8Array): Frame {
  const buffer = new ByteBuffer();
  buffer.append(bytes);
  return new Frame(buffer, buffer.start, buffer.end);
}

/** The datum of a message whose whole schema is `bytes`, which Confluent writes without their length. */
function withLength(bytes: Uint8Array): Frame {
  const datum = new Encoder();
  datum.bytes(bytes);
  return frameOf(datum.finish());
}

function schemaIdAt(bytes: Uint8Array, at: number, end: number): number | undefined {
  if (end - at < CONFLUENT_PREFIX_BYTES || bytes[at] !== 0 || bytes[at + 1] > 0x7f) return;
  return bytes[at + 1] << 24 | bytes[at + 2] << 16 | bytes[at + 3] << 8 | bytes[at + 4];
}

function noPrefix(frame: Frame): DeserializationError {
  const { buffer: { bytes }, start, end } = frame;
  if (start < end && bytes[start] !== 0) {
    const guess = guessWrapping(frame) ?? "it may be a bare datum, which AvroDeserializationSchema reads";
    return malformed(
      `expected the byte 0x00 that starts Confluent's wire format, got ${showByte(bytes[start])}; ${guess}`,
    );
  }
  if (end - start >= CONFLUENT_PREFIX_BYTES) return malformed("the schema id is negative");
  const reason = `the message is shorter than the ${CONFLUENT_PREFIX_BYTES} bytes of Confluent's prefix`;
  return new DeserializationError("malformed", reason, { incomplete: true });
}

function textLength(root: RegisteredSchema): number {
  const all = new Set([root]);
  let length = 0;
  for (const { schema, references } of all) {
    length += (typeof schema === "string" ? schema : JSON.stringify(schema)).length;
    references?.forEach((reference) => all.add(reference));
  }
  return length;
}
