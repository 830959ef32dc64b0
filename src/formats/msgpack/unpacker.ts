import { textIn } from "../../bytes/quick_text.ts";
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { DeserializationError } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { narrowInteger } from "../../text/numbers.ts";
import { BUFFER, charge, STRING } from "../../weight.ts";
import type { Trials } from "../first_fit.ts";
import { type Family, Header, NOT_MESSAGE_PACK } from "./header.ts";

/** Turns the bytes of an extension into a value, by the extension's number. */
export type Extensions = Readonly<Record<number, (data: Uint8Array) => unknown>>;

/** Reads the next value. It returns that or a `Mismatch`, and has passed the whole value either way. */
export type Read = (input: Unpacker) => unknown;

/** Where a value ends is remembered if finding that took this many steps. */
const REMEMBERED_STEPS = 64;

/**
 * A position in one message, whose structure is known to be sound. `next` reads a header, and the other methods
 * then give that value's content.
 */
export class Unpacker extends Header {
  readonly buffer: ByteBuffer;
  readonly extensions: Extensions;
  at: number;
  /** Where the value of the last header starts. */
  start = 0;
  /** Where the last key of a `MAP` starts. */
  keyStart = -1;
  trials: Trials | undefined = undefined;
  readonly #end: number;
  #containerEnds?: Map<number, number>;

  /** Throws unless the frame holds one whole value, within the limit on nesting. */
  constructor({ buffer, start, end }: Frame, extensions: Extensions) {
    super();
    this.buffer = buffer;
    this.extensions = extensions;
    this.#end = end;
    this.at = start;
    this.#survey(0);
    if (this.at < end) {
      const reason = "more bytes follow the MessagePack value; only the schema's own framing finds several";
      throw new DeserializationError("malformed", reason);
    }
    this.at = start;
  }

  /** Passes a header and its payload, but not its children. */
  next(): Family {
    this.read(this.buffer, this.start = this.at, this.#end);
    this.at += this.size + this.payload;
    return this.family;
  }

  /** The family of the next value, which it does not pass. */
  peek(): Family {
    this.read(this.buffer, this.at, this.#end);
    return this.family;
  }

  /** Passes whole values, and takes no memory. */
  skip(count: number): void {
    while (count > 0) {
      this.next();
      count += this.children - 1;
    }
  }

  /** Passes a value that will be read again, so that nested unions need not each go through all of it. */
  lookPast(): number {
    const start = this.at;
    const known = this.#containerEnds?.get(start);
    if (known) return this.at = known, 1;
    this.next();
    let steps = 1;
    for (let left = this.children; left > 0; left--) steps += this.lookPast();
    if (steps < REMEMBERED_STEPS) return steps;
    (this.#containerEnds ??= new Map()).set(start, this.at);
    return 1;
  }

  boolean(): boolean {
    return this.buffer.bytes[this.start] === 0xc3;
  }

  /** An integer is a bigint only past 2^53 - 1. */
  number(): number | bigint {
    const { bytes, view } = this.buffer;
    const first = bytes[this.start];
    const at = this.start + 1;
    switch (first) {
      case 0xca:
        return view.getFloat32(at);
      case 0xcb:
        return view.getFloat64(at);
      case 0xcc:
        return bytes[at];
      case 0xcd:
        return view.getUint16(at);
      case 0xce:
        return view.getUint32(at);
      case 0xcf:
        return narrowInteger(view.getBigUint64(at));
      case 0xd0:
        return view.getInt8(at);
      case 0xd1:
        return view.getInt16(at);
      case 0xd2:
        return view.getInt32(at);
      case 0xd3:
        return narrowInteger(view.getBigInt64(at));
    }
    return first << 24 >> 24;
  }

  /** Throws a `malformed` error if the payload is not UTF-8. */
  text(): string {
    return textIn(this.buffer, this.at - this.payload, this.at);
  }

  /** Text that the record keeps. */
  keptText(): string {
    charge(STRING + this.payload);
    const text = this.text();
    // One character above Latin-1 makes V8 keep two bytes for every character.
    if (text.length < this.payload) charge(Math.max(0, 2 * text.length - this.payload));
    return text;
  }

  /** A copy of the payload, from its byte `from` on. */
  keptBytes(from = 0): Uint8Array {
    charge(BUFFER + this.payload);
    return this.buffer.bytes.slice(this.at - this.payload + from, this.at);
  }

  spells(spelling: Uint8Array): boolean {
    return this.payload === spelling.length &&
      this.buffer.startsWith(spelling, this.at - this.payload, this.at);
  }

  /** The number of an extension, which is the first byte of its payload. */
  extensionType(): number {
    return this.buffer.view.getInt8(this.at - this.payload);
  }

  #survey(depth: number): void {
    if (!this.read(this.buffer, this.at, this.#end) || (this.at += this.size + this.payload) > this.#end) {
      throw new DeserializationError("malformed", "the MessagePack value ends too soon", {
        incomplete: true,
      });
    }
    const { family } = this;
    if (family === "unused") throw new DeserializationError("malformed", NOT_MESSAGE_PACK);
    if (depth >= MAX_DEPTH && (family === "array" || family === "map")) throw tooDeep();
    for (let left = this.children; left > 0; left--) this.#survey(depth + 1);
  }
}
