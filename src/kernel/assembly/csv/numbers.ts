// Numbers as programs write them, with the mark that the file has proved. Each reader takes all of `start..end`.
import { COLUMN_LIMIT, COLUMN_SCALE } from "../../csv_layout.ts";
import { INTEGER, MAX_POWER, POWERS, SCALES } from "../../layout.ts";
import { DOT, LETTER_E, LOWER_CASE, MINUS, PLUS, ZERO } from "../ascii.ts";
import { areDigits, bitsBefore, eightAt, MAX_DIGITS, MAX_LENGTH, straysOf, valueOfEight } from "../digits.ts";
import { nearestDouble } from "../floats.ts";
import { byteAt, keepNarrow, narrowTop } from "../tape.ts";
import { mark } from "./dialect.ts";
import { endOfDigits, NOT_DIGITS, withDigits } from "./digit_runs.ts";

/** As many as a double always holds. The plain decoder says whether a longer whole number may be rounded. */
const EXACT_DIGITS = 15;
const MAX_EXPONENT_DIGITS = 2;
/** The doubles from 1 up, 16 bytes apart. */
const POWERS_OF_TEN = POWERS + 16 * MAX_POWER + 8;

// @inline
export function readInteger(start: i32, end: i32, column: i32, slot: i32): bool {
  const negative = byteAt(start) == MINUS;
  const first = start + <i32> negative;
  if (<u32> (end - first - 1) >= <u32> MAX_DIGITS) return false;
  const magnitude = <i64> withDigits(0, first, end);
  const value = select(-magnitude, magnitude, negative);
  store<i64>(slot, select(value, reinterpret<i64>(<f64> value), load<i32>(column) == INTEGER));
  // NOT_DIGITS is negative here, as is what a long cannot hold.
  return magnitude >= 0 && <f64> magnitude <= load<f64>(column, COLUMN_LIMIT);
}

/** Digits, perhaps with a fraction, times ten to the `exponent`. */
// @inline
export function readFloat(start: i32, end: i32, exponent: i32, column: i32, slot: i32): bool {
  const negative = byteAt(start) == MINUS;
  const first = start + <i32> negative;
  const head = eightAt(first);
  let point: i32;
  let digits: u64;
  // The whole part is mostly short, and one load then shows both its end and its value.
  if (!areDigits(head)) {
    const bits = bitsBefore(straysOf(head));
    if (!bits) return false;
    point = first + (<i32> bits >> 3);
    digits = valueOfEight(head << (64 - bits));
  } else digits = withDigits(0, first, point = endOfDigits(first));

  let places = 0;
  if (point != end) {
    places = end - point - 1;
    if (byteAt(point) != mark || !places) return false;
    if (places <= 8 && end - first <= EXACT_DIGITS && !exponent) {
      return readShortFraction(digits, point + 1, places, negative, slot);
    }
    if ((digits = withDigits(digits, point + 1, end)) == NOT_DIGITS) return false;
  }

  let magnitude: f64;
  if (end - first <= EXACT_DIGITS && !exponent) {
    magnitude = <f64> <i64> digits / load<f64>(16 * places, POWERS_OF_TEN);
  } else {
    if (!places && !exponent) return false;
    if (point - first + places > MAX_DIGITS && !fitsWithoutZeros(first, point, end)) return false;
    magnitude = nearestDouble(digits, exponent - places);
    if (!(magnitude <= load<f64>(column, COLUMN_LIMIT))) return false;
  }
  store<f64>(slot, select(-magnitude, magnitude, negative));
  return true;
}

/** The usual float ends in one load, and its digits are exact as a double. */
// @inline
function readShortFraction(whole: u64, i: i32, places: i32, negative: bool, slot: i32): bool {
  const fraction = eightAt(i) << <u64> (64 - 8 * places);
  const scale = load<i32>(4 * places, SCALES);
  const digits = whole * <u32> scale + valueOfEight(fraction);
  store<f64>(slot, <f64> <i64> digits / <f64> select(-scale, scale, negative));
  return areDigits(fraction);
}

/** A float with an exponent. */
export function readScientific(start: i32, end: i32, column: i32, slot: i32): bool {
  let letter = end - 1;
  while (letter > start && (byteAt(letter) | LOWER_CASE) != LETTER_E) letter--;
  const sign = byteAt(letter + 1);
  const first = letter + 1 + <i32> (sign == MINUS || sign == PLUS);
  if (letter == start || first >= end || end - first > MAX_EXPONENT_DIGITS) return false;
  const exponent = <i32> withDigits(0, first, end);
  return exponent >= 0 && readFloat(start, letter, sign == MINUS ? -exponent : exponent, column, slot);
}

/** The cell has been copied above the top of the narrow pool. */
export function readDecimal(start: i32, end: i32, column: i32, slot: i32): bool {
  const first = start + <i32> (byteAt(start) == MINUS);
  const point = endOfDigits(first);
  const whole = point - first;
  if (!whole || <f64> whole > load<f64>(column, COLUMN_LIMIT) || (whole > 1 && byteAt(first) == ZERO)) {
    return false;
  }
  const places = max(end - point - 1, 0);
  if (point != end && !(places && byteAt(point) == mark && endOfDigits(point + 1) == end)) return false;
  const scale = load<i32>(column, COLUMN_SCALE);
  if ((scale >= 0 && places != scale) || end - start > MAX_LENGTH) return false;
  // A decimal has no negative zero.
  if (first > start && skipZeros(first, point, end) == end) return false;
  store<u8>(narrowTop + point - start, DOT);
  keepNarrow(slot, narrowTop + end - start);
  return true;
}

/** Zeros in front take no room. */
function fitsWithoutZeros(first: i32, point: i32, end: i32): bool {
  const i = skipZeros(first, point, end);
  return end - first <= MAX_LENGTH && end - i - <i32> (i < point && point < end) <= MAX_DIGITS;
}

/** It also skips the mark, which is at `point`. */
function skipZeros(i: i32, point: i32, end: i32): i32 {
  while (i < end && (i == point || byteAt(i) == ZERO)) i++;
  return i;
}
