/** A field's value as Flink prints it inside a tuple or row: `[1, 2]` for a list or array, `{a=1}` for a map. */
export function print(value: unknown): string {
  if (value instanceof Map) return `{${Array.from(value, (entry) => entry.map(print).join("=")).join(", ")}}`;
  if (Array.isArray(value) || value instanceof Set || ArrayBuffer.isView(value)) {
    return `[${Array.from(value as unknown[], print).join(", ")}]`;
  }
  // Decoded data may have a field called `toString`.
  const { toString } = Object(value);
  const hasNoText = typeof toString !== "function" || toString === Object.prototype.toString;
  return value && hasNoText ? print(new Map(Object.entries(value))) : String(value);
}
