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
const EXPONENT_BIAS = 1023;
const HALFWAY = 0x400;

/** `digits * 10^power`, or NaN if it is out of the table's range or too near halfway between two doubles. */
export function nearestDouble(digits: u64, power: i32): f64 {
  if (digits <= EXACT_DIGITS && abs(power) <= EXACT_POWER) {
    const scale = load<f64>(POWERS + 16 * (MAX_POWER + abs(power)), 8);
    return power < 0 ? <f64> <i64> digits / scale : <f64> <i64> digits * scale;
  }
  const bits = digits && abs(power) <= MAX_POWER ? roundedProduct(digits, power) : 0;
  return bits ? reinterpret<f64>(bits) : NaN;
}

/** Its bits, for digits above 0 and a power in the table; or 0 if it is too near halfway. */
// @inline
export function roundedProduct(digits: u64, power: i32): u64 {
  // As Eisel and Lemire do, multiply by the top bits of the power. Both that and the product are cut short, and the
  // product may be doubled to fill its bits, so the true value is less than 4 above `least`.
  const shift = clz(digits);
  const product = highProduct(digits << shift, load<u64>(POWERS + 16 * (MAX_POWER + power)));
  const least = product << clz(product);
  // A double keeps all but the last 11 bits.
  if (!((least + 3 - HALFWAY) & 0x7fc)) return 0;
  const exponent = ((LOG2_TEN * power) >> 16) + EXPONENT_BIAS + 63 - <i32> (shift + clz(product));
  // The leading bit adds the exponent's last 1, and rounding may carry into it too.
  return (<u64> <u32> exponent << 52) + (((least >> 10) + 1) >> 1);
}

/** The top 64 bits of the 128. */
function highProduct(a: u64, b: u64): u64 {
  const low: u64 = 0xffffffff;
  const first = (a >> 32) * (b & low) + (((a & low) * (b & low)) >> 32);
  const second = (a & low) * (b >> 32) + (first & low);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}
