// Hot code for the text formats: the double nearest to a decimal that has more digits than a double holds. Every
// language prints a computed float with 16 or 17, and making a string for `Number` is much slower.
import { POWERS_OF_TEN } from "./numbers.ts";

/** Multiplying by this splits a double into two halves whose products are exact (Veltkamp). */
const SPLITTER = 2 ** 27 + 1;
/** Far more than the rounding error in `rest` below, and far less than the gap between two results. */
const DOUBT = 2 ** -40;

/**
 * `(head + tail) / 10^places`, where `head` is the leading digits as an exact integer, and `tail` the others as a
 * fraction. NaN means that the number is very small, or too near halfway between two doubles to tell.
 */
export function nearestDouble(head: number, tail: number, places: number): number {
  if (places >= POWERS_OF_TEN.length) return NaN;
  const scale = POWERS_OF_TEN[places];
  const quotient = head / scale;
  if (tail === 0) return quotient;

  // What the division left over, exactly (Dekker's product).
  const product = quotient * scale;
  const a = highHalf(quotient);
  const b = highHalf(scale);
  const productError = a * b - product + a * (scale - b) + (quotient - a) * b + (quotient - a) * (scale - b);
  const rest = head - product - productError + tail;
  const nearest = quotient + (rest - DOUBT) / scale;
  return nearest === quotient + (rest + DOUBT) / scale ? nearest : NaN;
}

function highHalf(value: number): number {
  const spread = value * SPLITTER;
  return spread - (spread - value);
}
