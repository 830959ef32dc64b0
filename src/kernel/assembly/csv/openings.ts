// How a row begins shows whether it may be something else than a record.
import { MESSAGE_FIRST_CELL, MESSAGE_FIRST_TEXT, ROW_OPENINGS } from "../../csv_layout.ts";
import { INPUT } from "../../layout.ts";
import { LOWER_CASE, SPACE } from "../ascii.ts";
import { byteAt } from "../tape.ts";
import { comment, delimiter, quote, skipBlanks, table, trims } from "./dialect.ts";

/** As a little-endian integer. */
const BYTE_ORDER_MARK = 0xbfbbef;

/**
 * Notes where the row's first cell and first text are, if they may be a title or a label. False if the row may be
 * blank, a comment or the start of another file.
 */
// @inline
export function noteOpening(i: i32, message: i32): bool {
  let head = load<i32>(i);
  if ((head & 0xff) == comment || (head & 0xffffff) == BYTE_ORDER_MARK) return false;
  if ((head & 0xff) == quote) head >>= 8;
  const first = head & 0xff;
  if (first <= SPACE || first == delimiter || first == quote || mayOpen(head)) {
    return noteFirstText(i, message);
  }
  store<i32>(message, -1, 4 * MESSAGE_FIRST_CELL);
  return true;
}

/** Looks past blanks and empty cells. */
function noteFirstText(i: i32, message: i32): bool {
  let first = 0;
  while (true) {
    if (trims) i = skipBlanks(i);
    const quoted = <i32> (byteAt(i) == quote);
    i += quoted;
    if (!first) first = i;
    if (byteAt(i) != delimiter && byteAt(i) != quote) break;
    if (quoted && byteAt(i) == delimiter) break;
    if (byteAt(i += quoted) != delimiter) return false;
    i++;
  }
  const isDoubtful = mayOpen(load<i32>(first)) || mayOpen(load<i32>(i));
  store<i32>(message, isDoubtful ? first - INPUT : -1, 4 * MESSAGE_FIRST_CELL);
  store<i32>(message, i - INPUT, 4 * MESSAGE_FIRST_TEXT);
  return byteAt(i) > SPACE;
}

/** `head` has the first bytes of a text. */
// @inline
function mayOpen(head: i32): bool {
  return ((load<i32>(table + 4 * (head & 0xff | LOWER_CASE), ROW_OPENINGS) >>> (head >> 8)) & 1) != 0;
}
