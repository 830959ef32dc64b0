// Hot code: gives a stream a run of datums that each follow their length, with no object made for a message.
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import type { Finder, Taker } from "../../framing/finder.ts";
import { Frame } from "../../framing/frame.ts";
import { AFTER_U32BE, AFTER_U32LE, AFTER_VARINT } from "../../framing/layouts.ts";
import { rewind } from "../../weight.ts";
import { DatumInput } from "./datum_input.ts";
import type { DatumDecoder } from "./decoder.ts";

/** A longer length is left to the framer. */
const MAX_VARINT_BITS = 28;
// V8 folds a module's own constants, but loads an imported one at each use.
const VARINT = AFTER_VARINT;
const LITTLE_ENDIAN = AFTER_U32LE;

/** Only for a schema that does nothing to a message but decode it. */
export class DatumFinder implements Finder {
  readonly #decoder: DatumDecoder;
  readonly #maxBytes: number;
  /** The message that was found last, until the run after it has been given. */
  #frame: Frame | undefined = undefined;
  #layout = 0;
  /** How many messages the batch has had, and how many of those the framer had to see. */
  #count = 0;
  #framed = 0;

  constructor(decoder: DatumDecoder, maxBytes: number) {
    this.#decoder = decoder;
    this.#maxBytes = maxBytes;
  }

  find(buffer: ByteBuffer, layout: number): Frame | undefined {
    if (layout !== AFTER_U32BE && layout !== AFTER_U32LE && layout !== AFTER_VARINT) return;
    this.#layout = layout;
    this.#count++;
    this.#framed++;
    const input = new DatumInput(buffer, 0, 0);
    return this.#frame = cut(input, buffer.start, layout, this.#maxBytes)
      ? new Frame(buffer, input.start, input.end)
      : undefined;
  }

  consume(): void {
    this.#frame!.buffer.start = this.#frame!.end;
  }

  follow(taker: Taker): void {
    const frame = this.#frame;
    if (!frame) return;
    this.#frame = undefined;
    const decoder = this.#decoder;
    const { buffer } = frame;
    const { base } = buffer;
    const input = new DatumInput(buffer, 0, 0);
    // `| 0` shows V8 that these are integers, which it then keeps in registers.
    const layout = this.#layout | 0;
    const maxBytes = this.#maxBytes;
    let start = frame.start | 0;
    let end = frame.end | 0;
    let prefix = frame.offset - base | 0;
    let count = 0;
    try {
      for (let more = true; more && cut(input, end, layout, maxBytes); count++) {
        rewind(0);
        const record = decoder.attempt(input);
        if (record === undefined) break;
        prefix = end;
        ({ start, end } = input);
        more = taker.take(record, base + prefix, 0, end - start);
      }
    } finally {
      this.#count += count;
      Object.assign(frame, { start, end, offset: base + prefix });
      buffer.start = end;
    }
  }

  close(): boolean {
    const foundMost = 2 * this.#framed < this.#count;
    this.#frame = undefined;
    this.#count = this.#framed = 0;
    return foundMost;
  }
}

/** Moves `input` to the message whose length is at `at`, and returns whether that is all there and within the limit. */
function cut(input: DatumInput, at: number, layout: number, maxBytes: number): boolean {
  let size = 0;
  if (layout === VARINT) {
    for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) {
      if (shift === MAX_VARINT_BITS) return false;
      size |= ((byte = input.bytes[at++]) & 0x7f) << shift;
    }
  } else {
    size = input.view.getInt32(at, layout === LITTLE_ENDIAN);
    at += 4;
  }
  if (size < 0 || size > input.buffer.end - at || size > maxBytes) return false;
  input.moveTo(at, at + size);
  return true;
}
