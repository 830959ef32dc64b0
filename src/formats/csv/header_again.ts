// Files joined end to end, and reports in pages, have a header again further down.
import { CR, LF, SPACE } from "../../bytes/ascii.ts";
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { type Cells, SPAN } from "./cells.ts";
import type { Dialect } from "./dialect.ts";
import { type FieldNames, simplify } from "./field_names.ts";

const UNDERSCORE = 0x5f;
const HYPHEN = 0x2d;
const HASHED_BYTES = 64;

/** Knows a table's header when it comes again, in any order or letter case. */
export class HeaderAgain {
  readonly #names: FieldNames;
  readonly #titles: readonly string[];
  readonly #known: ReadonlySet<string>;
  readonly #positions: readonly number[];
  readonly #opensWithQuote: boolean;
  readonly #dialect: Dialect;
  /** For each first byte, a bit for each second one. */
  readonly openings = new Int32Array(256);
  /** Of the titles' bytes, so that a usual row is ruled out before any text is made of it. */
  readonly #hashes = new Set<number>();

  constructor(header: Cells, titles: readonly string[], names: FieldNames) {
    this.#names = names;
    this.#titles = titles.slice(0, header.filled).map(simplify);
    this.#known = new Set(this.#titles);
    this.#positions = names.match(titles).positions;
    this.#opensWithQuote = header.isQuoted(0);
    this.#dialect = header.dialect;
    for (let cell = 0; cell < this.#titles.length; cell++) {
      const start = header.spans[cell * SPAN];
      const { bytes } = header.buffer;
      const second = /^[a-z]{2}/i.test(titles[cell]) ? 1 << (bytes[start + 1] & 31) : -1;
      this.openings[bytes[start] | 0x20] |= second;
      this.#hashes.add(this.#hash(header.buffer, start));
    }
  }

  /** Hot code: whether the cell whose text begins at `start` may be one of the titles. */
  mayBeTitle(buffer: ByteBuffer, start: number): boolean {
    const { bytes } = buffer;
    return (this.openings[bytes[start] | 0x20] >>> bytes[start + 1] & 1) === 1 &&
      this.#hashes.has(this.#hash(buffer, start));
  }

  /** Whether the row is the header again, and if so whether its columns are where they were. */
  compare(cells: Cells, afterMark: boolean): "same" | "moved" | undefined {
    const inBytes = cells.dialect.encoding.step === 1 && !afterMark;
    if (!inBytes || this.mayBeTitle(cells.buffer, cells.spans[0])) {
      return this.#compareTexts(cells, afterMark);
    }
  }

  #compareTexts(cells: Cells, afterMark: boolean): "same" | "moved" | undefined {
    // Quotes that the header lacks are how a writer says that these words are values, unless it quotes all.
    if (cells.fault || (cells.isQuoted(0) && !this.#opensWithQuote && !afterMark && !quotesAll(cells))) {
      return;
    }
    if (!afterMark && !this.#known.has(simplify(cells.title(0)))) return;

    const texts = Array.from({ length: cells.filled }, (_, cell) => cells.title(cell));
    const titles = texts.map(simplify);
    if (sameTexts(titles, this.#titles)) return "same";
    // Under the `0,1` that pandas writes for columns with no names, `1,0` is a record.
    if (!/\p{L}/u.test(titles.join(""))) return;
    if (titles.length === this.#titles.length && sameTexts(titles.toSorted(), this.#titles.toSorted())) {
      return "moved";
    }
    const { found, missing, repeated, positions } = this.#names.match(texts);
    if (found < 2 || missing.length > 0 || repeated) {
      // A mark begins another file, whose header may have lost or gained a column.
      return afterMark && titles.some((title) => /\p{L}/u.test(title) && this.#known.has(title))
        ? "moved"
        : undefined;
    }
    return positions.every((cell, field) => cell === this.#positions[field]) ? "same" : "moved";
  }

  /** Of the bytes up to the cell's end, less what `simplify` ignores. */
  #hash({ bytes, end }: ByteBuffer, start: number): number {
    const { delimiter, quote } = this.#dialect;
    let hash = 0;
    for (let i = start, stop = Math.min(end, start + HASHED_BYTES); i < stop; i++) {
      const byte = bytes[i];
      if (byte === delimiter || byte === quote || byte === LF || byte === CR) break;
      if (byte > SPACE && byte !== UNDERSCORE && byte !== HYPHEN) {
        hash = (hash * 31 + (byte | 0x20)) & 0xffffff;
      }
    }
    return hash;
  }
}

/** Whether each of several cells has quotes, and none has them for the spaces around its text. */
function quotesAll(cells: Cells): boolean {
  const isTrim = (cell: number) => cells.title(cell) !== "\ufffd" && cells.title(cell) === cells.text(cell);
  return cells.count > 1 && cells.every((cell) => cells.isQuoted(cell) && isTrim(cell));
}

function sameTexts(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((text, i) => text === b[i]);
}
