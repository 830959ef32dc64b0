// Numbers in their usual spellings. The plain decoder reads the others, and judges those that do not fit.
import { FLOAT, INTEGER, NODE_LIMIT } from "../../layout.ts";
import { DOT, isDigit, LETTER_E, LOWER_CASE, MINUS, PLUS, ZERO } from "../ascii.ts";
import { areDigits, eightAt, valueOfEight } from "../digits.ts";
import { nearestDouble } from "../floats.ts";
import { byteAt, UNUSUAL } from "../tape.ts";

/** As many as always fit in 64 bits. */
const MAX_DIGITS = 19;
const MAX_EXPONENT_DIGITS = 3;
/** Of a fraction. It is well within the plain decoder's limit on digits. */
const MAX_LENGTH = 64;

// @inline
export function readNumber(i: i32, node: i32, slot: i32): i32 {
  const kind = load<i32>(node);
  const negative = byteAt(i) == MINUS;
  const start = i += <i32> negative;
  let digits: u64 = 0;
  const firstByte = byteAt(i);
  let byte = firstByte;
  for (; isDigit(byte); byte = byteAt(++i)) digits = digits * 10 + <u32> (byte - ZERO);
  let count = i - start;
  if (count == 0 || (firstByte == ZERO && count > 1)) return UNUSUAL;

  let power = 0;
  if (byte == DOT) {
    const fraction = ++i;
    for (let eight: u64; areDigits(eight = eightAt(i)); i += 8) {
      digits = digits * 100_000_000 + valueOfEight(eight);
    }
    for (; isDigit(byte = byteAt(i)); i++) digits = digits * 10 + <u32> (byte - ZERO);
    power = fraction - i;
    if (kind != FLOAT || power == 0 || power < -MAX_LENGTH) return UNUSUAL;
    count -= power;
    // Zeros in front take no room.
    for (let at = start; count > MAX_DIGITS && at < i && byteAt(at) <= ZERO; at++) {
      count -= <i32> (byteAt(at) == ZERO);
    }
  }
  if ((byte | LOWER_CASE) == LETTER_E) {
    const sign = byteAt(++i);
    const first = i += <i32> (sign == MINUS || sign == PLUS);
    let exponent = 0;
    for (; isDigit(byte = byteAt(i)); i++) exponent = exponent * 10 + byte - ZERO;
    if (kind != FLOAT || i == first || i - first > MAX_EXPONENT_DIGITS) return UNUSUAL;
    power += sign == MINUS ? -exponent : exponent;
  }

  const magnitude = power ? nearestDouble(digits, power) : <f64> digits;
  if (count > MAX_DIGITS || !(magnitude <= load<f64>(node, NODE_LIMIT))) return UNUSUAL;
  if (kind == INTEGER) store<i64>(slot, select<u64>(0 - digits, digits, negative));
  // Only a float has a negative zero.
  else store<f64>(slot, select<f64>(kind == FLOAT ? -magnitude : 0 - magnitude, magnitude, negative));
  return i;
}
