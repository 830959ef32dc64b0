import { clip, DeserializationError } from "../../errors.ts";
import { TAB } from "../../bytes/ascii.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Cells } from "./cells.ts";
import type { Dialect } from "./dialect.ts";
import type { CsvFormat } from "./format.ts";
import { readingsOf, tableUnder } from "./readings.ts";
import { failedAt, type Found, type Search } from "./search.ts";
import type { Table } from "./table.ts";

/** What exports put above a table: `# Source`, `Exported: today`, or the fence of a Markdown block. */
const NOTE = /^(#\s|```)|: /;
/** A note that stays one, even with a comma in it. */
const LABELLED_COMMENT = /^#\s.*: /;
const LETTER = /\p{L}/u;

/** Finds a header that no field names can be matched against. A row of one cell above it is a title. */
export class UnnamedHeaderSearch implements Search {
  failure?: Frame;
  readonly #format: CsvFormat;
  /** A first row of one cell. Only the next row shows whether it is a title or the header of one column. */
  #lone?: { table: Table; text: string; padded: boolean };
  /** Whether that row and the next both looked like titles, so that only a wider row can be the header. */
  #severalTitles = false;

  constructor(format: CsvFormat) {
    this.#format = format;
  }

  offer(frame: Frame, dialect: Dialect, afterBlank: boolean): Found | Frame | undefined {
    const { byPosition: { least, positions }, options } = this.#format;
    const readings = readingsOf(frame, dialect);
    const cells = readings.find((each) => each.filled === least && !each.fault && least > 1) ??
      readings.reduce((best, each) => likelihood(each) > likelihood(best) ? each : best);
    const { filled, count } = cells;
    const titles = cells.trimmedTexts();
    const header = (): Found | Frame =>
      cells.fault
        ? failedAt(frame, cells.fault)
        : { table: tableUnder(cells, positions, this.#format), row: "header" };
    const fail = (reason: string) => failedAt(frame, new DeserializationError("malformed", reason));

    if (filled < least) {
      this.failure ??= fail(`no header has ${least} cells: see the header and delimiter options`);
      return;
    }
    if (least > 0 || options.skipRows !== undefined) return header();

    const lone = this.#lone;
    const [text] = titles;
    const unclear = () =>
      fail(
        `"${clip(lone?.text ?? text)}" could be a title or the header of one column: ` +
          "set skipRows to the number of rows above the header",
      );
    if (filled > 1 && !LABELLED_COMMENT.test(text)) {
      if (!lone) return header();
      const wasTitle = lone.padded || afterBlank || lone.text.includes(" ");
      return wasTitle && titles.some((title) => LETTER.test(title)) ? header() : unclear();
    }
    if (lone) {
      const couldBeHeader = LETTER.test(text) || (filled === 0 && !lone.padded);
      const setApart = lone.padded || ((afterBlank || filled === 0) && lone.text.includes(" "));
      if (!couldBeHeader || !setApart) return { table: lone.table, row: "record" };
      this.failure ??= unclear();
      this.#lone = undefined;
      this.#severalTitles = true;
    } else if (NOTE.test(text)) {
      this.failure ??= unclear();
    } else if (!this.#severalTitles) {
      this.failure = undefined;
      this.#lone = { table: tableUnder(cells, positions, this.#format), text, padded: count > 1 };
    }
  }
}

/** A mark with a space after it is more likely punctuation than a delimiter, and a tab is seldom text. */
function likelihood(cells: Cells): number {
  if (cells.fault) return 0;
  let score = cells.dialect.delimiter === TAB ? 1.25 : 1;
  for (let cell = 1; cell < cells.count; cell++) score += cells.isPadded(cell) ? 0.01 : 1;
  return score;
}
