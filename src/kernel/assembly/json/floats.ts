// Floats in their usual spellings. The plain decoder reads the others, and judges those that do not fit.
import { SCALES, SLOT_BYTES } from "../../layout.ts";
import { COMMA, DOT, isDigit, LETTER_E, LOWER_CASE, MINUS, PLUS, SPACE, ZERO } from "../ascii.ts";
import {
  appendDigits,
  bitsBefore,
  eightAt,
  MAX_DIGITS,
  MAX_LENGTH,
  straysOf,
  valueOfEight,
  valueOfFour,
  valueOfSixteen,
  ZEROS,
} from "../digits.ts";
import { nearestDouble, roundedProduct } from "../floats.ts";
import { byteAt, ELEMENT_BYTES, keepSlots, TAPE_END, UNUSUAL } from "../tape.ts";
import { skipSpace } from "./space.ts";

const MAX_EXPONENT_DIGITS = 3;

/** Where the number begins that `readFloats` came to last. */
export let lastFloat = 0;

/**
 * Reads a FLOAT. Where it is the newest element of a list, it goes on to add those after it, for as long as they are
 * usual floats. It returns what the last one gives.
 */
export function readFloats(i: i32, limit: u64, slot: i32, isElement: bool): i32 {
  const lastSlot = isElement ? TAPE_END - ELEMENT_BYTES : 0;
  let end: i32;
  let first = byteAt(i);
  while (true) {
    const negative = <i32> (first == MINUS);
    const sign = <u64> negative << 63;
    if (!(end = readLongFloat(i + negative, sign, slot))) {
      if ((end = readAnyFloat(i + negative, sign, limit, slot)) == UNUSUAL) break;
    }
    if (slot >= lastSlot) break;
    const pair = load<u16>(end);
    if (<u8> pair != COMMA) break;
    store<i32>(slot + SLOT_BYTES, (slot += ELEMENT_BYTES) >> 2);
    i = end + 1;
    if ((first = pair >> 8) <= SPACE) first = byteAt(i = skipSpace(i));
  }
  if (isElement) keepSlots(slot + ELEMENT_BYTES);
  lastFloat = i;
  return end;
}

/**
 * A computed double is written with 16 digits or a few more, and those are read at once here. It wants the point
 * among the first eight bytes, which keeps it within any limit, and no exponent. Returns where it ends, or 0.
 */
// @inline
function readLongFloat(i: i32, sign: u64, slot: i32): i32 {
  const bytes = v128.load(i);
  const points = i8x16.eq(bytes, i8x16.splat(<i8> DOT));
  // Of the first eight lanes, the borrow sets those before the first point. All others take the next byte, which
  // closes the gap.
  const beforePoint = v128.andnot(i64x2.sub(points, i64x2(1, 0)), points);
  const sixteen = v128.xor(v128.bitselect(bytes, v128.load(i, 1), beforePoint), i8x16.splat(<i8> ZERO));
  if (v128.any_true(i8x16.gt_u(sixteen, i8x16.splat(9)))) return 0;
  const wholeLanes = i64x2.extract_lane(beforePoint, 0);
  let whole = 1;
  if (wholeLanes != 0xff) {
    whole = 8 - (<i32> clz(wholeLanes) >> 3);
    // The point is first or not among the eight, or a zero leads.
    if (!(whole & 7) || !i8x16.extract_lane_u(sixteen, 0)) return 0;
  }

  const rest = <u64> (load<u32>(i, 17) ^ <u32> ZEROS);
  const strays = straysOf(rest);
  if (!strays) return 0;
  const bits = bitsBefore(strays);
  if ((<u8> (rest >> bits) | LOWER_CASE) == (LETTER_E ^ ZERO | LOWER_CASE)) return 0;
  const more = <i32> bits >> 3;
  const digits = valueOfSixteen(sixteen) * load<u32>(more << 2, SCALES) +
    valueOfFour(<u32> (rest << (32 - bits)));
  const magnitude = digits ? roundedProduct(digits, whole - 16 - more) : 0;
  if (!magnitude) return 0;
  store<u64>(slot, magnitude | sign);
  return i + 17 + more;
}

// @inline
function readAnyFloat(i: i32, sign: u64, limit: u64, slot: i32): i32 {
  const start = i;
  const first = byteAt(i) - ZERO;
  if (<u32> first > 9) return UNUSUAL;
  let digits = <u64> first;
  let byte = byteAt(++i);
  if (first) {
    for (; isDigit(byte); byte = byteAt(++i)) digits = digits * 10 + <u32> (byte - ZERO);
  }

  let power = 0;
  if (byte == DOT) {
    const fraction = ++i;
    let eight = eightAt(i);
    let strays = straysOf(eight);
    // A short fraction is quicker a byte at a time.
    if (strays) {
      for (; isDigit(byte = byteAt(i)); i++) digits = digits * 10 + <u32> (byte - ZERO);
      if (i == fraction) return UNUSUAL;
    } else {
      for (; !strays; strays = straysOf(eight = eightAt(i += 8))) {
        digits = digits * 100_000_000 + valueOfEight(eight);
      }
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

  const magnitude = reinterpret<u64>(inline.always(nearestDouble(digits, power)));
  // Doubles above zero are in the order of their bits, and NaN is above them all.
  if (magnitude > limit) return UNUSUAL;
  store<u64>(slot, magnitude | sign);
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
