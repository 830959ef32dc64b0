// The values that devalue does not know, each taken apart into an array that it does.
import { DeserializationError } from "../../errors.ts";
import { type AccessorPair, accessorPairs, blankInstance } from "../../types/class_analysis.ts";
import { defineField } from "../../types/composite.ts";
import { show } from "../../types/mismatch.ts";
import { Row, RowKind } from "../../types/row.ts";
import type { Class } from "../../types/shape.ts";
import { MAX_ARITY, Tuple, tupleClass } from "../../types/tuple.ts";
import type { ClassRegistry } from "../../types/type_json.ts";
import { ObjectKeys } from "../../types/keyed.ts";

/** Carries one kind of value. */
export interface Carrier {
  /** The value's parts, or false if it is of another kind. */
  partsOf(value: unknown): unknown[] | false;
  /** An empty value. Within a cycle, only the number of the parts and the first of them are known yet. */
  create(parts: unknown[]): object;
  fill(target: never, parts: unknown[]): void;
}

/** The carriers by their tags, which are part of the stored format. */
export function carriersOf(classes: ClassRegistry): Record<string, Carrier> {
  return { Tuple: tuples, Row: rows, Class: instances(classes), Entries: protoKeyed };
}

const tuples: Carrier = {
  partsOf: (value) => value instanceof Tuple && value.toArray(),
  create({ length }) {
    if (length > MAX_ARITY) throw new Error(`a tuple has ${length} fields`);
    return new (tupleClass(length))();
  },
  fill: (tuple: Tuple, parts) => parts.forEach((part, i) => tuple.setField(part, i)),
};

const rows: Carrier = {
  partsOf: (value) => value instanceof Row && [value.kind, value.names, ...value.values],
  create: () => new Row([]),
  fill(row: Row, [kind, names, ...values]) {
    const named = Array.isArray(names) && names.length === values.length &&
      Array.from(names).every((name) => typeof name === "string");
    if (!named || !Object.values<unknown>(RowKind).includes(kind)) {
      throw new Error("a row lacks its kind or names");
    }
    Object.assign(row, { kind, names, values });
  },
};

/** A plain object with a key `__proto__`, which JSON can hold and devalue refuses. */
const protoKeyed: Carrier = {
  partsOf: (value) =>
    Object(value) === value && Object.hasOwn(value as object, "__proto__") &&
    Object.getPrototypeOf(value) === Object.prototype && Object.entries(value as object).flat(),
  create: () => ({}),
  fill: (target, parts) => setFields(target, parts),
};

interface Registered {
  readonly name: string;
  readonly pairs: Map<string, AccessorPair>;
  /** Whether instances come from the no-argument constructor, and not from the bare prototype. */
  readonly constructed: boolean;
  readonly Class: Class<object>;
}

function instances(classes: ClassRegistry): Carrier {
  const all = Object.entries(classes).map(([name, Class]) => register(name, Class as Class<object>));
  const byName = new Map<unknown, Registered>(all.map((each) => [each.name, each]));
  const byPrototype = new Map<unknown, Registered>(all.map((each) => [each.Class.prototype, each]));
  return {
    partsOf(value) {
      const known = Object(value) === value && byPrototype.get(Object.getPrototypeOf(value));
      if (!known) return false;
      // The constructor makes the fields that hold functions again.
      const own = Object.entries(value as object).filter(([, v]) =>
        !known.constructed || typeof v !== "function"
      );
      return [
        known.name,
        ...own.flat(),
        ...[...known.pairs].flatMap(([key, { get }]) => [key, get.call(value)]),
      ];
    },
    create([name]) {
      const known = byName.get(name);
      if (known) return known.constructed ? new known.Class() : Object.create(known.Class.prototype);
      throw new DeserializationError("invalid", `the class ${show(name)} is not registered in "classes"`);
    },
    fill: (target, [name, ...fields]) => setFields(target, fields, byName.get(name)!.pairs),
  };
}

function register(name: string, Class: Class<object>): Registered {
  const refuse = (why: string) => new TypeError(`Cannot register the class ${name}: ${why}`);
  if (typeof Class !== "function" || !Class.prototype) throw refuse(`it is ${show(Class)}`);
  let source = "";
  for (let each = Class; each.prototype; each = Object.getPrototypeOf(each)) source += each;
  if (source.includes("[native code]")) throw refuse("the state of a built-in class cannot be copied");
  const pairs = accessorPairs(Object.create(Class.prototype));
  const constructed = blankInstance(Class) !== undefined;
  if (/this\.#[\w$]+(?![\w$(])/.test(source) && !(constructed && pairs.size)) {
    throw refuse("its #private fields need getters, setters and a no-argument constructor");
  }
  return { name, pairs, constructed, Class };
}

/** `fields` has names and values in turn. */
function setFields(target: object, fields: unknown[], pairs?: Map<string, AccessorPair>): void {
  const keys = new ObjectKeys();
  for (let i = 0; i < fields.length; i += 2) {
    const [key, value] = [fields[i], fields[i + 1]];
    if (typeof key !== "string") throw new Error(`a field is named ${show(key)}`);
    keys.add(key);
    const pair = pairs?.get(key);
    if (pair) pair.set.call(target, value);
    else defineField(target, key, value);
  }
}
