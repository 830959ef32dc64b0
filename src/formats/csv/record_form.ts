// How the values of a type lie in a row.
import { textParser } from "../../types/from_text.ts";
import { type CollectionShape, type CompositeShape, type Field, unwrap } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { fieldOf } from "../../types/fields.ts";
import { validatorOf } from "../../types/wrappers.ts";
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
  if (shape.kind === "GENERIC") return validatorForm(validatorOf(type));
  if ("element" in shape) {
    demand(fitsCell(shape.element), `a cell cannot hold ${shape.element}`);
    return { fields: [], positional: true, rest: shape.element, shape };
  }
  if (!("fields" in shape)) {
    demand(isSingle(type), `a row cannot hold ${type}`);
    return { fields: [fieldOf("f0", type)], positional: true };
  }
  demand(shape.fields.length > 0, "a row needs a field");
  for (const field of shape.fields) {
    demand(fitsCell(field.type), `a cell cannot hold the field ${field.name}, which is ${field.type}`);
  }
  return { fields: shape.fields, positional: shape.positional ?? false, shape };
}

/** A single value, or one level of them, as in Flink. */
function fitsCell(type: TypeInformation): boolean {
  const { shape } = unwrap(type);
  if ("element" in shape) return isSingle(shape.element);
  return "fields" in shape ? shape.fields.every((field) => isSingle(field.type)) : isSingle(type);
}

function isSingle(type: TypeInformation): boolean {
  const bare = unwrap(type);
  return bare.shape.kind === "GENERIC" || bare.shape.kind === "VOID" || textParser(bare) !== undefined;
}
