import { DeserializationError } from "../../../errors.ts";
import { ByteBuffer } from "../../../bytes/byte_buffer.ts";
import { Frame } from "../../../framing/frame.ts";
import { decodeUtf8 } from "../../../bytes/utf8.ts";
import { malformed } from "../datum_input.ts";
import { CONTAINER_MAGIC, guessWrapping } from "../prefixes.ts";
import { type Parser, takeBytes, takeLong, waitFor } from "./parsing.ts";

/** The start of an Avro container file, as plain data. */
export interface AvroHeader {
  /** The writer's schema, as JSON text. */
  readonly schema: string;
  /** The name of the blocks' compression, such as `"null"` or `"deflate"`. */
  readonly codec: string;
  /** The writer's other entries. */
  readonly metadata: ReadonlyMap<string, Uint8Array>;
  /** The 16 bytes that end the header and each block. */
  readonly sync: Uint8Array;
  /** The header's size in bytes, which is where the first block starts. */
  readonly length: number;
}

export const SYNC_BYTES = 16;
const MAX_HEADER_BYTES = 4 << 20;
const MAX_ENTRIES = 10_000;

/**
 * The header at the start of a container file, or `undefined` if it is longer than these bytes. Throws a
 * `DeserializationError` if they start no container.
 */
export function readAvroHeader(start: Uint8Array): AvroHeader | undefined {
  const input = new ByteBuffer();
  input.append(start.subarray(0, MAX_HEADER_BYTES + 1024));
  return parseHeader(input).next().value;
}

export function* parseHeader(input: ByteBuffer): Parser<AvroHeader> {
  const start = input.base + input.start;
  const consumed = () => input.base + input.start - start;
  function* takeEntryPart(): Parser<Uint8Array> {
    const length = yield* takeLong(input);
    if (length < 0) throw malformed(`a length in the header is negative (${length})`);
    if (consumed() + length > MAX_HEADER_BYTES) throw overLimit(`${MAX_HEADER_BYTES} bytes`);
    return yield* takeBytes(input, length);
  }

  yield* takeMagic(input);
  const metadata = new Map<string, Uint8Array>();
  for (let entries = 0, count; (count = yield* takeLong(input)) !== 0;) {
    if ((entries += Math.abs(count)) > MAX_ENTRIES) throw overLimit(`${MAX_ENTRIES} entries`);
    // A negative count is followed by the entries' size.
    if (count < 0) yield* takeLong(input);
    for (let i = 0; i < Math.abs(count); i++) {
      metadata.set(decodeUtf8(yield* takeEntryPart()), yield* takeEntryPart());
    }
  }
  const sync = yield* takeBytes(input, SYNC_BYTES);

  const [schema, codec] = ["avro.schema", "avro.codec"].map((key) => {
    const value = metadata.get(key);
    return metadata.delete(key) ? decodeUtf8(value!) : undefined;
  });
  if (schema === undefined) throw malformed("the header has no avro.schema");
  return { schema, codec: codec ?? "null", metadata, sync, length: consumed() };
}

function* takeMagic(input: ByteBuffer): Parser<void> {
  yield* waitFor(input, CONTAINER_MAGIC.length);
  if (input.startsWith(CONTAINER_MAGIC)) return void (input.start += CONTAINER_MAGIC.length);
  if (input.startsWith(CONTAINER_MAGIC.with(3, 0))) {
    throw new DeserializationError("unsupported", "the container is in the obsolete format of Avro 1.2");
  }
  const guess = input.startsWith([0x1f, 0x8b])
    ? "it starts like gzip, so decompress it first"
    : guessWrapping(new Frame(input, input.start, input.start + CONTAINER_MAGIC.length));
  throw malformed(
    `an Avro container starts with "Obj" and the byte 1, and this does not${guess ? `; ${guess}` : ""}`,
  );
}

function overLimit(limit: string): DeserializationError {
  return new DeserializationError("too_large", `the header is larger than the limit of ${limit}`);
}
