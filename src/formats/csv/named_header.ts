import { DeserializationError } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Cells } from "./cells.ts";
import { ANY, type Dialect, NONE } from "./dialect.ts";
import type { CsvFormat } from "./format.ts";
import { isComment, readingsOf, tableUnder } from "./readings.ts";
import { split } from "./scanner.ts";
import { failedAt, type Found, type Search } from "./search.ts";

const BEGINS_LIKE_VALUE = /^\P{L}?\d/u;

/** The header is the first row that names the type's fields, with whichever delimiter it does so. */
export class NamedHeaderSearch implements Search {
  failure?: Frame;
  readonly #format: CsvFormat;
  #mostFound = -1;
  #titles = 0;
  #afterEmpty = false;
  /** For each delimiter, the fullest row so far and how many cells it fills. */
  readonly #fullest = new Map<number, { filled: number; line: number }>();
  /** A row that named a field, and whether one as full has followed it with no gap since. */
  #otherHeader?: { filled: number; line: number; hasRows?: boolean };

  constructor(format: CsvFormat) {
    this.#format = format;
  }

  offer(frame: Frame, dialect: Dialect, afterBlank: boolean): Found | Frame | "skip" {
    const { names, form } = this.#format;
    // A single column has no delimiter, so its `1,5` is one cell.
    const readings = readingsOf(frame, dialect, NONE);
    if (dialect.delimiter === ANY && readings[0].count > 1) {
      readings.push(split(frame, { ...dialect, delimiter: NONE }));
    }
    const { cells, titles, match } = readings
      .map((cells) => {
        const titles = cells.trimmedTexts();
        return { cells, titles, match: names.match(titles) };
      })
      .reduce((best, each) => each.match.found > best.match.found ? each : best);

    const { found, missing, repeated, positions } = match;
    if (afterBlank || this.#afterEmpty) this.#otherHeader = undefined;
    const complete = found > 0 && missing.length === 0;
    if (complete && cells.fault) return failedAt(frame, cells.fault);
    if (complete && !repeated) {
      return this.#tableAbove(frame, cells, afterBlank || this.#afterEmpty) ??
        { table: tableUnder(cells, positions, this.#format), row: "header" };
    }
    if (found > this.#mostFound) {
      this.#mostFound = found;
      this.failure = failedAt(frame, names.explain(titles, match));
    }
    // A title such as `Date,2026-01-31` may name fields too, but it has their values beside them.
    const isHeader = found > 0 && !titles.some((title) => BEGINS_LIKE_VALUE.test(title));
    if (complete || (isHeader && found > 1 && found * 2 >= form.fields.length)) return this.failure!;
    this.#afterEmpty = cells.isEmpty;
    if (this.#afterEmpty || isComment(frame, dialect)) return "skip";
    this.#titles++;
    const filled = Math.max(...readings.map(countFilled));
    if (this.#otherHeader) this.#otherHeader.hasRows ||= filled >= this.#otherHeader.filled;
    else if (isHeader && filled > 1) this.#otherHeader = { filled: countFilled(cells), line: frame.line };
    for (const reading of readings) this.#noteTitle(frame, reading);
    return "skip";
  }

  #noteTitle({ line }: Frame, cells: Cells): void {
    const { delimiter } = cells.dialect;
    const filled = countFilled(cells);
    if (filled > (this.#fullest.get(delimiter)?.filled ?? 0)) this.#fullest.set(delimiter, { filled, line });
  }

  /** A row as full as the header, or as another header above it, is no title but a row of a table. */
  #tableAbove(frame: Frame, header: Cells, setApart: boolean): Frame | undefined {
    // Any title is as full as one column, but a single row that stands apart is no table.
    if (header.filled === 1 && this.#titles === 1 && setApart) return;
    const other = this.#otherHeader?.hasRows ? this.#otherHeader : undefined;
    const above = other ?? this.#fullest.get(header.dialect.delimiter) ?? this.#fullest.get(NONE);
    if (!above || (!other && above.filled < countFilled(header))) return;
    const { reason, path } = this.failure!.error!;
    const why = `line ${above.line} is too full to be a title above the header at line ${frame.line}`;
    this.failure!.error = new DeserializationError("invalid", `${why}, and ${reason}`, { path });
    return this.failure;
  }
}

function countFilled(cells: Cells): number {
  let filled = 0;
  for (let cell = 0; cell < cells.count; cell++) if (!cells.isBlank(cell)) filled++;
  return filled;
}
