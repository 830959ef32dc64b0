// Finds a validator's outline. Standard JSON Schema would serve for all, but Valibot and Zod Mini lack it, and
// Zod's hides what changes a result: a `preprocess` that sees every field, a bigint, a `catch`.
import type { StandardSchema } from "../types/standard_schema.ts";
import { ANYTHING, type Form, literalForm, type Outline, outline, valueForm } from "./outline.ts";
import { fromZod3, type Zod3Definition } from "./zod3.ts";

/** A Zod 4 schema's definition, or a Valibot schema. Where two names are paired, Zod's comes first. */
export interface Definition {
  readonly type: string;
  readonly innerType?: StandardSchema;
  readonly wrapped?: StandardSchema;
  readonly element?: StandardSchema;
  readonly item?: StandardSchema;
  readonly shape?: Readonly<Record<string, StandardSchema>>;
  readonly entries?: Readonly<Record<string, StandardSchema>>;
  readonly catchall?: StandardSchema;
  readonly rest?: StandardSchema;
  readonly keyType?: StandardSchema;
  readonly key?: StandardSchema;
  readonly valueType?: StandardSchema;
  readonly value?: StandardSchema;
  readonly values?: unknown[];
  readonly literal?: unknown;
  readonly items?: StandardSchema[];
  readonly options?: StandardSchema[];
  readonly left?: StandardSchema;
  readonly right?: StandardSchema;
  readonly in?: StandardSchema;
  readonly out?: StandardSchema;
  readonly default?: unknown;
  readonly getter?: () => StandardSchema;
}

const translated = /* @__PURE__ */ new WeakMap<object, Definition>();

export function definitionOf(schema: StandardSchema): Definition | undefined {
  const { _zod, _def, "~run": run } = schema as {
    _zod?: { def: Definition };
    _def?: Zod3Definition;
    "~run"?: unknown;
  };
  if (run) return schema as unknown as Definition;
  if (!_def?.typeName) return _zod?.def;
  if (!translated.has(schema)) translated.set(schema, fromZod3(_def));
  return translated.get(schema);
}

const outlines = /* @__PURE__ */ new WeakMap<object, Outline>();

/** The outline of what `schema` takes. */
export function outlineOf(schema: StandardSchema): Outline {
  if (!outlines.has(schema)) {
    const definition = definitionOf(schema);
    const find = () => definition ? formsOfDefinition(definition) : publishedForms(schema, "input");
    outlines.set(schema, outline(find, schema));
  }
  return outlines.get(schema)!;
}

const formsOf = (schema?: StandardSchema): readonly Form[] => schema ? outlineOf(schema).forms() : [ANYTHING];

function formsOfDefinition(definition: Definition): readonly Form[] {
  const forms = definedForms(definition);
  if (definition.type !== "catch" && !("fallback" in definition)) return forms;
  // What stands in for a bad value is shown the input as it came.
  return [...forms.map((form) => ({ ...form, drops: false })), valueForm("undefined")];
}

function definedForms(definition: Definition): readonly Form[] {
  const { type, options, getter } = definition;
  const inner = definition.innerType ?? definition.wrapped ?? definition.in;
  const container = (is: "array" | "object", parts: object = {}, rest?: StandardSchema): Form[] => [{
    is,
    parts: new Map(Object.entries(parts).map(([name, part]) => [name, outlineOf(part)])),
    rest: type.startsWith("loose") ? outline(formsOf) : rest && outlineOf(rest),
    drops: type === "object" && !rest,
  }];

  if (inner) {
    const forms = formsOf(inner);
    // Zod's `preprocess` may make anything of its input. What follows it is only a hint.
    if (definitionOf(inner)?.type === "transform") return [...forms, ...formsOf(definition.out)];
    return [
      ...forms,
      ...type.startsWith("null") ? [literalForm(null)] : [],
      .../^(exact_)?optional|nullish|^undefinedable|fault/.test(type) ? [literalForm(undefined)] : [],
    ];
  }
  if (/object/.test(type)) {
    return container(
      "object",
      definition.shape ?? definition.entries,
      definition.catchall ?? definition.rest,
    );
  }
  if (/array|tuple/.test(type)) {
    return container("array", definition.items, definition.element ?? definition.item ?? definition.rest);
  }
  if (type === "record") return container("object", {}, definition.valueType ?? definition.value);
  if (/^(enum|picklist|literal)$/.test(type)) {
    const { values = options, entries, literal } = definition;
    return (values ?? (entries ? Object.values(entries) : [literal])).map(literalForm);
  }
  if (options || definition.left) return (options ?? [definition.left, definition.right]).flatMap(formsOf);
  // Valibot's getter may choose by the value.
  if (getter && !getter.length) return formsOf(getter());
  if (type === "never") return [];
  return [/^(string|number|bigint|boolean|date|null|undefined)$/.test(type) ? valueForm(type) : ANYTHING];
}

/** The little of JSON Schema that an outline needs. */
interface Published {
  readonly $ref?: string;
  readonly type?: string | string[];
  readonly enum?: unknown[];
  readonly const?: unknown;
  readonly anyOf?: Published[];
  readonly oneOf?: Published[];
  readonly allOf?: Published[];
  readonly required?: string[];
  readonly properties?: Record<string, Published>;
  readonly patternProperties?: Record<string, Published>;
  readonly additionalProperties?: Published;
  readonly prefixItems?: Published[];
  readonly items?: Published;
}

/** ArkType asks this about what JSON Schema cannot say. */
const libraryOptions = {
  fallback: ({ code, domain, unit, base }: Record<string, unknown>) =>
    code === "unit" ? { const: unit } : domain || code === "date" ? { type: domain ?? code } : base,
};

/** The forms on one side of a validator, from its Standard JSON Schema. */
export function publishedForms(schema: StandardSchema, side: "input" | "output"): readonly Form[] {
  let root: Published;
  try {
    const { jsonSchema } = schema["~standard"] as {
      jsonSchema?: Record<string, (options: object) => object>;
    };
    root = jsonSchema![side]({ target: "draft-2020-12", libraryOptions });
  } catch {
    return [ANYTHING]; // It has none, or cannot say this one.
  }
  const found = new Map<Published, Outline>();
  const outlineAt = (node: Published): Outline =>
    found.get(node) ?? found.set(node, outline(() => node ? formsIn(node) : [])).get(node)!;

  function formsIn(node: Published): readonly Form[] {
    const { $ref, required, properties = {}, patternProperties = {}, additionalProperties, items } = node;
    const target = $ref?.split("/").slice(1).reduce((at, key) => Object(at)[key] ?? {}, root);
    const options = target ? [target] : node.anyOf ?? node.oneOf ?? node.allOf ?? [];
    const others = options.flatMap((option) => outlineAt(option).forms());
    const values = Object.hasOwn(node, "const") ? [node.const] : node.enum;
    if (values) return values.map(literalForm);
    if (!node.type) return options.length ? others : [ANYTHING];
    return [node.type].flat().map((is): Form => {
      if (is !== "object" && is !== "array") return valueForm(is === "integer" ? "number" : is);
      const parts = Object.entries(is === "array" ? node.prefixItems ?? [] : properties).map(
        ([name, part]) => {
          const absent = is === "array" || required?.includes(name) ? [] : [literalForm(undefined)];
          return [name, outline(() => [...outlineAt(part).forms(), ...absent])] as const;
        },
      );
      const patterned = Object.values(patternProperties)[0];
      const rest = is === "array" ? items ?? {} : additionalProperties || patterned || (!parts.length && {});
      const patterns = patterned && !additionalProperties
        ? Object.keys(patternProperties).map((pattern) => new RegExp(pattern))
        : undefined;
      return { is, parts: new Map(parts), rest: rest ? outlineAt(rest) : undefined, patterns };
    }).concat(others);
  }
  return outlineAt(root).forms();
}
