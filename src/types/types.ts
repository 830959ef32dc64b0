import { MAX_DIGITS } from "../limits.ts";
import { copierOf } from "./check.ts";
import { isLiteral } from "./choices.ts";
import { pojoFields, takesInOrder } from "./class_analysis.ts";
import { TYPED_ARRAYS } from "./collections.ts";
import { type Declared, demand, make, named, part } from "./declaring.ts";
import type { TypeFactories } from "./factories.ts";
import type { PojoOptions } from "./inference.ts";
import { Mismatch } from "./mismatch.ts";
import type { Class, CompositeShape, EpochUnit } from "./shape.ts";
import { EPOCH_DIGITS } from "./times.ts";
import { MAX_ARITY } from "./tuple.ts";
import type { TypeInformation } from "./type_information.ts";
import { union } from "./union.ts";
import { findWrapper } from "./wrappers.ts";

function positional(kind: "TUPLE" | "ROW", types: unknown[]): TypeInformation<never> {
  demand(kind === "ROW" || types.length <= MAX_ARITY, `a tuple has at most ${MAX_ARITY} fields; use ROW`);
  const fields = types.map((type, i) => ({
    name: `f${i}`,
    wireName: `f${i}`,
    type: part(type, `field ${i}`),
  }));
  return make({ kind, fields, positional: true });
}

function restOption({ rest = "ignore" }: PojoOptions = {}): Pick<CompositeShape, "rest"> {
  if (rest === "ignore") return {};
  demand(rest === "keep" || rest === "refuse", 'rest must be "ignore", "keep" or "refuse"');
  return { rest };
}

function classPojo(Class: Class, declared?: Declared, options: PojoOptions & { subclasses?: Declared } = {}) {
  const fields = declared ? Class.length === 0 && named(declared) : pojoFields(Class);
  demand(fields, `${Class.name} is no POJO: it needs a no-argument constructor and a field; see CASE_CLASS`);
  demand(options.rest !== "keep", "only a plain object can keep other fields");
  const subclasses = options.subclasses as CompositeShape["subclasses"];
  for (const { name, type: { shape } } of named(subclasses ?? {})) {
    const extended = shape.kind === "POJO" && shape.class?.prototype instanceof Class;
    demand(extended, `${name} must be the POJO of a subclass of ${Class.name}`);
  }
  return make({
    kind: "POJO",
    fields,
    class: Class,
    ...subclasses && { subclasses },
    ...restOption(options),
  });
}

function collection(kind: "LIST" | "OBJECT_ARRAY" | "SET") {
  return (element: unknown) => make({ kind, element: part(element, "the element") });
}

/** The types of records and their fields. Nothing is null or absent unless its type says so. */
export const Types: TypeFactories = {
  STRING: make({ kind: "STRING" }),
  CHAR: make({ kind: "CHAR" }),
  BOOLEAN: make({ kind: "BOOLEAN" }),
  VOID: make({ kind: "VOID" }),
  BYTE: make({ kind: "BYTE" }),
  SHORT: make({ kind: "SHORT" }),
  INT: make({ kind: "INT" }),
  FLOAT: make({ kind: "FLOAT" }),
  DOUBLE: make({ kind: "DOUBLE" }),
  LONG: make({ kind: "LONG" }),
  SAFE_LONG: make({ kind: "SAFE_LONG" }),
  BIG_INT: make({ kind: "BIG_INT" }),
  BIG_DEC: make({ kind: "BIG_DEC" }),
  BYTES: make({ kind: "BYTES" }),
  HEX: make({ kind: "HEX" }),
  DATE: make({ kind: "DATE" }),
  INSTANT: make({ kind: "INSTANT" }),
  LOCAL_DATE: make({ kind: "LOCAL_DATE" }),
  LOCAL_TIME: make({ kind: "LOCAL_TIME" }),
  LOCAL_DATE_TIME: make({ kind: "LOCAL_DATE_TIME" }),
  GENERIC: make({ kind: "GENERIC" }),
  LIST: collection("LIST"),
  OBJECT_ARRAY: collection("OBJECT_ARRAY"),
  SET: collection("SET"),
  TUPLE: (...types) => positional("TUPLE", types),
  ROW: (...types) => positional("ROW", types),
  ROW_NAMED: (fields) => make({ kind: "ROW", fields: named(fields) }),
  RECORD: (value) => make({ kind: "RECORD", value: part(value, "the value") }),
  EITHER: (left, right) => make({ kind: "EITHER", left: part(left, "left"), right: part(right, "right") }),
  NULLABLE: (inner) => make({ kind: "NULLABLE", inner: part(inner, "the value") }),
  UNION: union,

  MAP(given, value) {
    const key = part(given, "the key");
    demand(
      key.shape.kind !== "ENUM" || key.shape.other === undefined,
      "with other, two keys could become one",
    );
    return make({ kind: "MAP", key, value: part(value, "the value") });
  },

  LITERAL(value) {
    const exact = typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER;
    demand(isLiteral(value) && exact, "LITERAL needs a string, a boolean or a number below 2^53");
    return make({ kind: "LITERAL", value });
  },

  ANY_OF(...types) {
    demand(types.length > 0, "ANY_OF needs a type");
    const options = types.map((type, i) => part(type, `option ${i}`));
    const misplaced = options.some((type) =>
      (findWrapper(type, "OPTIONAL", "NAMED", "LAZY")?.kind ?? "LAZY") !== "LAZY"
    );
    demand(!misplaced, "OPTIONAL and NAMED go outside ANY_OF");
    return make({ kind: "ANY_OF", options });
  },

  NAMED(wireName, inner) {
    demand(typeof wireName === "string", "NAMED needs a name");
    return make({ kind: "NAMED", wireName, inner: part(inner, "the value") }) as never;
  },

  CHECKED(inner, test, description) {
    demand(
      typeof test === "function" && typeof description === "string",
      "CHECKED needs a test and a description",
    );
    return make({
      kind: "CHECKED",
      inner: part(inner, "the value"),
      test: test as never,
      description,
    }) as never;
  },

  CASE_CLASS(Class, declared) {
    const fits = typeof Class === "function" && takesInOrder(Class, Object.keys(declared));
    demand(fits, `CASE_CLASS needs a class, and its constructor's parameters as fields in the same order`);
    return make({ kind: "CASE_CLASS", fields: named(declared), class: Class });
  },

  DECIMAL(precision, scale) {
    const whole = Number.isInteger(precision) && Number.isInteger(scale);
    demand(
      whole && scale >= 0 && scale <= precision && precision > 0 && precision <= MAX_DIGITS,
      `DECIMAL needs a precision from 1 to ${MAX_DIGITS} and a scale from 0 to that`,
    );
    return make({ kind: "DECIMAL", precision, scale });
  },

  EPOCH(unit: EpochUnit) {
    demand(Object.hasOwn(EPOCH_DIGITS, unit), `EPOCH needs a unit: "s", "ms", "us" or "ns"`);
    return make({ kind: "EPOCH", unit });
  },

  ENUM(names, { other } = {}) {
    const distinct = Array.isArray(names) && new Set(names).size === names.length;
    demand(
      distinct && names.every((name) => typeof name === "string"),
      "ENUM needs an array of distinct strings",
    );
    demand(other === undefined || names.includes(other), "other must be one of the names");
    return make({ kind: "ENUM", names: [...names], ...other !== undefined && { other } });
  },

  PRIMITIVE_ARRAY(element) {
    const { kind } = part(element, "the element").shape;
    demand(
      TYPED_ARRAYS[kind] || kind === "BOOLEAN" || kind === "CHAR",
      `${element} is not primitive; use LIST`,
    );
    return make({ kind: "PRIMITIVE_ARRAY", element });
  },

  POJO(source: unknown, second?: unknown, options?: object) {
    if (typeof source === "function") return classPojo(source as Class, second as Declared, options) as never;
    const type = make({
      kind: "POJO",
      fields: named(source as Declared),
      ...restOption(second as PojoOptions),
    });
    return Object.defineProperty(type, "fields", { value: source }) as never;
  },

  OPTIONAL(type: unknown, given?: unknown) {
    const inner = part(type, "the value");
    if (given === undefined) return make({ kind: "OPTIONAL", inner }) as never;
    const fallback = copierOf(inner)(given, 0);
    if (fallback instanceof Mismatch) demand(false, `the default does not fit: ${fallback.message}`);
    return make({ kind: "OPTIONAL", inner, fallback }) as never;
  },

  LAZY(get) {
    let type: TypeInformation | undefined;
    const resolve = () => {
      const target = part(get(), "what LAZY returns");
      // A field's names are settled when its POJO is made, which is too early to look in here.
      demand(findWrapper(target, "NAMED", "LAZY")?.kind !== "NAMED", "NAMED goes outside LAZY");
      return target;
    };
    return make({ kind: "LAZY", resolve: () => type ??= resolve() });
  },
};
