import type { AsciiWindow } from "./ascii_window.ts";
import { decodeUtf8 } from "./utf8.ts";

/** Spare bytes after the data, so that a scanner can read a word at a time without checking for the end. */
const PADDING = 16;
const LARGE = 1 << 20;
const NO_BYTES = new Uint8Array(PADDING);
const NO_VIEW = new DataView(NO_BYTES.buffer);

/**
 * The bytes of a stream that are not framed yet: `bytes[start..end)`. Chunks are copied in, so a message
 * is always in one piece and a source may reuse its chunks. The next `append` may move or overwrite
 * everything: keep positions relative to `start`, and copy what must last.
 */
export class ByteBuffer {
  /** The storage. It is longer than the data. */
  bytes: Uint8Array = NO_BYTES;
  /** A view of the whole of `bytes`. */
  view: DataView = NO_VIEW;
  /** The first byte that is not consumed. A framer consumes bytes by moving it. */
  start = 0;
  /** Just past the last byte. */
  end = 0;
  /** The offset of `bytes[0]` in the stream. */
  base = 0;
  /** @internal Some of the bytes as text, for the formats that use `quick_text.ts`. */
  window: AsciiWindow | undefined = undefined;
  /** Where a zero stands in for the byte `#fenced`. */
  #fenceAt = -1;
  #fenced = 0;

  /** How many bytes are not consumed. */
  get length(): number {
    return this.end - this.start;
  }

  /** Adds a copy of `chunk`. */
  append(chunk: Uint8Array): void {
    this.reserve(chunk.length);
    this.put(chunk);
  }

  /** @internal Makes room for `extra` more bytes. */
  reserve(extra: number): void {
    if (this.#needsRoom(extra)) this.#moveTo(this.capacityFor(extra));
  }

  /** @internal Adds a copy of `chunk`, for which room has been reserved. */
  put(chunk: Uint8Array): void {
    this.bytes.set(chunk, this.end);
    this.end += chunk.length;
    this.window?.clear();
  }

  /** @internal How large the storage will be once `extra` more bytes are appended. */
  capacityFor(extra: number): number {
    const capacity = this.bytes.length;
    if (!this.#needsRoom(extra)) return capacity;
    const needed = this.length + extra + PADDING;
    // Growing by half at least, and moving only what leaves a third free, keeps the copying linear.
    if (needed * 1.5 <= capacity && (capacity <= LARGE || needed * 8 >= capacity)) return capacity;
    // Many streams have only one chunk.
    if (this.bytes === NO_BYTES) return needed;
    return needed + (needed > LARGE ? Math.ceil(needed / 2) : needed);
  }

  /** @internal Gives back storage that is larger than `above` and mostly unused. It may move the data. */
  shrink(above: number = LARGE): void {
    if (this.bytes.length <= above || this.length * 8 >= this.bytes.length) return;
    this.#moveTo(this.length * 2 + PADDING);
    this.window?.release();
  }

  /** Where `byte` first occurs in `bytes[from..end)`, or -1. */
  indexOf(byte: number, from: number = this.start): number {
    // Four bytes a step: twice as fast as Uint8Array's own indexOf on Deno.
    const { view, end } = this;
    const pattern = Math.imul(byte, 0x01010101);
    for (let i = from; i < end; i += 4) {
      const word = view.getInt32(i, true) ^ pattern;
      const zeros = (word - 0x01010101) & ~word & 0x80808080;
      if (zeros !== 0) {
        const at = i + firstFlagged(zeros);
        return at < end ? at : -1;
      }
    }
    return -1;
  }

  /** Whether `bytes[start..end)` begins with `prefix`. */
  startsWith(prefix: ArrayLike<number>, start: number = this.start, end: number = this.end): boolean {
    if (end - start < prefix.length) return false;
    for (let i = 0; i < prefix.length; i++) if (this.bytes[start + i] !== prefix[i]) return false;
    return true;
  }

  /** `bytes[start..end)` as UTF-8 text. Throws a `malformed` error if it is not. */
  text(start: number, end: number): string {
    return decodeUtf8(this.bytes.subarray(start, end));
  }

  /** @internal Puts a zero at `at` until `lowerFence`, so that a text scanner stops there by itself. */
  raiseFence(at: number): void {
    this.#fenceAt = at;
    this.#fenced = this.bytes[at];
    this.bytes[at] = 0;
  }

  /** @internal */
  lowerFence(): void {
    this.bytes[this.#fenceAt] = this.#fenced;
  }

  #needsRoom(extra: number): boolean {
    return this.end + extra + PADDING > this.bytes.length || this.start === this.end;
  }

  /** Moves the data to the start of storage of this size. */
  #moveTo(capacity: number): void {
    const { bytes, start, end } = this;
    if (capacity !== bytes.length) {
      this.bytes = capacity > PADDING ? new Uint8Array(capacity) : NO_BYTES;
      this.view = capacity > PADDING ? new DataView(this.bytes.buffer) : NO_VIEW;
      if (start < end) this.bytes.set(bytes.subarray(start, end));
    } else if (start < end) {
      bytes.copyWithin(0, start, end);
    }
    this.base += start;
    this.end -= start;
    this.start = 0;
  }
}

/** In a little-endian word, the position of the first byte whose top bit is set. */
export function firstFlagged(flags: number): number {
  return (31 - Math.clz32(flags & -flags)) >> 3;
}
