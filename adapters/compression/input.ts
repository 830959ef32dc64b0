import { DeserializationError } from "../../src/errors.ts";
import { joinBytes } from "../../src/bytes/join.ts";
import type { Pacer } from "../../src/stream/pacer.ts";
import type { ByteSource } from "../../src/stream/source.ts";

/** The most that an engine is given at once. */
const SLICE_BYTES = 64 * 1024;
/**
 * `node:zlib` never lets another task run, so its work is paced. Input has a cost of its own, since any amount of
 * it can stand for no output at all.
 */
const WORK = { perStep: 16_000, perByteRead: 2 };

/** The compressed bytes, read on demand. What its methods return is borrowed until the next call. */
export class CompressedInput {
  /** What the errors call these bytes. */
  format = "compressed";
  readonly #source: ByteSource;
  readonly #pacer: Pacer;
  #unread: Uint8Array = new Uint8Array();
  #offset = 0;
  #ended = false;

  constructor(source: ByteSource, pacer: Pacer) {
    this.#pacer = pacer;
    this.#source = source;
  }

  /** The next bytes, left unread: `atLeast` of them or more, unless the input ends first. */
  async peek(atLeast = 1): Promise<Uint8Array> {
    if (this.#pacer.due) await this.#pacer.turn();
    while (this.#unread.length < atLeast && !this.#ended) {
      // The source may reuse its chunk.
      const kept = this.#unread.length ? Uint8Array.from(this.#unread) : undefined;
      const chunk = await this.#source.read();
      this.#ended = !chunk;
      const pieces = [kept, chunk].filter((piece) => piece !== undefined);
      this.#unread = pieces.length === 1 ? pieces[0] : joinBytes(pieces);
    }
    return this.#unread.subarray(0, SLICE_BYTES);
  }

  /** The same, where the format calls for that many. */
  async need(atLeast = 1): Promise<Uint8Array> {
    const bytes = await this.peek(atLeast);
    if (bytes.length < atLeast) throw this.truncated();
    return bytes;
  }

  async atEnd(): Promise<boolean> {
    return (await this.peek()).length === 0;
  }

  /** Whether these bytes come next. It waits for no more than it takes to tell. */
  async startsWith(magic: readonly number[]): Promise<boolean> {
    for (const [i, byte] of magic.entries()) if ((await this.peek(i + 1))[i] !== byte) return false;
    return true;
  }

  /** Throws unless these bytes come next. A part of them is a cut. */
  async expect(magic: readonly number[]): Promise<void> {
    for (const [i, byte] of magic.entries()) if ((await this.need(i + 1))[i] !== byte) throw this.foreign();
  }

  /** Moves past bytes that have been peeked at. */
  advance(count: number): void {
    this.#unread = this.#unread.subarray(count);
    this.#offset += count;
    this.#pacer.add(WORK.perStep + count * WORK.perByteRead);
  }

  /** Reads a field of a few bytes. */
  async take(count: number): Promise<Uint8Array> {
    const bytes = await this.need(count);
    this.advance(count);
    return bytes.subarray(0, count);
  }

  /** Reads past any number of bytes, and keeps none. */
  async skip(count: number): Promise<void> {
    while (count > 0) {
      const step = Math.min(count, (await this.need()).length);
      this.advance(step);
      count -= step;
    }
  }

  /** Reads up to the first byte that passes `test`, or to the end. */
  async skipUntil(test: (byte: number) => boolean): Promise<void> {
    for (let bytes; (bytes = await this.peek()).length;) {
      const found = bytes.findIndex(test);
      this.advance(found < 0 ? bytes.length : found);
      if (found >= 0) return;
    }
  }

  truncated(): DeserializationError {
    return new DeserializationError("truncated", `the input ended inside the ${this.format} data`);
  }

  damaged(detail: string, cause?: unknown): DeserializationError {
    return new DeserializationError("malformed", `the ${this.format} data is damaged: ${detail}`, { cause });
  }

  needsDictionary(): DeserializationError {
    return new DeserializationError("unsupported", `the ${this.format} data needs a dictionary`);
  }

  /** The error for bytes that stand where a stream or a member should begin or the input end. */
  foreign(): DeserializationError {
    const reason = this.#offset === 0
      ? `the input is not ${this.format}`
      : `something else follows the ${this.format} data, at byte ${this.#offset} of the compressed input`;
    return new DeserializationError("malformed", reason);
  }
}

export function littleEndian(bytes: Uint8Array): number {
  return bytes.reduceRight((value, byte) => value * 256 + byte, 0);
}
