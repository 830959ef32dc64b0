// How the values of tuples, rows, POJOs and case classes are put together and taken apart, for every format.
import { choiceCharger } from "./hidden_classes.ts";
import { Mismatch } from "./mismatch.ts";
import { Row } from "./row.ts";
import type { CompositeShape, Field } from "./shape.ts";
import { tupleClass } from "./tuple.ts";

type Fields = Record<string, unknown>;
type Constructor = new (...values: unknown[]) => Fields;

/** Returns what makes a value from its fields in order. It keeps the array. An absent field is `undefined`. */
export function assembler(shape: CompositeShape): (values: unknown[]) => unknown {
  const names = shape.fields.map((field) => field.name);
  const Class = (shape.kind === "TUPLE" ? tupleClass(names.length) : shape.class) as Constructor;
  if (shape.kind === "ROW") return (values) => new Row(values, names);
  if (shape.kind === "TUPLE") return (values) => new Class(...values);
  if (shape.kind === "CASE_CLASS") return (values) => Object.freeze(new Class(...values));
  const setters = names.map((name) => Class && beanMethods(Class.prototype, name)?.set);
  const Empty = Class ?? plainObjectClass(names);
  const chargeChoice = choiceCharger(shape);
  return (values) => {
    const record = new Empty();
    for (let i = 0; i < names.length; i++) {
      if (values[i] === undefined) continue;
      if (setters[i]) setters[i]!.call(record, values[i]);
      else setOwn(record, names[i], values[i]);
    }
    chargeChoice?.(record);
    return record;
  };
}

/**
 * A constructor of empty plain objects that will get these fields. An object literal would be simpler, but
 * once a program has kept many of its objects, V8 makes all later ones in the old generation, at half the speed.
 * `samples` may show V8 what sort of value each field will hold.
 */
export function plainObjectClass(
  names: readonly string[],
  samples: readonly unknown[] = [],
): new () => Fields {
  const Plain = function () {} as unknown as (new () => Fields) & { sample: Fields };
  Plain.prototype = Object.prototype;
  // Defining the fields once lays their shapes out. Storing many by key would make a dictionary instead.
  Plain.sample = new Plain();
  names.forEach((name, n) => defineField(Plain.sample, name, samples[n]));
  return Plain;
}

/** Returns, for each field in order, what reads it from a value. */
export function fieldGetters(shape: CompositeShape): ((record: unknown) => unknown)[] {
  return shape.fields.map(({ name }, position) => {
    if (shape.kind === "ROW") {
      return (row) => {
        const { names, values } = row as Row;
        if (shape.positional || names[position] === name) return values[position];
        // A row may list its fields in another order than the type does, or have been made without names.
        const named = names.indexOf(name);
        return values[named < 0 && names[0] === "f0" ? position : named];
      };
    }
    const get = shape.class && beanMethods(shape.class.prototype, name)?.get;
    if (get) return (record) => name in (record as Fields) ? (record as Fields)[name] : get.call(record);
    // Every object inherits `constructor`, `toString` and the like, which are no fields.
    if (name in {}) return (record) => Object.getOwnPropertyDescriptor(record, name)?.value;
    return (record) => (record as Fields)[name];
  });
}

/** The `getName` (or `isName`) and `setName` methods of a field, where a class has both. */
export function beanMethods(
  prototype: Fields,
  name: string,
): { get: () => unknown; set: (value: unknown) => void } | undefined {
  const suffix = name.charAt(0).toUpperCase() + name.slice(1);
  const get = prototype[`get${suffix}`] ?? prototype[`is${suffix}`];
  const set = prototype[`set${suffix}`];
  if (typeof get === "function" && typeof set === "function") return { get, set } as never;
}

/** Sets a field, even one named `__proto__`. */
export function setOwn(record: Fields, name: string, value: unknown): void {
  if (name !== "__proto__") record[name] = value;
  else defineField(record, name, value);
}

/** Makes an own field, whatever the prototype has under that name. */
export function defineField(record: object, name: string, value: unknown): void {
  Object.defineProperty(record, name, { value, writable: true, enumerable: true, configurable: true });
}

export function missingField(field: Field, advice?: string): Mismatch {
  return new Mismatch(String(field.type), "nothing", advice).under(field.wireName);
}
