import { isCallbackFault } from "../callback_fault.ts";
import { DeserializationError } from "../errors.ts";
import { describe } from "./describe.ts";
import { sameStructure } from "./equality.ts";
import { jsonCheckerOf } from "./json_form.ts";
import { jsonSchemaOf } from "./json_schema.ts";
import { Mismatch } from "./mismatch.ts";
import { isComposite, isWrapper, TRAITS } from "./kinds.ts";
import type { Kind, Shape } from "./shape.ts";
import type { StandardJsonSchema, StandardResult } from "./standard_schema.ts";
import { findWrapper, innerOf, unwrap, validatorOf } from "./wrappers.ts";

/** Describes values of type `T` to every format. Make one with {@link Types}. */
export class TypeInformation<T = unknown> implements StandardJsonSchema<T> {
  /** The type as plain data. */
  readonly shape: Shape;
  /** Kept, since each option of an `ANY_OF` that a value does not fit is named in a mismatch. */
  #text?: string;

  /** Use {@link Types}, which infers `T` and checks its arguments. */
  constructor(shape: Shape) {
    this.shape = shape;
  }

  /**
   * Makes this a Standard Schema and a Standard JSON Schema, for any library that takes one. `validate` takes a
   * record, or what `JSON.parse` makes of one's JSON.
   */
  get "~standard"(): StandardJsonSchema<T>["~standard"] {
    const own = validatorOf(this)?.["~standard"];
    return {
      version: 1,
      vendor: "decant",
      validate: (value) => own ? own.validate(value) : this.#validate(value),
      jsonSchema: {
        input: (options) => jsonSchemaOf(this, "input", options),
        output: (options) => jsonSchemaOf(this, "output", options),
      },
    };
  }

  /** Whether Flink counts it as basic: a string, boolean, number, decimal, date, instant or void. */
  isBasicType(): boolean {
    const { shape } = coreOf(this);
    return !shape.layout && TRAITS[shape.kind].basic === true;
  }

  /** Whether it is a tuple, row or case class. */
  isTupleType(): boolean {
    const { shape } = coreOf(this);
    return isComposite(shape) && shape.kind !== "POJO";
  }

  /** The number of its own fields: 1 for a single value, and 0 for a list, set or map, as in Flink. */
  getArity(): number {
    const { shape } = coreOf(this);
    if (isComposite(shape)) return shape.fields.length;
    return shape.kind === "LIST" || shape.kind === "SET" || TRAITS[shape.kind].family === "mapping" ? 0 : 1;
  }

  /** The number of fields with nested ones flattened. A `LAZY` field counts as one. */
  getTotalFields(): number {
    const { shape } = coreOf(this);
    if (!isComposite(shape)) return 1;
    return shape.fields.reduce(
      (sum, { type }) => sum + (findWrapper(type, "LAZY") ? 1 : type.getTotalFields()),
      0,
    );
  }

  /** Whether Flink could use it as a key. */
  isKeyType(): boolean {
    return isKey(this);
  }

  /** Whether Flink could sort by it: a key type with no POJO in it. */
  isSortKeyType(): boolean {
    return isKey(this, "POJO");
  }

  /** Whether `other` has the same structure, names, defaults and classes. */
  equals(other: unknown): boolean {
    return sameStructure(this, other);
  }

  /** The type as it would be declared, such as `POJO({name: STRING, tags: LIST(STRING)})`. */
  toString(): string {
    return this.#text ??= describe(this.shape);
  }

  #validate(input: unknown): StandardResult<T> {
    try {
      const value = jsonCheckerOf(this)(input, 0);
      return value instanceof Mismatch ? { issues: [{ message: value.message, path: value.path }] } : {
        value: value as T,
      };
    } catch (error) {
      if (error instanceof DeserializationError && error.code === "too_large") {
        return { issues: [{ message: error.reason }] };
      }
      // With several wrappers at each level, the stack may end before the limit on depth.
      if (error instanceof RangeError && !isCallbackFault(error)) {
        return { issues: [{ message: error.message }] };
      }
      throw error;
    }
  }
}

/** The type that Flink would see: what lies under the wrappers and `NULLABLE`, or else an `OPTION`. */
export function coreOf(type: TypeInformation): TypeInformation {
  const { shape } = type;
  if (isWrapper(shape)) return coreOf(innerOf(shape));
  return shape.kind === "NULLABLE" && !shape.layout ? coreOf(shape.inner) : type;
}

function isKey(type: TypeInformation, barred?: Kind): boolean {
  const { shape } = unwrap(type);
  if (!TRAITS[shape.kind].key || shape.kind === barred) return false;
  return !isComposite(shape) ||
    shape.fields.every((field) => !findWrapper(field.type, "LAZY") && isKey(field.type, barred));
}
