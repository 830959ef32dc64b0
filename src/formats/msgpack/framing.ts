import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { Frame } from "../../framing/frame.ts";
import type { Boundary, Framer, Framing } from "../../framing/framer.ts";
import { Header, NOT_MESSAGE_PACK } from "./header.ts";

/** MessagePack values back to back. */
export function backToBack(): Framing {
  return {
    createFramer: ({ maxMessageBytes }) => new ValueFramer(maxMessageBytes),
    createWriter: () => ({ write: (message) => [message] }),
  };
}

class ValueFramer implements Framer {
  readonly enforcesLimit = true;
  readonly #limit: number;
  readonly #header = new Header();
  /** Where the next header is, from the buffer's start. It may lie beyond the bytes so far. */
  #scanned = 0;
  /** The values that the message still owes. Finding its end takes no stack, however deep it nests. */
  #owed = 1;
  /** The message was too large, and the rest of it is being dropped. */
  #dropping = false;

  constructor(limit: number) {
    this.#limit = limit;
  }

  next(input: ByteBuffer, boundary: Boundary): Frame | undefined {
    while (true) {
      const fault = this.#scan(input);
      if (fault) return fault;
      if (this.#owed > 0 || this.#scanned > input.length) break;
      const frame = Frame.take(input, input.start, input.start + this.#scanned);
      const dropped = this.#dropping;
      this.#scanned = 0;
      this.#owed = 1;
      this.#dropping = false;
      if (!dropped) return frame;
    }
    if (!this.#dropping) return;
    this.#drop(input);
    if (boundary === "end") {
      return new Frame(input, input.start, input.start).fail("truncated", "the input ended inside a message");
    }
  }

  /** Passes headers until the message has them all, or the bytes run out, or it shows a fault. */
  #scan(input: ByteBuffer): Frame | undefined {
    const header = this.#header;
    while (this.#owed > 0 && header.read(input, input.start + this.#scanned, input.end)) {
      if (header.family === "unused") {
        if (this.#dropping) this.#drop(input);
        return new Frame(input, input.start, input.start + this.#scanned + 1).fail(
          "malformed",
          NOT_MESSAGE_PACK,
        );
      }
      const headerEnd = this.#scanned + header.size;
      this.#scanned = headerEnd + header.payload;
      this.#owed += header.children - 1;
      // Each value takes a byte at least, so a claim is refused before any of its bytes are awaited.
      if (!this.#dropping && this.#scanned + this.#owed > this.#limit) {
        this.#dropping = true;
        return new Frame(input, input.start, input.start + headerEnd).rejectTooLarge(this.#limit);
      }
    }
  }

  #drop(input: ByteBuffer): void {
    const count = Math.min(this.#scanned, input.length);
    input.start += count;
    this.#scanned -= count;
  }
}
