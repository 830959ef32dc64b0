import type { MessageContext } from "../errors.ts";
import type { Frame } from "../framing/frame.ts";

/** Records in order, and where each came from. */
export class Batch<T> {
  readonly records: T[] = [];
  /** Each record's frame. Its bytes are gone: only its position, size and weight are still valid. */
  readonly frames: Frame[] = [];
  /** For each message that was set aside among them, how many of the records came before it. */
  readonly rejections: number[] = [];
  /** The size of their messages, and the memory that they take. */
  weight = 0;

  /** The position and details of a record's message. */
  contextAt(i: number): MessageContext {
    return this.frames[i].context;
  }
}
