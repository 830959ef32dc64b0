/** Which of 16 lanes is the first that is set, or 16. */
// @inline
export function firstLane(lanes: v128): i32 {
  // `bitmask` and `ctz` would be plainer, but on Arm the one takes many steps and V8 calls a function for the other.
  const reversed = i8x16.shuffle(lanes, lanes, 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8);
  const half = i64x2.extract_lane(reversed, 0);
  const rest = <i32> clz(i64x2.extract_lane(reversed, 1));
  return (<i32> clz(half) + select<i32>(0, rest, half != 0)) >> 3;
}
