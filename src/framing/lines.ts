import { CR, isSpace, LF } from "../bytes/ascii.ts";
import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Finder } from "./finder.ts";
import { Frame } from "./frame.ts";
import type { Boundary, Framer, FramerOptions, FrameWriter, Framing } from "./framer.ts";
import { LINES } from "./layouts.ts";
import { BOM, passTextStart } from "./text_start.ts";

/** Options for `Framing.lines`. */
export interface LinesOptions {
  /** Whether a line of only white space is a message. The default is false. */
  readonly keepBlank?: boolean;
}

export function lines({ keepBlank = false }: LinesOptions = {}): Framing {
  return {
    createFramer: (options) => new LineFramer(options, keepBlank),
    createWriter: lineWriter,
    lineDelimited: true,
  };
}

function lineWriter(): FrameWriter {
  let count = 0;
  return {
    write(message) {
      if (message.includes(LF) || message.at(-1) === CR) {
        throw new TypeError(
          "Cannot write a message with a line break as a line: use Framing.lengthPrefixed()",
        );
      }
      // A reader drops the first byte-order mark, so a record that begins with one needs another before it.
      const marked = count++ === 0 && BOM.every((byte, i) => byte === message[i]);
      return marked ? [Uint8Array.from(BOM), message, Uint8Array.of(LF)] : [message, Uint8Array.of(LF)];
    },
  };
}

class LineFramer implements Framer {
  readonly enforcesLimit = true;
  line = 1;
  readonly #limit: number;
  readonly #keepBlank: boolean;
  readonly #onSkipped?: () => void;
  #finder?: Finder;
  #started = false;
  /** How many of the unconsumed bytes are known to hold no line feed. */
  #scanned = 0;
  /** The current line was too large, and the rest of it is being dropped. */
  #dropping = false;

  constructor({ maxMessageBytes, onSkipped }: FramerOptions, keepBlank: boolean) {
    this.#limit = maxMessageBytes;
    this.#onSkipped = onSkipped;
    this.#keepBlank = keepBlank;
  }

  useFinder(finder: Finder): void {
    this.#finder = finder;
  }

  next(input: ByteBuffer, boundary: Boundary): Frame | undefined {
    if (!(this.#started ||= passTextStart(input, boundary))) return;
    while (input.start < input.end) {
      // A line that comes in many small pieces must not be parsed again for each.
      const found = !this.#dropping && 2 * this.#scanned < input.length &&
        this.#finder?.find(input, LINES, this);
      if (found) {
        this.#finder!.consume(true);
        this.#scanned = 0;
        return found;
      }
      const { bytes, start } = input;
      const feed = input.indexOf(LF, start + this.#scanned);
      const next = feed < 0 ? input.end : feed + 1;
      let end = feed < 0 ? input.end : feed;
      if (end > start && bytes[end - 1] === CR) end--;
      const tooLarge = end - start > this.#limit;
      const dropped = this.#dropping;
      if (feed < 0 && boundary !== "end" && !tooLarge && !dropped) {
        this.#scanned = input.length;
        return;
      }

      const frame = Frame.take(input, start, end, next);
      frame.line = feed < 0 ? this.line : this.line++;
      frame.unterminated = feed < 0;
      this.#scanned = 0;
      this.#dropping = feed < 0;
      if (dropped) continue;
      if (tooLarge) return frame.rejectTooLarge(this.#limit);
      if (this.#keepBlank || !isBlank(bytes, start, end)) return frame;
      this.#onSkipped?.();
    }
  }
}

function isBlank(bytes: Uint8Array, start: number, end: number): boolean {
  while (start < end && isSpace(bytes[start])) start++;
  return start === end;
}
