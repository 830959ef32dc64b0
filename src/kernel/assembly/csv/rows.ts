// The CSV kernel's entry: reads the rows of a slice onto the tape, up to the first that is unusual or not all there.
import {
  COLUMN_BYTES,
  COLUMN_EMPTY,
  COLUMN_SLOT,
  ESCAPED,
  IGNORED,
  MAX_COLUMNS,
  MESSAGE_FIRST_CELL,
  MESSAGE_FIRST_TEXT,
  NOT_ASCII,
  QUOTED,
  ROW_COLUMN_COUNT,
  ROW_COLUMNS,
  ROW_COMMENT,
  ROW_DELIMITER,
  ROW_FIELDS,
  ROW_LEAST,
  ROW_MARK,
  ROW_MOST,
  ROW_NULL_LENGTHS,
  ROW_NULLS,
  ROW_OPENINGS,
  ROW_QUOTE,
  ROW_TRIMS,
} from "../../csv_layout.ts";
import { FLOAT, INPUT, INTEGER, MESSAGE_WORDS, MESSAGES, RAW, SLOT_BYTES, TEXT } from "../../layout.ts";
import { CR, LF, LOWER_CASE, SPACE, TAB } from "../ascii.ts";
import { closeEntry, openEntry } from "../entries.ts";
import { firstLane } from "../lanes.ts";
import { findName } from "../names.ts";
import {
  byteAt,
  clearTape,
  closePools,
  GIVE_UP,
  keepNarrow,
  narrowTop,
  setSlot,
  takeSlots,
} from "../tape.ts";
import { leaveNull, readCell } from "./cells.ts";
import { readNumber } from "./numbers.ts";

/** As a little-endian integer. */
const BYTE_ORDER_MARK = 0xbfbbef;

let inputEnd = 0;
let lineBreaks = 0;

/** Reads `length` bytes of input, up to `most` rows. Returns how many it read. */
export function read(table: i32, length: i32, _layout: i32, maxBytes: i32, most: i32): i32 {
  store<u8>(inputEnd = INPUT + length, LF);
  clearTape();
  lineBreaks = 0;
  let count = 0;
  for (let i = INPUT; count < most && i < inputEnd; count++) {
    if (byteAt(i) == load<i32>(table, ROW_COMMENT) || (load<i32>(i) & 0xffffff) == BYTE_ORDER_MARK) break;
    const message = MESSAGES + 4 * MESSAGE_WORDS * count;
    openEntry(message, i, i, lineBreaks);
    const end = readRow(i, table, message);
    if (!end || end - i > maxBytes) break;
    // After a CR at the end of the input, this takes the LF that was put there, and so leaves the row.
    i = end + 1 + <i32> (byteAt(end) == CR && byteAt(end + 1) == LF);
    if (i > inputEnd) break;
    closeEntry(message, end, i, ++lineBreaks);
  }
  closePools();
  return count;
}

/** Returns the address of the row's line end, or GIVE_UP. */
// @inline
function readRow(i: i32, table: i32, message: i32): i32 {
  const delimiter = load<i32>(table, ROW_DELIMITER);
  const quote = load<i32>(table, ROW_QUOTE);
  const trims = load<i32>(table, ROW_TRIMS);
  const mark = load<i32>(table, ROW_MARK);
  const nullLengths = load<i32>(table, ROW_NULL_LENGTHS);
  const isList = !load<i32>(table, ROW_FIELDS);
  const fields = takeSlots(load<i32>(table, ROW_FIELDS));
  if (!fields || !noteOpening(i, table, message)) return GIVE_UP;
  setSlot(message, fields >> 2, 0);
  let column = table + ROW_COLUMNS;
  const lastColumn = column + (load<i32>(table, ROW_COLUMN_COUNT) - 1) * COLUMN_BYTES;
  let count = 1;

  for (;; i++, count++, column = min(column + COLUMN_BYTES, lastColumn)) {
    if (trims) i = skipBlanks(i, delimiter);
    const quoted = byteAt(i) == quote;
    const start = i += <i32> quoted;
    const closer = quoted ? quote : delimiter;
    const kind = load<i32>(column);
    const slot = isList ? addElement(message) : fields + load<i32>(column, COLUMN_SLOT);
    if (!slot) return GIVE_UP;

    // A number shows where it ends.
    if (kind >= INTEGER && kind <= FLOAT) {
      const end = readNumber(i, mark == closer ? -1 : mark, column, slot);
      if (end && (!quoted || byteAt(end) == quote) && !isNull(table, nullLengths, start, end)) {
        i = end + <i32> quoted;
        if (trims) i = skipBlanks(i, delimiter);
        if (byteAt(i) == delimiter) continue;
        if (isLineEnd(byteAt(i))) break;
        i = start;
      }
    }

    let flags = quoted ? QUOTED : 0;
    // Every other cell is copied above the top of the narrow pool on the way, and kept there if it is text.
    let to = narrowTop;
    let byte: i32;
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
      byte = byteAt(i += length);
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
      store<u8>(to++, byte);
      i++;
    }
    let end = i;
    if (quoted) byte = byteAt(i = byteAt(++i) == delimiter ? i : skipBlanks(i, delimiter));
    else if (trims) { for (; end > start && isBlank(byteAt(end - 1)); to--) end--; }

    if (kind != IGNORED) {
      if (start == end && load<i32>(column + 4 * <i32> quoted, COLUMN_EMPTY) != RAW) {
        setSlot(slot, 0, load<i32>(column + 4 * <i32> quoted, COLUMN_EMPTY));
      } else if (isNull(table, nullLengths, start, end)) {
        if (!leaveNull(table, column, slot, start, end, flags)) return GIVE_UP;
      } else if (kind == TEXT && flags < NOT_ASCII && start != end) keepNarrow(slot, to);
      else if (!readCell(table, column, slot, start, end, flags)) return GIVE_UP;
    }
    if (byte != delimiter) break;
  }
  return isLineEnd(byteAt(i)) && hasWidth(table, count, i) ? i : GIVE_UP;
}

/** Cells past the most that a row may have are harmless if all that it need not have are empty. */
// @inline
function hasWidth(table: i32, count: i32, end: i32): bool {
  const least = load<i32>(table, ROW_LEAST);
  if (count <= load<i32>(table, ROW_MOST)) return count >= least;
  let filled = count;
  while (filled > least && byteAt(--end) == load<i32>(table, ROW_DELIMITER)) filled--;
  return filled == least && count <= MAX_COLUMNS;
}

/** Notes where the row's first cell and first text are, if they may be a title or a label. False if it may be blank. */
// @inline
function noteOpening(i: i32, table: i32, message: i32): bool {
  const delimiter = load<i32>(table, ROW_DELIMITER);
  const quote = load<i32>(table, ROW_QUOTE);
  let first = 0;
  while (true) {
    if (load<i32>(table, ROW_TRIMS)) i = skipBlanks(i, delimiter);
    const quoted = <i32> (byteAt(i) == quote);
    i += quoted;
    if (!first) first = i;
    if (byteAt(i) != delimiter && byteAt(i) != quote) break;
    if (quoted && byteAt(i) == delimiter) break;
    if (byteAt(i += quoted) != delimiter) return false;
    i++;
  }
  const isDoubtful = mayOpen(table, first) || mayOpen(table, i);
  store<i32>(message, isDoubtful ? first - INPUT : -1, 4 * MESSAGE_FIRST_CELL);
  store<i32>(message, i - INPUT, 4 * MESSAGE_FIRST_TEXT);
  return byteAt(i) > SPACE;
}

// @inline
function mayOpen(table: i32, i: i32): bool {
  return ((load<i32>(table + 4 * (byteAt(i) | LOWER_CASE), ROW_OPENINGS) >>> byteAt(i + 1)) & 1) != 0;
}

// @inline
function isNull(table: i32, lengths: i32, start: i32, end: i32): bool {
  return ((lengths >> (end - start)) & 1) != 0 && findName(load<i32>(table, ROW_NULLS), start, end) != 0;
}

function isLineEnd(byte: i32): bool {
  return byte == LF || byte == CR;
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

let lastElement = 0;

/** The slot of a further element of the list, or GIVE_UP. */
function addElement(list: i32): i32 {
  const element = takeSlots(2);
  const count = load<i32>(list, 4);
  store<i32>(count ? lastElement + SLOT_BYTES : list, element >> 2);
  store<i32>(list, count + 1, 4);
  return lastElement = element;
}

function isBlank(byte: i32): bool {
  return byte == SPACE || byte == TAB;
}

function skipBlanks(i: i32, delimiter: i32): i32 {
  while (isBlank(byteAt(i)) && byteAt(i) != delimiter) i++;
  return i;
}
