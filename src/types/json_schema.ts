// A type as a JSON Schema: of JSON that it reads (`input`), or of the JSON that it writes (`output`).
import { absentValue } from "./check.ts";
import { isLiteral } from "./choices.ts";
import { keyParser } from "./from_text.ts";
import { isCollection, isComposite, isScalar, TRAITS } from "./kinds.ts";
import { Mismatch } from "./mismatch.ts";
import type { CompositeShape, ScalarShape } from "./shape.ts";
import type { JsonSchema, JsonSchemaRequest, StandardJsonSchema } from "./standard_schema.ts";
import type { TypeInformation } from "./type_information.ts";
import { unwrap } from "./wrappers.ts";

const DIALECTS: Readonly<Record<string, string>> = {
  "draft-2020-12": "https://json-schema.org/draft/2020-12/schema",
  "draft-07": "http://json-schema.org/draft-07/schema#",
  "openapi-3.0": "",
};

const INTEGER = "^-?\\d+$";
const TIME = "\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,9})?)?$";

export function jsonSchemaOf(
  root: TypeInformation,
  side: "input" | "output",
  options: JsonSchemaRequest,
): JsonSchema {
  const { target } = options;
  const $schema = DIALECTS[target];
  if (typeof $schema !== "string") throw new TypeError(`The target must be one of ${Object.keys(DIALECTS)}`);
  const [reading, modern] = [side === "input", target === "draft-2020-12"];
  const shelf = modern ? "$defs" : "definitions";
  const definitions: JsonSchema = {};
  const defined = new Map<unknown, string>();
  const nothing = () => $schema ? { type: "null" } : { type: "string", nullable: true, enum: [null] };

  function refer(key: unknown, define: (path: string) => JsonSchema): JsonSchema {
    if (!defined.has(key)) {
      const name = `type${defined.size}`;
      definitions[name] = define(defined.set(key, `#/${shelf}/${name}`).get(key)!);
    }
    return { $ref: defined.get(key) };
  }

  /** Another JSON Schema as a part of this one, with its references led to where it then lies. */
  function embed(key: unknown, schema: object): JsonSchema {
    const text = JSON.stringify({ ...schema, $schema: undefined });
    if (!text.includes('"$ref":"#')) return JSON.parse(text);
    return refer(key, (path) => JSON.parse(text.replaceAll('"$ref":"#', () => `"$ref":"${path}`)));
  }

  function tuple(items: JsonSchema[], minItems = items.length): JsonSchema {
    const places = { [modern ? "prefixItems" : "items"]: $schema ? items : { anyOf: items } };
    return { type: "array", ...items.length && places, minItems, maxItems: items.length };
  }

  function composite(
    { fields, positional, rest }: Pick<CompositeShape, "fields" | "positional" | "rest">,
  ): JsonSchema {
    const absent = fields.map(absentValue);
    const needed = absent.map((value) => value instanceof Mismatch || (!reading && value !== undefined));
    const object = {
      type: "object",
      properties: Object.fromEntries(fields.map((field) => [field.wireName, of(field.type)])),
      required: fields.filter((_, i) => needed[i]).map((field) => field.wireName),
      ...rest === "keep"
        ? { additionalProperties: {} }
        : (rest || !reading) && { additionalProperties: false },
    };
    if (!positional) return object;
    const array = tuple(fields.map((field) => of(field.type)), needed.lastIndexOf(true) + 1);
    return needed.includes(false) ? { anyOf: [array, object] } : array;
  }

  function of({ shape }: TypeInformation): JsonSchema {
    if (isScalar(shape)) return shape.kind === "VOID" ? nothing() : scalar(shape, reading);
    if (isCollection(shape)) return { type: "array", items: of(shape.element) };
    if (isComposite(shape)) return composite(shape);
    switch (shape.kind) {
      case "GENERIC":
        return {};
      case "NULLABLE":
        return { anyOf: [of(shape.inner), nothing()] };
      case "RECORD":
        return { type: "object", additionalProperties: of(shape.value) };
      case "MAP": {
        const pairs = { type: "array", items: tuple([of(shape.key), of(shape.value)]) };
        if (!keyParser(shape.key) || (reading && !TRAITS[unwrap(shape.key).shape.kind].text)) return pairs;
        const object = { type: "object", additionalProperties: of(shape.value) };
        if (shape.key.shape.kind === "STRING") return object;
        return reading
          ? { ...object, ...$schema && { propertyNames: of(shape.key) } }
          : { anyOf: [object, pairs] };
      }
      case "EITHER": {
        const side = (name: "left" | "right") =>
          composite({ fields: [{ name, wireName: name, type: shape[name] }], rest: "refuse" });
        return { anyOf: [side("left"), side("right")] };
      }
      case "UNION": {
        const anyOf = Array.from(shape.byTag.values(), of);
        if (reading && shape.other !== undefined) {
          const other = of(shape.variants[shape.other]);
          const literals = ["string", "number", "boolean"].map((type) => ({ type }));
          const unknown = { anyOf: literals, not: { enum: [...shape.byTag.keys()] } };
          anyOf.push({
            ...other,
            properties: { ...other.properties as JsonSchema, [shape.wireTag]: unknown },
          });
        }
        return { anyOf };
      }
      case "ANY_OF":
        return { anyOf: shape.options.map(of) };
      case "OPTIONAL":
        return { ...of(shape.inner), ...reading && isLiteral(shape.fallback) && { default: shape.fallback } };
      case "NAMED":
        return of(shape.inner);
      case "CHECKED":
        if (shape.variant) return of(shape.inner);
        return {
          ...of(shape.inner),
          ...shape.keywords ? embed(shape.keywords, shape.keywords) : { description: shape.description },
        };
      case "LAZY":
        return refer(shape.resolve(), () => of(shape.resolve()));
      case "VALIDATED": {
        if (shape.variant) return of(shape.inner);
        // What is written for a validator is what it reads.
        const own = (shape.validator as Partial<StandardJsonSchema>)["~standard"]!.jsonSchema?.input(options);
        if (!own) throw new TypeError(`The ${shape.validator["~standard"].vendor} schema has no JSON Schema`);
        return embed(shape.validator, own);
      }
    }
  }

  const schema = of(root);
  return { ...$schema && { $schema }, ...schema, ...defined.size && { [shelf]: definitions } };
}

function scalar(shape: ScalarShape, reading: boolean): JsonSchema {
  const { number, min, max } = TRAITS[shape.kind];
  const text = (keywords?: JsonSchema) => ({ type: "string", ...keywords });
  if (max) return { type: "integer", minimum: min, maximum: max };
  if (number) {
    const whole = number === "integer";
    const bare = { type: whole ? "integer" : "number" };
    // Only in quotes do long numbers get through `JSON.parse` unrounded.
    return reading && number !== "float" && !shape.unquoted
      ? { anyOf: [bare, text({ pattern: whole ? INTEGER : "^-?\\d+(\\.\\d+)?$" })] }
      : bare;
  }
  if (shape.kind === "LITERAL") return { type: typeof shape.value, enum: [shape.value] };
  if (shape.kind === "ENUM") {
    const names = text({ enum: [...shape.names] });
    return reading && shape.other !== undefined ? { anyOf: [names, text()] } : names;
  }
  return shape.kind === "BOOLEAN" ? { type: "boolean" } : text(TEXT_FORMS[shape.kind]);
}

/** JSON Schema's `time` and `date-time` need a zone, so local times have patterns. */
const TEXT_FORMS: Readonly<Partial<Record<ScalarShape["kind"], JsonSchema>>> = {
  CHAR: { minLength: 1, maxLength: 1 },
  BYTES: { contentEncoding: "base64" },
  HEX: { pattern: "^([0\\\\]x)?([\\dA-Fa-f]{2})*$" },
  DATE: { format: "date-time" },
  INSTANT: { format: "date-time" },
  LOCAL_DATE: { format: "date" },
  LOCAL_TIME: { pattern: "^" + TIME },
  LOCAL_DATE_TIME: { pattern: "^\\d{4}-\\d\\d-\\d\\dT" + TIME },
};
