import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Frame } from "./frame.ts";

/**
 * @internal A decoder that finds the usual messages as it parses them, many at a time. A framer asks it between
 * messages, and reads for itself whatever it does not find or the framer does not like.
 */
export interface Finder {
  /**
   * The message at the start of `input`, which is on that `line` and has one of the layouts in `layouts.ts`. It
   * consumes nothing, and gives the same frame every time.
   */
  find(input: ByteBuffer, layout: number, line: number): Frame | undefined;
  /** Consumes that message. Returns the line that the input is then on. */
  consume(input: ByteBuffer): number;
  /** Its name and id, if it is an event that has them. */
  readonly event?: string;
  readonly id?: string;
  /**
   * Forgets what it has found, and says whether that was most of what it was asked for. It must be called before
   * the stream returns, waits, or adds to its input.
   */
  close(): boolean;
}
