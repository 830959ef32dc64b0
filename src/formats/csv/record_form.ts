// How the values of a type lie in a row.
import { fieldOf } from "../../types/fields.ts";
import { isCollection, isComposite, isScalar } from "../../types/kinds.ts";
import type { BareType, CollectionShape, CompositeShape, Field } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { findWrapper, unwrap, withoutValidator } from "../../types/wrappers.ts";
import { demand } from "./options.ts";
import { validatorForm } from "./validator_form.ts";

/** The columns that a type has. */
export interface RecordForm {
  /** The columns that are known ahead of any file. */
  readonly fields: readonly Field[];
  /** Whether the fields go by position alone, so that no header could name them. */
  readonly positional: boolean;
  /** The type of every further column, where the record keeps those. */
  readonly rest?: TypeInformation;
  /** What the record is. Without it, the record is the value of its one column. */
  readonly shape?: CompositeShape | CollectionShape;
}

/** Throws a TypeError for a type that CSV cannot hold. */
export function formOf(type: TypeInformation): RecordForm {
  const { shape } = unwrap(type);
  if (shape.kind === "GENERIC") return validatorForm(findWrapper(type, "VALIDATED")?.validator);
  if (isCollection(shape)) {
    demand(fitsCell(shape.element), `a cell cannot hold ${shape.element}`);
    return { fields: [], positional: true, rest: shape.element, shape };
  }
  if (shape.kind === "RECORD") {
    demand(fitsCell(shape.value), `a cell cannot hold ${shape.value}`);
    return { fields: [], positional: false, rest: shape.value, shape: { kind: "POJO", fields: [] } };
  }
  if (!isComposite(shape)) {
    demand(fitsCell(type), `a row cannot hold ${type}`);
    return { fields: [fieldOf("f0", withoutValidator(type))], positional: true };
  }
  const rest = shape.rest === "keep" ? Types.GENERIC : undefined;
  demand(shape.fields.length > 0 || rest, "a row needs a field");
  for (const field of shape.fields) {
    demand(fitsCell(field.type), `a cell cannot hold the field ${field.name}, which is ${field.type}`);
  }
  return { fields: shape.fields, positional: shape.positional ?? false, rest, shape };
}

function fitsCell(type: TypeInformation): boolean {
  return singlesIn(type) !== undefined;
}

/** The types of the single values in a cell, which holds one level of them, as in Flink. Nothing if it cannot. */
export function singlesIn(type: TypeInformation, isPart = false): BareType[] | undefined {
  const bare = unwrap(type);
  const { shape } = bare;
  const inAll = (types: readonly TypeInformation[], areParts: boolean) => {
    const singles = types.map((each) => singlesIn(each, areParts));
    return singles.includes(undefined) ? undefined : singles.flat() as BareType[];
  };
  if (isScalar(shape)) return [bare];
  if (isCollection(shape)) return isPart ? undefined : singlesIn(shape.element, true);
  if (isComposite(shape)) {
    return isPart || shape.rest === "keep" ? undefined : inAll(shape.fields.map((field) => field.type), true);
  }
  switch (shape.kind) {
    case "GENERIC":
      return [bare];
    case "ANY_OF":
      return inAll(shape.options, isPart);
    case "MAP":
    case "RECORD":
    case "EITHER":
    case "UNION":
      return undefined;
  }
}
