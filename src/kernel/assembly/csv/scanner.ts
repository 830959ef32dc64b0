// Finds the end of a cell that its first stop does not end.
import { ESCAPED, NOT_ASCII, QUOTED } from "../../csv_layout.ts";
import { CR } from "../ascii.ts";
import { firstLane } from "../lanes.ts";
import { byteAt, GIVE_UP, narrowTop } from "../tape.ts";
import { delimiter, endsCell, isBlank, isLineEnd, quote, skipBlanks, trims } from "./dialect.ts";
import { mapAhead, nextStop } from "./stops.ts";

/** The text of the last cell that was scanned, and its flags. */
export let cellStart = 0;
export let cellEnd = 0;
export let cellFlags = 0;
/** If that cell is ESCAPED and ASCII, its value lies from the top of the narrow pool to here. */
export let unescapedEnd = 0;
/** How many line breaks have been passed. */
export let lineBreaks = 0;

export function setLineBreaks(count: i32): void {
  lineBreaks = count;
}

/** For the quote at `i`: the one that ends its cell, if the only stops between are delimiters; or GIVE_UP. */
// @inline
export function closingQuote(i: i32): i32 {
  let byte: i32;
  do byte = byteAt(i = nextStop(i + 1)); while (byte == delimiter);
  return byte == quote && endsCell(byteAt(i + 1)) ? i : GIVE_UP;
}

/**
 * For any cell: padded, long, above ASCII, or with quotes or line breaks in it. Returns the address of the delimiter
 * or line end after it, or GIVE_UP.
 */
export function scanCell(i: i32, inputEnd: i32): i32 {
  if (trims) i = skipBlanks(i);
  const quoted = byteAt(i) == quote;
  const start = i += <i32> quoted;
  const closer = quoted ? quote : delimiter;
  let flags = quoted ? QUOTED : 0;
  let to = narrowTop;
  while (true) {
    const bytes = v128.load(i);
    const length = plainLength(bytes, closer);
    v128.store(to, bytes);
    if (length == 16) {
      i += 16;
      to += 16;
      continue;
    }
    to += length;
    const byte = byteAt(i += length);
    if (byte == closer) {
      if (!quoted || byteAt(i + 1) != quote) break;
      flags |= ESCAPED;
      i++;
    } else if (isLineEnd(byte)) {
      if (!quoted) break;
      if (i == inputEnd) return GIVE_UP;
      lineBreaks += <i32> (byte == CR || byteAt(i - 1) != CR);
    } else if (byte > 0x7f) {
      flags |= NOT_ASCII;
      while (byteAt(i + 1) > 0x7f) i++;
    }
    to++;
    i++;
  }
  let end = i;
  if (quoted) i = skipBlanks(i + 1);
  else if (trims) { while (end > start && isBlank(byteAt(end - 1))) end--; }
  cellStart = start;
  cellEnd = end;
  cellFlags = flags;
  unescapedEnd = to;
  // The first cell past the map comes here, so the others need not look for its end.
  mapAhead(i, inputEnd);
  return endsCell(byteAt(i)) ? i : GIVE_UP;
}

/** How many of the bytes come before the first that is `closer`, at most CR or above ASCII. */
// @inline
function plainLength(bytes: v128, closer: i32): i32 {
  const stops = v128.or(
    i8x16.lt_s(bytes, i8x16.splat(<i8> (CR + 1))),
    i8x16.eq(bytes, i8x16.splat(<i8> closer)),
  );
  return firstLane(stops);
}
