import { assert, assertEquals } from "@std/assert";
import { z } from "zod";
import { type TypeInformation, typeOf, Types } from "../../../mod.ts";
import { FlinkTypes } from "../../../src/formats/flink/mod.ts";

const { INT, STRING, POJO, OPTIONAL } = Types;

class Point {
  x = 0;
}

Deno.test("types are equal when their structure, names, defaults and classes are", () => {
  const distinct = () => [
    POJO({ x: INT }),
    POJO({ y: INT }),
    POJO({ x: INT, y: INT }),
    POJO({ y: INT, x: INT }),
    POJO(Point, { x: INT }),
    Types.ROW_NAMED({ x: INT }),
    Types.ROW_NAMED({ y: INT }),
    Types.NULLABLE(INT),
    FlinkTypes.OPTION(INT),
    OPTIONAL(INT),
    OPTIONAL(INT, 0),
    ...[0, 1].flatMap((n) => [
      OPTIONAL(Types.DATE, new Date(n)),
      OPTIONAL(Types.INSTANT, new Temporal.Instant(BigInt(n))),
      OPTIONAL(Types.MAP(STRING, INT), new Map([["a", n]])),
      Types.DECIMAL(5, n),
    ]),
    Types.ENUM(["a", "b"]),
    Types.ENUM(["b", "a"]),
  ];
  distinct().forEach((a, i) =>
    distinct().forEach((b, j) => assertEquals(a.equals(b), i === j, `${a}, ${b}`))
  );
  for (const other of [null, undefined, "INT", { shape: INT.shape }]) assert(!INT.equals(other));
});

Deno.test("recursive types are compared to an end, and validators by identity", () => {
  const tree = (leaf: TypeInformation) => {
    const Tree: TypeInformation = POJO({ children: Types.LIST(Types.LAZY(() => Tree)), leaf });
    return Tree;
  };
  assert(tree(INT).equals(tree(INT)) && !tree(INT).equals(tree(STRING)));
  const name = z.string();
  assert(typeOf(name).equals(typeOf(name)) && !typeOf(name).equals(typeOf(z.string().min(1))));
});

Deno.test("a type prints as it would be declared", () => {
  const printed: [TypeInformation, string][] = [
    [Types.TUPLE(STRING, Types.DECIMAL(5, 2)), "TUPLE(STRING, DECIMAL(5, 2))"],
    [Types.ROW_NAMED({ at: Types.EPOCH("ms") }), "ROW_NAMED({at: EPOCH(ms)})"],
    [POJO(Point, { x: OPTIONAL(INT, 0) }), "POJO(Point, {x: OPTIONAL(INT)})"],
    [Types.EITHER(Types.ENUM(["a", "b"]), Types.LAZY(() => INT)), "EITHER(ENUM(a | b), LAZY(...))"],
    [FlinkTypes.NULLABLE_MAP(STRING, FlinkTypes.SQL_TIMESTAMP), "NULLABLE_MAP(STRING, SQL_TIMESTAMP)"],
    [FlinkTypes.OPTION(INT), "OPTION(INT)"],
  ];
  for (const [type, expected] of printed) assertEquals(String(type), expected);
});

Deno.test("the parameters of each kind count in equality, and show in its description", () => {
  const { INT, POJO, UNION } = Types;
  const [test, validator] = [() => true, z.object({})];
  const makers: [() => TypeInformation, string][] = [
    [() => Types.LITERAL(1), "LITERAL(1)"],
    [() => Types.LITERAL("1"), 'LITERAL("1")'],
    [() => Types.ENUM(["a", "b"], { other: "b" }), "ENUM(a | b, {other: b})"],
    [() => Types.ENUM(["a", "b"]), "ENUM(a | b)"],
    [() => POJO({ a: INT }, { rest: "ignore" }), "POJO({a: INT})"],
    [() => POJO({ a: INT }, { rest: "keep" }), "POJO({a: INT}, {rest: keep})"],
    [() => POJO({ a: Types.NAMED("b", INT) }), "POJO({a: NAMED(b, INT)})"],
    [() => Types.CHECKED(INT, test, "any"), "CHECKED(INT, any)"],
    [() => Types.CHECKED(INT, Number.isFinite, "any"), "CHECKED(INT, any)"],
    [() => Types.ANY_OF(INT, Types.HEX), "ANY_OF(INT, HEX)"],
    [() => Types.ANY_OF(Types.HEX, INT), "ANY_OF(HEX, INT)"],
    [() => Types.RECORD(validator), "RECORD(zod)"],
    [() => UNION("is", { a: POJO({}) }, { other: "a" }), "UNION(is: a, {other: a})"],
    [() => UNION("is", { a: validator }), "UNION(is: a)"],
    [() => UNION("is", { b: validator }), "UNION(is: b)"],
  ];
  for (const [make, description] of makers) {
    assertEquals(String(make()), description);
    assertEquals(makers.filter(([other]) => make().equals(other())).length, 1, description);
  }
});
