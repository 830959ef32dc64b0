/** Whether an untyped value is an object of fields. A number that keeps its digits is none. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

const NUMBER = /^-?(\d+)(?:\.(\d+))?(?:e[+-]?\d+)?$/i;

/** The digits of a number, without the zeros around them. */
function significant(text: string): string {
  const [, whole, fraction = ""] = NUMBER.exec(text) ?? [];
  return (whole + fraction).replace(/^0+|(?<!0)0+$/g, "");
}

/** Whether a double gives this number back, if perhaps with other zeros or another exponent. */
export function survivesDouble(text: string): boolean {
  const value = Number(text);
  return Number.isFinite(value) && significant(String(value)) === significant(text);
}
