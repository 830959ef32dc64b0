// Decimal digits, several a step.
import { SCALES } from "../layout.ts";

/** As many as always fit in 64 bits. */
export const MAX_DIGITS = 19;
/** Of a float or a decimal. It is well within the plain decoders' limit on digits. */
export const MAX_LENGTH = 64;
export const ZEROS: u64 = 0x3030303030303030;

/** The eight bytes at `i`, with each digit as its value. */
export function eightAt(i: i32): u64 {
  return load<u64>(i) ^ ZEROS;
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

// These join neighbours into pairs, fours and the whole. Each factor weighs the first of two, and adds the second.
const JOIN_DIGITS = 10 << 8 | 1;
const JOIN_PAIRS = 100 << 16 | 1;
const JOIN_FOURS: u64 = <u64> 10000 << 32 | 1;

export function valueOfFour(four: u32): u32 {
  return (four * JOIN_DIGITS >> 8 & 0x00ff00ff) * JOIN_PAIRS >> 16;
}

export function valueOfEight(eight: u64): u64 {
  const pairs = eight * JOIN_DIGITS >> 8 & 0x00ff00ff00ff00ff;
  return (pairs * JOIN_PAIRS >> 16 & 0x0000ffff0000ffff) * JOIN_FOURS >> 32;
}

// @inline
export function valueOfSixteen(sixteen: v128): u64 {
  const pairs = i16x8.shr_u(i16x8.mul(sixteen, i16x8.splat(<i16> JOIN_DIGITS)), 8);
  const fours = i32x4.shr_u(i32x4.mul(pairs, i32x4.splat(JOIN_PAIRS)), 16);
  const first = <u64> i64x2.extract_lane(fours, 0) * JOIN_FOURS >> 32;
  return first * 100_000_000 + (<u64> i64x2.extract_lane(fours, 1) * JOIN_FOURS >> 32);
}
