import { DeserializationError } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import { charge } from "../../weight.ts";
import type { Cells } from "./cells.ts";
import type { CsvFormat } from "./format.ts";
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

  constructor(format: CsvFormat, table: Table, cells: Cells) {
    this.header = table.layout.header ?? [];
    this.#format = format;
    this.#table = table;
    this.#cells = cells;
    tables.set(this.header, { format, table });
  }

  /** Whether they come straight from the framing of `format`, so that the row's cells are still at hand. */
  isFrom(format: CsvFormat): boolean {
    return this.#format === format;
  }

  /** The record of the row that was framed last. Throws what is wrong with it. */
  decode(): unknown {
    const { readAhead, weight } = this.#cells;
    const { assemble, refine } = this.#format;
    let record = readAhead;
    if (readAhead === undefined) record = this.#table.decode(this.#cells);
    else {
      charge(weight);
      if (assemble !== undefined) record = assemble(readAhead as unknown[]);
    }
    return refine === undefined ? record : refine(record);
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
