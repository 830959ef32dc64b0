import { asciiIn } from "../../bytes/quick_text.ts";
import { SPACE, TAB } from "../../bytes/ascii.ts";
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import type { DeserializationError } from "../../errors.ts";
import { ESCAPED, MAX_COLUMNS, NOT_ASCII, QUOTED } from "../../kernel/csv_layout.ts";
import type { Dialect } from "./dialect.ts";

export { ESCAPED, MAX_COLUMNS, NOT_ASCII, QUOTED };

/** How many numbers of `spans` each cell takes. */
export const SPAN = 3;

/** As PostgreSQL and MySQL write control characters. */
const ESCAPE_LETTERS: Readonly<Record<string, string>> = {
  "0": "\0",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  Z: "\x1a",
};
/** Pieces are joined this many at a time, since each takes far more memory than its text. */
const MAX_PIECES = 1024;

/** One row, as the places of its cells in a buffer. It is valid until the next row is scanned into it. */
export class Cells {
  readonly buffer: ByteBuffer;
  dialect: Dialect;
  /** For each cell, where its text starts and ends, within any quotes, and its flags. */
  spans: Int32Array = new Int32Array(4 * SPAN);
  count = 0;
  /** Why the row cannot be read. */
  fault: DeserializationError | undefined = undefined;
  /** Whether the kernel has read this row, whose cells are then not recorded. */
  isOnTape = false;

  constructor(buffer: ByteBuffer, dialect: Dialect) {
    this.buffer = buffer;
    this.dialect = dialect;
  }

  /** Adds a cell. The caller holds the row to `MAX_COLUMNS`. */
  push(start: number, end: number, flags: number): void {
    const at = this.count++ * SPAN;
    if (at === this.spans.length) {
      const spans = new Int32Array(Math.min(at * 4, MAX_COLUMNS * SPAN));
      spans.set(this.spans);
      this.spans = spans;
    }
    this.spans[at] = start;
    this.spans[at + 1] = end;
    this.spans[at + 2] = flags;
  }

  isQuoted(cell: number): boolean {
    return (this.spans[cell * SPAN + 2] & QUOTED) !== 0;
  }

  /** Whether the cell holds nothing but spaces and tabs. */
  isBlank(cell: number): boolean {
    const { encoding } = this.dialect;
    for (let i = this.spans[cell * SPAN]; i < this.spans[cell * SPAN + 1]; i += encoding.step) {
      const unit = encoding.unitAt(this.buffer, i);
      if (unit !== SPACE && unit !== TAB) return false;
    }
    return true;
  }

  /** Whether a space stands between the cell and the delimiter before it, in a dialect that trims. */
  isPadded(cell: number): boolean {
    const { encoding } = this.dialect;
    const before = this.spans[cell * SPAN] - encoding.step * (this.isQuoted(cell) ? 2 : 1);
    return cell > 0 && encoding.unitAt(this.buffer, before) === SPACE;
  }

  /** The number of cells, less the blank ones at the end. */
  get filled(): number {
    let { count } = this;
    while (count > 0 && this.isBlank(count - 1)) count--;
    return count;
  }

  get isEmpty(): boolean {
    return this.every((cell) => this.isBlank(cell));
  }

  get hasQuotes(): boolean {
    return !this.every((cell) => !this.isQuoted(cell));
  }

  every(test: (cell: number) => boolean): boolean {
    for (let cell = 0; cell < this.count; cell++) if (!test(cell)) return false;
    return true;
  }

  /** The cell's text with its escapes left in. */
  rawText(cell: number): string {
    const { spans, buffer } = this;
    const at = cell * SPAN;
    if (spans[at + 2] & NOT_ASCII) return this.dialect.encoding.text(buffer, spans[at], spans[at + 1]);
    return asciiIn(buffer, spans[at], spans[at + 1], buffer.end);
  }

  text(cell: number): string {
    const text = this.rawText(cell);
    return this.spans[cell * SPAN + 2] & ESCAPED ? this.#unescape(text, this.isQuoted(cell)) : text;
  }

  /** The cell's trimmed text, for comparing with known words. Bad bytes are reported when it is read as a value. */
  title(cell: number): string {
    try {
      return this.text(cell).trim();
    } catch {
      return "\ufffd";
    }
  }

  /** `trim` drops byte-order marks too. */
  trimmedTexts(): string[] {
    return Array.from({ length: this.count }, (_, cell) => this.text(cell).trim());
  }

  #unescape(text: string, quoted: boolean): string {
    const { quote, escape } = this.dialect;
    const pieces = [];
    let done = "";
    let from = 0;
    for (let i = 0; i < text.length - 1; i++) {
      const unit = text.charCodeAt(i);
      if (unit !== escape && !(quoted && unit === quote)) continue;
      const next = text[++i];
      pieces.push(text.slice(from, i - 1), ESCAPE_LETTERS[next] ?? next);
      from = i + 1;
      if (pieces.length >= MAX_PIECES) done += pieces.splice(0).join("");
    }
    pieces.push(text.slice(from));
    return done + pieces.join("");
  }
}
