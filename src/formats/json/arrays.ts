import { unwrap } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { validatorOf } from "../../types/wrappers.ts";

/** Whether a whole record of the type is a JSON array, which `Framing.json()` must then leave in one piece. */
export function isWrittenAsArray(type: TypeInformation): boolean {
  const { shape } = unwrap(type);
  // Standard Schema does not say what a validator wants, but Zod and Valibot both do under `type`.
  const validator = validatorOf(type);
  if (validator) return /array|tuple/.test(String((validator as { type?: unknown }).type));
  return "element" in shape || ("fields" in shape && shape.positional === true);
}
