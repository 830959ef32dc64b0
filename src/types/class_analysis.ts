// Flink's POJO rules, for JavaScript classes. A field's type comes from its initial value.
import { TYPED_ARRAYS } from "./collections.ts";
import { beanMethods } from "./composite.ts";
import { fieldOf } from "./fields.ts";
import type { Class, Field, Shape } from "./shape.ts";
import { temporalKindOf } from "./times.ts";
import { Tuple } from "./tuple.ts";
import { TypeInformation } from "./type_information.ts";

type Fields = Record<string, unknown>;
export type AccessorPair = { get(): unknown; set(value: unknown): void };

const typeWith = (shape: object): TypeInformation => new TypeInformation(shape as Shape);

const BASIC_CLASSES = /* @__PURE__ */ new Map<unknown, string>([
  [String, "STRING"],
  [Number, "DOUBLE"],
  [Boolean, "BOOLEAN"],
  [BigInt, "LONG"],
  [Date, "DATE"],
  [Uint8Array, "BYTES"],
]);

/** The type of a class's instances: a built-in type, a POJO, or else `GENERIC`. */
export function typeOfClass(Class: Class, outer: Class[] = []): TypeInformation {
  const { prototype } = Class;
  if (prototype instanceof Tuple) {
    throw new TypeError(`Cannot see the field types of ${Class.name}: use Types.TUPLE(...) or a TypeHint`);
  }
  const kind = BASIC_CLASSES.get(Class) ??
    temporalKindOf(prototype);
  if (kind) return typeWith({ kind });
  const element = Object.keys(TYPED_ARRAYS).find((k) => TYPED_ARRAYS[k] === Class as unknown);
  if (element) return typeWith({ kind: "PRIMITIVE_ARRAY", element: typeWith({ kind: element }) });
  const fields = pojoFields(Class, outer);
  return typeWith(fields ? { kind: "POJO", fields, class: Class } : { kind: "GENERIC" });
}

/** The fields of a class that has a no-argument constructor and at least one field. */
export function pojoFields(Class: Class, outer: Class[] = []): Field[] | undefined {
  const instance = Symbol.iterator in Class.prototype ? undefined : blankInstance(Class);
  const fields = instance && fieldsOf(instance, Class.name, [...outer, Class]);
  return fields?.length ? fields : undefined;
}

/** What the no-argument constructor makes, if there is one and fields can still be set. */
export function blankInstance(Class: Class): Fields | undefined {
  try {
    const instance = Class.length === 0 && new Class();
    if (Object.isExtensible(instance)) return instance as Fields;
  } catch {
    // It needs arguments that it does not declare, as when it inherits its constructor.
  }
}

/**
 * False if the constructor is seen to put a value into another's field, which static types cannot show. It is
 * tried once, with each field's name as its value.
 */
export function takesInOrder(Class: Class, names: string[]): boolean {
  try {
    const probe = new Class(...names as never[]) as Fields;
    return !names.some((name) => probe[name] !== name && names.includes(probe[name] as string));
  } catch {
    return true;
  }
}

/** The getter and setter pairs that an instance inherits, as accessors or as `getName` and `setName`. */
export function accessorPairs(instance: object): Map<string, AccessorPair> {
  const pairs = new Map<string, AccessorPair>();
  let prototype = Object.getPrototypeOf(instance);
  for (; prototype && prototype !== Object.prototype; prototype = Object.getPrototypeOf(prototype)) {
    for (const [key, { get, set }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      const name = set ? key : key.replace(/^set([A-Z])/, (_, initial) => initial.toLowerCase());
      const pair = set ? get && { get, set } : name !== key && beanMethods(instance as Fields, name);
      if (pair && !pairs.has(name)) pairs.set(name, pair);
    }
  }
  return pairs;
}

function fieldsOf(instance: Fields, owner: string, outer: Class[]): Field[] {
  const values = new Map(Object.entries(instance).filter(([, value]) => typeof value !== "function"));
  for (const [name, { get }] of accessorPairs(instance)) {
    values.delete(`_${name}`); // The usual name for the field behind a getter and setter.
    values.set(name, get.call(instance));
  }
  return [...values].map(([name, value]) => fieldOf(name, typeOfValue(value, `${owner}.${name}`, outer)));
}

function typeOfValue(value: unknown, path: string, outer: Class[]): TypeInformation {
  const of = (part: unknown) => typeOfValue(part, path, outer);
  const Class = (value as object | null)?.constructor as Class | undefined;
  if (!Class || outer.includes(Class)) {
    throw new TypeError(
      `Cannot see the type of ${path} in its initial value: declare the fields, as in ` +
        `Types.POJO(${outer[0].name}, { ${path.split(".")[1]}: Types.NULLABLE(Types.STRING), ... })`,
    );
  }
  if (value instanceof Tuple) {
    const fields = value.toArray().map((part, i) => fieldOf(`f${i}`, of(part)));
    return typeWith({ kind: "TUPLE", fields, positional: true });
  }
  if (value instanceof Map) {
    return typeWith({ kind: "MAP", key: of([...value.keys()][0]), value: of([...value.values()][0]) });
  }
  if (value instanceof Set || Array.isArray(value)) {
    return typeWith({ kind: value instanceof Set ? "SET" : "LIST", element: of([...value][0]) });
  }
  if (Class !== Object) return typeOfClass(Class, outer);
  const fields = fieldsOf(value as Fields, path, outer);
  return fields.length ? typeWith({ kind: "POJO", fields }) : of(undefined);
}
