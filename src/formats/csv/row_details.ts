import { DeserializationError } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import type { TapeReader } from "../../kernel/tape_reader.ts";
import type { Mismatch } from "../../types/mismatch.ts";
import { rewind, weighed } from "../../weight.ts";
import type { Cells } from "./cells.ts";
import type { CsvFormat } from "./format.ts";
import type { FieldReader } from "./row_reader.ts";
import { split } from "./scanner.ts";
import type { Table } from "./table.ts";

/** A context is a plain copy of the details, so it finds its way back to the table through its `header`. */
const tables = /* @__PURE__ */ new WeakMap<object, { format: CsvFormat; table: Table }>();

/** What a row's frame knows of its stream. Only `header` reaches the row's context. */
export class RowDetails {
  readonly [detail: string]: unknown;
  /** The header's cells; none if there is no header. */
  readonly header: readonly string[];
  readonly #format: CsvFormat;
  readonly #table: Table;
  readonly #cells: Cells;
  readonly #tape: TapeReader | undefined;

  constructor(format: CsvFormat, table: Table, cells: Cells, tape?: TapeReader) {
    this.header = table.layout.header ?? [];
    this.#format = format;
    this.#table = table;
    this.#cells = cells;
    this.#tape = tape;
    tables.set(this.header, { format, table });
  }

  /** Whether they come straight from the framing of `format`, so that the row's cells are still at hand. */
  isFrom(format: CsvFormat): boolean {
    return this.#format === format;
  }

  /** The record of the row that was framed last. Throws what is wrong with it. */
  decode(frame: Frame): unknown {
    const { refine } = this.#format;
    const record = this.#cells.isOnTape ? this.#decodeFromTape(frame) : this.#table.decode(this.#cells);
    return refine === undefined ? record : refine(record);
  }

  #decodeFromTape(frame: Frame): unknown {
    const before = weighed();
    const record = this.#tape!.decode(frame);
    if (record !== undefined) return record;
    rewind(before);
    return this.#table.decode(split(frame, this.#table.dialect));
  }

  /** Reads a cell that the kernel has left RAW. */
  readCell(reader: FieldReader, start: number, end: number, flags: number): unknown {
    this.#table.hadRawCell = true;
    this.#cells.count = 0;
    this.#cells.push(start, end, flags);
    return reader.readBare(this.#cells, 0, this.#table.habits);
  }

  /** Throws the error for a cell that does not fit. */
  refuse(mismatch: Mismatch): never {
    this.#table.refuse(mismatch);
  }
}

/** The table of the stream that a row was copied from, as for a subclass's `deserialize`. */
export function tableBehind({ details }: Frame, format: CsvFormat): Table | undefined {
  const known = tables.get(details?.header as object);
  if (!known || known.format === format) return known?.table;
  throw new DeserializationError("unsupported", "a CSV schema cannot read with the framing of another");
}

/** The table of the stream that has this `header` in its contexts. */
export function tableUnderHeader(header: unknown): Table | undefined {
  return tables.get(header as object)?.table;
}
