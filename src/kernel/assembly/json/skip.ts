// Checks values and passes them. The input ends with a zero, which is valid nowhere, so nothing tests for its end.
import { MAX_NESTING } from "../../layout.ts";
import {
  COLON,
  COMMA,
  DOT,
  isDigit,
  LETTER_E,
  LOWER_CASE,
  MINUS,
  OPEN_BRACE,
  OPEN_BRACKET,
  PLUS,
  QUOTE,
  ZERO,
} from "../ascii.ts";
import { byteAt, GIVE_UP } from "../tape.ts";
import { skipSpace } from "./space.ts";
import { skipString } from "./strings.ts";

// The words as little-endian integers.
export const NULL_WORD = 0x6c6c756e;
export const TRUE_WORD = 0x65757274;
const FALSE_WORD: u64 = 0x65736c6166;
/** Well within the plain decoder's limit on digits. */
const MAX_NUMBER_BYTES = 400;

/** Whether these eight bytes begin with `false`. */
export function isFalse(word: u64): bool {
  return (word & 0xffffffffff) == FALSE_WORD;
}

/** From the end of a key to the start of its value. */
// @inline
export function skipColon(i: i32): i32 {
  return byteAt(i) == COLON || byteAt(i = skipSpace(i)) == COLON ? skipSpace(i + 1) : GIVE_UP;
}

export function skipValue(i: i32, depth: i32): i32 {
  const word = load<u64>(i);
  const byte = <i32> <u8> word;
  if (byte == QUOTE) return skipString(i + 1);
  if (byte == OPEN_BRACE || byte == OPEN_BRACKET) return skipContainer(i, depth + 1);
  if (<i32> word == NULL_WORD || <i32> word == TRUE_WORD) return i + 4;
  return isFalse(word) ? i + 5 : skipNumber(i);
}

function skipContainer(i: i32, depth: i32): i32 {
  if (depth > MAX_NESTING) return GIVE_UP;
  const hasKeys = byteAt(i) == OPEN_BRACE;
  // Each closing bracket is two above its opening one.
  const closer = byteAt(i) + 2;
  if (byteAt(i = skipSpace(i + 1)) == closer) return i + 1;
  while (true) {
    if (hasKeys && !(byteAt(i) == QUOTE && (i = skipString(i + 1)) && (i = skipColon(i)))) return GIVE_UP;
    if (!(i = byteAt(i) == QUOTE ? skipString(i + 1) : skipValue(i, depth))) return GIVE_UP;
    if (byteAt(i) != COMMA && byteAt(i = skipSpace(i)) != COMMA) return byteAt(i) == closer ? i + 1 : GIVE_UP;
    i = skipSpace(i + 1);
  }
}

function skipNumber(start: i32): i32 {
  let i = start + <i32> (byteAt(start) == MINUS);
  i = byteAt(i) == ZERO ? i + 1 : skipDigits(i);
  if (i && byteAt(i) == DOT) i = skipDigits(i + 1);
  if (i && (byteAt(i) | LOWER_CASE) == LETTER_E) {
    i = skipDigits(i + (byteAt(i + 1) == PLUS || byteAt(i + 1) == MINUS ? 2 : 1));
  }
  return i - start > MAX_NUMBER_BYTES ? GIVE_UP : i;
}

function skipDigits(i: i32): i32 {
  if (!isDigit(byteAt(i))) return GIVE_UP;
  do i++; while (isDigit(byteAt(i)));
  return i;
}
