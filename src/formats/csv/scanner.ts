// Finds a row's cells and its end, in any dialect, and can stop at any byte to wait for more.
import { badMessage } from "../../errors.ts";
import { CR, LF, SPACE, TAB } from "../../bytes/ascii.ts";
import type { Frame } from "../../framing/frame.ts";
import { Cells, ESCAPED, MAX_COLUMNS, NOT_ASCII, QUOTED, SPAN } from "./cells.ts";
import { ANY, type Dialect, USUAL_DELIMITERS } from "./dialect.ts";

type State = "before cell" | "bare" | "quoted" | "at quote" | "after quotes" | "comment";

/** Scans one row into `cells`. Its positions count from the row's start, which may move between calls. */
export class RowScanner {
  /** How far it has come. Once `scan` is true, where the row ends. */
  length = 0;
  /** How many line breaks lie within the row. */
  breaks = 0;
  readonly #cells: Cells;
  #state: State = "before cell";
  #escaping = false;
  #previous = 0;
  #cellStart = 0;
  #cellEnd = 0;
  #flags = 0;
  /** Where the row would end, and after how many breaks, if the open quote were a mistake. */
  #firstBreak?: { length: number; breaks: number };
  /** Whether the last quote stands where a cell could begin. */
  #quoteCouldOpen = false;

  constructor(cells: Cells) {
    this.#cells = cells;
    cells.count = 0;
    cells.fault = undefined;
  }

  get inQuotes(): boolean {
    return this.#state === "quoted";
  }

  get isComment(): boolean {
    return this.#state === "comment";
  }

  /** Goes on up to `stop`, in the row that starts at `start`. Returns whether it came to the row's end. */
  scan(start: number, stop: number): boolean {
    const { buffer, dialect: { encoding } } = this.#cells;
    for (; start + this.length + encoding.step <= stop; this.length += encoding.step) {
      const unit = encoding.unitAt(buffer, start + this.length);
      if (this.#take(unit)) return true;
      this.#previous = unit;
    }
    return false;
  }

  /** Closes the last cell, and makes the cells' places those in the buffer. */
  finish(start: number): void {
    const cells = this.#cells;
    if (this.inQuotes || this.#escaping) {
      const reason = this.inQuotes ? "a quote is never closed" : "an escape has nothing after it";
      cells.fault = badMessage("malformed", reason, { incomplete: true });
    }
    this.#closeCell();
    for (let at = 0; at < cells.count * SPAN; at += SPAN) {
      cells.spans[at] += start;
      cells.spans[at + 1] += start;
    }
  }

  /** Returns whether the row has ended. */
  #take(unit: number): boolean {
    const { quote, escape, comment, trim, encoding: { step } } = this.#cells.dialect;
    const state = this.#state;
    const isBreak = unit === LF || unit === CR;
    if (state === "comment") return isBreak;

    if (this.#escaping || state === "quoted") {
      if (isBreak) this.#countBreak(unit);
      if (unit === quote && !this.#escaping) this.#meetQuote();
      else this.#addText(unit, unit === escape && !this.#escaping);
    } else if (isBreak) {
      return true;
    } else if (this.#isDelimiter(unit)) {
      this.#closeCell();
    } else if (state === "at quote" && unit === quote) {
      this.#state = "quoted";
      this.#flags |= ESCAPED;
      this.#addText(unit, false);
    } else if (state === "at quote" || state === "after quotes") {
      if (unit !== SPACE && unit !== TAB) return this.#strayQuote(unit);
      this.#state = "after quotes";
    } else if (trim && (unit === SPACE || unit === TAB)) {
      if (state === "before cell") this.#cellStart = this.#cellEnd = this.length + step;
    } else if (state === "before cell" && unit === quote) {
      this.#state = "quoted";
      this.#flags = QUOTED;
      this.#cellStart = this.#cellEnd = this.length + step;
    } else if (unit === comment && this.length === 0) {
      this.#state = "comment";
    } else {
      this.#state = "bare";
      this.#addText(unit, unit === escape);
    }
    return false;
  }

  #isDelimiter(unit: number): boolean {
    const { delimiter, quote, escape, comment } = this.#cells.dialect;
    if (delimiter !== ANY) return unit === delimiter;
    return USUAL_DELIMITERS.includes(unit) && unit !== quote && unit !== escape && unit !== comment;
  }

  #addText(unit: number, isEscape: boolean): void {
    const { step } = this.#cells.dialect.encoding;
    if (unit > 0x7f || step > 1) this.#flags |= NOT_ASCII;
    if (isEscape) this.#flags |= ESCAPED;
    this.#escaping = isEscape;
    this.#cellEnd = this.length + step;
  }

  #countBreak(unit: number): void {
    if (this.inQuotes) this.#firstBreak ??= { length: this.length, breaks: this.breaks };
    if (unit === CR || this.#previous !== CR) this.breaks++;
  }

  #meetQuote(): void {
    const before = this.#previous;
    this.#state = "at quote";
    this.#quoteCouldOpen = before === LF || before === CR || this.#isDelimiter(before) ||
      (before === SPACE && this.#cells.dialect.trim);
  }

  /** Text follows what should have been a closing quote. Returns whether the row has ended. */
  #strayQuote(unit: number): boolean {
    // If this quote opens a cell of a later row, the one before it was never closed, and the lines between
    // are rows of their own. Otherwise they may be the text of a cell, and must not be taken for records.
    const unclosed = this.#quoteCouldOpen && this.#firstBreak;
    const problem = unclosed ? "opens a quote and does not close it" : "has text after its closing quote";
    this.#cells.fault ??= badMessage(
      "malformed",
      `cell ${this.#cells.count + 1} ${problem}: double a quote that is text, or set quote or escape`,
    );
    this.#state = "bare";
    if (unit > 0x7f) this.#flags |= NOT_ASCII;
    if (!unclosed) return false;
    this.length = unclosed.length;
    this.breaks = unclosed.breaks;
    return true;
  }

  #closeCell(): void {
    const cells = this.#cells;
    if (cells.count < MAX_COLUMNS) {
      cells.push(this.#cellStart, this.#cellEnd, this.#flags);
    } else {
      const reason = `the row is wider than the limit of ${MAX_COLUMNS} cells`;
      cells.fault ??= badMessage("too_large", reason);
    }
    if (!this.isComment) this.#state = "before cell";
    this.#cellStart = this.#cellEnd = this.length + cells.dialect.encoding.step;
    this.#flags = 0;
    this.#firstBreak = undefined;
  }
}

/** The cells of a frame that is one row. */
export function split({ buffer, start, end }: Frame, dialect: Dialect): Cells {
  const cells = new Cells(buffer, dialect);
  const scanner = new RowScanner(cells);
  const endsEarly = scanner.scan(start, end);
  scanner.finish(start);
  if (endsEarly) cells.fault ??= badMessage("malformed", "a line break stands outside quotes");
  return cells;
}
