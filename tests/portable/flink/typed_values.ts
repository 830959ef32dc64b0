// Random types, each with an arbitrary of its values. Every one has a binary form for all of those.
import * as fc from "fast-check";
import { Row, RowKind, type TypeInformation, Types } from "../../../mod.ts";
import { FlinkTypes } from "../../../src/formats/flink/mod.ts";
import { formatDecimal } from "../../../src/text/numbers.ts";
import { tupleClass } from "../../../src/types/tuple.ts";

interface Typed {
  readonly type: TypeInformation;
  readonly values: fc.Arbitrary<unknown>;
}

const typed = (type: TypeInformation, values: fc.Arbitrary<unknown>): Typed => ({ type, values });
const signed = (bits: bigint) => fc.bigInt(-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n);
const unit = fc.nat(0xffff).map((code) => String.fromCharCode(code));
const text = fc.oneof(fc.string(), fc.string({ unit }));
const instant = signed(73n).map((nanoseconds) => new Temporal.Instant(nanoseconds));
const dateTime = instant.map((at) => at.toZonedDateTimeISO("UTC").toPlainDateTime());
const few = <T>(values: fc.Arbitrary<T>) => fc.array(values, { maxLength: 3 });

const SCALARS = [
  typed(Types.STRING, text),
  typed(Types.CHAR, unit),
  typed(Types.BOOLEAN, fc.boolean()),
  typed(Types.VOID, fc.constant(null)),
  typed(Types.BYTE, signed(8n).map(Number)),
  typed(Types.SHORT, signed(16n).map(Number)),
  typed(Types.INT, fc.integer()),
  typed(Types.FLOAT, fc.float()),
  typed(Types.DOUBLE, fc.double()),
  typed(Types.LONG, signed(64n)),
  typed(Types.SAFE_LONG, fc.maxSafeInteger()),
  typed(Types.BIG_INT, fc.bigInt()),
  typed(
    Types.BIG_DEC,
    fc.tuple(fc.bigInt(), fc.integer({ min: -40, max: 40 })).map((d) => formatDecimal(...d)),
  ),
  typed(Types.DECIMAL(12, 3), signed(40n).map((unscaled) => formatDecimal(unscaled, 3))),
  typed(Types.BYTES, fc.uint8Array()),
  typed(Types.DATE, fc.date({ noInvalidDate: true })),
  typed(Types.INSTANT, instant),
  typed(FlinkTypes.SQL_TIMESTAMP, instant),
  typed(Types.EPOCH("us"), signed(62n).map((micros) => new Temporal.Instant(micros * 1000n))),
  typed(Types.LOCAL_DATE, dateTime.map((each) => each.toPlainDate())),
  typed(Types.LOCAL_TIME, dateTime.map((each) => each.toPlainTime())),
  typed(Types.LOCAL_DATE_TIME, dateTime),
  typed(Types.ENUM(["a", "b", "c"]), fc.constantFrom("a", "b", "c")),
  typed(Types.PRIMITIVE_ARRAY(Types.SHORT), fc.int16Array()),
  typed(Types.PRIMITIVE_ARRAY(Types.LONG), fc.bigInt64Array()),
  typed(Types.PRIMITIVE_ARRAY(Types.DOUBLE), fc.float64Array({ noNaN: true })),
  typed(Types.PRIMITIVE_ARRAY(Types.CHAR), few(unit)),
  typed(
    Types.GENERIC,
    fc.oneof(fc.bigInt(), few(text), few(fc.double()).map((all) => new Map(all.entries()))),
  ),
];

class Pair {
  constructor(second: unknown, first: unknown) {
    Object.assign(this, { first, second });
  }
}

/** The classes that the types may have. */
export const CLASSES = { Pair };

const NAMES = ["zeta", "Beta", "_u", "a10", "a2", "toString", "é", "b", "c"];
const byName = <T>(parts: T[]) => Object.fromEntries(parts.map((part, i) => [NAMES[i], part]));
const typesOf = (parts: Typed[]) => parts.map((part) => part.type);
const valuesOf = (parts: Typed[]) => fc.tuple(...parts.map((part) => part.values));
const setOf = ({ values }: Typed) => few(values).map((all) => new Set(all));
const mapOf = (key: Typed, value: Typed) =>
  few(fc.tuple(key.values, value.values)).map((all) => new Map(all));

function rowOf(parts: Typed[], names?: string[]) {
  return fc.tuple(valuesOf(parts), fc.constantFrom(...Object.values(RowKind)))
    .map(([values, kind]) => new Row(values, names, kind));
}

function types(depth: number): fc.Arbitrary<Typed> {
  const scalar = fc.constantFrom(...SCALARS);
  if (depth === 0) return scalar;
  const bare = types(depth - 1);
  // For the places that have a null flag.
  const flagged = fc.oneof(bare, bare.map((t) => typed(Types.NULLABLE(t.type), fc.option(t.values))));
  const fields = fc.array(flagged, { maxLength: NAMES.length });
  const notNull = bare.filter(({ type }) => type !== Types.VOID && type.shape.layout !== "OPTION");
  return fc.oneof(
    scalar,
    bare.map((t) => typed(Types.LIST(Types.LAZY(() => t.type)), few(t.values))),
    notNull.map((t) => typed(FlinkTypes.OPTION(t.type), fc.option(t.values))),
    flagged.map((t) => typed(Types.OBJECT_ARRAY(t.type), few(t.values))),
    flagged.map((t) => typed(FlinkTypes.NULLABLE_LIST(t.type), few(t.values))),
    fc.tuple(flagged, fc.constantFrom(Types.SET, FlinkTypes.NULLABLE_SET))
      .map(([t, set]) => typed(set(t.type), setOf(t))),
    fc.tuple(bare, flagged).map(([k, v]) => typed(Types.MAP(k.type, v.type), mapOf(k, v))),
    fc.tuple(flagged, flagged).map(([k, v]) => typed(FlinkTypes.NULLABLE_MAP(k.type, v.type), mapOf(k, v))),
    fc.tuple(bare, bare).map(([l, r]) => {
      const values = fc.oneof(l.values.map((left) => ({ left })), r.values.map((right) => ({ right })));
      return typed(Types.EITHER(l.type, r.type), values);
    }),
    few(bare).map((all) => {
      return typed(Types.TUPLE(...typesOf(all)), valuesOf(all).map((v) => tupleClass(v.length).of(...v)));
    }),
    fc.tuple(bare, bare).map(([a, b]) => {
      const type = Types.CASE_CLASS(Pair, { second: a.type, first: b.type } as never);
      return typed(type, fc.tuple(a.values, b.values).map((values) => new Pair(...values)));
    }),
    fields.map((all) => typed(Types.ROW(...typesOf(all)), rowOf(all))),
    fields.map((all) => typed(Types.ROW_NAMED(byName(typesOf(all))), rowOf(all, NAMES.slice(0, all.length)))),
    fields.map((all) => typed(Types.POJO(byName(typesOf(all))), valuesOf(all).map(byName))),
    fields.map((all) => {
      const type = Types.UNION("is", { none: Types.POJO({}), some: Types.POJO(byName(typesOf(all))) });
      const some = valuesOf(all).map((values) => ({ is: "some", ...byName(values) }));
      return typed(type, fc.oneof(fc.constant({ is: "none" }), some));
    }),
  );
}

/** A type and one of its values. */
export const typedValues = types(3).chain(({ type, values }) => values.map((value) => ({ type, value })));
