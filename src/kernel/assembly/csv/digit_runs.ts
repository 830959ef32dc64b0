// Runs of digits in a cell. No digit can end a cell, so none reaches past one.
import { SCALES } from "../../layout.ts";
import { areDigits, bitsBefore, eightAt, straysOf, valueOfEight } from "../digits.ts";

/** Above any number of MAX_DIGITS digits. */
export const NOT_DIGITS = u64.MAX_VALUE;

// @inline
export function endOfDigits(i: i32): i32 {
  let strays = straysOf(eightAt(i));
  while (!strays) strays = straysOf(eightAt(i += 8));
  return i + (<i32> bitsBefore(strays) >> 3);
}

/** `value` with the digits in `i..end` after it, or NOT_DIGITS. The range must not be empty. */
// @inline
export function withDigits(value: u64, i: i32, end: i32): u64 {
  // The odd ones come first, so that the rest are whole eights.
  const count = ((end - i - 1) & 7) + 1;
  let eight = eightAt(i) << <u64> (64 - 8 * count);
  if (!areDigits(eight)) return NOT_DIGITS;
  value = value * load<u32>(4 * count, SCALES) + valueOfEight(eight);
  // V8 looks for an interrupt on the way into a loop, even one that has nothing to do.
  if ((i += count) == end) return value;
  do {
    if (!areDigits(eight = eightAt(i))) return NOT_DIGITS;
    value = value * 100_000_000 + valueOfEight(eight);
  } while ((i += 8) < end);
  return value;
}
