import { assertEquals, assertThrows } from "@std/assert";
import * as v from "valibot";
import { z } from "zod";
import {
  JsonSerializationSchema,
  Row,
  Tuple2,
  type TypeInformation,
  type TypeLike,
  Types,
} from "../../../mod.ts";
import { hex, text } from "../../support/streams.ts";

const { DOUBLE, GENERIC, INT, LIST, LONG, MAP, NULLABLE, OPTIONAL, POJO, STRING, TUPLE } = Types;
const write = (type: TypeLike, value: unknown) => text(new JsonSerializationSchema(type).serialize(value));

Deno.test("each type has its spelling", () => {
  const instant = new Temporal.Instant(1_500_000_000n);
  const cases: [TypeLike, unknown, string][] = [
    [STRING, 'é"\n\ud800', String.raw`"é\"\n\ud800"`],
    [LONG, 2n ** 63n - 1n, "9223372036854775807"],
    [LIST(DOUBLE), [0.1, -0, 1e20, NaN, -Infinity], '[0.1,-0,1e+20,"NaN","-Infinity"]'],
    [Types.BIG_DEC, "1.10", "1.10"],
    [Types.DECIMAL(5, 2), "1.5", "1.50"],
    [Types.BYTES, hex("fbff"), '"+/8="'],
    [Types.DATE, new Date(1500), '"1970-01-01T00:00:01.500Z"'],
    [Types.INSTANT, instant, '"1970-01-01T00:00:01.5Z"'],
    [Types.EPOCH("s"), instant, "1.5"],
    [Types.EPOCH("ms"), instant, "1500"],
    [Types.LOCAL_DATE, new Temporal.PlainDate(2026, 3, 4), '"2026-03-04"'],
    [Types.SET(INT), new Set([2, 1]), "[2,1]"],
    [MAP(LONG, INT), new Map([[1n, 2]]), '{"1":2}'],
    [MAP(NULLABLE(STRING), INT), new Map([[null, 2]]), "[[null,2]]"],
    [TUPLE(STRING, INT), new Tuple2("a", 1), '["a",1]'],
    [TUPLE(OPTIONAL(STRING), INT), new Tuple2(undefined, 1), '{"f1":1}'],
    [Types.ROW_NAMED({ a: INT, b: INT }), Row.named({ b: 2, a: 1 }), '{"a":1,"b":2}'],
    [Types.EITHER(STRING, INT), { right: 1 }, '{"right":1}'],
    [POJO({ a: OPTIONAL(INT), b: OPTIONAL(INT, 2) }), { secret: "x" }, '{"b":2}'],
    [GENERIC, { a: [2n ** 70n, undefined], b: undefined }, '{"a":[1180591620717411303424,null]}'],
    [
      GENERIC,
      [new Map([["a", new Set([1])]]), hex("00"), new Date(0)],
      '[{"a":[1]},"AA==","1970-01-01T00:00:00.000Z"]',
    ],
    [
      GENERIC,
      [hex("fbff").slice().buffer, new DataView(hex("00fbff").slice().buffer, 1), new Map(), {}],
      '["+/8=","+/8=",{},{}]',
    ],
    [z.object({ id: z.bigint() }), { id: 9007199254740993n }, '{"id":9007199254740993}'],
  ];
  for (const [type, value, expected] of cases) assertEquals(write(type, value), expected);
});

Deno.test("a record that does not fit is a TypeError that names the field", () => {
  const misfits: [TypeInformation, ...unknown[]][] = [
    [STRING, 1, null, undefined],
    [INT, 0.5, 2 ** 31, NaN, "1", 1n],
    [LONG, 2n ** 63n, "1"],
    [Types.FLOAT, 1e39],
    [Types.BIG_DEC, "1}", "", 1.5],
    [Types.DECIMAL(3, 1), "1.25", "100"],
    [Types.DATE, new Date(NaN), "2026-03-04"],
    [Types.INSTANT, new Temporal.PlainDate(2026, 3, 4)],
    [Types.ENUM(["a"]), "b"],
    [LIST(INT), new Set([1])],
    [MAP(STRING, INT), { a: 1 }],
    [TUPLE(INT), [1], new Tuple2(1, 2)],
    [Types.EITHER(INT, INT), {}, { left: 1, right: 2 }],
  ];
  for (const [type, ...values] of misfits) {
    for (const value of values) {
      assertThrows(() => write(LIST(POJO({ a: type })), [{ a: value }]), TypeError, "at $[0].a,");
    }
  }
});

Deno.test("an untyped value that JSON cannot hold is a TypeError, never a null", () => {
  for (
    const value of [undefined, { a: () => {} }, [Symbol()], { a: new Date(NaN) }, [new Error("x")], [/x/]]
  ) {
    assertThrows(() => write(GENERIC, value), TypeError, "Cannot serialize");
  }
});

Deno.test("a value that holds itself is a TypeError", () => {
  const Loop: TypeInformation = LIST(Types.LAZY(() => Loop));
  const loop: unknown[] = [];
  loop.push(loop);
  for (const type of [Loop, GENERIC]) assertThrows(() => write(type, loop), TypeError, "Cannot serialize");
});

Deno.test("a validator checks what is written, and keeps other fields from leaving", () => {
  const row = { id: 1, owner: { name: "a", passwordHash: "x" }, secret: "x" };
  const known = '{"id":1,"owner":{"name":"a"}}';
  assertEquals(write(z.object({ id: z.int(), owner: z.object({ name: z.string() }) }), row), known);
  assertEquals(
    write(v.object({ id: v.number(), owner: v.object({ name: v.pipe(v.string(), v.trim()) }) }), row),
    known,
  );
  assertThrows(() => write(z.object({ id: z.string() }), row), TypeError, "at $.id");
});

Deno.test("a validator that transforms is not run again on its own output", () => {
  assertEquals(write(z.object({ n: z.number().transform((n) => n * 100) }), { n: 100 }), '{"n":100}');
  assertEquals(write(v.object({ n: v.pipe(v.string(), v.transform(Number)) }), { n: 1 }), '{"n":1}');
});
