import { COMMA, DOT } from "../../bytes/ascii.ts";
import type { DateOrder } from "../../text/spelled_times.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { NONE } from "./dialect.ts";
import type { CsvReadingOptions } from "./options.ts";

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

  get wantsProof(): boolean {
    return (this.wantsMark && this.mark === NONE) || (this.wantsOrder && this.order === undefined);
  }
}
