// The two ISO spellings of a `Date` that programs write. `readIsoTime` takes the others.
import { COLON, DOT, isDigit, MINUS, ZERO } from "../ascii.ts";
import { byteAt } from "../tape.ts";

const LETTER_T = 0x54;
const LETTER_Z = 0x5a;
/** Two bits for each month: how many days it has above 28. The 29th of February is left RAW. */
const EXTRA_DAYS = 0x3bbeecc;
/** From 1 March of the year 0. */
const DAYS_TO_1970 = 719_468;
/** Makes any sum or product of parts negative. */
const NO_PAIR = -0x10000;

/** Writes `YYYY-MM-DD`, alone or with `THH:MM:SS`, perhaps milliseconds, and `Z`, as milliseconds since 1970. */
export function readTime(start: i32, end: i32, slot: i32): bool {
  const year = 100 * pairAt(start, 99) + pairAt(start + 2, 99);
  const month = pairAfter(MINUS, start + 4, 12);
  const day = pairAfter(MINUS, start + 7, 28 + ((EXTRA_DAYS >> 2 * month) & 3));
  if (year <= 0 || month <= 0 || day <= 0) return false;
  // Counted from March, a year has its leap day last.
  const years = <u32> (year - <i32> (month < 3));
  const sinceMarch = <u32> (month + (month < 3 ? 9 : -3));
  const days = <i32> (years * 365 + years / 4 - years / 100 + years / 400 + (153 * sinceMarch + 2) / 5) +
    day - 1;
  const time = end - start == 10 ? 0 : timeOfDay(start + 10, end);
  store<f64>(slot, <f64> (days - DAYS_TO_1970) * 86_400_000 + time);
  return time >= 0;
}

/** In milliseconds, or -1. */
function timeOfDay(i: i32, end: i32): i32 {
  const hour = pairAfter(LETTER_T, i, 23);
  const minute = pairAfter(COLON, i + 3, 59);
  const second = pairAfter(COLON, i + 6, 59);
  let fraction = end - i == 10 ? 0 : -1;
  if (end - i == 14 && isDigit(byteAt(i + 12))) {
    fraction = 10 * pairAfter(DOT, i + 9, 99) + byteAt(i + 12) - ZERO;
  }
  if ((hour | minute | second | fraction) < 0 || byteAt(end - 1) != LETTER_Z) return -1;
  return ((hour * 60 + minute) * 60 + second) * 1000 + fraction;
}

// @inline
function pairAt(i: i32, most: i32): i32 {
  const value = 10 * (byteAt(i) - ZERO) + byteAt(i + 1) - ZERO;
  return isDigit(byteAt(i)) && isDigit(byteAt(i + 1)) && value <= most ? value : NO_PAIR;
}

// @inline
function pairAfter(mark: i32, i: i32, most: i32): i32 {
  return byteAt(i) == mark ? pairAt(i + 1, most) : NO_PAIR;
}
