import { textIn } from "../../bytes/quick_text.ts";
import { badMessage, type DeserializationError } from "../../errors.ts";
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import type { Trials } from "../first_fit.ts";

/** Reads the value at the input. It throws a `Mismatch` for a value that does not fit its type. */
export type Read = (input: DatumInput) => unknown;

export function malformed(reason: string): DeserializationError {
  return badMessage("malformed", reason);
}

function cutShort(reason = "the datum stops short"): DeserializationError {
  return badMessage("malformed", reason, { incomplete: true });
}

/** A position in Avro's binary encoding. Nothing past `end` has any effect on what it returns or throws. */
export class DatumInput {
  // None of these is ever `undefined`, not even before the constructor runs, so V8 need not check what they hold.
  declare readonly buffer: ByteBuffer;
  declare readonly bytes: Uint8Array;
  declare readonly view: DataView;
  start = 0;
  end = 0;
  at = 0;
  depth = 0;
  /** The way to the value that failed, from the inside out. */
  path: (string | number)[] | undefined = undefined;
  trials: Trials | undefined = undefined;

  constructor(buffer: ByteBuffer, start: number, end: number) {
    this.buffer = buffer;
    this.bytes = buffer.bytes;
    this.view = buffer.view;
    this.start = start;
    this.end = end;
    this.at = start;
  }

  /** Begins on another datum in the same buffer, after one that was read to its end. */
  moveTo(start: number, end: number): void {
    this.at = this.start = start;
    this.end = end;
    this.trials = undefined;
  }

  /** Hot code. A long as a number where that is exact, and as a bigint otherwise. */
  long(): number | bigint {
    const { bytes } = this;
    let at = this.at;
    let byte = bytes[at++];
    let low = byte & 0x7f;
    for (let shift = 7; byte > 0x7f; shift += 7) {
      if (shift === 28) return this.#longTail(low, at);
      byte = bytes[at++];
      low |= (byte & 0x7f) << shift;
    }
    if (at > this.end) throw cutShort();
    this.at = at;
    return (low >> 1) ^ -(low & 1);
  }

  /** Reads on from a long's first 28 bits. The other 36 are exact in a double. */
  #longTail(low: number, at: number): number | bigint {
    const { bytes } = this;
    let high = 0;
    let byte = 0x80;
    // Small integers are faster, and three more bytes hold any time in milliseconds.
    for (let shift = 0; byte > 0x7f && shift < 21; shift += 7) high |= ((byte = bytes[at++]) & 0x7f) << shift;
    for (let scale = 2 ** 21; byte > 0x7f && scale < 2 ** 42; scale *= 0x80) {
      byte = bytes[at++];
      high += (byte & 0x7f) * scale;
    }
    if (at > this.end) throw cutShort();
    if (byte > 0x7f || high >= 2 ** 36) throw malformed("an integer is longer than 64 bits");
    this.at = at;
    const magnitude = high * 2 ** 27 + (low >> 1);
    const value = low & 1 ? -1 - magnitude : magnitude;
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    const exact = BigInt(high) << 27n | BigInt(low >> 1);
    return low & 1 ? ~exact : exact;
  }

  int(): number {
    const value = this.long();
    if (typeof value === "number" && (value | 0) === value) return value | 0;
    throw malformed(`an int is ${value}, which is longer than 32 bits`);
  }

  /** Reads which of `count` branches or symbols follows. */
  index(count: number, of: "branch" | "symbol"): number {
    const index = this.long();
    if (typeof index === "number" && index >= 0 && index < count) return index | 0;
    throw malformed(`the datum names ${of} ${index}, but its schema has ${count}`);
  }

  boolean(): boolean {
    const byte = this.bytes[this.take(1)];
    if (byte > 1) throw malformed(`a boolean is ${byte}, which is neither 0 nor 1`);
    return byte === 1;
  }

  float(): number {
    return this.view.getFloat32(this.take(4), true);
  }

  double(): number {
    return this.view.getFloat64(this.take(8), true);
  }

  string(): string {
    const start = this.take(this.length());
    return textIn(this.buffer, start, this.at);
  }

  /** Reads the length of the bytes that follow, which are all there. */
  length(): number {
    const length = this.long();
    if (typeof length === "number" && length >= 0 && length <= this.end - this.at) return length | 0;
    throw length < 0 ? malformed(`a length is negative (${length})`) : this.#overclaimed(`${length} bytes`);
  }

  /** Passes `length` bytes, and returns where they start. */
  take(length: number): number {
    const start = this.at;
    if (length > this.end - start) throw cutShort();
    this.at = start + length;
    return start;
  }

  /** Reads how many items the next block of an array or map has. There are no more after 0. */
  count(itemBytes: number): number {
    let count = this.long();
    if (count < 0) {
      count = -count;
      this.length();
    }
    if (Number(count) * itemBytes > this.end - this.at) throw this.#overclaimed(`${count} items`);
    return Number(count);
  }

  /** Steps into a record, array or map. Leave it with `depth--`. */
  enter(): void {
    if (++this.depth > MAX_DEPTH) throw tooDeep();
  }

  /** Notes that what failed sits under `key`. Returns the error, to be thrown on. */
  under(key: string | number, error: unknown): unknown {
    (this.path ??= []).push(key);
    return error;
  }

  #overclaimed(claim: string): DeserializationError {
    return cutShort(`the datum claims ${claim}, with ${this.end - this.at} bytes left`);
  }
}
