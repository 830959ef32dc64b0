// What each keyword of JSON Schema asks of a value. A keyword that is not here cannot be enforced.
import { parseDecimal, rescale } from "../../text/numbers.ts";
import { isObject } from "../../types/check.ts";
import { cannotEnforce, type Keywords } from "./document.ts";
import { NUMBER_FORMATS, PATTERN_NAMES, TEXT_FORMATS } from "./formats.ts";

export type Test = (value: unknown) => boolean;
type Numeric = number | bigint;
type Fields = Record<string, unknown>;

/** Makes a keyword's test from its argument and the schema that it stands in. */
type Keyword = (argument: never, schema: Keywords, testOf: (schema: unknown) => Test) => Test;

const isNumber = (value: unknown): value is Numeric => typeof value === "bigint" || Number.isFinite(value);
const isInteger = (value: unknown): boolean => typeof value === "bigint" || Number.isInteger(value);
const numbers = (test: (value: Numeric) => boolean): Test => (value) => !isNumber(value) || test(value);
const strings = (test: (value: string) => boolean): Test => (value) =>
  typeof value !== "string" || test(value);
const arrays = (test: (value: unknown[]) => boolean): Test => (value) => !Array.isArray(value) || test(value);
const objects = (test: (value: Fields) => boolean): Test => (value) => !isObject(value) || test(value);
const has = (object: Fields, name: string): boolean =>
  Object.hasOwn(object, name) && object[name] !== undefined;
/** For a keyword that only changes what another one does. */
const modifier = (): Test => () => true;

const TYPES: Readonly<Record<string, Test>> = {
  null: (value) => value === null,
  boolean: (value) => typeof value === "boolean",
  string: (value) => typeof value === "string",
  number: isNumber,
  integer: isInteger,
  bigint: isInteger,
  array: Array.isArray,
  object: isObject,
};

export const KEYWORDS: Readonly<Record<string, Keyword>> = {
  type(names: string | string[], { nullable }) {
    const tests = [names, nullable === true ? "null" : []].flat().map((name) => known(TYPES, name, "type"));
    return (value) => tests.some((test) => test(value));
  },
  nullable: modifier,
  enum: oneOf,
  const: (value: unknown) => oneOf([value]),
  format(name: string, { pattern, allOf }) {
    if (PATTERN_NAMES.test(name) && (pattern || allOf)) return modifier();
    if (!Object.hasOwn(NUMBER_FORMATS, name)) return strings(known(TEXT_FORMATS, name, "format"));
    const [least, limit] = NUMBER_FORMATS[name];
    return numbers((value) => value >= least && value < limit);
  },

  // In draft 4 and OpenAPI 3.0, the exclusive keywords are booleans.
  minimum: (least: Numeric, { exclusiveMinimum }) =>
    numbers((n) => exclusiveMinimum === true ? n > least : n >= least),
  maximum: (most: Numeric, { exclusiveMaximum }) =>
    numbers((n) => exclusiveMaximum === true ? n < most : n <= most),
  exclusiveMinimum: (bound: Numeric | boolean) => numbers((n) => typeof bound === "boolean" || n > bound),
  exclusiveMaximum: (bound: Numeric | boolean) => numbers((n) => typeof bound === "boolean" || n < bound),
  multipleOf(step: Numeric) {
    if (!(step > 0)) throw cannotEnforce("multipleOf must be above zero");
    // In decimal, since 0.3 / 0.1 is no whole double.
    const divisor = parseDecimal(String(step))!;
    return numbers((value) => {
      const digits = rescale(parseDecimal(String(value))!, divisor.scale);
      return digits !== undefined && digits % divisor.unscaled === 0n;
    });
  },

  minLength: (least: number) => strings((text) => text.length >= 2 * least || characters(text) >= least),
  maxLength: (most: number) => strings((text) => text.length <= most || characters(text) <= most),
  pattern(source: string) {
    const pattern = patternOf(source);
    return strings((text) => pattern.test(text));
  },

  minItems: (least: number) => arrays(({ length }) => length >= least),
  maxItems: (most: number) => arrays(({ length }) => length <= most),
  uniqueItems: (wanted: boolean) =>
    arrays((list) => !wanted || new Set(list.map(canonical)).size === list.length),
  prefixItems: (schemas: unknown[], _, testOf) => inPlaces(schemas.map(testOf)),
  items: (items: unknown, { prefixItems }, testOf) =>
    Array.isArray(items) ? inPlaces(items.map(testOf)) : after(prefixItems ?? [], testOf(items)),
  additionalItems: (schema: unknown, { items }, testOf) => after(items, testOf(schema)),
  contains(schema: unknown, { minContains = 1, maxContains = Infinity }, testOf) {
    const test = testOf(schema);
    return arrays((list) => {
      const { length } = list.filter(test);
      return length >= Number(minContains) && length <= Number(maxContains);
    });
  },
  minContains: modifier,
  maxContains: modifier,

  required: (names: string[]) => objects((object) => names.every((name) => has(object, name))),
  minProperties: (least: number) => objects((object) => Object.keys(object).length >= least),
  maxProperties: (most: number) => objects((object) => Object.keys(object).length <= most),
  properties(schemas: Keywords, _, testOf) {
    const tests = Object.entries(schemas).map(([name, schema]) => [name, testOf(schema)] as const);
    return objects((object) => tests.every(([name, test]) => !has(object, name) || test(object[name])));
  },
  patternProperties(schemas: Keywords, _, testOf) {
    const tests = Object.entries(schemas).map(([source, schema]) =>
      [patternOf(source), testOf(schema)] as const
    );
    return eachMember((name, value) => tests.every(([pattern, test]) => !pattern.test(name) || test(value)));
  },
  additionalProperties(schema: unknown, { properties = {}, patternProperties = {} }, testOf) {
    const [test, patterns] = [testOf(schema), Object.keys(patternProperties!).map(patternOf)];
    return eachMember((name, value) =>
      Object.hasOwn(properties!, name) || patterns.some((pattern) => pattern.test(name)) || test(value)
    );
  },
  propertyNames: (schema: unknown, _, testOf) => eachMember(testOf(schema)),
  dependencies: dependent,
  dependentRequired: dependent,
  dependentSchemas: dependent,

  allOf: (schemas: unknown[], _, testOf) => passing(schemas.map(testOf), schemas.length),
  oneOf: (schemas: unknown[], _, testOf) => passing(schemas.map(testOf), 1),
  anyOf(schemas: unknown[], _, testOf) {
    const tests = schemas.map(testOf);
    return (value) => tests.some((test) => test(value));
  },
  not: (schema: unknown, _, testOf) => passing([testOf(schema)], 0),
  if(condition: unknown, schema, testOf) {
    const [test, then, otherwise] = [condition, schema.then ?? true, schema.else ?? true].map(testOf);
    return (value) => test(value) ? then(value) : otherwise(value);
  },
  then: modifier,
  else: modifier,
};

export function known<T>(table: Readonly<Record<string, T>>, name: string, role: string): T {
  if (Object.hasOwn(table, name)) return table[name];
  throw cannotEnforce(`the ${role} ${JSON.stringify(name)} cannot be enforced`);
}

/** Many patterns are written for the looser syntax, which lets any mark be escaped. */
export function patternOf(source: string): RegExp {
  for (const flags of ["u", ""]) {
    try {
      // There, another language's `\h` or `\Z` would pass for a letter.
      if (flags || !/(?<!\\)(\\\\)*\\(?![bBdDsSwWfnrtvxu])[a-zA-Z]/.test(source)) {
        return new RegExp(source, flags);
      }
    } catch {
      continue;
    }
  }
  throw cannotEnforce(`the pattern ${JSON.stringify(source)} is no regular expression`);
}

function characters(text: string): number {
  let count = 0;
  for (const _ of text) count++;
  return count;
}

/** The same text for values that JSON Schema calls equal. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (isObject(value)) {
    return `{${Object.keys(value).sort().map((key) => canonical(key) + canonical(value[key]))}}`;
  }
  return isInteger(value) ? String(BigInt(value as Numeric)) : String(JSON.stringify(value));
}

function oneOf(values: unknown[]): Test {
  const allowed = new Set(values.map(canonical));
  return (value) => allowed.has(canonical(value));
}

function passing(tests: Test[], count: number): Test {
  return (value) => tests.filter((test) => test(value)).length === count;
}

function inPlaces(tests: Test[]): Test {
  return arrays((list) => tests.every((test, i) => i >= list.length || test(list[i])));
}

function after(places: unknown, test: Test): Test {
  return arrays((list) => !Array.isArray(places) || list.every((each, i) => i < places.length || test(each)));
}

function eachMember(test: (name: string, value: unknown) => boolean): Test {
  return objects((object) => Object.keys(object).every((name) => test(name, object[name])));
}

function dependent(needs: Keywords, _: Keywords, testOf: (schema: unknown) => Test): Test {
  const tests = Object.entries(needs).map(([name, need]) => {
    return [name, testOf(Array.isArray(need) ? { required: need } : need)] as const;
  });
  return objects((object) => tests.every(([name, test]) => !has(object, name) || test(object)));
}
