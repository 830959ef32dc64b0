// Lets `validate` take what `JSON.parse` makes of a type's JSON, as well as a record. Each step turns one level of
// that into what the record would have there, and leaves the rest to the plain check.
import { buildCheck, type Check, type Checker, checker, isObject } from "./check.ts";
import { isLiteral, variantFor } from "./choices.ts";
import { collectionOf } from "./collections.ts";
import { assembler } from "./composite.ts";
import { restTaker } from "./fields.ts";
import { textParser } from "./from_text.ts";
import { isComposite, isScalar, TRAITS } from "./kinds.ts";
import { Mismatch, show } from "./mismatch.ts";
import { refined } from "./per_type.ts";
import type { CompositeShape, DataType } from "./shape.ts";
import type { TypeInformation } from "./type_information.ts";
import { unwrap } from "./wrappers.ts";

export const jsonCheckerOf: Checker = /* @__PURE__ */ checker(refined, { build: buildJsonCheck });

function buildJsonCheck(type: DataType, checkOf: Checker): Check {
  const { shape } = type;
  const check = buildCheck(type, checkOf);
  if (isScalar(shape)) return scalarFromJson(type, check);
  if (isComposite(shape)) return compositeFromJson(shape, check);
  return (value, depth) => {
    if (shape.kind === "UNION" && isObject(value)) {
      const variant = variantFor(shape, value[shape.wireTag] ?? value[shape.tag]);
      return variant instanceof Mismatch ? variant : checkOf(variant)(value, depth);
    }
    if (shape.kind === "MAP") value = mapFromJson(shape.key, value);
    else if (shape.kind === "SET" && Array.isArray(value)) value = new Set(value);
    else if (shape.kind === "PRIMITIVE_ARRAY" && Array.isArray(value)) {
      const elements = Array.from(value, (element) => checkOf(shape.element)(element, depth));
      const bad = elements.findIndex((element) => element instanceof Mismatch);
      return bad < 0 ? collectionOf(shape, elements) : (elements[bad] as Mismatch).under(bad);
    }
    return value instanceof Mismatch ? value : check(value, depth);
  };
}

function scalarFromJson(type: DataType, check: Check): Check {
  const { shape } = type;
  const { number, max = Infinity } = TRAITS[shape.kind];
  const parse = textParser(type);
  return (value, depth) => {
    const checked = check(value, depth);
    if (!(checked instanceof Mismatch && parse && isLiteral(value))) return checked;
    if (shape.kind === "LITERAL") return shape.open ? shape.value : checked;
    if (typeof value === "number" && number) {
      return Math.abs(value) <= Number.MAX_SAFE_INTEGER
        ? parse(String(value))
        : new Mismatch(String(type), show(value), "so long a number may have been rounded: put it in quotes");
    }
    const quotable = number === "float"
      ? !Number.isFinite(+value)
      : max > 2 ** 32 && shape.kind !== "BOOLEAN";
    return typeof value === "string" && quotable ? parse(value) : checked;
  };
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return isObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

function mapFromJson(key: TypeInformation, value: unknown): unknown {
  if (Array.isArray(value) && value.every((pair) => Array.isArray(pair) && pair.length === 2)) {
    return new Map(value);
  }
  if (!isPlain(value)) return value;
  const parse = textParser(unwrap(key)) ?? String;
  const map = new Map();
  for (const [name, each] of Object.entries(value)) {
    const parsed = parse(name);
    if (parsed instanceof Mismatch) return parsed.under(name);
    map.set(parsed, each);
  }
  return map;
}

function compositeFromJson(shape: CompositeShape, check: Check): Check {
  const { fields, kind } = shape;
  const renamed = fields.filter((field) => field.wireName !== field.name);
  const wireNames = new Set(fields.map((field) => field.wireName));
  const takeRest = restTaker(shape);
  // The check takes any object for a class's instance, and calls the class itself.
  const assemble = assembler(kind === "TUPLE" || kind === "ROW" ? shape : { kind: "POJO", fields });
  return (value, depth) => {
    if (shape.positional && Array.isArray(value) && value.length <= fields.length) {
      return check(assemble(fields.map((_, i) => value[i])), depth);
    }
    if (!isPlain(value)) return check(value, depth);
    const has = (key: string) => Object.hasOwn(value, key);
    // It is a record only if it goes by a record's names alone.
    const isRecord = renamed.some(({ name }) => has(name)) && !renamed.some(({ wireName }) => has(wireName));
    if (isRecord) return check(value, depth);
    const record = assemble(fields.map(({ wireName }) => has(wireName) ? value[wireName] : undefined));
    for (const key of shape.rest ? Object.keys(value) : []) {
      const refused = !wireNames.has(key) && takeRest(record, key, value[key]);
      if (refused) return refused;
    }
    const checked = check(record, depth);
    const field = checked instanceof Mismatch && renamed.find(({ name }) => name === checked.path[0]);
    if (field) checked.path[0] = field.wireName;
    return checked;
  };
}
