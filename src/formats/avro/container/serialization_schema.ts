import { joinBytes } from "../../../bytes/join.ts";
import type { FrameWriter, Framing } from "../../../framing/framer.ts";
import type { TypeLike } from "../../../types/type_like.ts";
import { avroSchemaOf, type AvroSchemaOfOptions } from "../derived_schema.ts";
import { Encoder } from "../encoder.ts";
import type { AvroSchema } from "../node.ts";
import { schemaJson } from "../parse.ts";
import { CONTAINER_MAGIC } from "../prefixes.ts";
import { AvroSerializationSchema } from "../serialization_schema.ts";
import { type AvroCodec, type Compress, compressorOf } from "./codecs.ts";
import { SYNC_BYTES } from "./header.ts";

/** Options for {@link AvroFileSerializationSchema}. */
export interface AvroFileSerializationOptions extends AvroSchemaOfOptions {
  /** The Avro schema to write with. The default is what `avroSchemaOf` gives for the type. */
  readonly schema?: AvroSchema;
  /** The blocks' compression. The default is `"deflate"`, which every Avro library reads. */
  readonly codec?: AvroCodec;
  /** The most that a block holds before compression, unless one record is larger. The default is 64 KiB. */
  readonly blockBytes?: number;
  /** Further entries for the header. Avro keeps the names that start with `avro.` for itself. */
  readonly metadata?: Readonly<Record<string, string | Uint8Array>>;
}

/** Writes an Avro container file. `serialize` gives a bare datum, and `framing` puts those into the file. */
export class AvroFileSerializationSchema<T> extends AvroSerializationSchema<T> {
  /** The header, and then the records in blocks. */
  readonly framing: Framing;

  /** Throws a TypeError for options that cannot work, and for a type that needs a `schema` and has none. */
  constructor(type: TypeLike<T>, options: AvroFileSerializationOptions = {}) {
    const { schema = avroSchemaOf(type, options), codec = "deflate", blockBytes = 1 << 16 } = options;
    super(type, { schema });
    if (!(blockBytes > 0)) throw new TypeError("blockBytes must be a number above zero");
    if (Object.keys(options.metadata ?? {}).some((name) => name.startsWith("avro."))) {
      throw new TypeError('A name in metadata cannot start with "avro."');
    }
    const compress = compressorOf(codec);
    const header = headerOf({ "avro.schema": schemaJson(schema), "avro.codec": codec, ...options.metadata });
    this.framing = {
      createFramer() {
        throw new TypeError("This framing only writes: read with an AvroFileDeserializationSchema");
      },
      createWriter: () => new ContainerWriter(header, compress, blockBytes),
    };
  }
}

/** All of a header but its sync marker, which each file has its own of. */
function headerOf(metadata: Record<string, string | Uint8Array>): Uint8Array {
  const entries = Object.entries(metadata);
  const out = new Encoder();
  out.fixed(Uint8Array.from(CONTAINER_MAGIC));
  out.startItems(entries.length);
  for (const part of entries.flat()) {
    if (typeof part === "string") out.string(part);
    else out.bytes(part);
  }
  out.endItems();
  return out.finish();
}

class ContainerWriter implements FrameWriter {
  /** Random, so that no record can be made to hold it and mislead the reader of a range. */
  readonly #sync = crypto.getRandomValues(new Uint8Array(SYNC_BYTES));
  readonly #compress: Compress;
  readonly #blockBytes: number;
  readonly #block = new Encoder();
  readonly #unsent: Uint8Array[];
  #count = 0;

  constructor(header: Uint8Array, compress: Compress, blockBytes: number) {
    this.#unsent = [joinBytes([header, this.#sync])];
    this.#compress = compress;
    this.#blockBytes = blockBytes;
  }

  write(datum: Uint8Array): Uint8Array[] {
    // Records that take no bytes fill a block too, since readers limit their number.
    if (Math.max(this.#block.length + datum.length, this.#count + 1) > this.#blockBytes) this.#closeBlock();
    this.#block.fixed(datum);
    this.#count++;
    return this.#unsent.splice(0);
  }

  end(): Uint8Array[] {
    this.#closeBlock();
    return this.#unsent.splice(0);
  }

  #closeBlock(): void {
    if (this.#count === 0) return;
    const data = this.#compress(this.#block.finish());
    const sizes = new Encoder();
    sizes.long(this.#count);
    sizes.long(data.length);
    this.#unsent.push(sizes.finish(), data, this.#sync.slice());
    this.#count = this.#block.length = 0;
  }
}
