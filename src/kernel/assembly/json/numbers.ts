// Numbers in their usual spellings. The plain decoder reads the others, and judges those that do not fit.
import { FLOAT, INTEGER, NODE_LIMIT } from "../../layout.ts";
import { DOT, isDigit, LETTER_E, LOWER_CASE, MINUS, PLUS, ZERO } from "../ascii.ts";
import { nearestDouble } from "../floats.ts";
import { byteAt, UNUSUAL } from "../tape.ts";

/** As many as always fit in 64 bits. */
const MAX_DIGITS = 19;
const MAX_EXPONENT_DIGITS = 3;
/** Zeros that lead a fraction take no room among the digits, but the plain decoder limits them too. */
const MAX_LENGTH = 64;
const EIGHT_ZEROS: u64 = 0x3030303030303030;

export function readNumber(i: i32, node: i32, slot: i32): i32 {
  const kind = load<i32>(node);
  const negative = byteAt(i) == MINUS;
  const start = i += <i32> negative;
  let digits: u64 = 0;
  let byte: i32;
  for (; isDigit(byte = byteAt(i)); i++) digits = digits * 10 + <u32> (byte - ZERO);
  let count = i - start;
  if (count == 0 || (count > 1 && byteAt(start) == ZERO)) return UNUSUAL;

  let power = 0;
  if (byte == DOT) {
    const fraction = ++i;
    if (!digits) {
      for (count = 0; byteAt(i) == ZERO; i++) count--;
    }
    for (let eight: u64; areDigits(eight = load<u64>(i) ^ EIGHT_ZEROS); i += 8) {
      digits = digits * 100_000_000 + valueOfEight(eight);
    }
    for (; isDigit(byte = byteAt(i)); i++) digits = digits * 10 + <u32> (byte - ZERO);
    power = fraction - i;
    count -= power;
    if (kind != FLOAT || power == 0 || power < -MAX_LENGTH) return UNUSUAL;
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

function areDigits(eight: u64): bool {
  return ((eight | (eight + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0) == 0;
}

/** Joins neighbours three times: into pairs, fours and the whole. */
function valueOfEight(eight: u64): u64 {
  const pairs = (eight * 10 + (eight >> 8)) & 0x00ff00ff00ff00ff;
  const fours = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffff;
  return (fours * 10000 + (fours >> 32)) & 0xffffffff;
}
