import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Finder } from "./finder.ts";
import type { Frame } from "./frame.ts";

/** What follows the buffered bytes: more of the same chunk, another chunk, or nothing. */
export type Boundary = "none" | "chunk" | "end";

/** What a framer knows about its stream. */
export interface FramerOptions {
  /** The most that one message may hold. */
  readonly maxMessageBytes: number;
  /** The source's Content-Type, if it has one. */
  readonly contentType?: string;
  /** The schema's records are JSON arrays, so an array is not a list of records. */
  readonly recordsAreArrays?: boolean;
  /** Counts something that the framer passes over without an error, such as a blank line, in `stats.skipped`. */
  readonly onSkipped?: () => void;
}

/** Cuts one stream into messages. It is synchronous and does no I/O. */
export interface Framer {
  /**
   * Returns the next message in `input` and consumes it, or `undefined` to ask for more bytes, or `"end"`
   * when the sender has marked the end of the stream. It is called until it returns no message. Bytes that
   * are left at the end of the input are a `truncated` error, and whatever it throws is fatal.
   */
  next(input: ByteBuffer, boundary: Boundary): Frame | "end" | undefined;
  /** It enforces `maxMessageBytes` itself, so that it can go on past a large message. */
  readonly enforcesLimit?: boolean;
  /** Where the next message begins, if the framer has already consumed some of it. */
  readonly pendingOffset?: number;
  /** The Content-Type under which the rest of the input, sent by itself, reads as it does here. */
  readonly resumeAs?: string;
  /** @internal Takes a finder to ask between messages. */
  useFinder?(finder: Finder): void;
  /** A buffer of its own, if it has one. The stream counts its memory, and shrinks it between messages. */
  readonly buffer?: ByteBuffer;
}

/** Puts one stream's messages into the form that the matching {@link Framer} reads. */
export interface FrameWriter {
  /** The pieces that carry `message`. Throws a TypeError if the framing cannot carry it. */
  write(message: Uint8Array): Uint8Array[];
  /** The pieces that close a stream that ended well. */
  end?(): Uint8Array[];
}

/** A way to find messages in bytes. It holds no state, so one serves any number of streams. */
export interface Framing {
  /** Makes the reading side of one stream. */
  createFramer(options: FramerOptions): Framer;
  /** Makes the writing side of one stream. */
  createWriter?(options?: Pick<FramerOptions, "recordsAreArrays">): FrameWriter;
  /** A stream that stops without its end marker is `truncated`, unless `requireEnd` says otherwise. */
  readonly requiresEnd?: boolean;
  /** Every line feed ends a message, so reading may start after any one. */
  readonly lineDelimited?: boolean;
}
