// Decimal digits, eight a step.
import { SCALES } from "../layout.ts";

/** The eight bytes at `i`, with each digit as its value. */
export function eightAt(i: i32): u64 {
  return load<u64>(i) ^ 0x3030303030303030;
}

/** Some high bits of the first byte that is no digit are set, and none before it. */
export function straysOf(eight: u64): u64 {
  return (eight | (eight + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0;
}

export function areDigits(eight: u64): bool {
  return straysOf(eight) == 0;
}

/** How many bits come before the byte of the first stray. There must be one. */
// @inline
export function bitsBefore(strays: u64): u64 {
  // On Arm, V8 calls a function for `ctz`.
  return ~clz(strays & (0 - strays)) & 56;
}

/** `value` with the digits in the first `bits` of `eight` after it. It has no branch, as lengths are hard to predict. */
// @inline
export function appendDigits(value: u64, eight: u64, bits: u64): u64 {
  return value * load<u32>(SCALES + (<i32> bits >> 1)) + valueOfEight(eight << 8 << (bits ^ 56));
}

/** Joins neighbours three times: into pairs, fours and the whole. */
export function valueOfEight(eight: u64): u64 {
  const pairs = (eight * 10 + (eight >> 8)) & 0x00ff00ff00ff00ff;
  const fours = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffff;
  return (fours * 10000 + (fours >> 32)) & 0xffffffff;
}
