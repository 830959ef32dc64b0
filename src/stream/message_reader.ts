import type { Frame } from "../framing/frame.ts";

/** A huge input is taken this much at a time, so that a batch stays small. */
export const SLICE_BYTES = 64 * 1024;

/** A source as the driver sees it: `read` it, `feed` what came, and take the `next` message until there is none. */
export interface MessageReader {
  /** Waits for the source's next input, or its end. `shrink` comes first. */
  read(): Promise<void>;
  /** Moves a slice of that input into the buffer. Returns its size. */
  feed(): number;
  /** The next message, the end marker, or `undefined` when what was fed holds no more. */
  next(): Frame | "end" | undefined;
  /** Gives back memory that a large message took; with `all`, every buffer, since nothing more will be read. */
  shrink(all?: boolean): void;
  /** The memory that its buffers take, once the next slice, if there is one, has been fed. */
  readonly capacity: number;
  /** Whether it holds a part of a message. */
  readonly midMessage: boolean;
  /** Whether there is input left to feed. */
  readonly hasInput: boolean;
  /** Whether the source has ended. */
  readonly ended: boolean;
  /** The offset of the first byte that no message has taken. */
  readonly offset: number;
  /** The last message, if it was too large and may still be in the middle of being dropped. */
  readonly oversized?: Frame;
}
