// The ways to split a row while its delimiter is not known.
import { COMMA, SPACE } from "../../bytes/ascii.ts";
import { DeserializationError } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Cells } from "./cells.ts";
import { ANY, type Dialect, USUAL_DELIMITERS } from "./dialect.ts";
import type { CsvFormat } from "./format.ts";
import { split } from "./scanner.ts";
import { Table } from "./table.ts";

const HASH = 0x23;

/** The row as each possible delimiter splits it, or as `fallback` does if it has none of them. */
export function readingsOf(frame: Frame, dialect: Dialect, fallback: number = COMMA): Cells[] {
  if (dialect.delimiter !== ANY) return [split(frame, dialect)];
  const bytes = frame.buffer.bytes.subarray(frame.start, frame.end);
  const readings = USUAL_DELIMITERS
    .filter((unit) =>
      bytes.includes(unit) && ![dialect.quote, dialect.escape, dialect.comment].includes(unit)
    )
    .map((delimiter) => split(frame, { ...dialect, delimiter }))
    .filter((cells) => cells.count > 1);
  if (readings.length === 0) return [split(frame, { ...dialect, delimiter: fallback })];
  // A mark within quotes is text. Splitting at it leaves those quotes in the middle of cells.
  const sound = readings.length > 1 ? readings.filter(hasSoundQuotes) : readings;
  return sound.length > 0 ? sound : readings;
}

function hasSoundQuotes(cells: Cells): boolean {
  const quote = String.fromCharCode(cells.dialect.quote);
  return !cells.fault && cells.every((cell) => cells.isQuoted(cell) || !cells.title(cell).includes(quote));
}

export function twoDelimiters(row: string, readings: readonly { dialect: Dialect }[]): DeserializationError {
  const marks = readings.map(({ dialect }) => JSON.stringify(String.fromCharCode(dialect.delimiter)));
  return new DeserializationError("malformed", `${row} can be split at ${marks.join(" or ")}: set delimiter`);
}

/** Whether the row begins with `# `, as the notes that programs put above a table do. */
export function isComment({ buffer, start, end }: Frame, { encoding }: Dialect): boolean {
  return end - start >= 2 * encoding.step && encoding.unitAt(buffer, start) === HASH &&
    encoding.unitAt(buffer, start + encoding.step) === SPACE;
}

/** The table under a header, whose cells were split with trimming unless the options forbid it. */
export function tableUnder(header: Cells, positions: readonly number[], format: CsvFormat): Table {
  const excused = (cell: number) => cell === 0 || header.isQuoted(cell) || header.isBlank(cell);
  const padded = header.every((cell) => header.isPadded(cell) || excused(cell)) &&
    !header.every((cell) => !header.isPadded(cell));
  return new Table(
    { ...header.dialect, trim: format.options.trim ?? padded },
    format.layOutUnder(header, positions),
    format.options,
  );
}
