// A type's JSON comes from outside, so each part is looked at before it is used.
import { show } from "../mismatch.ts";

export function expected(what: string, value: unknown): never {
  throw new Error(`expected ${what}, got ${show(value)}`);
}

export function text(value: unknown): string {
  return typeof value === "string" ? value : expected("a string", value);
}

export function items(value: unknown): unknown[] {
  return Array.isArray(value) ? value : expected("an array", value);
}

export function pairs(value: unknown): [unknown, unknown][] {
  return items(value).map((pair) =>
    items(pair).length === 2 ? pair as [unknown, unknown] : expected("a pair", pair)
  );
}

export function members(value: unknown): Record<string, unknown> {
  return Object(value) === value ? value as Record<string, unknown> : expected("an object", value);
}

/** The one of `choices` that `name` names. */
export function choice<T>(choices: Readonly<Record<string, T>> = {}, name: unknown): T {
  return Object.hasOwn(choices, text(name)) ? choices[text(name)] : expected("a declared name", name);
}
