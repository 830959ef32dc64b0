// Random types, each with random values in random spellings. A sample's value is made beside its text and not
// from it, so that it judges both decoders.
import * as fc from "fast-check";
import { Row, Tuple2, type TypeInformation, Types } from "../../../mod.ts";
import { exactly } from "./decoding.ts";

export type Sample = readonly [text: string, value: unknown];
export interface SampledType {
  readonly type: TypeInformation;
  readonly samples: fc.Arbitrary<Sample>;
}
type Member = readonly [key: string, text: string];

const space = fc.constantFrom("", "", "", "", " ", "\r\n\t ");
const escaped = (text: string) =>
  `"${text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)}"`;
const quote = fc.constantFrom<(text: string) => string>(
  JSON.stringify,
  JSON.stringify,
  JSON.stringify,
  escaped,
);
const anyText = fc.oneof(
  fc.string({ maxLength: 40, size: "max" }),
  fc.string({ unit: fc.constantFrom(...'a"\\\n\0é€😀\ufeff', "\ud800") }),
);
/** Names that share their first bytes, differ in length, or mean something to JavaScript. */
const NAMES = ["a", "ab", "abc", "abcd", "abce", "abcdefghi", "abcdefghj", "", "é", 'q"', "7", "__proto__"];

function scalar<T>(type: TypeInformation, values: fc.Arbitrary<T>, spell: (value: T) => string = String) {
  return { type, samples: values.map((value): Sample => [spell(value), value]) };
}

function textual(type: TypeInformation, values: fc.Arbitrary<string>): SampledType {
  return { type, samples: fc.tuple(values, quote).map(([value, spell]) => [spell(value), value]) };
}

/** A number that may stand in quotes. */
function quotable<T>(type: TypeInformation, values: fc.Arbitrary<T>): SampledType {
  const marks = fc.constantFrom("", '"');
  return { type, samples: fc.tuple(values, marks).map(([value, mark]) => [mark + value + mark, value]) };
}

export const isEven = (value: number) => value % 2 === 0;
const sized = (bits: number) => fc.integer({ min: -(2 ** (bits - 1)), max: 2 ** (bits - 1) - 1 });
const long = fc.oneof(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }), fc.integer().map(BigInt));
const decimal = fc.stringMatching(/^-?(0|[1-9][0-9]{0,11})(\.[0-9]{1,12})?$/);
const floating = fc.oneof(decimal, fc.stringMatching(/^-?[0-9](\.[0-9]{1,17})?[eE][+-]?[0-2]?[0-9]$/));
const instant = fc.bigInt({ min: -(10n ** 21n), max: 10n ** 21n }).map((ns) => new Temporal.Instant(ns));
const dateTime = instant.map((each) => each.toZonedDateTimeISO("UTC").toPlainDateTime());
/** Without what would not come back as it was: a negative zero, or an integer that becomes a bigint. */
const untyped = fc.jsonValue({ maxDepth: 2 }).filter((value) => !/\d{16}|number -0\b/.test(exactly(value)));

const KEYS: SampledType[] = [
  textual(Types.STRING, anyText),
  textual(Types.ENUM(NAMES), fc.constantFrom(...NAMES)),
  scalar(Types.INT, sized(32)),
  scalar(Types.BOOLEAN, fc.boolean()),
  quotable(Types.LONG, long),
];

const SCALARS: SampledType[] = [
  ...KEYS,
  textual(Types.CHAR, fc.constantFrom(...'a"é\n')),
  scalar(Types.VOID, fc.constant(null)),
  scalar(Types.BYTE, sized(8)),
  scalar(Types.SHORT, sized(16)),
  quotable(Types.SAFE_LONG, fc.maxSafeInteger()),
  quotable(Types.BIG_INT, fc.bigInt()),
  quotable(Types.BIG_DEC, decimal.filter((text) => !/^-[0.]*$/.test(text))),
  quotable(Types.DECIMAL(7, 2), sized(16).map((cents) => (cents / 100).toFixed(2))),
  ...[Types.FLOAT, Types.DOUBLE].map((type) => ({
    type,
    samples: floating.map((text): Sample => [text, +text]),
  })),
  scalar(Types.BYTES, fc.uint8Array(), (value) => `"${value.toBase64()}"`),
  scalar(Types.HEX, fc.uint8Array(), (value) => `"${value.length % 2 ? "0x" : ""}${value.toHex()}"`),
  ...["on", -1.5, false].map((value) => scalar(Types.LITERAL(value), fc.constant(value), JSON.stringify)),
  {
    type: Types.ENUM(["on", "else"], { other: "else" }),
    samples: fc.constantFrom<Sample>(['"on"', "on"], ['"once"', "else"], ['"else"', "else"]),
  },
  scalar(Types.CHECKED(Types.INT, isEven, "even"), sized(16).map((half) => half * 2)),
  scalar(Types.DATE, fc.date({ noInvalidDate: true }), JSON.stringify),
  scalar(Types.INSTANT, instant, JSON.stringify),
  scalar(Types.EPOCH("ms"), instant, (value) => `${value.epochNanoseconds}e-6`),
  scalar(Types.LOCAL_DATE_TIME, dateTime, JSON.stringify),
  scalar(Types.LOCAL_DATE, dateTime.map((each) => each.toPlainDate()), JSON.stringify),
  scalar(Types.LOCAL_TIME, dateTime.map((each) => each.toPlainTime()), JSON.stringify),
  scalar(Types.GENERIC, untyped, JSON.stringify),
];

function arrayOf(items: fc.Arbitrary<Sample[]>, make: (values: unknown[]) => unknown): fc.Arbitrary<Sample> {
  return fc.tuple(items, space, space).map(([all, before, after]) => [
    `[${before}${all.map(([text]) => text).join(`${after},${before}`)}${after}]`,
    make(all.map(([, value]) => value)),
  ]);
}

/** The members in any order, among others that no type names. */
function objectOf(members: Member[]): fc.Arbitrary<string> {
  const unknown = fc.tuple(
    fc.constantFrom("x", "abcf", "abcdefghij", "éé", "\\"),
    untyped.map((value) => JSON.stringify(value)),
  );
  return fc.array(unknown, { maxLength: 2 }).chain((more) => {
    const all = [...members, ...more];
    const ordered = fc.oneof(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length }));
    return fc.tuple(ordered, quote, space, space).map(([order, spell, before, after]) =>
      `{${
        order.map(([key, text]) => `${before}${spell(key)}${after}:${before}${text}`).join(`${after},`)
      }${after}}`
    );
  });
}

type Presence = "required" | "optional" | { fallback: unknown };
type FieldPlan = readonly [name: string, of: SampledType, presence: Presence];

/** One of the names has another in the data. */
const wireName = (name: string) => name === "abc" ? "a_b_c" : name;

function record(plans: FieldPlan[], tag?: readonly [key: string, sent: unknown, read?: unknown]) {
  const fields = plans.map(([name, { type, samples }, presence]) => {
    const fallback = typeof presence === "object" ? presence.fallback : undefined;
    const present = presence === "required" ? samples : fc.option(samples, { freq: 2 });
    if (wireName(name) !== name) type = Types.NAMED(wireName(name), type);
    return {
      declared: [name, presence === "required" ? type : Types.OPTIONAL(type, fallback)] as const,
      samples: present.map((sample) => ({ name, text: sample?.[0], value: sample ? sample[1] : fallback })),
    };
  });
  const samples = fc.tuple(...fields.map((field) => field.samples)).chain((chosen) => {
    const all = tag
      ? [{ name: tag[0], text: JSON.stringify(tag[1]), value: tag[2] ?? tag[1] }, ...chosen]
      : chosen;
    const value = Object.fromEntries(
      all.flatMap(({ name, value }) => value === undefined ? [] : [[name, value]]),
    );
    const members = all.flatMap(({ name, text }): Member[] =>
      text === undefined ? [] : [[wireName(name), text]]
    );
    return objectOf(members).map((text): Sample => [text, value]);
  });
  return { type: Types.POJO(Object.fromEntries(fields.map((field) => field.declared))), samples };
}

function containers(inner: fc.Arbitrary<SampledType>): fc.Arbitrary<SampledType>[] {
  const few = ({ samples }: SampledType) => fc.array(samples, { maxLength: 3 });
  const plan = fc.tuple(fc.constantFrom(...NAMES), inner).chain(([name, of]) =>
    fc.oneof(
      fc.constantFrom<Presence>("required", "required", "optional"),
      of.samples.map(([, fallback]) => ({ fallback })),
    )
      .map((presence): FieldPlan => [name, of, presence])
  );
  const plans = fc.uniqueArray(plan, { selector: ([name]) => name, maxLength: 6 });
  const pair = fc.tuple(inner, inner);
  return [
    plans.map((each) => record(each)),
    plans.map((each) => record(each)),
    inner.map((of) => ({ type: Types.LIST(of.type), samples: arrayOf(few(of), (values) => values) })),
    inner.map((of) => ({ type: Types.SET(of.type), samples: arrayOf(few(of), (values) => new Set(values)) })),
    inner.map((of) => ({ type: Types.LAZY(() => of.type), samples: of.samples })),
    inner.map((of) => ({
      type: Types.NULLABLE(of.type),
      samples: fc.option(of.samples, { nil: ["null", null] as const, freq: 3 }),
    })),
    pair.map(([a, b]) => ({
      type: Types.TUPLE(a.type, b.type),
      samples: arrayOf(fc.tuple(a.samples, b.samples), ([f0, f1]) => new Tuple2(f0, f1)),
    })),
    pair.map(([a, b]) => ({
      type: Types.ROW(a.type, b.type),
      samples: arrayOf(fc.tuple(a.samples, b.samples), (values) => new Row(values)),
    })),
    pair.map(([a, b]) => ({
      type: Types.EITHER(a.type, b.type),
      samples: fc.oneof(
        record([["left", a, "required"]]).samples,
        record([["right", b, "required"]]).samples,
      ),
    })),
    fc.tuple(fc.constantFrom(...KEYS), inner).map(([key, of]) => ({
      type: Types.MAP(key.type, of.type),
      samples: fc.array(fc.tuple(key.samples, of.samples), { maxLength: 3 }).map((entries): Sample => [
        `{${entries.map(([[, name], [text]]) => `${JSON.stringify(String(name))}:${text}`)}}`,
        new Map(entries.map(([[, name], [, value]]) => [name, value])),
      ]),
    })),
    inner.map((of) => ({
      type: Types.RECORD(of.type),
      samples: fc.array(fc.tuple(fc.constantFrom(...NAMES), of.samples), { maxLength: 3 }).map((
        entries,
      ): Sample => [
        `{${entries.map(([key, [text]]) => `${JSON.stringify(key)}:${text}`)}}`,
        Object.fromEntries(entries.map(([key, [, value]]) => [key, value])),
      ]),
    })),
    fc.tuple(inner, fc.constantFrom("keep" as const, "refuse" as const)).map(([of, rest]) => ({
      type: Types.POJO({ a: of.type }, { rest }),
      samples: fc.tuple(of.samples, untyped).map(([[text, a], x]): Sample =>
        rest === "keep" ? [`{"x":${JSON.stringify(x)},"a":${text}}`, { a, x }] : [`{"a":${text}}`, { a }]
      ),
    })),
    // Each option has a field that the others lack, so only one fits.
    fc.tuple(plans, plans, inner).map(([first, second, of]) => {
      const options = [
        record([...first, ["one", of, "required"]]),
        textual(Types.STRING, anyText),
        record([...second, ["two", of, "required"]]),
      ];
      return {
        type: Types.ANY_OF(...options.map((option) => option.type)),
        samples: fc.oneof(...options.map((option) => option.samples)),
      };
    }),
    fc.tuple(plans, plans).map(([first, second]) => {
      const [one, other] = [record(first, ["tag", 1]), record(second, ["tag", 10, "else"])];
      const variants = { one: Types.POJO({ ...one.type.fields, tag: Types.LITERAL(1) }), else: other.type };
      return {
        type: Types.UNION("tag", variants, { other: "else" }),
        samples: fc.oneof(one.samples, other.samples),
      };
    }),
    fc.tuple(plans, plans).map(([first, second]) => {
      const [on, once] = [record(first, ["tag", "on"]), record(second, ["tag", "once"])];
      return {
        type: Types.UNION("tag", { on: on.type, once: once.type }),
        samples: fc.oneof(on.samples, once.samples),
      };
    }),
  ];
}

function typesUpTo(depth: number): fc.Arbitrary<SampledType> {
  const scalars = fc.constantFrom(...SCALARS);
  return depth === 0 ? scalars : fc.oneof(scalars, fc.oneof(...containers(typesUpTo(depth - 1))));
}

/** Always the same ones: every scalar in a record, and `count` random containers. */
export async function sampledTypes(count: number): Promise<SampledType[]> {
  return [
    ...SCALARS.map((each) => record([["a", each, "required"]])),
    ...await fc.sample(fc.oneof(...containers(typesUpTo(2))), { seed: 1, numRuns: count }),
  ];
}
