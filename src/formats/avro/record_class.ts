// The shape of the plain objects that a fast decoder makes.
import { defineField, plainObjectClass } from "../../types/composite.ts";
import { readDouble, readFloat } from "./scalars.ts";
import type { FieldStep, RecordParts } from "./steps.ts";

const A_FLOAT = 0.5;

/** The fields that are not skipped, in the order that the value has them. */
export function keptFields({ fields }: RecordParts): FieldStep[] {
  return fields.filter(({ slot }) => slot >= 0).sort((a, b) => a.slot - b.slot);
}

/**
 * A `plainObjectClass` whose sample has a float wherever the record always will. V8 then stores there without
 * first trying each value as a small integer.
 */
export function recordClass(parts: RecordParts): new () => object {
  const Plain = plainObjectClass([]);
  const sample = new Plain();
  for (const { key, step: { read } } of keptFields(parts)) {
    defineField(sample, key as string, read === readFloat || read === readDouble ? A_FLOAT : undefined);
  }
  return Object.assign(Plain, { sample });
}
