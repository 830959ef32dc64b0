// Hot code: the usual spellings of numbers, straight from the bytes. For any other, a function here returns NaN
// and leaves the cursor where it was.
import { DOT, MINUS, ZERO } from "../../bytes/ascii.ts";
import { isDigit, LETTER_E } from "../../framing/json_lexer.ts";
import { nearestDouble } from "../../text/doubles.ts";
import { EXACT_DIGITS, POWERS_OF_TEN } from "../../text/numbers.ts";
import type { Cursor } from "./cursor.ts";

/** No language prints a float that goes on for longer than this after its exact digits. */
const LONGEST_TAIL = 20;

/** Reads a number whose whole part is short. Only if `floating` may it have a fraction or a negative exponent. */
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
  if (goesOn(bytes[i])) {
    value = floating ? takeTail(cursor, i, value, places) : NaN;
  } else {
    if (places) value /= POWERS_OF_TEN[places];
    cursor.at = i;
  }
  return !negative ? value : floating ? -value : 0 - value; // Only a float has a negative zero.
}

/** Reads on from `i` in a float whose digits so far are `head`, `places` of them after the point. */
export function takeTail(cursor: Cursor, i: number, head: number, places: number): number {
  const { bytes } = cursor;
  const limit = i + LONGEST_TAIL;
  let tail = 0;
  let tailScale = 1;
  for (; isDigit(bytes[i]) && i < limit; i++, tailScale *= 10) tail = tail * 10 + (bytes[i] - ZERO);
  let exponent = 0;
  if ((bytes[i] | 0x20) === LETTER_E && bytes[i + 1] === MINUS && isDigit(bytes[i + 2])) {
    for (i += 2; isDigit(bytes[i]) && i < limit; i++) exponent = exponent * 10 + (bytes[i] - ZERO);
  }
  const value = goesOn(bytes[i]) ? NaN : nearestDouble(head, tail / tailScale, places + exponent);
  if (!Number.isNaN(value)) cursor.at = i;
  return value;
}

function goesOn(byte: number): boolean {
  return isDigit(byte) || byte === DOT || (byte | 0x20) === LETTER_E;
}
