// How a value that a format has decoded gets to its validator.
import { Mismatch } from "../types/mismatch.ts";
import type { StandardSchema } from "../types/standard_schema.ts";
import { TypeInformation } from "../types/type_information.ts";
import { mapParts } from "../types/walk.ts";
import { withoutValidator } from "../types/wrappers.ts";
import { outlineOf } from "./inspect.ts";
import { fitIntegers } from "./integers.ts";
import { checkRoomToValidate } from "./weight.ts";

/** The validator, for decoded values: it gets integers as it wants them, and only if there is room for its issues. */
export function forDecoded<T>(validator: StandardSchema<T>): StandardSchema<T> {
  const standard = validator["~standard"];
  const outline = outlineOf(validator);
  const validate: typeof standard.validate = (decoded) => {
    const value = fitIntegers(decoded, outline.forms());
    if (value instanceof Mismatch) return { issues: [value] };
    checkRoomToValidate(value, outline);
    return standard.validate(value);
  };
  return { "~standard": { version: 1, vendor: standard.vendor, validate } };
}

/** What a format decodes a record as. The record's own validator is left to `FormatSchema.emit`. */
export function typeToDecode(type: TypeInformation): TypeInformation {
  return partToDecode(withoutValidator(type));
}

const preparedTypes = /* @__PURE__ */ new WeakMap<TypeInformation, TypeInformation>();

/** The same for a part of a record, whose validator is run as it is read. */
export function partToDecode(type: TypeInformation): TypeInformation {
  if (!preparedTypes.has(type)) {
    let changed = type.shape.kind === "LAZY" || type.shape.kind === "VALIDATED";
    const shape = mapParts(type.shape, (part) => {
      const made = partToDecode(part);
      changed ||= made !== part;
      return made;
    });
    const ready = shape.kind === "VALIDATED" ? { ...shape, validator: forDecoded(shape.validator) } : shape;
    preparedTypes.set(type, changed ? new TypeInformation(ready) : type);
  }
  return preparedTypes.get(type)!;
}
