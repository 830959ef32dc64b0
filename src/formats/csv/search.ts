import type { DeserializationError } from "../../errors.ts";
import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { Frame } from "../../framing/frame.ts";
import type { Dialect } from "./dialect.ts";
import type { Look } from "./lookahead.ts";
import type { Table } from "./table.ts";

/** How many rows that are not blank may stand above a header. */
export const MAX_TITLE_ROWS = 100;

/** What a row has shown. */
export interface Found {
  readonly table: Table;
  /** `"sole record"` is a record that leaves the delimiter open, so that the table serves it alone. */
  readonly row: "header" | "record" | "sole record";
}

/** Settles a stream's delimiter and columns from its first rows, which it is given one at a time. */
export interface Search {
  /** What it wants to see of the rows below this one, before it is offered this one. */
  lookBelow?(frame: Frame, dialect: Dialect): Look | undefined;
  /** Returns what the row shows, or a frame with a fatal error. A title is skipped, and a row in doubt held. */
  offer(frame: Frame, dialect: Dialect, afterBlank: boolean): Found | Frame | "skip" | "held";
  /** The error to end with, if no further row is the header. */
  readonly failure?: Frame;
}

/** A copy of a row, which outlasts the stream's buffer, with an error that ends the stream. */
export function failedAt(row: Frame, error: DeserializationError): Frame {
  const buffer = new ByteBuffer();
  buffer.append(row.copy());
  const { offset, line, unterminated } = row;
  return Object.assign(new Frame(buffer, 0, buffer.end), { offset, line, unterminated, error, fatal: true });
}
