import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Frame } from "./frame.ts";

/** @internal A framer, as far as a finder moves it on. */
export interface LineCounter {
  /** The line that the input's first unconsumed byte is on. */
  line: number;
}

/** @internal A stream, as far as a finder gives it records. */
export interface Taker {
  /** Takes a record, with its message's position and size. Returns whether it wants another. */
  take(record: unknown, offset: number, line: number, size: number): boolean;
}

/**
 * @internal A decoder that finds the usual messages as it parses them, many at a time. A framer asks it between
 * messages, and reads for itself whatever it does not find or the framer does not like.
 */
export interface Finder {
  /**
   * The message at the start of `input`, in one of the layouts of `layouts.ts`. It consumes nothing, and gives the
   * same frame every time.
   */
  find(input: ByteBuffer, layout: number, framer: LineCounter): Frame | undefined;
  /** Its name and id, if it is an event that has them. */
  readonly event?: string;
  readonly id?: string;
  /** Consumes it. With `leads`, the framer need not see those after it that have no name or id. */
  consume(leads: boolean): void;
  /** Consumes those for as long as they are good, and weighs each anew. It leaves the frame at the last that it gave. */
  follow(taker: Taker): void;
  /**
   * Forgets what it has found, and says whether that was most of what it was asked for. It must be called before
   * the stream returns, waits, or adds to its input.
   */
  close(): boolean;
}
