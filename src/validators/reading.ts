// How a value that a format has decoded gets to its validator.
import { Mismatch } from "../types/mismatch.ts";
import { validateAtOnce } from "../types/refinement.ts";
import type { StandardResult, StandardSchema } from "../types/standard_schema.ts";
import { TypeInformation } from "../types/type_information.ts";
import { mapParts } from "../types/walk.ts";
import { withoutValidator } from "../types/wrappers.ts";
import { outlineOf } from "./inspect.ts";
import { fitIntegers, withExactNumbers } from "./integers.ts";
import { checkRoomToValidate } from "./weight.ts";

type Result<T> = ReturnType<StandardSchema<T>["~standard"]["validate"]>;
/** `isFit` says that the value's integers are known to be as the validator wants them. */
export type ValidateDecoded<T> = (decoded: unknown, isFit?: boolean) => Result<T>;

/** The validator, for decoded values: it gets integers as it wants them, and only if there is room for its issues. */
export function forDecoded<T>(validator: StandardSchema<T>, isPart = false): ValidateDecoded<T> {
  const standard = validator["~standard"];
  const outline = outlineOf(validator);
  const run = (value: unknown) => isPart ? validateAtOnce(validator, value) : standard.validate(value);

  /** A validator that does not show what it takes may have refused a bigint that `JSON.parse` gives as a number. */
  function withSecondTry(result: Result<T>, value: unknown): Result<T> {
    if ("then" in result) return result.then((settled) => withSecondTry(settled, value));
    const parsed = result.issues ? withExactNumbers(value) : value;
    if (Object.is(parsed, value)) return result;
    const better = (second: StandardResult<T>) => second.issues ? result : second;
    const second = run(parsed);
    return "then" in second ? second.then(better) : better(second);
  }

  return (decoded, isFit) => {
    const value = isFit ? decoded : fitIntegers(decoded, outline.forms());
    if (value instanceof Mismatch) return { issues: [value] };
    checkRoomToValidate(value, outline);
    const result = run(value);
    return "then" in result || result.issues ? withSecondTry(result, decoded) : result;
  };
}

/** What a format decodes a record as. The record's own validator is left to `FormatSchema.emit`. */
export function typeToDecode(type: TypeInformation): TypeInformation {
  return partToDecode(withoutValidator(type));
}

function forPart(validator: StandardSchema): StandardSchema {
  const { vendor } = validator["~standard"];
  return { "~standard": { version: 1, vendor, validate: forDecoded(validator, true) } };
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
    const ready = shape.kind === "VALIDATED" ? { ...shape, validator: forPart(shape.validator) } : shape;
    preparedTypes.set(type, changed ? new TypeInformation(ready) : type);
  }
  return preparedTypes.get(type)!;
}
