// The CSV kernel's entry: reads the rows of a slice onto the tape, up to the first that is unusual or not all there.
import {
  COLUMN_BYTES,
  COLUMN_SLOT,
  MAX_COLUMNS,
  QUOTED,
  ROW_COLUMN_COUNT,
  ROW_COLUMNS,
  ROW_FIELDS,
  ROW_LEAST,
  ROW_MAY_LACK,
  ROW_MOST,
} from "../../csv_layout.ts";
import { INPUT, MESSAGE_WORDS, MESSAGES, SLOT_BYTES } from "../../layout.ts";
import { CR, LF } from "../ascii.ts";
import { closeEntry, openEntry } from "../entries.ts";
import {
  byteAt,
  clearTape,
  closePools,
  GIVE_UP,
  keepSlots,
  setSlot,
  takeSlots,
  TAPE_END,
  tapeTop,
} from "../tape.ts";
import { readCell } from "./cells.ts";
import { delimiter, endsCell, quote, table, useTable } from "./dialect.ts";
import { noteOpening } from "./openings.ts";
import {
  cellEnd,
  cellFlags,
  cellStart,
  closingQuote,
  lineBreaks,
  scanCell,
  setLineBreaks,
} from "./scanner.ts";
import { clearStops, nextStop } from "./stops.ts";

let inputEnd = 0;
let fieldCount = 0;
let mayLackCells = false;
let lastColumn = 0;
let leastCells = 0;
let mostCells = 0;

/** Reads `length` bytes of input, up to `most` rows. Returns how many it read. */
export function read(root: i32, length: i32, _layout: i32, maxBytes: i32, most: i32): i32 {
  store<u8>(inputEnd = INPUT + length, LF);
  clearTape();
  useTable(root);
  clearStops(inputEnd);
  fieldCount = load<i32>(table, ROW_FIELDS);
  mayLackCells = load<bool>(table, ROW_MAY_LACK);
  lastColumn = table + ROW_COLUMNS + (load<i32>(table, ROW_COLUMN_COUNT) - 1) * COLUMN_BYTES;
  leastCells = load<i32>(table, ROW_LEAST);
  mostCells = load<i32>(table, ROW_MOST);
  setLineBreaks(0);
  let count = 0;
  for (let i = INPUT; count < most && i < inputEnd; count++) {
    const message = MESSAGES + 4 * MESSAGE_WORDS * count;
    if (!noteOpening(i, message)) break;
    openEntry(message, i, i, lineBreaks);
    const end = fieldCount ? readRecord(i, message) : readList(i, message);
    if (!end || end - i > maxBytes) break;
    // After a CR at the end of the input, this takes the LF that was put there, and so leaves the row.
    i = end + 1;
    if (load<u16>(end) == (LF << 8 | CR)) i++;
    if (i > inputEnd) break;
    setLineBreaks(lineBreaks + 1);
    closeEntry(message, end, i, lineBreaks);
  }
  closePools();
  return count;
}

function readRecord(i: i32, message: i32): i32 {
  const fields = tapeTop;
  if (mayLackCells) {
    if (!takeSlots(fieldCount)) return GIVE_UP;
  } else {
    // Every slot will be written, so none need be made absent.
    keepSlots(fields + fieldCount * SLOT_BYTES);
    if (tapeTop > TAPE_END) return GIVE_UP;
  }
  setSlot(message, fields >> 2, 0);
  return readCells(i, fields, false);
}

function readList(i: i32, message: i32): i32 {
  setSlot(message, 0, 0);
  return readCells(i, message, true);
}

/**
 * Returns the address of the row's line end, or GIVE_UP. `to` is the first of a record's slots, or a list's own.
 * Each of the two gets its own copy of this loop, with no test of `isList` left in it.
 */
// @inline
function readCells(i: i32, to: i32, isList: bool): i32 {
  let column = table + ROW_COLUMNS;
  let count = 1;
  for (;; i++, count++, column = min(column + COLUMN_BYTES, lastColumn)) {
    // Most cells end at their first stop, and most others are only quoted.
    let start = i;
    let end = i = nextStop(i);
    let flags = 0;
    let after = byteAt(i);
    if (!endsCell(after)) {
      if (after == quote && i == start && (end = closingQuote(i))) {
        start++;
        flags = QUOTED;
        i = end + 1;
      } else {
        if (!(i = scanCell(start, inputEnd))) return GIVE_UP;
        start = cellStart;
        end = cellEnd;
        flags = cellFlags;
      }
      after = byteAt(i);
    }
    const slot = isList ? addElement(to) : to + load<i32>(column, COLUMN_SLOT);
    if (isList && !slot) return GIVE_UP;
    if (!readCell(column, slot, start, end, flags)) return GIVE_UP;
    if (after != delimiter) break;
  }
  return hasWidth(count, i) ? i : GIVE_UP;
}

/** Cells past the most that a row may have are harmless if all that it need not have are empty. */
// @inline
function hasWidth(count: i32, end: i32): bool {
  if (count <= mostCells) return count >= leastCells;
  let filled = count;
  while (filled > leastCells && byteAt(--end) == delimiter) filled--;
  return filled == leastCells && count <= MAX_COLUMNS;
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
