import { DeserializationError, ForeignError } from "../errors.ts";
import { ByteBuffer } from "../bytes/byte_buffer.ts";
import { Frame } from "../framing/frame.ts";
import type { Boundary, Framer } from "../framing/framer.ts";
import { type MessageReader, SLICE_BYTES } from "./message_reader.ts";
import type { ByteSource } from "./source.ts";

/** What a framer that leaves the limit to us may buffer beside a message, as its prefix or delimiter. */
const FRAMING_BYTES = 16;

/** Feeds a stream's chunks to its framer, and holds any framer to the rules on size and on a cut end. */
export class ByteReader implements MessageReader {
  readonly #input = new ByteBuffer();
  readonly #source: ByteSource;
  readonly #framer: Framer;
  readonly #limit: number;
  #boundary: Boundary = "none";
  /** What is left of the current chunk. */
  #rest?: Uint8Array;
  /** The last message, if the framer found it bad. */
  #lastBad?: Frame;
  /** Where it stood when it let go of its buffers. */
  #lastOffset?: number;

  constructor(source: ByteSource, framer: Framer, limit: number, offset: number) {
    this.#input.base = offset;
    this.#source = source;
    this.#framer = framer;
    this.#limit = limit;
  }

  get offset(): number {
    return this.#lastOffset ?? this.#framer.pendingOffset ?? this.#input.base + this.#input.start;
  }

  get oversized(): Frame | undefined {
    return !this.ended && this.#lastBad?.error?.code === "too_large" ? this.#lastBad : undefined;
  }

  get hasInput(): boolean {
    return this.#rest !== undefined;
  }

  get ended(): boolean {
    return this.#boundary === "end";
  }

  get midMessage(): boolean {
    return this.#input.length > 0 || this.#framer.pendingOffset !== undefined;
  }

  get capacity(): number {
    const input = this.#input;
    const own = this.#rest ? input.capacityFor(Math.min(this.#rest.length, SLICE_BYTES)) : input.bytes.length;
    return own + (this.#framer.buffer?.bytes.length ?? 0);
  }

  shrink(all?: boolean): void {
    if (all) {
      this.#lastOffset ??= this.offset;
      this.#rest = undefined;
    }
    for (const buffer of [this.#input, this.#framer.buffer]) {
      if (all && buffer) buffer.start = buffer.end;
      buffer?.shrink(all ? 0 : undefined);
    }
  }

  async read(): Promise<void> {
    this.#rest = await this.#source.read();
    if (!this.#rest) this.#boundary = "end";
  }

  feed(): number {
    const rest = this.#rest!;
    const last = rest.length <= SLICE_BYTES;
    this.#input.append(last ? rest : rest.subarray(0, SLICE_BYTES));
    this.#rest = last ? undefined : rest.subarray(SLICE_BYTES);
    this.#boundary = last ? "chunk" : "none";
    if (last) this.#source.release?.();
    return last ? rest.length : SLICE_BYTES;
  }

  next(): Frame | "end" | undefined {
    const input = this.#input;
    let frame;
    try {
      frame = this.#framer.next(input, this.#boundary);
    } catch (cause) {
      frame = new Frame(input, input.start, input.start);
      frame.error = cause instanceof DeserializationError ? cause : new ForeignError(cause);
      frame.fatal = true;
      return frame;
    }
    if (frame === "end") return frame;
    if (frame && (frame.error || this.#lastBad)) this.#lastBad = frame.error && frame;
    if (!this.#framer.enforcesLimit) {
      const size = frame ? frame.end - frame.start : input.length - FRAMING_BYTES;
      if (size > this.#limit) {
        frame ??= new Frame(input, input.start, input.end);
        frame.fatal = true;
        return frame.rejectTooLarge(this.#limit);
      }
    }
    if (frame || this.#boundary !== "end" || input.length === 0) return frame;
    return new Frame(input, input.start, input.end).fail("truncated", "the input ended inside a message");
  }
}
