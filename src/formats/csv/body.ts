// The rows below the header: which are records, and which must wait for a later one.
import { SPACE } from "../../bytes/ascii.ts";
import type { Frame } from "../../framing/frame.ts";
import type { TapeReader } from "../../kernel/tape_reader.ts";
import type { Cells } from "./cells.ts";
import type { CsvFormat } from "./format.ts";
import { type Look, Lookahead } from "./lookahead.ts";
import { isFence } from "./opening.ts";
import { RowDetails } from "./row_details.ts";
import type { RowFramer } from "./row_framer.ts";
import type { Table } from "./table.ts";
import { labelOf } from "./totals.ts";

export class Body {
  readonly details: RowDetails;
  readonly #table: Table;
  readonly #rows: RowFramer;
  readonly #fenced: boolean;
  /** Rows with no header come from programs, which add no totals. */
  readonly #totals: "skip" | "keep" | "refuse";
  #proof: Lookahead | undefined = undefined;
  /** The offsets of the last rows that waited, since each comes by again. */
  #waitedForProof = -1;
  #waitedForEnd = -1;
  #isLast = false;

  constructor(format: CsvFormat, table: Table, rows: RowFramer, fenced: boolean, tape?: TapeReader) {
    this.details = new RowDetails(format, table, rows.cells, tape);
    this.#table = table;
    this.#rows = rows;
    this.#fenced = fenced;
    this.#totals = format.options.totals ?? (table.layout.header ? "refuse" : "keep");
  }

  /** For the row that was framed last: its frame, if it is a record or an error, or else what it waits for. */
  judge(frame: Frame, cells: Cells): Frame | Lookahead | "skip" {
    const table = this.#table;
    if ((!beginsWithText(cells) && table.isGap(cells)) || this.#closesFence(frame, cells)) return "skip";
    frame.details = this.details;

    const afterMark = this.#rows.followsMark(frame);
    const header = table.layout.again?.compare(cells, afterMark);
    if (header === "moved") {
      const reason = "this row is a header with other columns, or in another order: read each file by itself";
      return frame.fail("invalid", reason);
    }
    if (header && (afterMark || !table.fits(cells))) return "skip";

    const label = this.#totals === "keep" ? undefined : labelOf(cells);
    if (label) {
      if (label === "label" && this.#totals === "skip") return "skip";
      if (this.#waitedForEnd !== frame.offset) return this.#waitForEnd(frame);
      if (this.#isLast && this.#totals === "skip") return "skip";
      if (this.#isLast) {
        return frame.reject(
          "invalid",
          'the last row looks like one of totals: set totals to "skip" or "keep"',
        );
      }
    }
    return this.#waitedForProof !== frame.offset && table.needsProof(cells)
      ? this.#waitForProof(frame)
      : frame;
  }

  #closesFence(frame: Frame, cells: Cells): boolean {
    return this.#fenced && isFence(frame, cells.dialect);
  }

  #waitForEnd(frame: Frame): Lookahead {
    this.#waitedForEnd = frame.offset;
    this.#isLast = true;
    return new Lookahead(this.#rows.fork(), frame, (row, cells) => {
      this.#isLast = !row.error && (cells.isEmpty || this.#closesFence(row, cells));
      return this.#isLast ? "more" : "enough";
    });
  }

  #waitForProof(frame: Frame): Lookahead {
    this.#waitedForProof = frame.offset;
    if (this.#proof?.carriesOnFor(frame)) return this.#proof;
    const table = this.#table;
    const rows = this.#rows.fork();
    const look: Look = (row, cells) => {
      if (row.error || table.layout.again?.compare(cells, rows.followsMark(row)) === "moved") {
        return "barrier";
      }
      table.learnFrom(cells);
      return table.habits.wantsProof ? "more" : "enough";
    };
    return this.#proof = new Lookahead(rows, frame, look);
  }
}

/** A quick way to see that most rows are not empty. */
function beginsWithText({ buffer, spans }: Cells): boolean {
  return spans[1] > spans[0] && buffer.bytes[spans[0]] > SPACE;
}
