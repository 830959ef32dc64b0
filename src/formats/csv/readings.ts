// The ways to split a row while its delimiter is not known.
import { COMMA } from "../../bytes/ascii.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Cells } from "./cells.ts";
import { ANY, type Dialect, USUAL_DELIMITERS } from "./dialect.ts";
import type { CsvFormat } from "./format.ts";
import { split } from "./scanner.ts";
import { Table } from "./table.ts";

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
  return readings.length > 0 ? readings : [split(frame, { ...dialect, delimiter: fallback })];
}

/** The table under a header, whose cells were split with trimming unless the options forbid it. */
export function tableUnder(header: Cells, positions: readonly number[], format: CsvFormat): Table {
  const excused = (cell: number) => cell === 0 || header.isQuoted(cell) || header.isBlank(cell);
  const padded = header.every((cell) => header.isPadded(cell) || excused(cell)) &&
    !header.every((cell) => !header.isPadded(cell));
  const quotesAll = header.every((cell) => header.isQuoted(cell) || header.isBlank(cell));
  return new Table(
    { ...header.dialect, trim: format.options.trim ?? padded },
    format.layOutUnder(header.trimmedTexts(), positions, quotesAll),
  );
}
