// A number that must keep its spelling, such as `1.50`, is held as `JSON.rawJSON` holds it.

interface RawJson {
  readonly rawJSON: string;
}

/** TypeScript's libraries lack these, and so do older browsers. */
const json = JSON as { rawJSON?(text: string): RawJson; isRawJSON?(value: unknown): boolean };

export function rawJson(text: string): unknown {
  return json.rawJSON!(text);
}

export function isRawJson(value: unknown): value is RawJson {
  return json.isRawJSON?.(value) === true;
}
