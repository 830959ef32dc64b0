import { DeserializationError, type ErrorCode, type MessageContext } from "../errors.ts";
import type { ByteBuffer } from "../bytes/byte_buffer.ts";

/** How much of a message that is too large goes on its error. */
const EXCERPT_BYTES = 1024;

/** One message: `buffer.bytes[start..end)`, borrowed until the framer is next called. */
export class Frame {
  /** Holds the message. */
  readonly buffer: ByteBuffer;
  /** The message's first byte in `buffer.bytes`. */
  readonly start: number;
  /** Just past its last byte. */
  end: number;
  /** Where the message begins in the stream, with any prefix. */
  offset: number;
  /** Its first line, from 1, in a text format; otherwise 0. */
  line = 0;
  /** Its number. The stream sets it. */
  index = 0;
  /** What else goes into its {@link MessageContext}. */
  details: Readonly<Record<string, unknown>> | undefined = undefined;
  /** Only the end of the input closed it, so a message that stops short was cut. */
  unterminated = false;
  /** Why it must not be decoded. */
  error: DeserializationError | undefined = undefined;
  /** Whether that error leaves no way to find the next message. */
  fatal = false;

  /** A frame that begins at the buffer's first unconsumed byte. It consumes nothing. */
  constructor(buffer: ByteBuffer, start: number, end: number) {
    this.buffer = buffer;
    this.start = start;
    this.end = end;
    this.offset = buffer.base + buffer.start;
  }

  /** The message at `[start, end)`. Consumes `input` up to `next`, past any delimiter. */
  static take(input: ByteBuffer, start: number, end: number, next: number = end): Frame {
    const frame = new Frame(input, start, end);
    input.start = next;
    return frame;
  }

  /** The message's position and details. */
  get context(): MessageContext {
    return contextOf(this.index, this.offset, this.line, this.details);
  }

  /** A copy of the message. */
  copy(): Uint8Array {
    return this.buffer.bytes.slice(this.start, this.end);
  }

  /** Marks the message as bad. `onError` may set it aside, if the code allows. */
  reject(code: ErrorCode, reason: string): this {
    this.error = new DeserializationError(code, reason);
    return this;
  }

  /** Marks the message as the one that ends the stream with an error, whatever `onError` says. */
  fail(code: ErrorCode, reason: string): this {
    this.fatal = true;
    return this.reject(code, reason);
  }

  /** Marks the message as over `maxMessageBytes`, and keeps only its start. */
  rejectTooLarge(limit: number): this {
    this.end = Math.min(this.end, this.start + Math.min(limit, EXCERPT_BYTES));
    return this.reject("too_large", `the message is larger than maxMessageBytes (${limit})`);
  }
}

export function contextOf(
  index: number,
  offset: number,
  line: number,
  details: Frame["details"],
): MessageContext {
  return line ? { index, offset, line, ...details } : { index, offset, ...details };
}
