// Cuts a container file into its datums:
//
//   header: "Obj" 1, metadata, sync      block: count, size, data, sync      block...
//
// A block's records are given only once its sync marker and checksum have been seen to be right.
import { DeserializationError, messageOf } from "../../../errors.ts";
import { ByteBuffer } from "../../../bytes/byte_buffer.ts";
import { Frame } from "../../../framing/frame.ts";
import type { Boundary, Framer } from "../../../framing/framer.ts";
import { malformed } from "../datum_input.ts";
import type { Node } from "../node.ts";
import { CONTAINER_MAGIC } from "../prefixes.ts";
import { Block, blockFault, type BlockStart } from "./block.ts";
import { type Inflate, inflaterOf } from "./codecs.ts";
import { type AvroHeader, parseHeader, SYNC_BYTES } from "./header.ts";
import { drop, type Parser, takeLong, waitFor } from "./parsing.ts";

/** A part of a file: it has the blocks that follow a sync marker which starts in `[start, end)`. */
export interface AvroRange {
  /** The header of the file. */
  readonly header: AvroHeader;
  /** The offset in the file of the input's first byte. */
  readonly start: number;
  /** Where the next range starts. The input must go on past it, to the end of this range's last block. */
  readonly end: number;
}

/** What is needed to read the blocks that follow a header. */
interface OpenFile {
  readonly header: AvroHeader;
  readonly writer: Node;
  readonly inflate?: Inflate;
}

/** Yields a block, or a fault in its place, or `undefined` for more bytes. It returns at the end of a range. */
type Blocks = Generator<Block | Frame | undefined, void, void>;

export class ContainerFramer implements Framer {
  readonly enforcesLimit = true;
  /** Where the header or block that is being read starts. */
  pendingOffset: number;
  readonly #limit: number;
  readonly #writerOf: (header: AvroHeader) => Node;
  readonly #range?: AvroRange;
  readonly #inflated = new ByteBuffer();
  #blocks?: Blocks;
  #block?: Block;
  /** What the end of the input would cut short. */
  #inside?: string;

  /** `writerOf` may throw, to refuse a file before its first block. */
  constructor(limit: number, writerOf: (header: AvroHeader) => Node, range?: AvroRange) {
    this.#limit = limit;
    this.#writerOf = writerOf;
    this.#range = range;
    this.pendingOffset = range?.start ?? 0;
  }

  next(input: ByteBuffer, boundary: Boundary): Frame | "end" | undefined {
    for (;;) {
      const frame = this.#block?.next();
      if (frame) return frame;
      this.#block = undefined;
      let step;
      try {
        step = (this.#blocks ??= this.#readBlocks(input)).next();
      } catch (error) {
        return this.#fail(input, error);
      }
      if (step.done) return "end";
      if (step.value instanceof Frame) return step.value;
      if (!(this.#block = step.value)) return boundary === "end" ? this.#finish(input) : undefined;
    }
  }

  *#readBlocks(input: ByteBuffer): Blocks {
    const range = this.#range;
    let file = range ? this.#open(range.header) : yield* this.#readHeader(input);
    if (range && !(yield* this.#findMarker(input, range))) return;
    while (!range || this.#offset(input) - SYNC_BYTES < range.end) {
      this.pendingOffset = this.#offset(input);
      this.#inside = undefined;
      yield* waitFor(input, 1);
      // As a count, this byte would be negative, so it can only start another file joined to this one.
      if (input.bytes[input.start] === CONTAINER_MAGIC[0] && !range) file = yield* this.#readHeader(input);
      else yield* this.#readBlock(input, file);
    }
  }

  *#readHeader(input: ByteBuffer): Parser<OpenFile> {
    this.#inside = "the header of an Avro container";
    return this.#open(yield* parseHeader(input));
  }

  #open(header: AvroHeader): OpenFile {
    return { header, inflate: inflaterOf(header.codec), writer: this.#writerOf(header) };
  }

  /** Passes the range's first sync marker, and returns whether it has one. */
  *#findMarker(input: ByteBuffer, { header, start, end }: AvroRange): Parser<boolean> {
    // The metadata may hold the marker's bytes.
    yield* drop(input, Math.max(0, header.length - SYNC_BYTES - start));
    for (; this.#offset(input) < end; input.start++) {
      if (input.length < SYNC_BYTES) yield* waitFor(input, SYNC_BYTES);
      if (!input.startsWith(header.sync)) continue;
      input.start += SYNC_BYTES;
      return true;
    }
    return false;
  }

  *#readBlock(input: ByteBuffer, file: OpenFile): Blocks {
    const { header } = file;
    const offset = this.pendingOffset;
    this.#inside = "a block of an Avro container";
    const count = yield* takeLong(input);
    const size = yield* takeLong(input);
    if (count < 0 || size < 0) throw malformed(`a block claims ${count} records in ${size} bytes`);
    const start = { header, offset, count };
    const tooLarge = size > this.#limit;
    if (tooLarge) {
      const reason = `its ${size} bytes are more than maxMessageBytes (${this.#limit})`;
      yield blockFault(new Frame(input, 0, 0), start, new DeserializationError("too_large", reason));
      yield* drop(input, size);
    }
    const kept = tooLarge ? 0 : size;
    yield* waitFor(input, kept + SYNC_BYTES);
    const end = input.start + kept;
    if (!input.startsWith(header.sync, end)) {
      throw malformed("the block does not end with the file's sync marker");
    }
    const data = Frame.take(input, input.start, end, end + SYNC_BYTES);
    if (!tooLarge) yield this.#openBlock(file, start, data);
  }

  #openBlock({ writer, inflate }: OpenFile, start: BlockStart, data: Frame): Block | Frame {
    try {
      if (!inflate) return new Block(start, writer, data, (this.#range?.start ?? 0) + data.buffer.base);
      const buffer = this.#inflated;
      buffer.append(inflate(data.buffer.bytes.subarray(data.start, data.end), this.#limit));
      return new Block(start, writer, Frame.take(buffer, buffer.start, buffer.end));
    } catch (error) {
      return blockFault(data, start, error);
    }
  }

  #offset(input: ByteBuffer): number {
    return (this.#range?.start ?? 0) + input.base + input.start;
  }

  #finish(input: ByteBuffer): Frame | undefined {
    // What a search for a marker has left belongs to an earlier range's last block.
    if (!this.#inside) return void (input.start = input.end);
    const empty = this.#offset(input) + input.length === 0;
    const reason = empty
      ? "the input is empty, and so no Avro container"
      : `the input ended inside ${this.#inside}`;
    return this.#fail(input, new DeserializationError("truncated", reason));
  }

  #fail(input: ByteBuffer, cause: unknown): Frame {
    const frame = new Frame(input, 0, 0);
    frame.offset = this.pendingOffset;
    frame.error = cause instanceof DeserializationError
      ? cause
      : new DeserializationError("malformed", messageOf(cause), { cause });
    frame.fatal = true;
    return frame;
  }
}
