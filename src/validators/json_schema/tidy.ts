// Where a JSON Schema has no plain type, this does to a value what such a type would: it drops the fields that the
// schema does not name, fills in defaults, and makes each integer a number or a bigint.
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { below, hasFields } from "../named_fields.ts";
import { cannotEnforce, type Keywords, type Schema } from "./document.ts";
import { holdsBigInts } from "./formats.ts";
import { patternOf, type Test } from "./keywords.ts";

export class Tidier {
  readonly #resolve: (reference: unknown) => Schema;
  readonly #testOf: (schema: unknown) => Test;
  /** The schemas whose defaults are being made. */
  readonly #filling = new Set<unknown>();

  constructor(resolve: (reference: unknown) => Schema, testOf: (schema: unknown) => Test) {
    this.#resolve = resolve;
    this.#testOf = testOf;
  }

  /** A tidy copy of the value, or a mismatch. */
  tidy(value: unknown, schema: unknown): unknown {
    try {
      return this.#copy(value, [schema], 0);
    } catch (thrown) {
      if (thrown instanceof Mismatch) return thrown;
      throw thrown;
    }
  }

  /** A fresh copy of a schema's default. OpenAPI documents often give one that the schema refuses, such as null. */
  defaultOf(schema: unknown): unknown {
    let given = Object(schema);
    while (given.default === undefined && given.$ref) given = Object(this.#resolve(given.$ref));
    if (given.default === undefined || !this.#testOf(schema)(given.default)) return;
    if (this.#filling.has(schema)) throw cannotEnforce("a default would hold itself");
    try {
      this.#filling.add(schema);
      const made = this.tidy(structuredClone(given.default), schema);
      return made instanceof Mismatch ? undefined : made;
    } finally {
      this.#filling.delete(schema);
    }
  }

  #copy(value: unknown, schemas: unknown[], depth: number): unknown {
    const isInteger = typeof value === "bigint" || Number.isInteger(value);
    if (schemas.length === 0 || (!isInteger && !Array.isArray(value) && !hasFields(value))) return value;
    const all = schemas.flatMap((schema) => this.#applying(value, schema));
    if (isInteger) return integerFor(value as number | bigint, all);
    if (depth >= MAX_DEPTH) throw tooDeep();
    const part = (key: string | number, held: unknown, own: unknown[]) =>
      below(key, () => this.#copy(held, own, depth + 1));
    if (Array.isArray(value)) {
      return value.map((held, i) => part(i, held, all.map((schema) => elementOf(schema, i))));
    }
    const isOpen = !all.some(hasProperties);
    const fields = new Map<string, unknown>();
    for (const [name, held] of Object.entries(value as object)) {
      const own = all.flatMap((schema) => fieldOf(schema, name));
      if (held !== undefined && (isOpen || own.length > 0)) fields.set(name, part(name, held, own));
    }
    // A value that fits several options takes the defaults of the first.
    for (const { properties } of schemas.flatMap((schema) => this.#applying(value, schema, 1))) {
      for (const [name, schema] of Object.entries(properties ?? {})) {
        const fallback = fields.has(name) ? undefined : this.defaultOf(schema);
        if (fallback !== undefined) fields.set(name, fallback);
      }
    }
    return Object.fromEntries(fields);
  }

  /** The schema, and those within it that hold for this same value. */
  #applying(value: unknown, given: unknown, mostOptions = Infinity): Keywords[] {
    if (typeof given !== "object") return [];
    const schema = given as Keywords;
    const within = (inner: unknown) => this.#applying(value, inner, mostOptions);
    const holds = (option: unknown) => option !== undefined && this.#testOf(option)(value);
    const options = [schema.anyOf, schema.oneOf].flat().filter(holds).slice(0, mostOptions).map(within);
    // An option that takes any object keeps the fields that the others would drop.
    const open = hasFields(value) && !hasProperties(schema) &&
      options.find((option) => !option.some((each) => hasProperties(each) || each.required));
    const dependent = Object.entries(schema.dependentSchemas ?? schema.dependencies ?? {});
    const others = [
      schema.$ref && this.#resolve(schema.$ref),
      schema.allOf,
      // A condition names the fields that it asks about, and says nothing of the rest.
      schema.if && { required: Object.keys((schema.if as Keywords).properties ?? {}) },
      holds(schema.if) ? schema.then : schema.else,
      dependent.filter(([name]) => name in Object(value)).map(([, each]) => each),
    ];
    return [schema, ...open || options.flat(), ...others.flat().flatMap(within)];
  }
}

function hasProperties({ properties }: Keywords): boolean {
  return Object.keys(properties ?? {}).length > 0;
}

function integerFor(value: number | bigint, schemas: Keywords[]): number | bigint {
  if (schemas.some(holdsBigInts)) return BigInt(value);
  const types = schemas.flatMap(({ type }) => type);
  if (types.includes("integer") && !Number.isSafeInteger(Number(value))) {
    throw new Mismatch("an integer below 2^53", String(value), "give it the format int64");
  }
  return types.includes("integer") || types.includes("number") ? Number(value) : value;
}

function elementOf({ prefixItems, items, additionalItems }: Keywords, i: number): unknown {
  return Array.isArray(items) ? items[i] ?? additionalItems : Object(prefixItems)[i] ?? items;
}

/** What a schema says of a field. `true` names it, and says no more. */
function fieldOf(schema: Keywords, name: string): unknown[] {
  const { properties = {}, patternProperties = {}, additionalProperties, required = [] } = schema;
  const named = Object.entries(patternProperties as Keywords)
    .filter(([pattern]) => patternOf(pattern).test(name)).map(([, each]) => each);
  if (Object.hasOwn(properties!, name)) named.push((properties as Keywords)[name]);
  if (named.length > 0) return named;
  return additionalProperties ? [additionalProperties] : (required as string[]).includes(name) ? [true] : [];
}
