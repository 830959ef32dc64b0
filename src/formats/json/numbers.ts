// Hot code: the usual spellings of numbers, straight from the bytes. For any other, a function here returns NaN
// and leaves the cursor where it was.
import { DOT, MINUS, ZERO } from "../../bytes/ascii.ts";
import { isDigit, LETTER_E } from "../../framing/json_lexer.ts";
import { EXACT_DIGITS, POWERS_OF_TEN } from "../../text/numbers.ts";
import type { Cursor } from "./cursor.ts";

/** Reads a short number with no exponent. Only if `floating` may it have a fraction. */
export function takeNumber(cursor: Cursor, floating: boolean): number {
  const { bytes } = cursor;
  const negative = bytes[cursor.at] === MINUS;
  const start = negative ? cursor.at + 1 : cursor.at;
  let i = start;
  let value = 0;
  for (; isDigit(bytes[i]); i++) value = value * 10 + (bytes[i] - ZERO);
  if (i === start || i - start > EXACT_DIGITS || (i > start + 1 && bytes[start] === ZERO)) return NaN;
  let places = 0;
  if (floating && bytes[i] === DOT && isDigit(bytes[i + 1])) {
    for (; isDigit(bytes[++i]) && i - start <= EXACT_DIGITS; places++) value = value * 10 + (bytes[i] - ZERO);
  }
  if (goesOn(bytes[i])) return NaN;
  if (places) value /= POWERS_OF_TEN[places];
  cursor.at = i;
  return !negative ? value : floating ? -value : 0 - value; // Only a float has a negative zero.
}

function goesOn(byte: number): boolean {
  return isDigit(byte) || byte === DOT || (byte | 0x20) === LETTER_E;
}
