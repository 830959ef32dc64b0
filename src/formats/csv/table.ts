import { isCallbackFault } from "../../callback_fault.ts";
import { badMessage, DeserializationError } from "../../errors.ts";
import type { Assemble } from "../../kernel/assembler.ts";
import type { Mismatch } from "../../types/mismatch.ts";
import { Scale, useScale } from "../../weight.ts";
import { type Cells, MAX_COLUMNS } from "./cells.ts";
import { type Dialect, NONE } from "./dialect.ts";
import { Habits } from "./habits.ts";
import type { HeaderAgain } from "./header_again.ts";
import type { CsvReadingOptions } from "./options.ts";
import type { FieldReader, ReadRow } from "./row_reader.ts";

/** In place of the position of a column that the file lacks. */
export const NO_CELL = MAX_COLUMNS;

/** Where a stream's fields are. */
export interface ColumnMap {
  readonly read: ReadRow;
  /** Gives what does the same from the kernel's tape, if anything can. */
  readonly assembler?: () => Assemble | undefined;
  /** One for each field. */
  readonly readers: readonly FieldReader[];
  /** What reads every further cell, where the record is a list. */
  readonly rest?: FieldReader;
  /** For each field, the position of its cell. */
  readonly positions: readonly number[];
  /** How many cells a row must have. */
  readonly least: number;
  /** How many of its cells may be filled. */
  readonly most: number;
  /** The header's cells, if there is a header. */
  readonly header?: readonly string[];
  readonly again?: HeaderAgain;
  /** Whether the header has quotes around every cell, needed or not, so that those of an empty row mean nothing. */
  readonly quotesAll?: boolean;
  /** Whether every field has a null or may be absent, so that a row of empty cells is a record. */
  readonly takesNulls: boolean;
  /** What to add to an error about a row's width. */
  readonly advice?: string;
  /** What to add to an error about a value. */
  readonly valueAdvice?: string;
}

/** What one stream has shown of its rows. Every record of the stream is read through it. */
export class Table {
  readonly dialect: Dialect;
  readonly layout: ColumnMap;
  readonly habits: Habits;
  /** Whether the kernel has left a cell of this batch to the text readers, which take far longer. */
  hadRawCell = false;
  /** For each cell that may be filled, the number of the field that reads it, or -1. */
  readonly #fieldAt: number[];
  readonly #hasNumbers: boolean;
  readonly #hasDates: boolean;
  /** The cells that are read as numbers or dates, in order. */
  readonly #provers: number[];

  /** Throws an `unsupported` error if the cells cannot be told apart before they are decoded. */
  constructor(dialect: Dialect, layout: ColumnMap, options: CsvReadingOptions) {
    const { delimiter, quote, escape, encoding } = dialect;
    if (![delimiter, quote, escape].every((unit) => encoding.isDistinct(unit))) {
      const reason = `in ${encoding.name}, the delimiter, quote or escape is also part of other characters`;
      throw new DeserializationError("unsupported", `${reason}: convert the file to UTF-8`);
    }
    this.dialect = dialect;
    this.layout = layout;
    this.habits = new Habits(delimiter, options);
    const all = layout.rest ? [...layout.readers, layout.rest] : layout.readers;
    this.#hasNumbers = all.some((reader) => reader.hasNumbers);
    this.#hasDates = all.some((reader) => reader.hasDates);
    this.#fieldAt = new Array(layout.most === NO_CELL && !layout.header ? 0 : layout.most).fill(-1);
    for (const [field, cell] of layout.positions.entries()) {
      if (cell < this.#fieldAt.length) this.#fieldAt[cell] = field;
    }
    this.#provers = layout.positions
      .filter((cell, field) => cell < this.#fieldAt.length && (all[field].hasNumbers || all[field].hasDates))
      .sort((a, b) => a - b);
  }

  /** The row's record. Throws what is wrong with it. */
  decode(cells: Cells): unknown {
    if (!this.#hasWidth(cells)) throw cells.fault ?? this.#wrongWidth(cells);
    return this.layout.read(cells, this);
  }

  /** Throws the error for a cell that does not fit. */
  refuse(mismatch: Mismatch): never {
    const error = mismatch.toError();
    const { valueAdvice } = this.layout;
    throw valueAdvice ? badMessage("invalid", error.reason + valueAdvice, error) : error;
  }

  /** Whether a cell of the row has two readings, and nothing so far, in this row or another, decides. */
  needsProof(cells: Cells): boolean {
    const { habits } = this;
    habits.wantsMark = habits.wantsOrder = false;
    this.learnFrom(cells);
    return habits.wantsProof;
  }

  /** Reads the row's numbers and dates for what they prove, in the file's order so that the type's has no say. */
  learnFrom(cells: Cells): void {
    const { habits, layout: { readers, rest } } = this;
    const marks = this.#hasNumbers && habits.mark === NONE;
    const orders = this.#hasDates && habits.order === undefined;
    if (!(marks || orders) || !this.#hasWidth(cells)) return;
    const provers = this.#provers;
    for (let i = 0; i < (rest ? cells.count : provers.length); i++) {
      const cell = rest ? i : provers[i];
      const reader = rest ? readers[cell] ?? rest : readers[this.#fieldAt[cell]];
      if (cell < cells.count && reader.mayProve(cells, cell, marks, orders)) {
        this.#survey(reader, cells, cell);
      }
    }
  }

  /** Apart from its loop, where the closure would cost an allocation for every cell. */
  #survey(reader: FieldReader, cells: Cells, cell: number): void {
    attempt(() => reader.readBare(cells, cell, this.habits));
  }

  /** Whether the row reads without an error, in either reading of a cell that has two. */
  fits(cells: Cells): boolean {
    const { habits } = this;
    const { mark, order } = habits;
    habits.onTrial = true;
    const fits = this.#hasWidth(cells) && attempt(() => this.layout.read(cells, this));
    Object.assign(habits, { onTrial: false, mark, order });
    return fits;
  }

  /** Whether the row is empty, and no record. Excel leaves such rows behind, and PostgreSQL writes nulls so. */
  isGap(cells: Cells): boolean {
    if (cells.fault || !cells.isEmpty) return false;
    const { header, least, most, takesNulls, quotesAll } = this.layout;
    const full = cells.count >= (header ? least : most);
    const quoted = cells.hasQuotes && !(quotesAll && cells.count > 1);
    const meant = quoted || (full && takesNulls) || (!header && cells.count > 1);
    return !(meant && this.fits(cells));
  }

  #hasWidth(cells: Cells): boolean {
    const { least, most, header } = this.layout;
    if (cells.fault !== undefined || cells.count < least) return false;
    // Empty cells at the end are harmless, unless a delimiter in some text has pushed the last value along.
    return cells.count <= most || cells.filled <= (header && cells.count > header.length ? least : most);
  }

  #wrongWidth(cells: Cells): DeserializationError {
    const { least, most, header, advice = "" } = this.layout;
    const short = cells.count < least;
    const expected = short || header ? least : most;
    const wanted = `${expected} cell${expected === 1 ? "" : "s"}${header ? " as in the header" : ""}`;
    const got = short ? cells.count : `${cells.filled}; text that holds the delimiter needs quotes`;
    const reason = `expected ${wanted}, got ${got}`;
    return badMessage("malformed", reason + advice, { incomplete: short });
  }
}

/** Reads something only to look at it. Whatever is wrong is reported when the row is read for its record. */
function attempt(read: () => unknown): boolean {
  const outer = useScale(new Scale());
  try {
    read();
    return true;
  } catch (error) {
    return isCallbackFault(error); // A fault of the user's code must come out, so the row must be read.
  } finally {
    useScale(outer);
  }
}
