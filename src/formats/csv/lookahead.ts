import type { Frame } from "../../framing/frame.ts";
import type { Boundary } from "../../framing/framer.ts";
import type { Cells } from "./cells.ts";
import type { RowFramer } from "./row_framer.ts";

/** How far below a row its proof may begin. The rows between wait in the stream's buffer, as bytes. */
export const MAX_LOOKAHEAD_BYTES = 4 << 20;

/** Looks at a later row, and says whether that was enough, or whether no row from it on can be trusted. */
export type Look = (row: Frame, cells: Cells) => "enough" | "more" | "barrier";

/**
 * Shows the rows below one that waits, and consumes none of them. So the stream's position stays at the row
 * that waits, and what is seen does not depend on the chunks.
 */
export class Lookahead {
  readonly #rows: RowFramer;
  readonly #look: Look;
  /** The offset of the row that waits. */
  #from: number;
  /** The offset of the first row that has not been shown. */
  #next: number;
  #blocked = false;

  /** `rows` must be a fork of the framer that gave `waiting`. */
  constructor(rows: RowFramer, waiting: Frame, look: Look) {
    this.#rows = rows;
    this.#look = look;
    this.#from = this.#next = waiting.offset;
  }

  /** Goes on for a later row, if it is past that already. No row is then scanned for each one above it. */
  carriesOnFor(waiting: Frame): boolean {
    this.#from = waiting.offset;
    return this.#next > waiting.offset;
  }

  /** Returns false if it needs more bytes. */
  run(boundary: Boundary): boolean {
    const input = this.#rows.cells.buffer;
    const { start } = input;
    input.start = this.#next - input.base;
    const done = this.#showRows(boundary);
    this.#next = input.base + input.start;
    input.start = start;
    return done;
  }

  #showRows(boundary: Boundary): boolean {
    const rows = this.#rows;
    const input = rows.cells.buffer;
    const limit = this.#from + MAX_LOOKAHEAD_BYTES;
    const inReach = () => input.base + input.start < limit;
    while (!this.#blocked && inReach()) {
      const row = rows.next(boundary);
      if (!row) return boundary === "end" || !inReach();
      if (row.offset === this.#from) continue;
      if (row.offset >= limit && !row.error) {
        rows.putBack(row);
        break;
      }
      const seen = this.#look(row, rows.cells);
      if (seen === "enough" && !row.error) break;
      // The rest of a row that is too large would pile up in the buffer.
      this.#blocked = seen === "barrier" || row.error !== undefined;
      if (this.#blocked) input.start = row.start;
    }
    return true;
  }
}
