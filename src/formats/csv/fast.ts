// Joins the CSV kernel to a stream's framer.
import { isSpace } from "../../bytes/ascii.ts";
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import type { LineCounter } from "../../framing/finder.ts";
import type { Frame } from "../../framing/frame.ts";
import { ROWS } from "../../framing/layouts.ts";
import type { Assemble } from "../../kernel/assembler.ts";
import { MESSAGE_FIRST_CELL, MESSAGE_FIRST_TEXT } from "../../kernel/csv_layout.ts";
import { compileKernel, words } from "../../kernel/memory.ts";
import { TapeFinder } from "../../kernel/tape_finder.ts";
import { inBuffer, TapeReader } from "../../kernel/tape_reader.ts";
import { columnsOf } from "./columns.ts";
import { NONE } from "./dialect.ts";
import type { CsvFormat } from "./format.ts";
import type { HeaderAgain } from "./header_again.ts";
import { KERNEL_BYTES } from "./kernel_bytes.ts";
import { NO_CELL, type Table } from "./table.ts";
import { beginsLikeTotals } from "./totals.ts";

// V8 treats a module's own constants as known, which it does not do for imports.
const entries = words;
const FIRST_CELL = MESSAGE_FIRST_CELL;

const kernel = /* @__PURE__ */ compileKernel(KERNEL_BYTES);

/** Returns `undefined` where Wasm is refused. */
export function rowFinder(
  format: CsvFormat,
  maxBytes: number,
  valuesAreRecords: boolean,
): RowFinder | undefined {
  return kernel && new RowFinder(format, new RowPlan(), maxBytes, valuesAreRecords);
}

/** A stream has its finder before its header has shown the columns. */
class RowPlan {
  readonly kernel = kernel!;
  readonly layouts = 1 << ROWS;
  table!: () => number;
  input!: ByteBuffer;
  record!: Assemble;
  again: HeaderAgain | undefined = undefined;

  /** Whether the row's first bytes show that it is no header and no row of totals. The kernel takes no gap. */
  isSurelyRecord(entry: number): boolean {
    return entries[entry + FIRST_CELL] < 0 || !this.#mayBeOther(entry);
  }

  #mayBeOther(entry: number): boolean | undefined {
    return beginsLikeTotals(this.input, inBuffer(entries[entry + MESSAGE_FIRST_TEXT])) ||
      this.again?.mayBeTitle(this.input, inBuffer(entries[entry + FIRST_CELL]));
  }

  readonly assemble: Assemble = (entry) => this.isSurelyRecord(entry) ? this.record(entry) : undefined;
}

/** Finds the rows that `Body` would take for records at once, and that can teach nothing about their file. */
export class RowFinder extends TapeFinder {
  readonly format: CsvFormat;
  readonly tape: TapeReader;
  readonly #plan: RowPlan;
  #table: Table | undefined = undefined;

  constructor(format: CsvFormat, plan: RowPlan, maxBytes: number, valuesAreRecords: boolean) {
    const tape = new TapeReader(plan);
    super(tape, maxBytes, valuesAreRecords);
    this.format = format;
    this.tape = tape;
    this.#plan = plan;
  }

  /** Readies it for the rows of `table`, and returns whether the kernel can read those. */
  open(input: ByteBuffer, table: Table): boolean {
    const { dialect, layout } = this.#table = table;
    const cells = layout.positions.filter((cell) => cell !== NO_CELL);
    const trimsQuotes = dialect.trim && isSpace(dialect.quote);
    const suits = dialect.escape === NONE && dialect.encoding.step === 1 && !trimsQuotes &&
      new Set(cells).size === cells.length;
    const record = suits && layout.assembler?.();
    if (record) Object.assign(this.#plan, { table: columnsOf(table), input, record, again: layout.again });
    return !!record;
  }

  /** A batch with RAW cells does not count as found, so that its stream gives others their turn as often. */
  override close(): boolean {
    const isQuick = super.close() && !this.#table!.hadRawCell;
    if (this.#table) this.#table.hadRawCell = false;
    return isQuick;
  }

  /** Consumes the row at the start of `input`, if it is one of those. */
  take(input: ByteBuffer, framer: LineCounter): Frame | undefined {
    const frame = this.find(input, ROWS, framer);
    if (!frame || !this.#plan.isSurelyRecord(this.entry)) return;
    this.consume(true);
    return frame;
  }
}
