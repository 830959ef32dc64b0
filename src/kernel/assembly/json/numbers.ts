// Numbers in their usual spellings. The plain decoder reads the others, and judges those that do not fit.
import { INTEGER, SLOT_BYTES } from "../../layout.ts";
import { COMMA, DOT, isDigit, LETTER_E, LOWER_CASE, MINUS, PLUS, ZERO } from "../ascii.ts";
import { appendDigits, bitsBefore, eightAt, straysOf, valueOfEight } from "../digits.ts";
import { nearestDouble } from "../floats.ts";
import { byteAt, ELEMENT_BYTES, keepSlots, TAPE_END, tapeTop, UNUSUAL } from "../tape.ts";
import { skipSpace } from "./space.ts";

/** As many as always fit in 64 bits. */
const MAX_DIGITS = 19;
const MAX_EXPONENT_DIGITS = 3;
/** It is well within the plain decoder's limit on digits. */
const MAX_LENGTH = 64;

/** Reads an INTEGER or a WHOLE, whose first eight bytes are `word`. */
// @inline
export function readInteger(i: i32, word: u64, kind: i32, limit: f64, slot: i32): i32 {
  const negative = <u8> word == MINUS;
  if (negative) word = load<u64>(++i);
  let eight = word ^ 0x3030303030303030;
  let strays = straysOf(eight);
  let bits: u64;
  let digits: u64;
  if (strays) {
    if (!(bits = bitsBefore(strays))) return UNUSUAL;
    if (<u8> eight == 0 && bits > 8) return UNUSUAL;
    digits = valueOfEight(eight << (0 - bits));
  } else {
    if (<u8> eight == 0) return UNUSUAL;
    digits = valueOfEight(eight);
    if (!(strays = straysOf(eight = eightAt(i += 8)))) {
      digits = digits * 100_000_000 + valueOfEight(eight);
      if (!<u32> (strays = straysOf(eight = eightAt(i += 8)))) return UNUSUAL;
    }
    digits = appendDigits(digits, eight, bits = bitsBefore(strays));
  }
  const after = <u8> (eight >> bits) ^ ZERO;
  if (after == DOT) return UNUSUAL;
  if ((after | LOWER_CASE) == LETTER_E) return UNUSUAL;
  if (<f64> digits > limit) return UNUSUAL;
  if (negative) digits = 0 - digits;
  store<u64>(slot, kind == INTEGER ? digits : reinterpret<u64>(<f64> <i64> digits));
  return i + <i32> (bits >> 3);
}

export function readFloat(i: i32, limit: f64, slot: i32): i32 {
  return parseFloat(i, limit, slot);
}

/** Where the element begins that `readFloats` left. */
export let floatsEnd = 0;

/** Takes a list's elements for as long as they are usual floats with a comma after them. Returns how many. */
export function readFloats(i: i32, limit: f64): i32 {
  const first = tapeTop;
  let slot = first;
  for (; slot < TAPE_END; slot += ELEMENT_BYTES) {
    const end = parseFloat(i, limit, slot);
    if (end == UNUSUAL) break;
    if (byteAt(end) != COMMA) break;
    store<i32>(slot + SLOT_BYTES, (slot + ELEMENT_BYTES) >> 2);
    i = skipSpace(end + 1);
  }
  keepSlots(slot);
  floatsEnd = i;
  return (slot - first) >> 4;
}

// @inline
function parseFloat(i: i32, limit: f64, slot: i32): i32 {
  const negative = byteAt(i) == MINUS;
  const start = i += <i32> negative;
  const first = byteAt(i) - ZERO;
  if (<u32> first > 9) return UNUSUAL;
  let digits = <u64> first;
  let byte = byteAt(++i);
  if (first) { for (; isDigit(byte); byte = byteAt(++i)) digits = digits * 10 + <u32> (byte - ZERO); }

  let power = 0;
  if (byte == DOT) {
    const fraction = ++i;
    let eight = eightAt(i);
    let strays = straysOf(eight);
    if (strays) {
      for (; isDigit(byte = byteAt(i)); i++) digits = digits * 10 + <u32> (byte - ZERO);
      if (i == fraction) return UNUSUAL;
    } else {
      do digits = digits * 100_000_000 + valueOfEight(eight); while (
        !(strays = straysOf(eight = eightAt(i += 8)))
      );
      const bits = bitsBefore(strays);
      digits = appendDigits(digits, eight, bits);
      byte = <u8> (eight >> bits) ^ ZERO;
      i += <i32> (bits >> 3);
    }
    power = fraction - i;
  }
  if (i - start > MAX_DIGITS + <i32> (power != 0) && !fitsWithoutZeros(start, i)) return UNUSUAL;
  if ((byte | LOWER_CASE) == LETTER_E) {
    if (!(i = readExponent(i + 1))) return UNUSUAL;
    power += exponent;
  }

  const magnitude = inline.always(nearestDouble(digits, power));
  if (!(magnitude <= limit)) return UNUSUAL;
  store<u64>(slot, reinterpret<u64>(magnitude) | <u64> negative << 63);
  return i;
}

/** Whether a long number has few enough digits, since zeros in front take no room. */
function fitsWithoutZeros(start: i32, end: i32): bool {
  let first = start;
  while (first < end && byteAt(first) <= ZERO) first++;
  return end - first <= MAX_DIGITS && end - start <= MAX_LENGTH;
}

let exponent = 0;

/** From just past the letter. Returns where it ends, or 0. */
function readExponent(i: i32): i32 {
  const sign = byteAt(i);
  const first = i += <i32> (sign == MINUS || sign == PLUS);
  let value = 0;
  for (; isDigit(byteAt(i)); i++) value = value * 10 + byteAt(i) - ZERO;
  exponent = sign == MINUS ? -value : value;
  return i == first || i - first > MAX_EXPONENT_DIGITS ? 0 : i;
}
