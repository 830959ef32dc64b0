// A JSON Schema becomes the plain type that says the same, with its bounds as `CHECKED`. A part that has no such type
// is read whole, and tested against its schema.
import { clip } from "../../errors.ts";
import { isObject } from "../../types/check.ts";
import { isLiteral } from "../../types/choices.ts";
import { make } from "../../types/declaring.ts";
import { isScalar } from "../../types/kinds.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { findWrapper, unwrap } from "../../types/wrappers.ts";
import { constraintsOf, type Keywords, resolverOf, type Schema, standingAlone } from "./document.ts";
import type { Test } from "./keywords.ts";
import type { ValueOfSchema } from "./inference.ts";
import { testerOf } from "./tester.ts";
import { Tidier } from "./tidy.ts";

/** These can be tested on a typed value. The others may need the fields that a type would drop. */
const BOUNDS = /^(format|(exclusiveM|m)(inimum|aximum)|multipleOf|(min|max)(Length|Items)|pattern)$/;
const STRUCTURE = /^(type|nullable|properties|required|additionalProperties|items)$/;
/** How TypeBox says "any key". */
const ANY_KEY = /^\^\(?\.\*\)?\$$/;

/**
 * The type of a JSON Schema, such as one from TypeBox. It reads just what the schema allows, and ignores the fields
 * that an object with `properties` does not speak of. Throws a TypeError for a keyword that it cannot enforce.
 */
export function typeFromJsonSchema<T = never, const S extends object | boolean = object>(
  schema: S,
): TypeInformation<[T] extends [never] ? ValueOfSchema<S> : NoInfer<T>> {
  return new Translator(schema as Schema).typeOf(schema as Schema) as TypeInformation<never>;
}

class Translator {
  readonly #resolve: (reference: unknown) => Schema;
  readonly #testOf: (schema: unknown) => Test;
  readonly #tidier: Tidier;
  /** A schema that is still being translated has no type yet. */
  readonly #types = new Map<Schema, TypeInformation | undefined>();

  constructor(root: Schema) {
    this.#resolve = resolverOf(root);
    this.#testOf = testerOf(this.#resolve);
    this.#tidier = new Tidier(this.#resolve, this.#testOf);
    // This meets every keyword, and so refuses those that cannot be enforced.
    this.#testOf(root);
  }

  typeOf(given: unknown): TypeInformation {
    const schema = this.#target(given);
    if (!this.#types.has(schema)) {
      this.#types.set(schema, undefined);
      this.#types.set(schema, this.#plain(schema) ?? this.#checked(this.#loose(schema), schema, true));
    }
    return this.#types.get(schema) ?? Types.LAZY(() => this.#types.get(schema)!);
  }

  /** What a schema stands for, past any that only refers to another. */
  #target(given: unknown): Keywords {
    if (typeof given === "boolean") return given ? {} : { not: {} };
    const schema = given as Keywords;
    const [only, more] = constraintsOf(schema);
    return only === "$ref" && !more ? this.#target(this.#resolve(schema.$ref)) : schema;
  }

  #checked(type: TypeInformation, schema: Keywords, isLoose = false): TypeInformation {
    const keywords = standingAlone(schema, this.#resolve);
    const description = `a value with ${clip(JSON.stringify(keywords), 140)}`;
    const tidy = isLoose ? (value: unknown) => this.#tidier.tidy(value, schema) : undefined;
    return make({ kind: "CHECKED", inner: type, test: this.#testOf(schema), description, keywords, tidy });
  }

  /** A type that drops and adds nothing, so that the schema's test sees it all. It tells CSV what a cell holds. */
  #loose({ type, nullable, properties, items, prefixItems }: Keywords): TypeInformation {
    const single = (schema: unknown) => {
      const own = this.typeOf(schema);
      return holdsSingles(own) ? own : Types.GENERIC;
    };
    if (nullable) return Types.GENERIC;
    if (type === "array" && isObject(items) && !prefixItems) return Types.LIST(single(items));
    if (type !== "object" || !properties) return Types.GENERIC;
    const fields = Object.entries(properties).map(([name, schema]) => [name, Types.OPTIONAL(single(schema))]);
    return Types.POJO(Object.fromEntries(fields) as Record<string, TypeInformation>, { rest: "keep" });
  }

  #plain(schema: Keywords): TypeInformation | undefined {
    const all = constraintsOf(schema);
    const [first, second] = all;
    if (!first) return Types.GENERIC;
    if (all.includes("nullable") && !schema.type) {
      const type = this.typeOf({ ...schema, nullable: undefined });
      return schema.nullable === true ? Types.NULLABLE(type) : type;
    }
    if ((first === "anyOf" || first === "oneOf") && !second) {
      return this.#choice(schema[first] as unknown[], first);
    }
    if (first === "allOf" && !second) return this.#merged(schema.allOf as unknown[]);

    const values = all.includes("const") ? [schema.const] : schema.enum as unknown[] | undefined;
    if (values) return literalsOf(values.filter(this.#testOf(schema)));

    const [[pattern, member] = [], other] = Object.entries(schema.patternProperties ?? {});
    if (schema.type === "object" && all.length === 2 && !other && ANY_KEY.test(pattern ?? "")) {
      return Types.RECORD(this.typeOf(member));
    }
    if (!schema.type || !all.every((name) => BOUNDS.test(name) || STRUCTURE.test(name))) return;
    const options = [schema.type, schema.nullable === true ? "null" : []].flat().map((name) =>
      this.#named(name, schema)
    );
    const type = options.includes(undefined) ? undefined : anyOf(options as TypeInformation[]);
    const formatIsType = schema.type === "integer" && /^int(32|64)$/.test(`${schema.format}`);
    const bounds = all.filter((name) => BOUNDS.test(name) && !(name === "format" && formatIsType));
    return type && bounds.length
      ? this.#checked(type, Object.fromEntries(bounds.map((name) => [name, schema[name]])))
      : type;
  }

  #named(name: unknown, schema: Keywords): TypeInformation | undefined {
    if (name === "object") return this.#object(schema);
    if (name === "array") {
      return Array.isArray(schema.items) ? undefined : Types.LIST(this.typeOf(schema.items ?? true));
    }
    if (name === "integer" && schema.format === "int32") return Types.INT;
    if (name === "integer" && schema.format === "uint64") return make({ kind: "BIG_INT", unquoted: true });
    if (name === "integer") {
      return make({ kind: schema.format === "int64" ? "LONG" : "SAFE_LONG", unquoted: true });
    }
    if (name === "number" || name === "bigint") {
      return make({ kind: name === "number" ? "DOUBLE" : "BIG_INT", unquoted: true });
    }
    return name === "string" ? Types.STRING : name === "boolean" ? Types.BOOLEAN : Types.VOID;
  }

  #object(
    { properties = {}, required = [], additionalProperties: others }: Keywords,
  ): TypeInformation | undefined {
    const needed = required as string[];
    const declared = Object.entries(properties as Keywords);
    if (!declared.length && !needed.length && others !== false) {
      return Types.RECORD(this.typeOf(others ?? true));
    }
    const keeps = others === true || (isObject(others) && !constraintsOf(others).length);
    if ((isObject(others) && !keeps) || needed.some((name) => !Object.hasOwn(properties!, name))) return;
    const fields = declared.map(([name, schema]) => {
      const inner = this.typeOf(schema);
      if (needed.includes(name)) return [name, inner];
      // `Types.OPTIONAL` would check the default, which a type that holds itself cannot do until it is whole.
      const fallback = this.#tidier.defaultOf(schema);
      return [name, make({ kind: "OPTIONAL", inner, ...fallback !== undefined && { fallback } })];
    });
    const rest = keeps ? "keep" : others === false ? "refuse" : "ignore";
    return Types.POJO(Object.fromEntries(fields) as Record<string, TypeInformation>, { rest });
  }

  /** Options are typed only if no value could fit two, since the first might drop what the second keeps. */
  #choice(given: unknown[], keyword: "anyOf" | "oneOf"): TypeInformation | undefined {
    const options = given.map((option) => this.#target(option));
    const objects = options.filter(({ type }) => type === "object");
    const tagged = objects.length > 1 ? this.#tagged(objects) : undefined;
    const others = options.filter((option) => !tagged || !objects.includes(option));
    if (others.every((option) => isLiteral(option.const)) && !tagged) {
      const values = others.filter((option) => this.#testOf(option)(option.const)).map((option) =>
        option.const
      );
      return keyword === "anyOf" || new Set(values).size === values.length ? literalsOf(values) : undefined;
    }
    const types = others.flatMap(({ type, nullable }) => [type, nullable === true ? "null" : []].flat())
      .map((type) => type === "integer" || type === "bigint" ? "number" : type);
    const overlapping = types.filter((type, i) => types.indexOf(type) !== i || (tagged && type === "object"));
    const isHarmless = keyword === "anyOf" &&
      !overlapping.some((type) => type === "object" || type === "array");
    if (types.includes(undefined) || (overlapping.length && !isHarmless)) return;
    return anyOf([...others.map((option) => this.typeOf(option)), ...tagged ? [tagged] : []]);
  }

  #tagged(objects: Keywords[]): TypeInformation | undefined {
    const tagOf = ({ properties, required }: Keywords, name: string): unknown => {
      if (!(required as string[] | undefined)?.includes(name)) return;
      const schema = this.#target(Object(properties)[name] ?? true);
      const [value, more] = schema.enum as unknown[] | undefined ?? [schema.const];
      return more === undefined && isLiteral(value) && this.#testOf(schema)(value) ? value : undefined;
    };
    const tag = Object.keys(objects[0].properties ?? {}).find((name) => {
      const tags = objects.map((object) => tagOf(object, name));
      return !tags.includes(undefined) && new Set(tags.map(String)).size === tags.length;
    });
    if (tag === undefined) return;
    const variants = objects.map((object) => [String(tagOf(object, tag)), this.#plain(object)] as const);
    if (variants.some(([, type]) => type?.shape.kind !== "POJO")) return;
    return Types.UNION(tag, Object.fromEntries(variants) as never);
  }

  /** Objects that only add fields to each other, as TypeBox's `Intersect` makes them. */
  #merged(given: unknown[]): TypeInformation | undefined {
    const parts = given.map((part) => this.#target(part));
    if (parts.length === 1) return this.typeOf(parts[0]);
    const isOpen = (part: Keywords) =>
      part.type === "object" &&
      constraintsOf(part).every((name) => /^(type|properties|required)$/.test(name));
    if (!parts.every(isOpen)) return;
    const byName = Map.groupBy(
      parts.flatMap(({ properties }) => Object.entries(properties ?? {})),
      ([name]) => name,
    );
    const properties = Array.from(byName, ([name, entries]) => {
      return [name, entries.length === 1 ? entries[0][1] : { allOf: entries.map(([, schema]) => schema) }];
    });
    return this.#object({
      properties: Object.fromEntries(properties),
      required: parts.flatMap((part) => part.required ?? []),
    });
  }
}

/** Whether it is a single value, or a list of them. */
function holdsSingles(type: TypeInformation): boolean {
  if (findWrapper(type, "LAZY")) return false;
  const { shape } = unwrap(type);
  return shape.kind === "LIST" ? holdsSingles(shape.element) : isScalar(shape);
}

function literalsOf(values: unknown[]): TypeInformation | undefined {
  const isPlain = (value: unknown) =>
    value === null || (isLiteral(value) && !(Math.abs(+value) > Number.MAX_SAFE_INTEGER));
  if (!values.length || !values.every(isPlain)) return;
  const names = [...new Set(values.filter((value) => typeof value === "string"))];
  const others = values.filter((value) => names.length < 2 || typeof value !== "string");
  const literals = others.map((value) => value === null ? Types.VOID : Types.LITERAL(value as string));
  return anyOf([...names.length < 2 ? [] : [Types.ENUM(names)], ...literals]);
}

function anyOf(options: TypeInformation[]): TypeInformation {
  const present = options.filter((option) => option !== Types.VOID);
  if (!present.length) return Types.VOID;
  const type = present.length > 1 ? Types.ANY_OF(...present) : present[0];
  return present.length < options.length ? Types.NULLABLE(type) : type;
}
