// The double nearest to a decimal number.
import { MAX_POWER, POWERS } from "../layout.ts";

/**
 * Up to these, the digits and the power of ten are both exact as doubles, so one operation rounds rightly. The
 * digits could go to 2^53, but computed floats would then fall on either side at random, which is slower.
 */
const EXACT_DIGITS: u64 = 1 << 47;
const EXACT_POWER = 22;
/** log2(10), times 2^16. */
const LOG2_TEN = 217706;

/** `digits * 10^power`, or NaN if it is out of the table's range or too near halfway between two doubles. */
export function nearestDouble(digits: u64, power: i32): f64 {
  if (digits <= EXACT_DIGITS && abs(power) <= EXACT_POWER) {
    const scale = load<f64>(POWERS + 16 * (MAX_POWER + abs(power)), 8);
    return power < 0 ? <f64> <i64> digits / scale : <f64> <i64> digits * scale;
  }
  if (!digits || abs(power) > MAX_POWER) return NaN;

  // As Eisel and Lemire do, multiply by the top bits of the power. Both that and the product are cut short, so
  // the true value lies within 2 above. Where both ends round to one double, so does all between them.
  const shift = clz(digits);
  const least = highProduct(digits << shift, load<u64>(POWERS + 16 * (MAX_POWER + power)));
  const rounded = <f64> least;
  if (rounded != <f64> (least + 2)) return NaN;
  const exponent = <i64> (((LOG2_TEN * power) >> 16) + 1) - <i64> shift;
  return reinterpret<f64>(reinterpret<i64>(rounded) + (exponent << 52));
}

/** The top 64 bits of the 128. */
function highProduct(a: u64, b: u64): u64 {
  const low: u64 = 0xffffffff;
  const first = (a >> 32) * (b & low) + (((a & low) * (b & low)) >> 32);
  const second = (a & low) * (b >> 32) + (first & low);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}
