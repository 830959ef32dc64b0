// Keeps the fields that a JSON Schema does not name from leaving, where the schema has no plain type to drop them.
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { hasFields } from "../named_fields.ts";
import type { Keywords, Schema } from "./document.ts";
import type { Test } from "./keywords.ts";

/** Returns what copies a value with only the fields that its `schemas` speak of. */
export function fieldKeeper(
  resolve: (reference: unknown) => Schema,
  testOf: (schema: unknown) => Test,
): (value: unknown, schemas: unknown[]) => unknown {
  /** The schema, and those within it that hold for this same value. */
  function applying(value: unknown, given: unknown): Keywords[] {
    if (typeof given !== "object") return [];
    const schema = given as Keywords;
    const holds = (option: unknown) => option !== undefined && testOf(option)(value);
    const dependent = Object.entries(schema.dependentSchemas ?? schema.dependencies ?? {});
    const within = [
      schema.$ref && resolve(schema.$ref),
      schema.allOf,
      [schema.anyOf, schema.oneOf].flat().filter(holds),
      holds(schema.if) ? [schema.if, schema.then] : schema.else,
      dependent.filter(([name]) => name in Object(value)).map(([, each]) => each),
    ];
    return [schema, ...within.flat().flatMap((each) => applying(value, each))];
  }

  return function keep(value, schemas, depth = 0): unknown {
    if (schemas.length === 0 || (!Array.isArray(value) && !hasFields(value))) return value;
    if (depth >= MAX_DEPTH) throw tooDeep();
    const all = schemas.flatMap((schema) => applying(value, schema));
    if (Array.isArray(value)) {
      return value.map((held, i) => keep(held, all.map((schema) => elementOf(schema, i)), depth + 1));
    }
    const isOpen = !all.some(({ properties }) => Object.keys(properties ?? {}).length > 0);
    return Object.fromEntries(
      Object.entries(value).flatMap(([name, held]) => {
        const own = all.flatMap((schema) => fieldOf(schema, name));
        return isOpen || own.length > 0 ? [[name, keep(held, own, depth + 1)]] : [];
      }),
    );
  };
}

function elementOf({ prefixItems, items, additionalItems }: Keywords, i: number): unknown {
  return Array.isArray(items) ? items[i] ?? additionalItems : Object(prefixItems)[i] ?? items;
}

/** What a schema says of a field. `true` names it, and says no more. */
function fieldOf(schema: Keywords, name: string): unknown[] {
  const { properties = {}, patternProperties = {}, additionalProperties, required = [] } = schema;
  const named = Object.entries(patternProperties as Keywords)
    .filter(([pattern]) => new RegExp(pattern, "u").test(name)).map(([, each]) => each);
  if (Object.hasOwn(properties!, name)) named.push((properties as Keywords)[name]);
  if (named.length > 0) return named;
  return additionalProperties ? [additionalProperties] : (required as string[]).includes(name) ? [true] : [];
}
