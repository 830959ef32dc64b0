// What each kind of type is like. Code that treats several kinds alike asks here, and lists none itself.
import type { CollectionShape, CompositeShape, Kind, ScalarShape, Shape, WrapperShape } from "./shape.ts";

/** What is true of every type of one kind. */
export interface Traits {
  readonly family: "scalar" | "collection" | "composite" | "mapping" | "choice" | "generic" | "wrapper";
  /** The data holds it as this sort of number. */
  readonly number?: "integer" | "float" | "decimal";
  /** The greatest value of an integer that is a JavaScript number. Other integers are bigints. */
  readonly max?: number;
  /** The least such value. */
  readonly min?: number;
  /** The value is text, and is written as it is. */
  readonly text?: boolean;
  /** The value is a `Uint8Array`. */
  readonly bytes?: boolean;
  /** The value is a point in time, or a date or time with no zone. */
  readonly time?: "instant" | "local";
  /** The `Temporal` class of the value. Going by name leaves `Temporal` itself untouched. */
  readonly temporal?: string;
  /** Flink counts it as a basic type. */
  readonly basic?: boolean;
  /** Flink can key by it, if it can by its fields. */
  readonly key?: boolean;
}

// Spelling these out, with no calls, lets a bundler drop the table from an app that has no types.
export const TRAITS: Readonly<Record<Kind, Traits>> = {
  STRING: { family: "scalar", text: true, basic: true, key: true },
  CHAR: { family: "scalar", text: true, basic: true, key: true },
  ENUM: { family: "scalar", text: true, key: true },
  LITERAL: { family: "scalar", basic: true, key: true },
  BOOLEAN: { family: "scalar", basic: true, key: true },
  VOID: { family: "scalar", basic: true, key: true },
  BYTE: { family: "scalar", number: "integer", min: -0x80, max: 0x7f, basic: true, key: true },
  SHORT: { family: "scalar", number: "integer", min: -0x8000, max: 0x7fff, basic: true, key: true },
  INT: { family: "scalar", number: "integer", min: -0x80000000, max: 0x7fffffff, basic: true, key: true },
  SAFE_LONG: {
    family: "scalar",
    number: "integer",
    min: -0x1fffffffffffff,
    max: 0x1fffffffffffff,
    basic: true,
    key: true,
  },
  LONG: { family: "scalar", number: "integer", basic: true, key: true },
  BIG_INT: { family: "scalar", number: "integer", basic: true, key: true },
  FLOAT: { family: "scalar", number: "float", basic: true, key: true },
  DOUBLE: { family: "scalar", number: "float", basic: true, key: true },
  BIG_DEC: { family: "scalar", number: "decimal", basic: true, key: true },
  DECIMAL: { family: "scalar", number: "decimal", basic: true, key: true },
  BYTES: { family: "scalar", bytes: true, key: true },
  HEX: { family: "scalar", bytes: true, key: true },
  DATE: { family: "scalar", time: "instant", basic: true, key: true },
  INSTANT: { family: "scalar", time: "instant", temporal: "Instant", basic: true, key: true },
  EPOCH: {
    family: "scalar",
    number: "decimal",
    time: "instant",
    temporal: "Instant",
    basic: true,
    key: true,
  },
  LOCAL_DATE: { family: "scalar", time: "local", temporal: "PlainDate", key: true },
  LOCAL_TIME: { family: "scalar", time: "local", temporal: "PlainTime", key: true },
  LOCAL_DATE_TIME: { family: "scalar", time: "local", temporal: "PlainDateTime", key: true },
  LIST: { family: "collection" },
  OBJECT_ARRAY: { family: "collection" },
  PRIMITIVE_ARRAY: { family: "collection", key: true },
  SET: { family: "collection" },
  TUPLE: { family: "composite", key: true },
  ROW: { family: "composite", key: true },
  POJO: { family: "composite", key: true },
  CASE_CLASS: { family: "composite", key: true },
  MAP: { family: "mapping" },
  RECORD: { family: "mapping" },
  EITHER: { family: "choice" },
  UNION: { family: "choice" },
  ANY_OF: { family: "choice" },
  NULLABLE: { family: "choice" },
  GENERIC: { family: "generic" },
  OPTIONAL: { family: "wrapper" },
  NAMED: { family: "wrapper" },
  LAZY: { family: "wrapper" },
  CHECKED: { family: "wrapper" },
  VALIDATED: { family: "wrapper" },
};

/** Whether it holds no other type, and is not `GENERIC`. */
export function isScalar(shape: Shape): shape is ScalarShape {
  return TRAITS[shape.kind].family === "scalar";
}

/** Whether it is a list, array or set. */
export function isCollection(shape: Shape): shape is CollectionShape {
  return TRAITS[shape.kind].family === "collection";
}

/** Whether it is made of fields. */
export function isComposite(shape: Shape): shape is CompositeShape {
  return TRAITS[shape.kind].family === "composite";
}

/** Whether it lies in the data just as the type inside it does. */
export function isWrapper(shape: Shape): shape is WrapperShape {
  return TRAITS[shape.kind].family === "wrapper";
}
