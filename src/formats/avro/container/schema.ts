import { DeserializationError } from "../../../errors.ts";
import { ByteBuffer } from "../../../bytes/byte_buffer.ts";
import { Frame } from "../../../framing/frame.ts";
import type { Framing } from "../../../framing/framer.ts";
import type { Collector } from "../../../schema/deserialization_schema.ts";
import { FormatSchema } from "../../../schema/format_schema.ts";
import type { TypeLike } from "../../../types/type_like.ts";
import type { AvroReaderOptions } from "../datum_schema.ts";
import { DatumDecoder } from "../decoder.ts";
import type { Node } from "../node.ts";
import { parseSchema } from "../parse.ts";
import { SchemaCache } from "../../schema_cache.ts";
import { charge, ELEMENT, onThisScale } from "../../../weight.ts";
import { type AvroRange, ContainerFramer } from "./framer.ts";
import type { AvroHeader } from "./header.ts";

/** For a container that comes as one message, whose blocks no stream's limit applies to. */
const MAX_BLOCK_BYTES = 16 << 20;

/**
 * Reads an Avro container file, with the schema and codec that its header names. Each record is a message,
 * whose context also has `avroHeader`, `blockOffset` and `indexInBlock`.
 */
export class AvroFileDeserializationSchema<T> extends FormatSchema<T> {
  /** A container's records. Under any other framing, each message is a whole container. */
  readonly framing: Framing = this.#framing();
  readonly #reader?: Node;
  readonly #bySchema = new SchemaCache<string, DatumDecoder>();
  /** Keeps a stream's decoder for as long as the stream, whatever the cache drops. */
  readonly #byHeader = new WeakMap<AvroHeader, DatumDecoder>();

  /** Takes a `TypeInformation`, class, `TypeHint` or Standard Schema. `Types.GENERIC` reads any file. */
  constructor(type: TypeLike<T>, options: AvroReaderOptions<NoInfer<T>> = {}) {
    super(type, options);
    if (options.readerSchema) this.#reader = parseSchema(options.readerSchema);
  }

  /**
   * The framing for one part of a file, whose bytes from `range.start` on are the input. Ranges that tile a
   * file read each of its records exactly once. Offsets are those of the whole file.
   */
  framingOfRange(range: AvroRange): Framing {
    if (!(Number.isSafeInteger(range.start) && range.start >= 0 && range.end >= range.start)) {
      throw new TypeError("A range needs a whole start from 0, and an end that is not before it");
    }
    return this.#framing(range);
  }

  /** Emits a datum of a file that is being streamed, or every record of a file that is one message. */
  protected decodeFrame(frame: Frame, out: Collector<T>): void | Promise<void> {
    if (frame.details?.avroHeader) return this.emit(this.#decodeDatum(frame), out);
    return this.#emitAll(this.#decodeWholeFile(frame.copy()), 0, out);
  }

  #framing(range?: AvroRange): Framing {
    const writerOf = (header: AvroHeader) => this.#decoderOf(header).writer;
    return { createFramer: ({ maxMessageBytes }) => new ContainerFramer(maxMessageBytes, writerOf, range) };
  }

  #decodeDatum(frame: Frame): unknown {
    return this.#decoderOf(frame.details!.avroHeader as AvroHeader).decode(frame);
  }

  #decoderOf(header: AvroHeader): DatumDecoder {
    let decoder = this.#byHeader.get(header);
    if (!decoder) {
      const { schema } = header;
      decoder = this.#bySchema.get(schema) ??
        this.#bySchema.set(
          schema,
          new DatumDecoder(parseSchema(schema), this.#reader, super.getProducedType()),
          schema.length,
        );
      this.#byHeader.set(header, decoder.checkFit());
    }
    return decoder;
  }

  #decodeWholeFile(file: Uint8Array): unknown[] {
    const input = new ByteBuffer();
    input.append(file);
    const framer = this.#framing().createFramer({ maxMessageBytes: MAX_BLOCK_BYTES });
    const values = [];
    for (let frame; (frame = framer.next(input, "end")) instanceof Frame;) {
      // Only this message is cut short, not the stream.
      if (frame.error?.code === "truncated") {
        throw new DeserializationError("malformed", "the Avro container stops short", { incomplete: true });
      }
      if (frame.error) throw frame.error;
      values.push(this.#decodeDatum(frame));
      // Its places here and in a batch; and its bytes, which bounds blocks that inflate and give little.
      charge(3 * ELEMENT + frame.end - frame.start);
    }
    return values;
  }

  #emitAll(values: unknown[], from: number, out: Collector<T>): void | Promise<void> {
    for (let i = from; i < values.length; i++) {
      const pending = this.emit(values[i], out);
      if (pending instanceof Promise) {
        return pending.then(onThisScale(() => this.#emitAll(values, i + 1, out)));
      }
    }
  }
}
