// A cell's value, in its usual spelling. That teaches nothing about the file, and any other is left RAW.
import {
  COLUMN_CHOICES,
  COLUMN_EMPTY,
  COLUMN_PROVES,
  DECIMAL,
  ESCAPED,
  FLAG_BITS,
  IGNORED,
  IN_ANY_SPELLING,
  MARK,
  NOT_ASCII,
  QUOTED,
  ROW_IS_UTF8,
  ROW_NULLS,
  ROW_UNPROVED,
  TIME,
} from "../../csv_layout.ts";
import { CHOICE, FLAG, FLOAT, INPUT, INTEGER, RAW, TEXT, WHOLE } from "../../layout.ts";
import { COMMA, DOT, isDigit, LETTER_E, LOWER_CASE } from "../ascii.ts";
import { findName, positionOf } from "../names.ts";
import { byteAt, keepNarrow, keepWide, narrowTop, setSlot, takeSlots, wideTop } from "../tape.ts";
import { mayBeNull, quote, table } from "./dialect.ts";
import { readDecimal, readFloat, readInteger, readScientific } from "./numbers.ts";
import { unescapedEnd } from "./scanner.ts";
import { readTime } from "./times.ts";
import { widenText } from "./wide_text.ts";

// As little-endian integers.
const TRUE_WORD = 0x65757274;
const FALS_WORD = 0x736c6166;
/** As a UTF-16 unit. */
const BYTE_ORDER_MARK = 0xfeff;

/** Returns false to leave the whole row. It makes only one call, since V8 saves its registers early for each. */
// @inline
export function readCell(column: i32, slot: i32, start: i32, end: i32, flags: i32): bool {
  if (start == end) {
    if (load<i32>(column) == IGNORED) return true;
    const empty = load<i32>(column + 4 * (flags & QUOTED), COLUMN_EMPTY);
    setSlot(slot, 0, empty);
    if (empty != RAW) return true;
  } else if (flags <= QUOTED && !mayBeNull(start, end) && readUsualCell(column, slot, start, end)) {
    return true;
  }
  return readOtherCell(column, slot, start, end, flags);
}

/** Plain text, a number with no exponent, or a cell that no field reads. */
// @inline
function readUsualCell(column: i32, slot: i32, start: i32, end: i32): bool {
  const kind = load<i32>(column);
  if (kind == TEXT) {
    keepNarrow(slot, copyText(start, end - start));
    return true;
  }
  if (kind == FLOAT) return readFloat(start, end, 0, column, slot);
  if (kind == INTEGER || kind == WHOLE) return readInteger(start, end, column, slot);
  return kind == IGNORED;
}

function readOtherCell(column: i32, slot: i32, start: i32, end: i32, flags: i32): bool {
  const kind = load<i32>(column);
  if (kind == IGNORED) return true;
  if (start == end) return leaveRaw(slot, start, end, flags);
  if (mayBeNull(start, end) && findName(load<i32>(table, ROW_NULLS), start, end)) {
    return leaveNull(column, slot, start, end, flags);
  }
  let isRead: bool;
  if (flags > QUOTED) isRead = readRichCell(column, slot, start, end, flags);
  else if (kind == FLAG) isRead = readFlag(start, end, slot);
  else if (kind == CHOICE) isRead = readChoice(start, end, column, slot);
  else if (kind == TIME) isRead = readTime(start, end, slot);
  else if (kind == DECIMAL) {
    copyText(start, end - start);
    isRead = readDecimal(start, end, column, slot);
  } else {
    // A usual cell comes here if it only began as a null does, and so does a number in another spelling.
    isRead = (kind == FLOAT && readScientific(start, end, column, slot)) ||
      readUsualCell(column, slot, start, end);
  }
  return isRead || (!mayProve(column, start, end, flags) && leaveRaw(slot, start, end, flags));
}

/** For a cell that may be null. As a single value, that proves nothing. */
function leaveNull(column: i32, slot: i32, start: i32, end: i32, flags: i32): bool {
  const hasParts = load<i32>(column, COLUMN_PROVES) & IN_ANY_SPELLING;
  return !(hasParts && mayProve(column, start, end, flags)) && leaveRaw(slot, start, end, flags);
}

/** Copies it above the top of the narrow pool, and returns where it ends there. */
// @inline
function copyText(start: i32, length: i32): i32 {
  const to = narrowTop;
  v128.store(to, v128.load(start));
  for (let at = 16; at < length; at += 32) {
    v128.store(to + at, v128.load(start + at));
    v128.store(to + at, v128.load(start + at, 16), 16);
  }
  return to + length;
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

function readRichCell(column: i32, slot: i32, start: i32, end: i32, flags: i32): bool {
  if (flags & NOT_ASCII && !load<i32>(table, ROW_IS_UTF8)) return false;
  if (load<i32>(column) != TEXT) {
    return load<i32>(column) == CHOICE && !(flags & ESCAPED) && readChoice(start, end, column, slot);
  }
  if (!(flags & NOT_ASCII)) {
    keepNarrow(slot, unescapedEnd);
    return true;
  }
  const to = widenText(start, end, flags & ESCAPED ? quote : -1);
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
function mayProve(column: i32, start: i32, end: i32, flags: i32): bool {
  const proves = load<i32>(column, COLUMN_PROVES);
  const open = proves & load<i32>(table, ROW_UNPROVED);
  if (!open) return false;
  if (proves & IN_ANY_SPELLING || flags & NOT_ASCII) return true;
  let i = start;
  if (open & MARK) {
    while (i < end && byteAt(i) != DOT && byteAt(i) != COMMA) i++;
    return i < end;
  }
  while (isDigit(byteAt(i))) i++;
  return i - start != 4;
}
