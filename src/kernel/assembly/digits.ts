// Decimal digits, eight a step.

/** The eight bytes at `i`, with each digit as its value. */
export function eightAt(i: i32): u64 {
  return load<u64>(i) ^ 0x3030303030303030;
}

export function areDigits(eight: u64): bool {
  return ((eight | (eight + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0) == 0;
}

/** Joins neighbours three times: into pairs, fours and the whole. */
export function valueOfEight(eight: u64): u64 {
  const pairs = (eight * 10 + (eight >> 8)) & 0x00ff00ff00ff00ff;
  const fours = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffff;
  return (fours * 10000 + (fours >> 32)) & 0xffffffff;
}
