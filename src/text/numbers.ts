// Numbers from their text, exactly: a value that would have to be rounded or wrapped is a mismatch.
import { MAX_DIGITS, MAX_EXPONENT, tooManyDigits } from "../limits.ts";

/** Up to this many digits, a number's digits are exact in a double. */
export const EXACT_DIGITS = 15;
/** All that are exact in a double. */
export const POWERS_OF_TEN: readonly number[] = /* @__PURE__ */ Array.from(
  { length: 23 },
  (_, i) => +`1e${i}`,
);

/** `unscaled / 10^scale`, as Java's BigDecimal holds it. */
export interface Decimal {
  readonly unscaled: bigint;
  readonly scale: number;
}

const NUMBER = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;

export function parseDecimal(text: string): Decimal | undefined {
  const match = NUMBER.exec(text);
  if (!match) return;
  const [, sign, whole, fraction = "", exponent = 0] = match;
  const scale = fraction.length - Number(exponent);
  if (whole.length + fraction.length > MAX_DIGITS || Math.abs(+exponent) > MAX_EXPONENT) {
    throw tooManyDigits();
  }
  return { unscaled: BigInt(sign + whole + fraction), scale };
}

/** The digits of `decimal` at another scale, unless that would drop one that is not zero. */
export function rescale({ unscaled, scale }: Decimal, target: number): bigint | undefined {
  if (scale === target) return unscaled;
  const factor = 10n ** BigInt(Math.abs(target - scale));
  if (target > scale) return unscaled * factor;
  if (unscaled % factor === 0n) return unscaled / factor;
}

/** `text` times `10^scale`, if that is a whole number. */
export function parseScaled(text: string, scale = 0): bigint | undefined {
  const decimal = parseDecimal(text);
  return decimal && rescale(decimal, scale);
}

/** Plain notation. Only a negative scale needs an exponent to be kept: `1E+5`, as Java writes it. */
export function formatDecimal(unscaled: bigint, scale: number): string {
  const sign = unscaled < 0n ? "-" : "";
  const digits = String(sign ? -unscaled : unscaled).padStart(scale + 1, "0");
  const point = scale < 0 ? 1 : digits.length - scale;
  const whole = sign + digits.slice(0, point);
  // `join` makes one flat string, where `+` would keep each piece and take three times the memory.
  const text = point < digits.length ? [whole, digits.slice(point)].join(".") : whole;
  return scale < 0 ? `${text}E+${digits.length - 1 - scale}` : text;
}

/** The nearest double. A finite number never becomes infinite. */
export function parseFloating(text: string, single: boolean): number | undefined {
  if (/^(NaN|-?Infinity)$/.test(text)) return Number(text);
  const value = NUMBER.test(text) ? Number(text) : NaN;
  if (Number.isFinite(single ? Math.fround(value) : value)) return value;
}

/** An integer that no type describes: a number where that is exact, and a bigint otherwise. */
export function narrowInteger(value: bigint): number | bigint {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : value;
}
