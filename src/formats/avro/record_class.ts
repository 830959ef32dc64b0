// The shape of the plain objects that a fast decoder makes.
import { plainObjectClass } from "../../types/composite.ts";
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
  const kept = keptFields(parts);
  return plainObjectClass(
    kept.map(({ key }) => key as string),
    kept.map(({ step: { read } }) => read === readFloat || read === readDouble ? A_FLOAT : undefined),
  );
}
