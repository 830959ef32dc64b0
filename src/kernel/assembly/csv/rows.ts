// The CSV kernel's entry: reads the rows of a slice onto the tape, up to the first that is unusual or not all there.
import {
  COLUMN_BYTES,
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
  ROW_MOST,
  ROW_QUOTE,
  ROW_TRIMS,
} from "../../csv_layout.ts";
import { INPUT, MESSAGE_WORDS, MESSAGES, SLOT_BYTES } from "../../layout.ts";
import { CR, LF, SPACE, TAB } from "../ascii.ts";
import { closeEntry, openEntry } from "../entries.ts";
import { firstLane } from "../lanes.ts";
import { byteAt, clearTape, closePools, GIVE_UP, narrowTop, setSlot, takeSlots } from "../tape.ts";
import { readCell } from "./cells.ts";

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
  const columns = load<i32>(table, ROW_COLUMN_COUNT);
  const isList = !load<i32>(table, ROW_FIELDS);
  const fields = takeSlots(load<i32>(table, ROW_FIELDS));
  if (!fields) return GIVE_UP;
  setSlot(message, fields >> 2, 0);
  let count = 0;
  /** How many cells there are, less the empty ones at the end. */
  let filled = 0;

  for (;; i++) {
    if (trims) i = skipBlanks(i, delimiter);
    const quoted = byteAt(i) == quote;
    const start = i += <i32> quoted;
    const closer = quoted ? quote : delimiter;
    let flags = quoted ? QUOTED : 0;
    // Every cell is copied above the top of the narrow pool on the way, and kept there if it is text.
    let to = narrowTop;
    while (true) {
      const bytes = v128.load(i);
      const length = plainLength(bytes, closer);
      v128.store(to, bytes);
      i += length;
      to += length;
      if (length == 16) continue;
      const byte = byteAt(i);
      if (byte == closer) {
        if (!quoted || byteAt(i + 1) != quote) break;
        flags |= ESCAPED;
        i++;
      } else if (byte == LF || byte == CR) {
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
    if (quoted) i = byteAt(++i) == delimiter ? i : skipBlanks(i, delimiter);
    else if (trims) { for (; end > start && isBlank(byteAt(end - 1)); to--) end--; }

    if (!count) store<i32>(message, start - INPUT, 4 * MESSAGE_FIRST_CELL);
    if (end > start) {
      if (!filled) {
        // The row may be blank.
        if (byteAt(start) <= SPACE) return GIVE_UP;
        store<i32>(message, start - INPUT, 4 * MESSAGE_FIRST_TEXT);
      }
      filled = count + 1;
    }
    if (isList || count < columns) {
      const column = table + ROW_COLUMNS + (isList ? 0 : count * COLUMN_BYTES);
      const slot = isList ? addElement(message) : fields + load<i32>(column, COLUMN_SLOT);
      if (!slot || (load<i32>(column) != IGNORED && !readCell(table, column, slot, start, end, flags, to))) {
        return GIVE_UP;
      }
    }
    count++;
    if (byteAt(i) != delimiter) break;
  }
  const least = load<i32>(table, ROW_LEAST);
  const hasWidth = count >= least && count <= MAX_COLUMNS &&
    (count <= load<i32>(table, ROW_MOST) || filled <= least);
  return hasWidth && filled && (byteAt(i) == LF || byteAt(i) == CR) ? i : GIVE_UP;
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
