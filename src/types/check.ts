// Checks a value that already exists against a type.
import { collectionOf, TYPED_ARRAYS } from "./collections.ts";
import { assembler, fieldGetters, missingField, optionalOf } from "./composite.ts";
import { textParser } from "./from_text.ts";
import { MAX_DEPTH, tooDeep } from "../limits.ts";
import { asWriteError, Mismatch, show } from "./mismatch.ts";
import { INTEGER_LIMITS } from "../text/numbers.ts";
import { charge } from "../weight.ts";
import { Row } from "./row.ts";
import { type CompositeShape, type Field, perType } from "./shape.ts";
import { isTemporal, TEMPORAL_CLASSES } from "./times.ts";
import { Tuple } from "./tuple.ts";
import type { TypeInformation } from "./type_information.ts";
import { weightOfValue } from "./weights.ts";

/** Returns the value as the type would have it (a copy, with defaults and only its fields) or a mismatch. */
type Check = (value: unknown, depth: number) => unknown;

/** The check for a type. Call it with a depth of 0. */
export const checkerOf: (type: TypeInformation) => Check = perType(buildCheck);

/** The record as its type would have it. Throws a TypeError that names the field if it does not fit. */
export function checkToWrite(type: TypeInformation, record: unknown): unknown {
  try {
    const checked = checkerOf(type)(record, 0);
    if (checked instanceof Mismatch) throw checked;
    return checked;
  } catch (error) {
    throw asWriteError(error);
  }
}

/** What an absent field holds: a fresh copy of its default, `undefined`, or a mismatch if it is required. */
export function absentValue(field: Field): unknown {
  const optional = optionalOf(field.type);
  if (!optional) return missingField(field);
  const { fallback, inner } = optional;
  if (Object(fallback) !== fallback) return fallback;
  charge(weightOfValue(fallback));
  return checkerOf(inner)(copyData(fallback), 0);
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

function checkChild(type: TypeInformation, value: unknown, key: string | number, depth: number): unknown {
  if (depth >= MAX_DEPTH) throw tooDeep();
  const checked = checkerOf(type)(value, depth + 1);
  return checked instanceof Mismatch ? checked.under(key) : checked;
}

// The containers loop, since a callback at each of `MAX_DEPTH` levels could overflow the stack.
function buildCheck(type: TypeInformation): Check {
  const { shape } = type;
  const { kind } = shape;
  const wrong = (value: unknown) => new Mismatch(String(type), show(value));
  const is = (fits: (value: unknown) => boolean): Check => (value) => fits(value) ? value : wrong(value);
  switch (kind) {
    case "GENERIC":
      return (value) => value;
    case "STRING":
      return is((value) => typeof value === "string");
    case "DOUBLE":
      return is((value) => typeof value === "number");
    case "FLOAT":
      return is((value) =>
        typeof value === "number" && Number.isFinite(Math.fround(value)) === Number.isFinite(value)
      );
    case "VOID":
      return is((value) => value === null);
    case "BYTES":
      return (value) => value instanceof Uint8Array ? new Uint8Array(value) : wrong(value);
    case "DATE":
      return (value) => value instanceof Date && !Number.isNaN(+value) ? new Date(value) : wrong(value);
    case "NULLABLE":
      return (value, depth) => value === null ? null : checkerOf(shape.inner)(value, depth);
    case "OPTIONAL":
      return checkerOf(shape.inner);
    case "LIST":
    case "OBJECT_ARRAY":
    case "PRIMITIVE_ARRAY":
    case "SET": {
      const Class = kind === "SET"
        ? Set
        : kind === "PRIMITIVE_ARRAY" && TYPED_ARRAYS[shape.element.shape.kind];
      return (value, depth) => {
        if (!(value instanceof (Class || Array))) return wrong(value);
        const elements = Array.from(value as unknown[]);
        for (let i = 0; i < elements.length; i++) {
          elements[i] = checkChild(shape.element, elements[i], i, depth);
          if (elements[i] instanceof Mismatch) return elements[i];
        }
        return collectionOf(shape, elements);
      };
    }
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
    case "UNION":
      return (value, depth) => {
        if (!isObject(value)) return wrong(value);
        const tag = value[shape.tag];
        const known = typeof tag === "string" && Object.hasOwn(shape.variants, tag);
        return known ? checkerOf(shape.variants[tag])(value, depth) : wrong(tag).under(shape.tag);
      };
    case "TUPLE":
    case "ROW":
    case "POJO":
    case "CASE_CLASS":
      return compositeCheck(shape, wrong);
  }
  if (kind in TEMPORAL_CLASSES) return is((value) => isTemporal(value, kind));
  // The rest are primitives, which fit if their text does and reads back as the same kind of primitive.
  const parse = textParser(type)!;
  const limit = kind === "SAFE_LONG" ? Number.MAX_SAFE_INTEGER : INTEGER_LIMITS[kind] ?? -1;
  return (value) => {
    if (Number.isInteger(value) && Math.abs(value as number) <= limit) return value || 0;
    const parsed = Object(value) === value ? wrong(value) : parse(String(value));
    return typeof parsed !== typeof value || typeof parsed === "object" ? wrong(value) : parsed;
  };
}

function compositeCheck(shape: CompositeShape, wrong: (value: unknown) => Mismatch): Check {
  const assemble = assembler(shape);
  const getters = fieldGetters(shape);
  const Class = shape.kind === "ROW" ? Row : shape.kind === "TUPLE" && Tuple;
  return (value, depth) => {
    const subclass = subclassOf(shape, value);
    if (subclass) return checkerOf(subclass[1])(value, depth);
    const fits = Class ? value instanceof Class && value.getArity() === getters.length : isObject(value);
    if (!fits) return wrong(value);
    const values = [];
    for (let i = 0; i < getters.length; i++) {
      const field = shape.fields[i];
      const each = getters[i](value);
      values[i] = each === undefined
        ? absentValue(field)
        : checkChild(field.type, each, shape.positional ? i : field.name, depth);
      if (values[i] instanceof Mismatch) return values[i];
    }
    const checked = assemble(values);
    if (checked instanceof Row) checked.kind = (value as Row).kind;
    return checked;
  };
}

/** The name and type of the declared subclass that `value` is an instance of, if any. */
export function subclassOf(shape: CompositeShape, value: unknown): [string, TypeInformation] | undefined {
  return shape.subclasses && Object.entries(shape.subclasses).find(([, type]) => {
    return (type.shape as CompositeShape).class === (value as object | null)?.constructor;
  });
}
