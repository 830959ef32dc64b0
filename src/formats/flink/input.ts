import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import type { Frame } from "../../framing/frame.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { damaged, Fault } from "./faults.ts";

/** A position in one message. Nothing is read past its end, where the next message lies. */
export class Input {
  readonly buffer: ByteBuffer;
  readonly bytes: Uint8Array;
  readonly view: DataView;
  readonly end: number;
  at: number;
  #depth = 0;

  constructor({ buffer, start, end }: Frame) {
    this.buffer = buffer;
    this.bytes = buffer.bytes;
    this.view = buffer.view;
    this.end = end;
    this.at = start;
  }

  /** Throws unless `length` more bytes are there. */
  demand(length: number): void {
    if (length > this.end - this.at) throw cutShort(length, this.end - this.at);
  }

  /** Moves past `length` bytes, and returns where they begin. */
  take(length: number): number {
    const { at } = this;
    this.demand(length);
    this.at = at + length;
    return at;
  }

  /** Moves past `prefix` if it comes next. */
  skip(prefix: readonly number[]): boolean {
    const found = this.buffer.startsWith(prefix, this.at, this.end);
    if (found) this.at += prefix.length;
    return found;
  }

  byte(): number {
    return this.bytes[this.take(1)];
  }

  int(): number {
    return this.view.getInt32(this.take(4));
  }

  long(): bigint {
    return this.view.getBigInt64(this.take(8));
  }

  flag(): boolean {
    const byte = this.byte();
    if (byte > 1) throw damaged("a flag of 0 or 1", byte);
    return byte === 1;
  }

  /** A number of things that each take `leastBytes` or more. The message has room for that many. */
  count(leastBytes: number): number {
    const count = this.int();
    if (count < 0) throw damaged("a count", count);
    this.demand(count * leastBytes);
    return count;
  }

  /** Goes a level down, until `leave`. */
  enter(): void {
    if (++this.#depth > MAX_DEPTH) throw tooDeep();
  }

  leave(): void {
    this.#depth--;
  }

  finish(): void {
    if (this.at === this.end) return;
    const advice = "the writer's type may differ from this one";
    throw new Fault("malformed", "the end of the message", moreBytes(this.end - this.at), advice);
  }
}

function moreBytes(count: number): string {
  return `${count} more byte${count === 1 ? "" : "s"}`;
}

function cutShort(needed: number, left: number): Fault {
  const fault = damaged(moreBytes(needed), `${left} and then the end of the message`);
  fault.incomplete = true;
  return fault;
}
