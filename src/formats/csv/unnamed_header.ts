import { clip, DeserializationError } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Cells } from "./cells.ts";
import type { Dialect } from "./dialect.ts";
import type { CsvFormat } from "./format.ts";
import type { Look } from "./lookahead.ts";
import { isComment, readingsOf, tableUnder, twoDelimiters } from "./readings.ts";
import { split } from "./scanner.ts";
import { failedAt, type Found, type Search } from "./search.ts";
import type { Table } from "./table.ts";

const LETTER = /\p{L}/u;
const NUMBER = /^[^\p{L}]*\d[^\p{L}]*$/u;

/** One way to split the row that may be the header. */
interface Candidate {
  readonly dialect: Dialect;
  readonly least: number;
  readonly most: number;
  /** Whether a space follows its first delimiter. */
  readonly padded: boolean;
}

/**
 * Finds a header that no field names can be matched against. A row of one cell is the header of one column,
 * unless the rows around it prove it to be a title.
 */
export class UnnamedHeaderSearch implements Search {
  failure?: Frame;
  readonly #format: CsvFormat;
  /** A first row of one cell, with its table if it can still be the header. */
  #lone?: { table?: Table; text: string; isPhrase: boolean };
  /** Whether the row above is a comment, or is filled out with empty cells. */
  #afterSureTitle = false;
  #candidates: Candidate[] = [];
  #numberBelow = false;

  constructor(format: CsvFormat) {
    this.#format = format;
  }

  /** The rows below decide between two delimiters, and a number in the first shows that words above it are titles. */
  lookBelow(frame: Frame, dialect: Dialect): Look | undefined {
    const { least } = this.#format.byPosition;
    const wide = readingsOf(frame, dialect).filter((cells) =>
      !cells.fault && cells.filled >= Math.max(least, 2)
    );
    const exact = wide.filter((cells) => cells.filled === least);
    this.#candidates = (exact.length > 0 ? exact : wide)
      .map((cells) => ({
        dialect: cells.dialect,
        least: cells.filled,
        most: cells.count,
        padded: cells.isPadded(1),
      }));
    this.#numberBelow = false;
    if (this.#candidates.length < (this.#lone ? 1 : 2) || isComment(frame, dialect)) return;

    return (row, { isEmpty }) => {
      if (row.error || isEmpty) return "more";
      const fitting = this.#candidates.filter(({ dialect, least, most, padded }) => {
        const cells = split(row, dialect);
        if (cells.fault || cells.count < least || cells.filled > most) return false;
        this.#numberBelow ||= !cells.every((cell) => !NUMBER.test(cells.title(cell)));
        // The comma of `Price, EUR` is not that of `1,50`.
        return !padded || cells.isPadded(1);
      });
      if (fitting.length > 0) this.#candidates = fitting;
      return this.#candidates.length > 1 ? "more" : "enough";
    };
  }

  offer(frame: Frame, dialect: Dialect, afterBlank: boolean): Found | Frame | "skip" | "held" {
    const { byPosition: { least, positions }, options } = this.#format;
    const readings = readingsOf(frame, dialect);
    const candidates = this.#candidates;
    const cells = candidates.length > 0
      ? split(frame, candidates[0].dialect)
      : readings.find((each) => !each.fault) ?? readings[0];
    const { filled, count } = cells;
    const titles = cells.trimmedTexts();
    const table = () => tableUnder(cells, positions, this.#format);
    const fail = (reason: string) => failedAt(frame, new DeserializationError("malformed", reason));
    const header = (): Found | Frame => {
      if (candidates.length > 1) return failedAt(frame, twoDelimiters("the header", candidates));
      return cells.fault ? failedAt(frame, cells.fault) : { table: table(), row: "header" };
    };

    if (filled < least) {
      this.failure ??= fail(`no header has ${least} cells: see the header and delimiter options`);
      return "skip";
    }
    if (least > 0 || options.skipRows !== undefined) return header();

    const lone = this.#lone;
    const [text] = titles;
    const unclear = () =>
      fail(
        `"${clip(lone?.text ?? text)}" could be a title or the header of one column: ` +
          "set skipRows to the number of rows above the header",
      );
    const comment = isComment(frame, dialect);
    const isNote = text.includes(": ") && !cells.isQuoted(0);
    if (comment && isNote && !lone) {
      this.failure ??= unclear();
      return "skip";
    }
    if (filled > 1 && !(comment && isNote)) {
      return !lone || this.#isHeader(cells, afterBlank) ? header() : unclear();
    }
    if (lone?.table) {
      const setApart = this.#afterSureTitle || (lone.isPhrase && (afterBlank || filled === 0));
      if (!setApart || (filled > 0 && !LETTER.test(text))) return { table: lone.table, row: "record" };
    }
    this.#afterSureTitle = comment || count > 1;
    // A note such as `Exported: today` may have further ones below it, so only a wider row can settle that.
    if (!lone && !comment && !isNote) {
      this.failure = undefined;
      this.#lone = { table: table(), text, isPhrase: text.includes(" ") && !cells.isQuoted(0) };
      return "held";
    }
    this.failure ??= unclear();
    this.#lone = { text: lone?.text ?? text, isPhrase: true };
    return "skip";
  }

  /** Whether a row of several cells is no value of one column, such as `Smith, John`. */
  #isHeader(cells: Cells, afterBlank: boolean): boolean {
    const isWords = cells.every((cell) => !NUMBER.test(cells.title(cell)));
    if (this.#afterSureTitle) return true;
    const setApart = afterBlank && this.#lone!.text.includes(" ") &&
      LETTER.test(cells.trimmedTexts().join(""));
    return (setApart || (isWords && this.#numberBelow)) && cells.every((cell) => !cells.isPadded(cell));
  }
}
