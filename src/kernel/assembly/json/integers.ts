// Integers of up to 19 digits. The plain decoder reads other spellings, and judges those that do not fit.
import { INTEGER } from "../../layout.ts";
import { DOT, LETTER_E, LOWER_CASE, MINUS, ZERO } from "../ascii.ts";
import { appendDigits, bitsBefore, eightAt, straysOf, valueOfEight, ZEROS } from "../digits.ts";
import { UNUSUAL } from "../tape.ts";

/** Reads an INTEGER or a WHOLE, whose first eight bytes are `word`. */
// @inline
export function readInteger(i: i32, word: u64, kind: i32, limit: f64, slot: i32): i32 {
  const negative = <u8> word == MINUS;
  if (negative) word = load<u64>(++i);
  let eight = word ^ ZEROS;
  let strays = straysOf(eight);
  let bits: u64;
  let digits: u64;
  if (strays) {
    if (!(bits = bitsBefore(strays))) return UNUSUAL;
    // Only 0 itself may begin with a zero.
    if (<u8> eight == 0 && bits > 8) return UNUSUAL;
    digits = valueOfEight(eight << (0 - bits));
  } else {
    if (<u8> eight == 0) return UNUSUAL;
    digits = valueOfEight(eight);
    if (!(strays = straysOf(eight = eightAt(i += 8)))) {
      digits = digits * 100_000_000 + valueOfEight(eight);
      // A twentieth digit might not fit.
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
