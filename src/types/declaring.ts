// What the factories of `Types` share.
import { fieldOf } from "./fields.ts";
import { show } from "./mismatch.ts";
import type { Field, Shape } from "./shape.ts";
import { TypeInformation } from "./type_information.ts";
import { asType } from "./as_type.ts";

/** Types by name, as a caller gave them. */
export type Declared = Readonly<Record<string, unknown>>;

export const make = (shape: Shape): TypeInformation<never> => new TypeInformation(shape);

export function demand(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new TypeError(`Cannot make the type: ${problem}`);
}

export function part(given: unknown, role: string): TypeInformation {
  const type = asType(given);
  demand(type, `${role} must be one of Types or a Standard Schema, got ${show(given)}`);
  return type;
}

export function named(declared: Declared): Field[] {
  return distinct(
    Object.entries(declared).map(([name, type]) => fieldOf(name, part(type, `the field ${name}`))),
  );
}

export function distinct(fields: Field[]): Field[] {
  const seen = new Set<string>();
  for (const { wireName } of fields) {
    demand(!seen.has(wireName), `two fields are called ${wireName} in the data`);
    seen.add(wireName);
  }
  return fields;
}
