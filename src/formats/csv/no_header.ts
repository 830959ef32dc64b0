import { DeserializationError } from "../../errors.ts";
import { COMMA, isSpace } from "../../bytes/ascii.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Cells } from "./cells.ts";
import { ANY, type Dialect } from "./dialect.ts";
import { simplify } from "./field_names.ts";
import type { CsvFormat } from "./format.ts";
import { titleOf } from "./options.ts";
import { readingsOf, tableUnder, twoDelimiters } from "./readings.ts";
import { failedAt, type Found, type Search } from "./search.ts";
import { Table } from "./table.ts";

/** For rows that go by position. Unless `header` is false, a first row that names the fields is still one. */
export class NoHeaderSearch implements Search {
  readonly #format: CsvFormat;
  readonly #inMessage: boolean;
  #first = true;

  constructor(format: CsvFormat, inMessage: boolean) {
    this.#format = format;
    this.#inMessage = inMessage;
  }

  offer(frame: Frame, dialect: Dialect): Found | Frame {
    const first = this.#first;
    this.#first = false;
    return this.#asHeader(frame, dialect) ?? this.#asRecord(frame, dialect, first);
  }

  #asHeader(frame: Frame, dialect: Dialect): Found | Frame | undefined {
    const format = this.#format;
    const { options, form, byPosition } = format;
    const alone = this.#inMessage && isLastRow(frame);
    if (options.header === false || (form.positional && !options.columns)) return;
    // To Flink, a message is always a row of values.
    if (alone && form.shape?.kind === "ROW") return;
    for (const cells of readingsOf(frame, { ...dialect, trim: options.trim ?? true })) {
      const positions = this.#positionsIn(cells);
      if (!positions) continue;
      const agrees = (cell: number, i: number) =>
        Math.min(cell, cells.count) === Math.min(byPosition.positions[i], cells.count);
      if (!alone || positions.every(agrees)) {
        return { table: tableUnder(cells, positions, format), row: "header" };
      }
      // Later messages cannot see this one, and would be read into the wrong fields.
      const reason = "this message is a header in another order than the fields: set columns to its order";
      return failedAt(frame, new DeserializationError("unsupported", reason));
    }
  }

  /** Where the fields are, if the row is plainly a header. */
  #positionsIn(cells: Cells): readonly number[] | undefined {
    const { options, form, names, byPosition } = this.#format;
    if (cells.fault) return;
    const titles = Array.from({ length: cells.count }, (_, cell) => cells.title(cell));
    const spells = (name: string, cell: number) =>
      simplify(titleOf(name, options)) === simplify(titles[cell] ?? "");
    if (options.columns?.every(spells)) return byPosition.positions;
    const { found, missing, repeated, positions } = names.match(titles);
    const named = missing.length === 0 && !repeated && (found > 1 || (found === 1 && cells.filled === 1));
    if (named && !form.positional) return positions;
  }

  #asRecord(frame: Frame, dialect: Dialect, first: boolean): Found | Frame {
    const { byPosition, options } = this.#format;
    const tableOf = (dialect: Dialect) => new Table(dialect, byPosition, options);
    // One message is too little to go by, and one column has nothing between its cells.
    if (dialect.delimiter === ANY && (this.#inMessage || byPosition.most === 1)) {
      dialect = { ...dialect, delimiter: COMMA };
    }
    if (dialect.delimiter !== ANY) return { table: tableOf(dialect), row: "record" };

    const readings = readingsOf(frame, dialect);
    const fitting = readings.filter((cells) => tableOf(cells.dialect).fits(cells));
    if (fitting.length > 1) return failedAt(frame, twoDelimiters("the first row", fitting));
    if (fitting[0]?.count > 1) return { table: tableOf(fitting[0].dialect), row: "record" };
    const closest = readings.find((cells) => cells.count === byPosition.most) ?? readings[0];
    const valueAdvice = first && options.header === undefined
      ? "; if this row is a header, set header to true"
      : "";
    return { table: new Table(closest.dialect, { ...byPosition, valueAdvice }, options), row: "sole record" };
  }
}

/** Whether nothing follows the row in a buffer that holds a whole message. */
export function isLastRow({ buffer: { bytes, start, end } }: Frame): boolean {
  while (start < end && (isSpace(bytes[start]) || bytes[start] === 0)) start++;
  return start === end;
}
