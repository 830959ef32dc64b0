// Types, each with values that its derived schema must hold.
import { Tuple2, type TypeInformation, type TypeLike, Types } from "../../../mod.ts";

const { ANY_OF, ENUM, INT, LIST, LITERAL, NAMED, NULLABLE, OPTIONAL, POJO, STRING, UNION } = Types;
const Point = POJO({ x: INT });
const Colour = ENUM(["red", "unknown"], { other: "unknown" });
const Tree: TypeInformation = POJO({ children: LIST(Types.LAZY(() => Tree)) });
const instant = Temporal.Instant.from("9999-12-31T23:59:59.999999Z");

export const SAMPLES: [TypeLike, ...values: unknown[]][] = [
  [STRING, "", "é😀"],
  [Types.CHAR, "c"],
  [Types.BOOLEAN, true],
  [Types.BYTE, -128],
  [Types.SHORT, 32767],
  [Types.LONG, -(2n ** 63n)],
  [Types.SAFE_LONG, 2 ** 53 - 1],
  [Types.FLOAT, 0.5],
  [Types.DOUBLE, 0.1, NaN],
  [Types.BIG_INT, 10n ** 40n],
  [Types.BIG_DEC, "-0.0100"],
  [Types.DECIMAL(10, 2), "-12.30"],
  [Types.BYTES, Uint8Array.of(0, 255)],
  [Types.HEX, Uint8Array.of(1)],
  [Types.DATE, new Date(-1)],
  [Types.INSTANT, instant],
  [Types.EPOCH("s"), instant],
  [Types.EPOCH("ns"), new Temporal.Instant(1n)],
  [Types.LOCAL_DATE, Temporal.PlainDate.from("0001-01-01")],
  [Types.LOCAL_TIME, Temporal.PlainTime.from("23:59:59.999999")],
  [Types.LOCAL_DATE_TIME, Temporal.PlainDateTime.from("2026-01-02T03:04:05.000006")],
  [ENUM(["in stock", "sold-out"]), "sold-out"],
  [POJO({ a: LITERAL("a"), b: LITERAL(2), c: LITERAL(0.5), d: LITERAL(true) }), {
    a: "a",
    b: 2,
    c: 0.5,
    d: true,
  }],
  [Types.SET(Colour), new Set(["red"])],
  [Types.PRIMITIVE_ARRAY(Types.BYTE), Int8Array.of(-1)],
  [Types.PRIMITIVE_ARRAY(Types.DOUBLE), Float64Array.of(1.5)],
  [Types.MAP(INT, Point), new Map([[1, { x: 2 }]])],
  [Types.RECORD(NULLABLE(INT)), { a: null, b: 1 }],
  [Types.TUPLE(INT, Point), new Tuple2(1, { x: 2 })],
  [Types.EITHER(INT, STRING), { left: 1 }, { right: "r" }],
  [NULLABLE(ANY_OF(STRING, LITERAL("auto"), LIST(Point), NULLABLE(Point))), null, "s", [{ x: 1 }], { x: 1 }],
  [Tree, { children: [{ children: [] }] }],
  [
    UNION("type", {
      "text.delta": POJO({ text: STRING }),
      "text.done": POJO({ text: STRING }),
      ping: POJO({}),
    }),
    { type: "text.done", text: "" },
    { type: "ping" },
  ],
  [
    POJO({
      from: Point,
      to: Point,
      record: POJO({ record: POJO({}), _1: Colour }),
      string: POJO({}),
      colour: Colour,
    }),
    { from: { x: 1 }, to: { x: 2 }, record: { record: {}, _1: "red" }, string: {}, colour: "unknown" },
  ],
  [
    POJO({
      userId: NAMED("user_id", Types.CHECKED(INT, (n) => n > 0, "positive")),
      note: OPTIONAL(STRING),
      plan: OPTIONAL(NULLABLE(STRING), "free"),
      tries: OPTIONAL(Types.LONG, 3n),
      tags: OPTIONAL(LIST(STRING), []),
      colour: OPTIONAL(Colour, "red"),
      price: OPTIONAL(Types.DECIMAL(4, 1), "1.0"),
    }),
    { userId: 1, plan: null, tries: 0n, tags: ["t"], colour: "red", price: "2.0" },
    { userId: 1, note: "n", plan: "paid", tries: 3n, tags: [], colour: "red", price: "1.0" },
  ],
];
