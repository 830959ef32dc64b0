import { DeserializationError } from "../../../errors.ts";
import type { ByteBuffer } from "../../../bytes/byte_buffer.ts";
import { Frame } from "../../../framing/frame.ts";
import { DatumInput, malformed } from "../datum_input.ts";
import type { Node } from "../node.ts";
import { type Skip, skipperOf } from "../skip.ts";
import type { AvroHeader } from "./header.ts";

/** What the stream has said about a block before its data. */
export interface BlockStart {
  readonly header: AvroHeader;
  /** Where the block starts in the file. */
  readonly offset: number;
  readonly count: number;
}

/** Records that take no bytes cannot be counted against the block's size. */
const MAX_EMPTY_RECORDS = 1 << 24;

/** A frame that stands for the records of a block from `index` on, which cannot be read. */
export function blockFault(frame: Frame, block: BlockStart, error: unknown, index = 0): Frame {
  if (!(error instanceof DeserializationError)) throw error;
  const { header, offset, count } = block;
  const lost = index === 0 ? `its ${count} records` : `the last ${count - index} of its ${count} records`;
  const consequence = index < count ? `, and ${lost} cannot be read` : "";
  const reason = `the block at byte ${offset} is bad${consequence}: ${error.reason}`;
  frame.error = new DeserializationError(error.code, reason, { cause: error.cause });
  frame.offset = offset;
  frame.details = { avroHeader: header, blockOffset: offset, indexInBlock: index };
  return frame;
}

/** Cuts a block's data into datums, one at a time, so that a count alone takes no memory. */
export class Block {
  readonly #start: BlockStart;
  readonly #buffer: ByteBuffer;
  readonly #end: number;
  readonly #skip: Skip;
  /** What turns a position in the buffer into an offset in the file. A compressed record has none. */
  readonly #base?: number;
  #at: number;
  #index = 0;

  /** Throws if the data cannot hold the records that the block claims. */
  constructor(start: BlockStart, writer: Node, data: Frame, base?: number) {
    const size = data.end - data.start;
    if (start.count * writer.minBytes > size) throw malformed(`${size} bytes are too few for them`);
    if (writer.minBytes === 0 && start.count > MAX_EMPTY_RECORDS) {
      throw new DeserializationError(
        "too_large",
        `the limit is ${MAX_EMPTY_RECORDS} records that take no bytes`,
      );
    }
    this.#start = start;
    this.#buffer = data.buffer;
    this.#at = data.start;
    this.#end = data.end;
    this.#skip = skipperOf(writer);
    this.#base = base;
  }

  /** The next datum, or one fault for all that is left, or `undefined` when there is no more. */
  next(): Frame | undefined {
    const { header, offset, count } = this.#start;
    const at = this.#at;
    if (this.#index === count) {
      return at === this.#end
        ? undefined
        : this.#giveUp(malformed(`${this.#end - at} bytes follow its last record`));
    }
    const input = new DatumInput(this.#buffer, at, this.#end);
    try {
      this.#skip(input);
    } catch (error) {
      return this.#giveUp(error);
    }
    const frame = new Frame(this.#buffer, at, this.#at = input.at);
    frame.offset = this.#base === undefined ? offset : this.#base + at;
    frame.details = { avroHeader: header, blockOffset: offset, indexInBlock: this.#index++ };
    return frame;
  }

  #giveUp(error: unknown): Frame {
    const frame = blockFault(new Frame(this.#buffer, this.#at, this.#end), this.#start, error, this.#index);
    if (this.#base !== undefined) frame.offset = this.#base + this.#at;
    this.#at = this.#end;
    this.#index = this.#start.count;
    return frame;
  }
}
