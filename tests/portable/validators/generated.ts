// Random validators, each declared alike in Zod, Zod Mini, Valibot and ArkType, with JSON that fits them.
import { scope, type } from "arktype";
import * as fc from "fast-check";
import * as v from "valibot";
import { z } from "zod";
import * as mini from "zod/mini";

export const LIBRARIES = ["zod", "mini", "valibot", "arktype"] as const;

/** Each library's schema is made on demand, and `values` fit it. */
// deno-lint-ignore no-explicit-any
type Schema = any;
export type Plan = Record<(typeof LIBRARIES)[number], () => Schema> & { values: fc.Arbitrary<unknown> };

const plan = (values: Plan["values"], ...[zod, mini, valibot, arktype]: (() => Schema)[]): Plan => (
  { values, zod, mini, valibot, arktype, [fc.toStringMethod]: () => "a validator" } as Plan
);
const text = fc.oneof(
  fc.string({ unit: "grapheme", maxLength: 6 }),
  fc.constantFrom("NaN", "Infinity", "7", ""),
);
const numbers = fc.oneof(fc.integer(), fc.double({ min: -1e9, max: 1e9, noNaN: true }));
const keysOf = (value: unknown) => Object.keys(Object(value)).join();
const length = (value: string) => value.length;

const zodTree: Schema = z.object({
  n: z.number(),
  get kids() {
    return z.array(zodTree);
  },
});
const miniTree: Schema = mini.object({ n: mini.number(), kids: mini.array(mini.lazy(() => miniTree)) });
const valibotTree: Schema = v.object({ n: v.number(), kids: v.array(v.lazy(() => valibotTree)) });
const trees = fc.letrec((tie) => ({
  tree: fc.record({
    n: numbers,
    extra: text,
    kids: fc.array(tie("tree"), { maxLength: 2, depthIdentifier: "tree" }),
  }),
})).tree;

const LEAVES = [
  plan(text, z.string, mini.string, v.string, () => type("string")),
  plan(numbers, z.number, mini.number, v.number, () => type("number")),
  plan(fc.boolean(), z.boolean, mini.boolean, v.boolean, () => type("boolean")),
  plan(
    fc.jsonValue({ maxDepth: 1 }).filter(isSmall),
    z.unknown,
    mini.unknown,
    v.unknown,
    () => type("unknown"),
  ),
  plan(
    fc.constantFrom("a", "b"),
    () => z.enum(["a", "b"]),
    () => mini.enum(["a", "b"]),
    () => v.picklist(["a", "b"]),
    () => type("'a' | 'b'"),
  ),
  plan(
    fc.oneof(numbers, fc.integer().map(String)),
    z.coerce.number,
    mini.coerce.number,
    () => v.pipe(v.unknown(), v.transform(Number)),
    () => type("number | string.numeric.parse"),
  ),
  plan(
    text,
    () => z.string().transform(length),
    () => mini.pipe(mini.string(), mini.transform(length)),
    () => v.pipe(v.string(), v.transform(length)),
    () => type("string").pipe(length),
  ),
  plan(trees, () => zodTree, () => miniTree, () => valibotTree, () => {
    return scope({ tree: { n: "number", kids: "tree[]" } }).export().tree;
  }),
];

/** Integers past 2^53 are where Decant means to differ from `JSON.parse`. */
export function isSmall(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) < 2 ** 53;
  return Object(value) !== value || Object.values(value!).every(isSmall);
}

function wrapped(inner: Plan): Plan[] {
  const { values, zod, mini: small, valibot, arktype } = inner;
  const odd = (value: unknown) => keysOf(value).length % 5 !== 4;
  const list = fc.array(values, { maxLength: 3 });
  return [
    plan(
      list,
      () => z.array(zod()).readonly(),
      () => mini.array(small()),
      () => v.array(valibot()),
      () => arktype().array(),
    ),
    plan(
      fc.option(values),
      () => zod().nullable(),
      () => mini.nullable(small()),
      () => v.nullable(valibot()),
      () => arktype().or("null"),
    ),
    plan(
      fc.dictionary(fc.constantFrom("k", "l"), values),
      () => z.record(z.string(), zod()),
      () => mini.record(mini.string(), small()),
      () => v.record(v.string(), valibot()),
      () => type({ "[string]": arktype() }),
    ),
    plan(
      fc.tuple(values, text),
      () => z.tuple([zod(), z.string()]),
      () => mini.tuple([small(), mini.string()]),
      () => v.tuple([valibot(), v.string()]),
      () => type([arktype(), "string"]),
    ),
    // Each of these shows the user's code which fields were there.
    plan(
      values,
      () => zod().refine(odd),
      () => small().check(mini.refine(odd)),
      () => v.pipe(valibot(), v.check(odd)),
      () => arktype().narrow(odd),
    ),
    plan(
      values,
      () => zod().transform(keysOf),
      () => mini.pipe(small(), mini.transform(keysOf)),
      () => v.pipe(valibot(), v.transform(keysOf)),
      () => arktype().pipe(keysOf),
    ),
    plan(
      values,
      () => z.preprocess((value) => odd(value) ? value : null, zod()),
      () => mini.pipe(mini.transform((value) => odd(value) ? value : null), small()),
      () => v.lazy((value) => odd(value) ? valibot() : v.null()),
      () => type("unknown").narrow(odd).pipe((value) => value, arktype()),
    ),
    plan(
      values,
      () => zod().catch(({ input }: { input: unknown }) => keysOf(input)),
      () => mini.catch(small(), ({ input }) => keysOf(input)),
      () => v.fallback(valibot(), (dataset) => keysOf(dataset?.value)),
      arktype,
    ),
  ];
}

function objects(a: Plan, b: Plan): Plan[] {
  const values = fc.record({ a: a.values, b: b.values, c: numbers, extra: text }, { requiredKeys: ["a"] });
  const zod = () => ({ a: a.zod(), b: b.zod().optional(), c: z.number().default(3) });
  const small = () => ({ a: a.mini(), b: mini.optional(b.mini()), c: mini._default(mini.number(), 3) });
  const valibot = () => ({ a: a.valibot(), b: v.optional(b.valibot()), c: v.optional(v.number(), 3) });
  const arktype = (rest: string) => () =>
    type({ a: a.arktype(), "b?": b.arktype(), c: "number = 3", "+": rest } as never);
  const tagged = (make: Schema, tag: Schema, library: keyof Omit<Plan, "values">) => [
    make({ tag: tag("a"), a: a[library]() }),
    make({ tag: tag(2), a: b[library](), b: a[library]() }),
  ];
  return [
    plan(
      values,
      () => z.object(zod()),
      () => mini.object(small()),
      () => v.object(valibot()),
      arktype("delete"),
    ),
    plan(
      values,
      () => z.looseObject(zod()),
      () => mini.looseObject(small()),
      () => v.looseObject(valibot()),
      arktype("ignore"),
    ),
    plan(
      values,
      () => z.strictObject(zod()),
      () => mini.strictObject(small()),
      () => v.strictObject(valibot()),
      arktype("reject"),
    ),
    plan(
      fc.oneof(
        fc.record({ tag: fc.constant("a"), a: a.values, b: text }),
        fc.record({ a: b.values, b: a.values, tag: fc.constant(2) }),
      ),
      () => z.discriminatedUnion("tag", tagged(z.object, z.literal, "zod") as never),
      () => mini.union(tagged(mini.object, mini.literal, "mini")),
      () => v.variant("tag", tagged(v.object, v.literal, "valibot")),
      () => tagged(type, type.unit, "arktype").reduce((left, right) => left.or(right)),
    ),
    plan(
      values,
      () => z.object({ a: a.zod() }).and(z.object({ b: b.zod().optional() })),
      () => mini.union([mini.object({ a: a.mini(), b: b.mini() }), mini.looseObject({ a: a.mini() })]),
      () => v.intersect([v.object({ a: a.valibot() }), v.object({ b: v.optional(b.valibot()) })]),
      () => type({ a: a.arktype() }).and({ "b?": b.arktype() }),
    ),
  ];
}

export function plans(depth: number): fc.Arbitrary<Plan> {
  const leaves = fc.constantFrom(...LEAVES);
  if (depth === 0) return leaves;
  const inner = plans(depth - 1);
  const oneOf = (all: Plan[]) => fc.constantFrom(...all);
  const records = fc.tuple(inner, inner).chain(([a, b]) => oneOf(objects(a, b)));
  return fc.oneof(leaves, inner.chain((each) => oneOf(wrapped(each))), records, records);
}

/** The value with one of its parts replaced, or left out where `replacement` is undefined. */
export function damaged(value: unknown, steps: number[], replacement: unknown): unknown {
  const keys = Object(value) === value ? Object.keys(value!) : [];
  if (!keys.length || !steps.length) return replacement;
  const copy = structuredClone(value) as Record<string, unknown>;
  const key = keys[steps[0] % keys.length];
  copy[key] = damaged(copy[key], steps.slice(1), replacement);
  return copy;
}
