// Checks a value that already exists against a type.
import { MAX_DEPTH, tooDeep } from "../limits.ts";
import { charge } from "../weight.ts";
import { anyOfCheck, chosenOption } from "./check_any_of.ts";
import { scalarCheck } from "./check_scalar.ts";
import { variantOf, wrongTag } from "./choices.ts";
import { collectionOf, TYPED_ARRAYS } from "./collections.ts";
import { assembler, fieldGetters, missingField } from "./composite.ts";
import { restGetter, restTaker } from "./fields.ts";
import { isCollection, isComposite, isScalar } from "./kinds.ts";
import { Mismatch, show } from "./mismatch.ts";
import { perType, refined } from "./per_type.ts";
import { refinementOf } from "./refinement.ts";
import { Row } from "./row.ts";
import type { AnyOfShape, CompositeShape, DataType, Field, ValidatedShape } from "./shape.ts";
import { Tuple } from "./tuple.ts";
import type { TypeInformation } from "./type_information.ts";
import { findWrapper, optionalOf } from "./wrappers.ts";
import { weightOfValue } from "./weights.ts";

/** Returns the value as the type would have it (a copy, with defaults and only its fields) or a mismatch. */
export type Check = (value: unknown, depth: number) => unknown;

/** Gives the check for a type. Call that with a depth of 0. */
export interface Checker {
  (type: TypeInformation): Check;
  /** Its values are to be written. */
  writes?: boolean;
}

/** Checks differ only in which side of a validator the value is on. */
export function checker(
  validate: (inner: Check, shape: ValidatedShape) => Check,
  { build = buildCheck, writes = false } = {},
): Checker {
  const checkOf: Checker = perType(
    (type) => build(type, checkOf),
    (inner, shape) => {
      if (shape.kind === "VALIDATED") return validate(inner, shape);
      // A record may have fields that its schema would refuse. They are left out, as a POJO's are.
      if (writes && shape.kind === "CHECKED" && shape.tidy) {
        return refined(shape.tidy, { ...shape, tidy: undefined });
      }
      return refined(inner, shape);
    },
  );
  return Object.assign(checkOf, { writes });
}

/** For a value that was read, which a validator has yet to see. */
export const checkerOf: Checker = /* @__PURE__ */ checker(refined);

/** For a default, which is already as a validator would give it. */
export const copierOf: Checker = /* @__PURE__ */ checker(() => (value) => value);

/** Holds a field's place until it is read. `undefined` cannot, since a validator may make that of a value. */
export const NOT_SENT: unique symbol = /* @__PURE__ */ Symbol();

/**
 * What an absent field holds: a fresh copy of its default, `undefined`, or a mismatch if it is required. A
 * validator is asked, since it may have a default of its own.
 */
export function absentValue(field: Field): unknown {
  const optional = optionalOf(field.type);
  if (optional) {
    const { fallback, inner } = optional;
    if (Object(fallback) !== fallback) return fallback;
    charge(weightOfValue(fallback));
    return copierOf(inner)(copyData(fallback), 0);
  }
  const validated = findWrapper(field.type, "VALIDATED");
  const value = validated && refinementOf(validated)!(undefined);
  return !validated || value instanceof Mismatch ? missingField(field) : value;
}

/** A check copies what its type describes. This copies the plain data that `GENERIC` would pass on as it is. */
function copyData(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyData);
  if (value instanceof Set) return new Set(Array.from(value, copyData));
  if (value instanceof Map) return new Map(copyData([...value]) as []);
  if (value instanceof Date || ArrayBuffer.isView(value)) return structuredClone(value);
  const plain = isObject(value) && Object.getPrototypeOf(value) === Object.prototype;
  return plain ? Object.fromEntries(copyData(Object.entries(value)) as []) : value;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether writing its fields would give `{}` and lose its content, as with an Error, a RegExp or a Blob. */
export function hidesContent(value: object): boolean {
  return Object.prototype.toString.call(value) !== "[object Object]" &&
    Object.values(value).every((field) => field === undefined);
}

// The containers loop, since a callback at each of `MAX_DEPTH` levels could overflow the stack.
export function buildCheck(type: DataType, checkOf: Checker): Check {
  const { shape } = type;
  const wrong = (value: unknown) => new Mismatch(String(type), show(value));
  function checkChild(part: TypeInformation, value: unknown, key: string | number, depth: number): unknown {
    if (depth >= MAX_DEPTH) throw tooDeep();
    const checked = checkOf(part)(value, depth + 1);
    return checked instanceof Mismatch ? checked.under(key) : checked;
  }

  if (isScalar(shape)) return scalarCheck(type, shape, wrong);
  if (isComposite(shape)) return compositeCheck(shape, wrong, checkOf);
  if (isCollection(shape)) {
    const { kind, element } = shape;
    const Class = kind === "SET" ? Set : kind === "PRIMITIVE_ARRAY" && TYPED_ARRAYS[element.shape.kind];
    return (value, depth) => {
      if (!(value instanceof (Class || Array))) return wrong(value);
      const elements = Array.from(value as unknown[]);
      for (let i = 0; i < elements.length; i++) {
        elements[i] = checkChild(element, elements[i], i, depth);
        if (elements[i] instanceof Mismatch) return elements[i];
      }
      return collectionOf(shape, elements);
    };
  }
  switch (shape.kind) {
    case "GENERIC":
      return (value) => value;
    case "NULLABLE":
      return (value, depth) => value === null ? null : checkOf(shape.inner)(value, depth);
    case "MAP":
      return (value, depth) => {
        if (!(value instanceof Map)) return wrong(value);
        const entries = Array.from(value);
        for (let i = 0; i < entries.length; i++) {
          const entry = entries[i];
          const name = Object(entry[0]) === entry[0] ? i : String(entry[0]);
          entry[0] = checkChild(shape.key, entry[0], name, depth);
          if (entry[0] instanceof Mismatch) return entry[0];
          entry[1] = checkChild(shape.value, entry[1], name, depth);
          if (entry[1] instanceof Mismatch) return entry[1];
        }
        return new Map(entries);
      };
    case "EITHER":
      return (value, depth) => {
        if (!isObject(value) || "left" in value === "right" in value) return wrong(value);
        const side = "left" in value ? "left" : "right";
        const checked = checkChild(shape[side], value[side], side, depth);
        return checked instanceof Mismatch ? checked : { [side]: checked };
      };
    case "RECORD":
      return (value, depth) => {
        if (!isObject(value) || Symbol.iterator in value || hidesContent(value)) return wrong(value);
        const entries = Object.entries(value).filter(([, each]) => each !== undefined);
        for (const entry of entries) {
          entry[1] = checkChild(shape.value, entry[1], entry[0], depth);
          if (entry[1] instanceof Mismatch) return entry[1];
        }
        return Object.fromEntries(entries);
      };
    case "UNION":
      return (value, depth) => {
        if (!isObject(value)) return wrong(value);
        const variant = variantOf(shape, value);
        return variant ? checkOf(variant)(value, depth) : wrongTag(shape, value[shape.tag]).under(shape.tag);
      };
    case "ANY_OF":
      return anyOfCheck(shape, wrong, checkOf);
  }
}

function compositeCheck(
  shape: CompositeShape,
  wrong: (value: unknown) => Mismatch,
  checkOf: Checker,
): Check {
  const assemble = assembler(shape);
  const getters = fieldGetters(shape);
  const [getRest, takeRest] = [restGetter(shape), restTaker(shape)];
  const Class = shape.kind === "ROW" ? Row : shape.kind === "TUPLE" && Tuple;
  // A record's errors go by its own names.
  const fields = shape.fields.map((field) => ({ ...field, wireName: field.name }));

  // Apart, so as not to be on the stack at each level of a deep value.
  function finish(value: unknown, values: unknown[]): unknown {
    const checked = assemble(values);
    if (checked instanceof Row) checked.kind = (value as Row).kind;
    for (const [key, each] of shape.rest ? getRest(value) : []) {
      const refused = takeRest(checked, key, each);
      if (refused) return refused;
    }
    return checked;
  }

  return (value, depth) => {
    const subclass = subclassOf(shape, value);
    if (subclass) return checkOf(subclass[1])(value, depth);
    const fits = Class ? value instanceof Class && value.getArity() === getters.length : isObject(value);
    if (!fits) return wrong(value);
    const values = [];
    for (let i = 0; i < getters.length; i++) {
      const field = fields[i];
      let each = getters[i](value);
      if (each === undefined) {
        each = values[i] = absentValue(field);
        if (each instanceof Mismatch) return each;
        // A default is a validator's output, and must be turned back to be written.
        if (each === undefined || !checkOf.writes) continue;
      }
      if (depth >= MAX_DEPTH) throw tooDeep();
      each = values[i] = checkOf(field.type)(each, depth + 1);
      if (each instanceof Mismatch) return each.under(shape.positional ? i : field.name);
    }
    return finish(value, values);
  };
}

/** The option that a value is written as, once it has been checked for that. */
export function optionOf(shape: AnyOfShape, value: unknown): TypeInformation {
  const { options } = shape;
  return chosenOption(shape, value) ??
    options.find((option) => !(checkerOf(option)(value, 0) instanceof Mismatch)) ??
    // What a transform made need not pass as its validator's input.
    options.find((option) => findWrapper(option, "VALIDATED"))!;
}

/** The name and type of the declared subclass that `value` is an instance of, if any. */
export function subclassOf(shape: CompositeShape, value: unknown): [string, TypeInformation] | undefined {
  return shape.subclasses && Object.entries(shape.subclasses).find(([, type]) => {
    return (type.shape as CompositeShape).class === (value as object | null)?.constructor;
  });
}
