import { validatorRunner } from "./refinement.ts";
import type { StandardSchema } from "./standard_schema.ts";
import { TypeInformation } from "./type_information.ts";

/**
 * The type that stands for a Standard Schema. The data is read as `inner`, and then given to the validator.
 * A value goes through `toWrite`, and is then written as `inner`.
 */
export function validated<T>(
  validator: StandardSchema<T>,
  inner: TypeInformation = new TypeInformation({ kind: "GENERIC" }),
  toWrite: (value: unknown) => unknown = validatorRunner(validator),
): TypeInformation<T> {
  return new TypeInformation({ kind: "VALIDATED", inner, validator, toWrite });
}

/** The type of a `TypeInformation` or Standard Schema; `undefined` for anything else. */
export function asType(given: unknown): TypeInformation | undefined {
  if (given instanceof TypeInformation) return given;
  if ("~standard" in Object(given)) return validated(given as StandardSchema);
}
