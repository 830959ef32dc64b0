// Where Zod and Valibot make output that need not pass as their input.
import type { StandardSchema } from "../types/standard_schema.ts";
import { type Definition, definitionOf, publishedForms } from "./inspect.ts";
import { hasType } from "./outline.ts";

/** A check on a value whose type is known to be right. It returns what is wrong, if anything. */
export type Step = (value: unknown) => string | undefined;

export interface Steps {
  /** What takes the input. */
  readonly first: StandardSchema;
  /** What gives the output, if that is another. It is hidden where that is a bare transform. */
  readonly last?: StandardSchema | "hidden";
  /** What the output must then pass. */
  readonly checks: readonly Step[];
  /** Turns the output back into input. */
  readonly encode?: (output: unknown) => unknown;
}

export interface Payload {
  readonly value: unknown;
  readonly typed: true;
  readonly issues?: { readonly message?: string; readonly code?: string }[];
}

interface ValibotAction {
  readonly kind: string;
  readonly type: string;
  readonly pipe?: readonly ValibotAction[];
  "~run"(payload: Payload, config: object): Payload;
}

export interface PipeDefinition extends Definition {
  readonly pipe?: readonly ValibotAction[];
  readonly format?: string;
  readonly checks?: readonly {
    readonly _zod: {
      readonly def: { readonly check: string; readonly format?: string };
      check(payload: Payload): unknown;
    };
  }[];
  readonly reverseTransform?: (output: unknown, payload: Payload) => unknown;
}

/** Valibot's transformations whose output passes again, unchanged. */
const STEADY =
  /^(brand|flavor|readonly|guard|normalize|trim.*|to_(lower|upper)_case|to_m.._value|(sort|filter)_items)$/;

const ONLY_TYPES = /^(brand|flavor|readonly|guard)$/;

const alters = ({ kind, type }: ValibotAction): boolean =>
  kind === "schema" || (kind === "transformation" && !STEADY.test(type));

const flatten = (action: ValibotAction): ValibotAction[] =>
  action.pipe ? [...flatten(action.pipe[0]), ...action.pipe.slice(1)] : [action];

export function stepsOf(schema: StandardSchema): Steps {
  const definition: PipeDefinition = definitionOf(schema) ?? { type: "" };
  if (definition.pipe) {
    const actions = flatten(definition as unknown as ValibotAction);
    const at = actions.findLastIndex(alters);
    const checks = actions.slice(at + 1).filter(({ kind }) => kind === "validation").map((action): Step => {
      return (value) => action["~run"]({ value, typed: true }, {}).issues?.[0].message;
    });
    const [first, last] = [actions[0], actions[at]] as unknown as StandardSchema[];
    return { first, last: at === 0 ? undefined : actions[at].kind === "schema" ? last : "hidden", checks };
  }

  const { type, in: first = schema, out, reverseTransform } = definition;
  const checks = (definition.checks ?? []).map(({ _zod }): Step => (value) => {
    const issues: Payload["issues"] = [];
    _zod.check({ value, typed: true, issues });
    return issues[0] && (issues[0].message ?? `a check failed (${issues[0].code})`);
  });
  const encode = reverseTransform &&
    ((value: unknown) => reverseTransform(value, { value, typed: true, issues: [] }));
  return { first, last: type === "transform" ? "hidden" : out, checks, encode };
}

/** Whether a validator's records may have other fields than its input has. */
export function reshapes(schema?: StandardSchema): boolean {
  if (!schema) return false;
  const definition = definitionOf(schema);
  if (!definition) return hasType(publishedForms(schema, "output"), "anything");
  return Boolean(stepsOf(schema).last) || reshapes(definition.innerType ?? definition.wrapped);
}

/** Whether a validator may give another value than it was given, other than by what it does to the value's parts. */
export function altersItself(schema: StandardSchema, outer: readonly unknown[] = []): boolean {
  const definition: PipeDefinition | undefined = definitionOf(schema);
  if (!definition || outer.includes(schema)) return false;
  const { type, pipe, checks = [], innerType, wrapped, options = [], left, right, getter } = definition;
  const actions = pipe ? flatten(definition as unknown as ValibotAction) : [];
  if (
    stepsOf(schema).last || type === "catch" || "fallback" in definition || getter?.length ||
    // Zod trims a URL, and may normalize it.
    definition.format === "url" ||
    checks.some(({ _zod: { def } }) => def.check === "overwrite" || def.format === "url") ||
    actions.some(({ kind, type }) => kind === "transformation" && !ONLY_TYPES.test(type))
  ) return true;
  return [innerType, wrapped, left, right, definition.keyType, definition.key, getter?.(), ...options]
    .some((each) => "~standard" in Object(each) && altersItself(each!, [...outer, schema]));
}

/** A validator may be endless. One that is larger than this is taken apart, which is always right. */
const MAX_PARTS = 10_000;
const known = /* @__PURE__ */ new WeakMap<object, boolean>();

/** Whether any part of a Zod or Valibot schema transforms. */
export function transforms(schema: StandardSchema): boolean {
  if (!known.has(schema)) known.set(schema, findTransform(schema));
  return known.get(schema)!;
}

function findTransform(root: StandardSchema): boolean {
  const parts = new Set([root]);
  for (const part of parts) {
    const definition = definitionOf(part);
    if (!definition) continue;
    const { getter } = definition;
    if (stepsOf(part).last || getter?.length || (parts.size > MAX_PARTS && part !== root)) return true;
    const { shape, entries, items, options } = definition;
    const held = getter
      ? [getter()]
      : [definition, shape, entries, items, options].flatMap((each) => Object.values(each ?? {}));
    for (const each of held) if ("~standard" in Object(each)) parts.add(each as StandardSchema);
  }
  return false;
}
