import { ByteBuffer } from "../bytes/byte_buffer.ts";
import { Frame } from "../framing/frame.ts";
import { type MessageReader, SLICE_BYTES } from "./message_reader.ts";
import type { Message, MessageSource } from "./source.ts";

/** The most buffer that is kept while the source is silent. A Durable Object may have thousands of quiet sockets. */
const IDLE_BYTES = 16 * 1024;

/** Reads a source of whole messages. They share a buffer, a slice at a time, since decoders work in one. */
export class WholeMessageReader implements MessageReader {
  ended = false;
  readonly midMessage = false;
  readonly #input = new ByteBuffer();
  readonly #source: MessageSource;
  readonly #limit: number;
  #messages: readonly Message[] = [];
  /** How many of those are in the buffer, and how many have been given. */
  #fed = 0;
  #given = 0;
  /** Where the next message begins, unless it has an offset of its own. */
  #offset: number;

  constructor(source: MessageSource, limit: number, offset: number) {
    this.#source = source;
    this.#limit = limit;
    this.#offset = offset;
  }

  get offset(): number {
    return this.#messages[this.#given]?.offset ?? this.#offset;
  }

  get hasInput(): boolean {
    return this.#fed < this.#messages.length;
  }

  async read(): Promise<void> {
    const messages = await this.#source.readMessages();
    if (messages) this.#messages = messages;
    else this.ended = true;
  }

  get capacity(): number {
    const { size } = this.#nextSlice();
    return this.hasInput ? this.#input.capacityFor(size) : this.#input.bytes.length;
  }

  shrink(all?: boolean): void {
    this.#offset = this.offset;
    this.#messages = [];
    this.#fed = this.#given = 0;
    this.#input.start = this.#input.end;
    this.#input.shrink(all ? 0 : IDLE_BYTES);
  }

  feed(): number {
    const { end, size } = this.#nextSlice();
    let total = 0;
    this.#input.reserve(size);
    while (this.#fed < end) {
      const { bytes } = this.#messages[this.#fed++];
      this.#input.put(bytes.length > this.#limit ? bytes.subarray(0, this.#limit) : bytes);
      total += bytes.length;
    }
    return total;
  }

  /** The messages to feed next, and the room that they need. Only the start of one that is too large is kept. */
  #nextSlice(): { end: number; size: number } {
    let end = this.#fed;
    let size = 0;
    while (end < this.#messages.length && size < SLICE_BYTES) {
      size += Math.min(this.#messages[end++].bytes.length, this.#limit);
    }
    return { end, size };
  }

  next(): Frame | undefined {
    if (this.#given === this.#fed) return;
    const { bytes, size = bytes.length, offset, details, error } = this.#messages[this.#given++];
    const input = this.#input;
    const frame = Frame.take(input, input.start, input.start + Math.min(bytes.length, this.#limit));
    frame.offset = offset ?? this.#offset;
    frame.details = details;
    frame.error = error;
    this.#offset = frame.offset + (offset === undefined ? bytes.length : 1);
    return size > this.#limit ? frame.rejectTooLarge(this.#limit) : frame;
  }
}
