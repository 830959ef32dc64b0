import { isCollection, isComposite } from "../../types/kinds.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { unwrap, validatorOf } from "../../types/wrappers.ts";
import { takesArrays } from "../../validators/derived_type.ts";

/** Whether a whole record of the type is a JSON array, which `Framing.json()` must then leave in one piece. */
export function isWrittenAsArray(type: TypeInformation): boolean {
  const validator = validatorOf(type);
  if (validator) return takesArrays(validator);
  const { shape } = unwrap(type);
  if (shape.kind === "ANY_OF") return shape.options.some(isWrittenAsArray);
  return isCollection(shape) || (isComposite(shape) && shape.positional === true);
}
