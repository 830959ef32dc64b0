// Numbers as programs write them, with the mark that the file has proved. No digit can end a cell.
import { COLUMN_LIMIT, COLUMN_SCALE } from "../../csv_layout.ts";
import { FLOAT, INTEGER, MAX_POWER, POWERS } from "../../layout.ts";
import { DOT, isDigit, LETTER_E, LOWER_CASE, MINUS, PLUS, ZERO } from "../ascii.ts";
import { areDigits, eightAt, valueOfEight } from "../digits.ts";
import { nearestDouble } from "../floats.ts";
import { byteAt, GIVE_UP, keepNarrow, narrowTop } from "../tape.ts";

/** As many as always fit in 64 bits. */
const MAX_DIGITS = 19;
/** As many as a double always holds. The plain decoder says whether a longer whole number may be rounded. */
const EXACT_DIGITS = 15;
/** Of a fraction or a decimal. It is well within the plain decoder's limit on digits. */
const MAX_LENGTH = 64;

/** The digits so far, as one number. */
let digits: u64 = 0;

/** Adds those from `i` on, and returns where they end. */
// @inline
function addDigits(i: i32): i32 {
  let value = digits;
  let eight: u64;
  for (; areDigits(eight = eightAt(i)); i += 8) value = value * 100_000_000 + valueOfEight(eight);
  // The last few at once, since a loop's end would be hard to foresee.
  const others = (eight | (eight + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0;
  const count = (63 - <i32> clz(others & (0 - others))) >> 3;
  const scale = load<f64>(POWERS + 16 * (MAX_POWER + count), 8);
  digits = value * <u64> <i32> scale + valueOfEight(eight << 8 << <u64> (56 - 8 * count));
  i += count;
  return i;
}

/** Returns where the number ends, or GIVE_UP. Neither sign may be the delimiter or the quote. */
// @inline
export function readNumber(start: i32, mark: i32, column: i32, slot: i32): i32 {
  const kind = load<i32>(column);
  const negative = byteAt(start) == MINUS;
  const first = start + <i32> negative;
  digits = 0;
  let i = first;
  // A float's whole part is mostly short.
  if (kind == FLOAT) {
    let whole: u64 = 0;
    for (let byte: i32; isDigit(byte = byteAt(i)); i++) whole = whole * 10 + <u32> (byte - ZERO);
    digits = whole;
  } else i = addDigits(first);
  let count = i - first;
  if (!count) return GIVE_UP;
  let power = 0;
  if (kind == FLOAT) {
    if (byteAt(i) == mark) {
      const fraction = i + 1;
      power = fraction - (i = addDigits(fraction));
      if (!power || power < -MAX_LENGTH) return GIVE_UP;
      count -= power;
      // Zeros in front take no room.
      for (let at = first; count > MAX_DIGITS && at < i && (byteAt(at) == ZERO || at == fraction - 1); at++) {
        count -= <i32> (byteAt(at) == ZERO);
      }
    }
    if ((byteAt(i) | LOWER_CASE) == LETTER_E) {
      // A sign and two digits, or fewer.
      const sign = byteAt(++i);
      if (!isDigit(byteAt(i += <i32> (sign == MINUS || sign == PLUS)))) return GIVE_UP;
      let exponent = byteAt(i++) - ZERO;
      if (isDigit(byteAt(i))) exponent = 10 * exponent + byteAt(i++) - ZERO;
      power += sign == MINUS ? -exponent : exponent;
    }
    if (i - first == count && count > EXACT_DIGITS) return GIVE_UP;
  }

  const magnitude = power ? nearestDouble(digits, power) : <f64> digits;
  if (count > MAX_DIGITS || !(magnitude <= load<f64>(column, COLUMN_LIMIT))) return GIVE_UP;
  if (kind == INTEGER) store<i64>(slot, select<u64>(0 - digits, digits, negative));
  // Only a float has a negative zero.
  else store<f64>(slot, select<f64>(kind == FLOAT ? -magnitude : 0 - magnitude, magnitude, negative));
  return i;
}

/** The cell has been copied above the top of the narrow pool. */
export function readDecimal(start: i32, end: i32, mark: i32, column: i32, slot: i32): bool {
  const first = start + <i32> (byteAt(start) == MINUS);
  digits = 0;
  const point = addDigits(first);
  const whole = point - first;
  if (!whole || <f64> whole > load<f64>(column, COLUMN_LIMIT) || (whole > 1 && byteAt(first) == ZERO)) {
    return false;
  }
  const places = max(end - point - 1, 0);
  if (point != end && !(places && byteAt(point) == mark && addDigits(point + 1) == end)) return false;
  const scale = load<i32>(column, COLUMN_SCALE);
  if ((scale >= 0 && places != scale) || end - start > MAX_LENGTH || (first > start && !digits)) return false;
  store<u8>(narrowTop + point - start, DOT);
  keepNarrow(slot, narrowTop + end - start);
  return true;
}
