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
import type { CompositeShape, DataShape, DataType } from "./shape.ts";
import type { TypeInformation } from "./type_information.ts";
import { unwrap } from "./wrappers.ts";

export const jsonCheckerOf: Checker = /* @__PURE__ */ checker(refined, { build: buildJsonCheck });

function buildJsonCheck(type: DataType, checkOf: Checker): Check {
  const { shape } = type;
  const check = buildCheck(type, checkOf);
  if (isScalar(shape)) return scalarFromJson(type, check);
  if (isComposite(shape)) return compositeFromJson(shape, check);
  if (shape.kind === "UNION") {
    return (value, depth) => {
      if (!isObject(value)) return check(value, depth);
      const variant = variantFor(shape, value[shape.wireTag] ?? value[shape.tag]);
      return variant instanceof Mismatch ? variant : checkOf(variant)(value, depth);
    };
  }
  const convert = containerFromJson(shape, checkOf);
  // A call that does nothing would still take stack at each level of a deep value.
  if (!convert) return check;
  return (value, depth) => (value = convert(value)) instanceof Mismatch ? value : check(value, depth);
}

/** For the containers that are of another class in a record than in JSON. */
function containerFromJson(shape: DataShape, checkOf: Checker): ((value: unknown) => unknown) | undefined {
  if (shape.kind === "MAP") return (value) => mapFromJson(shape.key, value);
  if (shape.kind === "SET") return (value) => Array.isArray(value) ? new Set(value) : value;
  if (shape.kind !== "PRIMITIVE_ARRAY") return;
  return (value) => {
    if (!Array.isArray(value)) return value;
    const elements = Array.from(value, (element) => checkOf(shape.element)(element, 0));
    const bad = elements.findIndex((element) => element instanceof Mismatch);
    return bad < 0 ? collectionOf(shape, elements) : (elements[bad] as Mismatch).under(bad);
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
    return typeof value === "string" && quotable && !shape.unquoted ? parse(value) : checked;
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
  const hasOwnClass = kind === "TUPLE" || kind === "ROW";
  if (!hasOwnClass && renamed.length === 0) return check;
  // The check takes any object for a class's instance, and calls the class itself.
  const assemble = assembler(hasOwnClass ? shape : { kind: "POJO", fields });

  function convert(value: unknown): unknown {
    if (shape.positional && Array.isArray(value) && value.length <= fields.length) {
      return assemble(fields.map((_, i) => value[i]));
    }
    if (!isPlain(value)) return value;
    const has = (key: string) => Object.hasOwn(value, key);
    // It is a record only if it goes by a record's names alone.
    if (renamed.some(({ name }) => has(name)) && !renamed.some(({ wireName }) => has(wireName))) return value;
    const record = assemble(fields.map(({ wireName }) => has(wireName) ? value[wireName] : undefined));
    for (const key of shape.rest ? Object.keys(value) : []) {
      const refused = !wireNames.has(key) && takeRest(record, key, value[key]);
      if (refused) return refused;
    }
    return record;
  }

  function byWireName(mismatch: Mismatch): Mismatch {
    const field = renamed.find(({ name }) => name === mismatch.path[0]);
    if (field) mismatch.path[0] = field.wireName;
    return mismatch;
  }

  return (value, depth) => {
    const record = convert(value);
    if (record instanceof Mismatch) return record;
    const checked = check(record, depth);
    return checked instanceof Mismatch && record !== value ? byWireName(checked) : checked;
  };
}
