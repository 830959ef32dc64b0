// Hot code: finds the cells of a usual row, sixteen bytes a step. It leaves every other row to `RowScanner`.
import { CR, LF } from "../../bytes/ascii.ts";
import { type Cells, ESCAPED, NOT_ASCII, QUOTED, SPAN } from "./cells.ts";
import { ANY, type Dialect, NONE } from "./dialect.ts";

const ONES = 0x01010101;

export function suitsQuickScan({ delimiter, escape, trim, encoding }: Dialect): boolean {
  return delimiter !== ANY && escape === NONE && !trim && encoding.step === 1;
}

/** A bit for each byte of `word` that is a delimiter, a quote, at most CR or above ASCII, and for a few others. */
function stopsIn(word: number, delimiters: number, quotes: number): number {
  const topBits = ((word - 0x0e0e0e0e) | ((word ^ delimiters) - ONES) | ((word ^ quotes) - ONES) | word) &
    0x80808080;
  return Math.imul(topBits, 0x00204081) >>> 28; // The product has the four of them side by side.
}

/** Returns where the row that begins the buffer ends, or -1 if it is unusual or not all there. */
export function quickScan(cells: Cells): number {
  const { buffer, spans } = cells;
  const { bytes, view, end } = buffer;
  const { delimiter, quote, comment } = cells.dialect;
  const delimiters = Math.imul(delimiter & 0x7f, ONES);
  const quotes = Math.imul(quote & 0x7f, ONES);
  let start = buffer.start;
  if (bytes[start] === comment) return -1;
  bytes[end] = LF; // In the buffer's padding, where it stops the loop.

  let at = 0;
  let flags = 0;
  let inQuotes = false;
  let closingQuote = 0;
  for (let block = start;; block += 16) {
    let stops = stopsIn(view.getInt32(block, true), delimiters, quotes) |
      stopsIn(view.getInt32(block + 4, true), delimiters, quotes) << 4 |
      stopsIn(view.getInt32(block + 8, true), delimiters, quotes) << 8 |
      stopsIn(view.getInt32(block + 12, true), delimiters, quotes) << 12;
    for (; stops !== 0; stops &= stops - 1) {
      const i = block + 31 - Math.clz32(stops & -stops) | 0;
      const byte = bytes[i];
      if (byte === delimiter ? !inQuotes : byte === LF || byte === CR) {
        const quoted = flags & QUOTED;
        if (at === spans.length || (quoted !== 0 && (inQuotes || closingQuote !== i - 1))) return -1;
        spans[at] = start + quoted;
        spans[at + 1] = i - quoted;
        spans[at + 2] = flags;
        at += SPAN;
        start = i + 1;
        flags = 0;
        if (byte === delimiter) continue;
        cells.count = at / SPAN | 0;
        cells.fault = undefined;
        return i === end ? -1 : i;
      } else if (byte !== quote) {
        if (byte > 0x7f) flags |= NOT_ASCII;
      } else if (inQuotes) {
        inQuotes = false;
        closingQuote = i;
      } else if (i === start || (flags & QUOTED) !== 0) {
        if (i !== start && closingQuote !== i - 1) return -1;
        inQuotes = true;
        flags |= i === start ? QUOTED : ESCAPED;
      }
    }
  }
}

/**
 * For the generated reader: makes cell 0 of the text at `start`, which may have doubled quotes and any
 * characters. Returns where that ends, or -1 if it has a line break in quotes.
 */
export function scanRichCell(cells: Cells, start: number, quoted: boolean): number {
  const { bytes } = cells.buffer;
  const { delimiter, quote } = cells.dialect;
  let flags = quoted ? QUOTED : 0;
  let i = start;
  for (let byte; (byte = bytes[i]) !== LF && byte !== CR; i++) {
    if (byte > 0x7f) flags |= NOT_ASCII;
    if (byte !== (quoted ? quote : delimiter)) continue;
    if (!quoted || bytes[i + 1] !== quote) break;
    flags |= ESCAPED;
    i++;
  }
  cells.count = 0;
  cells.push(start, i, flags);
  return i === cells.buffer.end || (quoted && bytes[i] !== quote) ? -1 : i;
}
