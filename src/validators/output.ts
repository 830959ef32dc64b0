// Standard Schema says how to read a value, not how to write one. Where a validator's output is also good input,
// running it again checks a record. Around a transform, the validator is taken apart and run a part at a time.
import { MAX_DEPTH, tooDeep } from "../limits.ts";
import { isObject } from "../types/check.ts";
import { Mismatch, show } from "../types/mismatch.ts";
import { mismatchOf, validateAtOnce } from "../types/refinement.ts";
import type { StandardSchema } from "../types/standard_schema.ts";
import { type Definition, definitionOf, outlineOf, publishedForms } from "./inspect.ts";
import { below, fieldsOfSamples, hasFields, namedFields } from "./named_fields.ts";
import { type ContainerForm, type Form, hasType } from "./outline.ts";
import { type Step, stepsOf, transforms } from "./transforms.ts";

/** Who reads what is written: the validator, which needs its codecs' input, or code that takes the record as it is. */
export type Reader = "validator" | "program";

/** The record, checked and with only the fields that `schema` names. Throws a {@link Mismatch}. */
export function outputOf(schema: StandardSchema, record: unknown, reader: Reader, depth = 0): unknown {
  if (depth >= MAX_DEPTH) throw tooDeep();
  const definition = definitionOf(schema);
  if (!definition) return publishedOutput(schema, record, reader);
  if (!transforms(schema)) return validated(schema, record, reader);

  const write = (part: StandardSchema, value: unknown) => outputOf(part, value, reader, depth + 1);
  const { first, last, checks, encode } = stepsOf(schema);
  for (const check of checks) refine(check, record);
  if (!last) return partsOutput(first, definition, record, write);

  const output = last === "hidden" || definitionOf(last)?.type === "transform" ? record : write(last, record);
  if (encode) return reader === "program" ? output : write(first, encode(output));
  if (last !== "hidden" && !hasType(outlineOf(last).forms(), "anything")) {
    return reader === "validator" && stepsOf(first).encode ? write(first, output) : output;
  }
  return reader === "program" ? output : hiddenOutput(schema, output);
}

function validated(schema: StandardSchema, value: unknown, reader?: Reader): unknown {
  const result = validateAtOnce(schema, value);
  if ("then" in result) {
    if (reader === "program") return namedFields(value, outlineOf(schema).forms(), []);
    throw new TypeError(
      "Cannot serialize: the validator is asynchronous; Types.GENERIC writes a record unchecked",
    );
  }
  if (result.issues) throw mismatchOf(result.issues);
  return result.value;
}

function refine(check: Step, value: unknown): void {
  const message = check(value);
  if (message !== undefined) throw Mismatch.saying(message);
}

const publishedOutputs = /* @__PURE__ */ new WeakMap<object, readonly Form[]>();

/** ArkType lets unnamed fields pass, and has the validator of its output under `out`. */
function publishedOutput(
  schema: StandardSchema & { out?: StandardSchema },
  record: unknown,
  reader: Reader,
): unknown {
  if (!publishedOutputs.has(schema)) publishedOutputs.set(schema, publishedForms(schema, "output"));
  const named = namedFields(
    record,
    publishedOutputs.get(schema)!,
    reader === "program" ? [] : outlineOf(schema).forms(),
  );
  if (schema.out?.["~standard"]) return validated(schema.out, named);
  // Another library's may transform, which a record that is stored as it is must not go through twice.
  return reader === "program" ? named : validated(schema, named);
}

/** A transform says nothing of its output. If it takes the record as input too, what it makes names the fields. */
function hiddenOutput(schema: StandardSchema, record: unknown): unknown {
  const input = outlineOf(schema).forms();
  // What is made of a single value, as by `JSON.parse`, is named as a whole.
  const ofSingle = input.every(({ is }) => is === "value") && !hasType(input, "anything");
  if (Object(record) !== record || ofSingle) return record;
  const samples = [];
  try {
    samples.push(validated(schema, record));
  } catch {
    // Then the record may hold no field.
  }
  return fieldsOfSamples(samples)(record);
}

function partsOutput(
  schema: StandardSchema,
  definition: Definition,
  record: unknown,
  write: (part: StandardSchema, value: unknown) => unknown,
): unknown {
  const { type, options, left, right, getter } = definition;
  const inner = definition.innerType ?? definition.wrapped;
  if (inner) {
    const admits = record === null
      ? /^null/
      : record === undefined && /^(exact_)?optional|nullish|^undefinedable/;
    if (admits && admits.test(type) && definition.default === undefined) return record;
    const hasDefault = record === undefined && (type.endsWith("fault") || definition.default !== undefined);
    return write(inner, hasDefault ? validated(schema, record) : record);
  }
  if (getter) return write((getter as (value: unknown) => StandardSchema)(record), record);
  if (type.startsWith("intersect")) {
    return (options ?? [left!, right!]).map((side) => write(side, record)).reduce(merged);
  }
  if (options) {
    // A bare transform takes any record, so it must not come before an option that names the fields.
    const isNamed = (option: StandardSchema) => outlineOf(option).forms().some(({ is }) => is !== "value");
    const named = hasFields(record) || Array.isArray(record) ? options.filter(isNamed) : [];
    const ordered = (named.length ? named : options).toSorted((a, b) => +transforms(a) - +transforms(b));
    return firstThatFits(ordered, (option) => write(option, record));
  }

  const held = definition.valueType ?? definition.value;
  if (type === "set" && record instanceof Set) {
    return new Set(Array.from(record, (each) => write(held!, each)));
  }
  if (type === "map" && record instanceof Map) {
    const key = (definition.keyType ?? definition.key)!;
    return new Map(Array.from(record, ([name, each]) => [write(key, name), write(held!, each)]));
  }

  const [form] = outlineOf(schema).forms();
  if (form.is === "value" || (form.is === "array" ? !Array.isArray(record) : !isObject(record))) {
    throw new Mismatch(`the validator's ${type}`, show(record));
  }
  const entries = containerOutput(form, record as Record<string, unknown>, write);
  return form.is === "array" ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

/** The fields that either side of an intersection has kept, at any depth. */
function merged(left: unknown, right: unknown): unknown {
  if (left === right) return left;
  if (Array.isArray(left) && Array.isArray(right)) return left.map((held, i) => merged(held, right[i]));
  if (!hasFields(left) || !hasFields(right)) return left === undefined ? right : left;
  const shared = Object.keys(right).filter((name) => Object.hasOwn(left, name));
  return {
    ...left,
    ...right,
    ...Object.fromEntries(shared.map((name) => [name, merged(left[name], right[name])])),
  };
}

function containerOutput(
  { is, parts, rest }: ContainerForm,
  record: Record<string, unknown>,
  write: (part: StandardSchema, value: unknown) => unknown,
): [string, unknown][] {
  const names = new Set([...parts.keys(), ...rest?.forms().length ? Object.keys(record) : []]);
  return [...names].flatMap((name) => {
    const { schema } = parts.get(name) ?? rest!;
    const held = name in {} && !Object.hasOwn(record, name) ? undefined : record[name];
    const value = schema ? below(is === "array" ? +name : name, () => write(schema, held)) : held;
    return value === undefined && !(name in record) ? [] : [[name, value]];
  });
}

function firstThatFits(
  options: readonly StandardSchema[],
  write: (option: StandardSchema) => unknown,
): unknown {
  let deepest: Mismatch | undefined;
  for (const option of options) {
    try {
      return write(option);
    } catch (thrown) {
      if (!(thrown instanceof Mismatch)) throw thrown;
      if (!deepest || thrown.path.length > deepest.path.length) deepest = thrown;
    }
  }
  throw deepest;
}
