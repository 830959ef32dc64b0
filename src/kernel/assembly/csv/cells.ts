// A cell's value, in its usual spelling. That teaches nothing about the file, and any other is left RAW.
import {
  COLUMN_CHOICES,
  COLUMN_PROVES,
  DECIMAL,
  ESCAPED,
  FLAG_BITS,
  IN_ANY_SPELLING,
  MARK,
  NOT_ASCII,
  QUOTED,
  ROW_IS_UTF8,
  ROW_MARK,
  ROW_QUOTE,
  ROW_UNPROVED,
  TIME,
} from "../../csv_layout.ts";
import { CHOICE, FLAG, INPUT, RAW, TEXT } from "../../layout.ts";
import { COMMA, DOT, isDigit, LETTER_E, LOWER_CASE } from "../ascii.ts";
import { findName, positionOf } from "../names.ts";
import { byteAt, keepWide, setSlot, takeSlots, wideTop } from "../tape.ts";
import { readTime } from "./times.ts";
import { widenText } from "./wide_text.ts";
import { readDecimal } from "./numbers.ts";

// As little-endian integers.
const TRUE_WORD = 0x65757274;
const FALS_WORD = 0x736c6166;
const BYTE_ORDER_MARK = 0xfeff;

/** For any cell but a usual number or ASCII text. Returns false to leave the whole row. */
export function readCell(table: i32, column: i32, slot: i32, start: i32, end: i32, flags: i32): bool {
  const kind = load<i32>(column);
  let isRead = false;
  if (flags > QUOTED) {
    isRead = load<i32>(table, ROW_IS_UTF8) != 0 && readRichCell(table, column, slot, start, end, flags);
  } else if (kind == FLAG) isRead = readFlag(start, end, slot);
  else if (kind == CHOICE) isRead = readChoice(start, end, column, slot);
  else if (kind == TIME) isRead = readTime(start, end, slot);
  else if (kind == DECIMAL) isRead = readDecimal(start, end, load<i32>(table, ROW_MARK), column, slot);
  return isRead || (!mayProve(table, column, start, end, flags) && leaveRaw(slot, start, end, flags));
}

/** For a cell that may be null. As a single value, that proves nothing. */
export function leaveNull(table: i32, column: i32, slot: i32, start: i32, end: i32, flags: i32): bool {
  const hasParts = load<i32>(column, COLUMN_PROVES) & IN_ANY_SPELLING;
  return !(hasParts && mayProve(table, column, start, end, flags)) && leaveRaw(slot, start, end, flags);
}

/** `true` or `false`, in any case. */
// @inline
function readFlag(start: i32, end: i32, slot: i32): bool {
  const word = load<i32>(start) | 0x20202020;
  const isTrue = end - start == 4;
  setSlot(slot, <i32> isTrue, 0);
  return word == select(TRUE_WORD, FALS_WORD, isTrue) &&
    (isTrue || (end - start == 5 && (byteAt(start + 4) | LOWER_CASE) == LETTER_E));
}

function readChoice(start: i32, end: i32, column: i32, slot: i32): bool {
  const node = load<i32>(column, COLUMN_CHOICES);
  const entry = findName(node, start, end);
  setSlot(slot, positionOf(node, entry), 0);
  return entry != 0;
}

function readRichCell(table: i32, column: i32, slot: i32, start: i32, end: i32, flags: i32): bool {
  if (load<i32>(column) != TEXT) {
    return load<i32>(column) == CHOICE && !(flags & ESCAPED) && readChoice(start, end, column, slot);
  }
  const to = widenText(start, end, flags & ESCAPED ? load<i32>(table, ROW_QUOTE) : -1);
  if (!to) return false;
  for (let at = wideTop; at < to; at += 2) if (load<u16>(at) == BYTE_ORDER_MARK) return false;
  keepWide(slot, to);
  return true;
}

function leaveRaw(slot: i32, start: i32, end: i32, flags: i32): bool {
  const span = takeSlots(1);
  if (!span) return false;
  setSlot(span, start - INPUT, (end - INPUT) << FLAG_BITS | flags);
  setSlot(slot, span >> 2, RAW);
  return true;
}

/** As `FieldReader.mayProve`: whole numbers show no decimal mark, and ISO dates no order. */
function mayProve(table: i32, column: i32, start: i32, end: i32, flags: i32): bool {
  const proves = load<i32>(column, COLUMN_PROVES);
  const open = proves & load<i32>(table, ROW_UNPROVED);
  if (!open || start == end) return false;
  if (proves & IN_ANY_SPELLING || flags & NOT_ASCII) return true;
  let i = start;
  if (open & MARK) {
    while (i < end && byteAt(i) != DOT && byteAt(i) != COMMA) i++;
    return i < end;
  }
  while (isDigit(byteAt(i))) i++;
  return i - start != 4;
}
