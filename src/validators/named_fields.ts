// Keeps the fields that a validator does not name from leaving with a record.
import { Mismatch, under } from "../types/mismatch.ts";
import { MAX_DEPTH, tooDeep } from "../limits.ts";
import { ANYTHING, type ContainerForm, containersFor, type Form, formsAt, hasType } from "./outline.ts";

type Fields = Record<string, unknown>;

/** Whether the value is written field by field, unlike a date, a URL or bytes. */
export function hasFields(value: unknown): value is Fields {
  if (typeof value !== "object" || !value || Array.isArray(value) || ArrayBuffer.isView(value)) return false;
  // An error, or a model with a `toStringTag`, shows itself by its fields.
  return Object.prototype.toString.call(value) === "[object Object]" || Object.keys(value).length > 0;
}

export function unknownOutput(): Mismatch {
  const advice = "pipe the transform into a schema of its output, or write with that schema";
  return new Mismatch("fields that the validator names", "what a transform made", advice);
}

/** What `write` gives, with `key` on the path of any mismatch that it throws. */
export function below<R>(key: string | number, write: () => R): R {
  try {
    return write();
  } catch (thrown) {
    throw under(thrown, key);
  }
}

/**
 * A copy with only the fields that `output` names. Where a transform hides its output, the fields that its `input`
 * names may leave, and any other is refused: it may be the transform's own, or a secret.
 */
export function namedFields(
  value: unknown,
  output: readonly Form[],
  input: readonly Form[],
  depth = 0,
): unknown {
  if (!Array.isArray(value) && !hasFields(value)) return value;
  if (depth >= MAX_DEPTH) throw tooDeep();
  const hidden = hasType(output, "anything");
  // What a transform makes of a single value is named as a whole, as with `JSON.parse`.
  if (hidden && (hasType(input, "anything") || input.every(({ is }) => is === "value"))) return value;
  const taken = optionsFor(value, input);
  const made = hidden ? taken : optionsFor(value, output);
  if (!made.length) return hidden ? withoutFields(value) : value;
  const part = (key: string | number, held: unknown) => {
    const forms = hidden ? [ANYTHING] : formsAt(made, `${key}`);
    return below(key, () => namedFields(held, forms, formsAt(taken, `${key}`), depth + 1));
  };
  if (Array.isArray(value)) return value.map((held, i) => part(i, held));
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, held]) => {
      if (made.some((form) => names(form, name))) return [[name, part(name, held)]];
      if (hidden) throw unknownOutput().under(name);
      return [];
    }),
  );
}

function names({ parts, rest, patterns }: ContainerForm, name: string): boolean {
  return parts.has(name) || (!!rest && (patterns?.some((pattern) => pattern.test(name)) ?? true));
}

/** An option of a union names no field of a value that lacks one which it requires. */
function optionsFor(value: object, forms: readonly Form[]): ContainerForm[] {
  const options = containersFor(value, forms);
  if (options.length < 2) return options;
  const mayLack = (forms: readonly Form[]) => hasType(forms, "undefined") || hasType(forms, "anything");
  const whole = options.filter(({ parts }) =>
    [...parts].every(([name, part]) => name in value || mayLack(part.forms()))
  );
  return whole.length > 0 ? whole : options;
}

/** Lets a value pass only if there is no field in it. */
export function withoutFields(value: unknown): unknown {
  if (hasFields(value)) throw unknownOutput();
  const held = Array.isArray(value) || value instanceof Set || value instanceof Map ? value.values() : [];
  for (const each of held) withoutFields(each);
  return value;
}

/** What copies only the fields that `samples` have in the same places. Fields with no sample are refused. */
export function fieldsOfSamples(samples: readonly unknown[]): (value: unknown) => unknown {
  let element: ((value: unknown) => unknown) | undefined;
  let fields: Map<string, (value: unknown) => unknown> | undefined;
  const objects = samples.filter(hasFields);
  return (value) => {
    if (Array.isArray(value)) {
      const keep = element ??= fieldsOfSamples(samples.filter(Array.isArray).flat());
      return value.map((held, i) => below(i, () => keep(held)));
    }
    if (!hasFields(value) || !objects.length) return withoutFields(value);
    const byName = fields ??= new Map(Array.from(
      Map.groupBy(objects.flatMap(Object.entries), ([name]) => name),
      ([name, entries]) => [name, fieldsOfSamples(entries.map(([, held]) => held))],
    ));
    const entries = Object.entries(value).filter(([name]) => byName.has(name))
      .map(([name, held]) => [name, below(name, () => byName.get(name)!(held))]);
    return Object.setPrototypeOf(Object.fromEntries(entries), Object.getPrototypeOf(value));
  };
}
