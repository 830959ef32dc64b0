import type { Frame } from "../framing/frame.ts";

/** A huge input is taken this much at a time, so that a batch stays small. */
export const SLICE_BYTES = 64 * 1024;

/** A source as the driver sees it: `read` it, `feed` what came, and take the `next` message until there is none. */
export interface MessageReader {
  /** Waits for the source's next input, or its end. */
  read(): Promise<void>;
  /** Moves a slice of that input into the buffer. Returns its size. */
  feed(): number;
  /** The next message, the end marker, or `undefined` when what was fed holds no more. */
  next(): Frame | "end" | undefined;
  /** Whether there is input left to feed. */
  readonly hasInput: boolean;
  /** Whether the source has ended. */
  readonly ended: boolean;
  /** The offset of the first byte that no message has taken. */
  readonly offset: number;
  /** The last message, if it was too large and may still be in the middle of being dropped. */
  readonly oversized?: Frame;
}
