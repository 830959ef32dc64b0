// Says what a schema of Zod 3 is in the words of Zod 4, so that nothing else need know of it.
import type { StandardSchema } from "../types/standard_schema.ts";
import type { Definition } from "./inspect.ts";
import type { Payload, PipeDefinition } from "./transforms.ts";

type Limit = { readonly value: number } | null;

/** A schema's `_def`. What is not named here has the same name in Zod 4. */
export interface Zod3Definition extends Omit<Definition, "type" | "shape" | "value" | "values"> {
  readonly typeName: string;
  readonly type?: StandardSchema;
  readonly schema?: StandardSchema;
  readonly shape?: () => Definition["shape"];
  readonly unknownKeys?: "strip" | "strict" | "passthrough";
  readonly value?: unknown;
  readonly values?: object;
  readonly checks?: readonly { readonly kind: string }[];
  readonly minLength?: Limit;
  readonly maxLength?: Limit;
  readonly exactLength?: Limit;
  readonly effect?: { readonly type: string; refinement(value: unknown, context: object): unknown };
}

const TRANSFORM = { _zod: { def: { type: "transform" } } } as unknown as StandardSchema;

const checks = (check: (payload: Payload) => unknown, name = "custom") => [
  { _zod: { def: { check: name }, check } },
];

export function fromZod3(own: Zod3Definition): PipeDefinition {
  const type = own.typeName.slice("Zod".length).toLowerCase();
  const { schema, effect } = own;
  if (effect?.type === "preprocess") return { type: "pipe", in: TRANSFORM, out: schema };
  if (effect?.type === "transform") return { type: "pipe", in: schema, out: TRANSFORM };
  if (effect) {
    const refine = ({ value, issues }: Payload) =>
      effect.refinement(value, { path: [], addIssue: (issue: object) => issues!.push(issue) });
    return { type, innerType: schema, checks: checks(refine) };
  }
  if (type === "object") {
    const shape = own.shape!();
    const { typeName } = (own.catchall as unknown as { _def: Zod3Definition })._def;
    if (typeName !== "ZodNever") return { type, shape, catchall: own.catchall };
    return {
      type: { strip: type, strict: "strict_object", passthrough: "loose_object" }[own.unknownKeys!],
      shape,
    };
  }
  if (type === "array") {
    const [least, most] = [own.minLength, own.maxLength].map((limit) => (own.exactLength ?? limit)?.value);
    const measure = ({ value, issues }: Payload) => {
      const { length } = Object(value);
      if (length < least! || length > most!) issues!.push({ code: "length" });
    };
    return { type, element: own.type, checks: checks(measure) };
  }
  if (type === "branded") return { type, innerType: own.type };
  if (type === "literal") return { type, values: [own.value] };
  if (type.endsWith("enum")) return { type: "enum", values: Object.values(own.values!) };
  const rewrites = own.checks?.some(({ kind }) => kind === "trim" || kind.endsWith("Case"));
  const same = own as unknown as Definition;
  return {
    ...same,
    type,
    rest: own.rest ?? undefined,
    checks: rewrites ? checks(() => {}, "overwrite") : [],
  };
}
