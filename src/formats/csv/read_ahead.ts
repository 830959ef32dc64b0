import { DeserializationError } from "../../errors.ts";
import { SPACE } from "../../bytes/ascii.ts";
import type { Cells } from "./cells.ts";
import type { ReadAhead } from "./generated.ts";
import type { HeaderAgain } from "./header_again.ts";
import type { Table } from "./table.ts";
import { beginsLikeTotals } from "./totals.ts";

/** After giving up this much more often than not, the generated reader rests for `REST_ROWS`. */
const MAX_CREDIT = 32;
const REST_ROWS = 1024;

/** Runs the generated reader on one stream's rows, for as long as that pays. */
export class AheadReader {
  readonly #read: ReadAhead;
  readonly #table: Table;
  readonly #again: HeaderAgain | undefined;
  /** Below zero, it counts the rows of a rest. */
  #credit = MAX_CREDIT;

  constructor(read: ReadAhead, table: Table) {
    this.#read = read;
    this.#table = table;
    this.#again = table.layout.again;
  }

  /** Returns where the row that begins the buffer ends, if it has been read, or else -1. */
  tryRow(cells: Cells): number {
    if (this.#credit < 0) {
      if (++this.#credit === 0) this.#credit = MAX_CREDIT;
      return -1;
    }
    let end = -1;
    try {
      if (isSurelyRecord(cells, this.#again)) end = this.#read(cells, this.#table);
    } catch (error) {
      if (!(error instanceof DeserializationError)) throw error; // Bad bytes, which the plain decoder reports.
    }
    if (end >= 0) {
      if (this.#credit < MAX_CREDIT) this.#credit++;
    } else if (--this.#credit < 0) this.#credit = -REST_ROWS;
    return end;
  }
}

/** Whether the row's first bytes show that it is no comment, gap, header or row of totals. */
function isSurelyRecord(
  { buffer, dialect: { delimiter, quote, comment } }: Cells,
  again?: HeaderAgain,
): boolean {
  const { bytes } = buffer;
  const start = bytes[buffer.start] === quote ? buffer.start + 1 : buffer.start;
  const first = bytes[start];
  return first > SPACE && first !== delimiter && first !== quote && first !== comment &&
    !beginsLikeTotals(buffer, start) && !again?.mayBeTitle(buffer, start);
}
