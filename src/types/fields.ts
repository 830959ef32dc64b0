// A field's two names, and what a POJO does with the fields that it does not name.
import { setOwn } from "./composite.ts";
import { Mismatch } from "./mismatch.ts";
import type { CompositeShape, Field } from "./shape.ts";
import type { TypeInformation } from "./type_information.ts";
import { findWrapper } from "./wrappers.ts";

export function fieldOf(name: string, type: TypeInformation): Field {
  const named = findWrapper(type, "NAMED", "LAZY");
  return { name, wireName: named?.kind === "NAMED" ? named.wireName : name, type };
}

/**
 * Returns what deals with a field that a POJO with `rest` does not name. It sets the field on the record, or
 * gives a mismatch: under `"refuse"`, or where the key is the other name of a `NAMED` field.
 */
export function restTaker(
  { fields, rest }: CompositeShape,
): (record: unknown, key: string, value: unknown) => Mismatch | undefined {
  const taken = new Set(fields.flatMap((field) => [field.name, field.wireName]));
  return (record, key, value) => {
    if (rest === "refuse" || taken.has(key)) {
      const advice = rest === "keep" ? "a NAMED field has this name" : undefined;
      return new Mismatch("no such field", "one", advice).under(key);
    }
    if (value instanceof Mismatch) return value.under(key);
    setOwn(record as Record<string, unknown>, key, value);
  };
}

/** Returns what lists the fields of a record that its POJO does not name. They are written as `GENERIC`. */
export function restGetter({ fields }: CompositeShape): (record: unknown) => [string, unknown][] {
  const names = new Set(fields.map((field) => field.name));
  return (record) =>
    Object.entries(record as object).filter(([key, value]) => value !== undefined && !names.has(key));
}
