import { COMMA, DOT } from "../../bytes/ascii.ts";
import type { DateOrder } from "../../text/spelled_times.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { NONE } from "./dialect.ts";
import type { CsvReadingOptions } from "./options.ts";

const CARRIED = /;\s*(?:decimal=(comma|point)|dates=(dmy|mdy))\b/g;

/** For a cell that has two readings, or that goes against the rest of its file. */
export class Doubt extends Mismatch {}

/** A file's one decimal mark and one date order, as far as the options or its cells have proved them. */
export class Habits {
  readonly delimiter: number;
  /** The decimal mark's byte, or `NONE`. */
  mark: number;
  order: DateOrder | undefined;
  /** Whether a cell had two readings for want of each. */
  wantsMark = false;
  wantsOrder = false;
  /** While a dialect is only being tried, either reading of a cell will do. */
  onTrial = false;

  constructor(delimiter: number, { decimalMark, dateOrder }: CsvReadingOptions) {
    this.delimiter = delimiter;
    this.mark = decimalMark === undefined ? NONE : decimalMark === "." ? DOT : COMMA;
    this.order = dateOrder;
  }

  /** Takes over what `carriedIn` has put on a Content-Type, where the options leave it open. */
  resume(contentType: string): void {
    for (const [, mark, order] of contentType.matchAll(CARRIED)) {
      if (mark && this.mark === NONE) this.mark = mark === "comma" ? COMMA : DOT;
      this.order ??= order as DateOrder | undefined;
    }
  }

  /** The Content-Type with what is known so far, which the rest of the file may not prove again. */
  carriedIn(contentType: string): string | undefined {
    const mark = this.mark === NONE ? "" : `; decimal=${this.mark === COMMA ? "comma" : "point"}`;
    const known = mark + (this.order ? `; dates=${this.order}` : "");
    return known ? contentType.replace(CARRIED, "") + known : undefined;
  }

  get wantsProof(): boolean {
    return (this.wantsMark && this.mark === NONE) || (this.wantsOrder && this.order === undefined);
  }
}
