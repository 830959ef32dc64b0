import { assert, assertEquals, assertRejects, assertThrows } from "@std/assert";
import { z } from "zod";
import {
  decode,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  type TypeInformation,
  Types,
} from "../../../mod.ts";
import { JsonDecoder } from "../../../src/formats/json/decoder.ts";
import { Cursor } from "../../../src/formats/json/cursor.ts";
import { readerOf } from "../../../src/formats/json/plain.ts";
import { bytes } from "../../support/streams.ts";
import { decodeBoth, frameOf, testType } from "./decoding.ts";

const { ANY_OF, CHECKED, ENUM, GENERIC, INT, LAZY, LIST, LITERAL, LONG, NAMED, NULLABLE } = Types;
const { OPTIONAL, POJO, STRING, UNION } = Types;
const written = <T>(type: TypeInformation<T>, value: T) =>
  new TextDecoder().decode(new JsonSerializationSchema(type).serialize(value));
const even = CHECKED(INT, (value) => value % 2 === 0, "an even number");

testType("LITERAL", POJO({ a: LITERAL("1"), b: LITERAL(1), c: LITERAL(false) }), {
  reads: [['{"a":"\\u0031","b":1.0,"c":false}', { a: "1", b: 1, c: false }]],
  refuses: [
    ['{"a":1,"b":1,"c":false}', "$.a", 'expected LITERAL("1")'],
    ['{"a":"1","b":"1","c":false}', "$.b"],
    ['{"a":"1","b":1,"c":null}', "$.c"],
  ],
});

testType("HEX", Types.HEX, {
  reads: [['"00fF"', Uint8Array.of(0, 255)], ['"\\\\xa9"', Uint8Array.of(169)], ['"0X"', Uint8Array.of()]],
  refuses: ['"f"', '"0g"', '"0x0x00"', "10", "[1]"],
});

testType("ENUM with other", ENUM(["a", "else"], { other: "else" }), {
  reads: [['"a"', "a"], ['"b"', "else"]],
  refuses: ["1", "null"],
});

testType("RECORD", Types.RECORD(LONG), {
  reads: [['{"a":"x","a":1,"__proto__":2}', Object.fromEntries([["a", 1n], ["__proto__", 2n]])], ["{}", {}]],
  refuses: ["[]", ['{"a b":true}', '$["a b"]']],
});

const Wrapped = POJO({
  a: OPTIONAL(NAMED("A", even), 2),
  b: NAMED("B", NULLABLE(even)),
  c: CHECKED(NULLABLE(NAMED("C", OPTIONAL(INT))), (value) => value !== null, "not null"),
});
testType("wrappers in any order", Wrapped, {
  reads: [['{"B":null,"a":1}', { a: 2, b: null }], ['{"A":4,"B":6,"C":1}', { a: 4, b: 6, c: 1 }]],
  refuses: [
    ['{"A":1,"B":0}', "$.A", "expected an even number at $.A, got 1"],
    ['{"B":1}', "$.B"],
    ['{"b":0}', "$.B", "Types.NAMED"],
    ['{"B":0,"C":null}', "$.C", "not null"],
  ],
});

const Kept = POJO({ userId: NAMED("user_id", INT) }, { rest: "keep" });
testType("rest: keep", Kept, {
  reads: [['{"x":1e999,"user_id":1,"x":[9007199254740993]}', { userId: 1, x: [9007199254740993n] }]],
  refuses: [['{"user_id":1,"userId":2}', "$.userId", "a NAMED field"], ['{"user_id":1,"x":1e999}', "$.x"]],
});

testType("rest: refuse", POJO({ a: INT }, { rest: "refuse" }), {
  reads: [['{"a":1}', { a: 1 }]],
  refuses: [['{"b":{},"c":1,"a":1}', "$.b", "no such field"]],
});

const Tagged = UNION("kind", {
  ok: POJO({ kind: NAMED("k", LITERAL(true)), n: INT }),
  7: CHECKED(POJO({ n: INT }), ({ n }) => n > 0, "a positive n"),
  zod: z.object({ s: z.string().trim() }),
  unknown: POJO({}, { rest: "keep" }),
}, { other: "unknown" });
testType("tags of every sort", Tagged, {
  reads: [
    ['{"n":0,"k":true}', { kind: true, n: 0 }],
    ['{"k":7,"n":1}', { kind: 7, n: 1 }],
    ['{"k":"7","n":1}', { kind: "7", n: 1 }],
    ['{"k":"zod","s":" a ","t":1}', { kind: "zod", s: "a" }],
    ['{"k":"ok","n":1}', { kind: "unknown", n: 1 }],
    ['{"k":true,"k":70}', { kind: "unknown" }],
  ],
  refuses: [
    ["{}", "$.k", "got nothing"],
    ['{"k":null}', "$.k"],
    ['{"k":true}', "$.n"],
    ['{"k":7,"n":0}', "$", "a positive n"],
    ['{"k":"zod","s":1}', "$.s"],
  ],
});

const Content = ANY_OF(STRING, LIST(POJO({ text: STRING })), POJO({ a: POJO({ b: INT }) }), POJO({ c: INT }));
testType("ANY_OF", Content, {
  reads: [['"a"', "a"], ['[{"text":"a"}]', [{ text: "a" }]], ['{"a":1,"c":1}', { c: 1 }]],
  refuses: [["1", "$", "expected ANY_OF(STRING, LIST"], ['[{"text":1}]', "$[0].text"], [
    '{"a":{"b":""}}',
    "$.a.b",
  ]],
});

testType("ANY_OF takes the first that fits", ANY_OF(even, LONG, STRING, NULLABLE(LIST(INT))), {
  reads: [["2", 2], ["3", 3n], ['"3"', 3n], ['"12e4567"', "12e4567"], ["null", null]],
  refuses: ["{}", "1.5"],
});

testType(
  "a Standard Schema as a field",
  POJO({ a: z.string().transform((s) => s.length), b: z.int().default(5) }),
  {
    reads: [['{"a":"xyz"}', { a: 3, b: 5 }]],
    refuses: [["{}", "$.a", "got nothing"], ['{"a":"","b":0.5}', "$.b", "expected int"]],
  },
);

testType("a map's keys are checked", Types.MAP(even, INT), {
  reads: [['{"2":1}', new Map([[2, 1]])]],
  refuses: [['{"1":1}', '$["1"]', "even"], ["[[1,1]]", "$[0][0]"]],
});

Deno.test("the writer uses the names in the data, and checks what it writes", () => {
  assertEquals(written(Wrapped, { a: 4, b: null }), '{"A":4,"B":null}');
  assertEquals(written(Kept, { userId: 1, x: [2n] }), '{"user_id":1,"x":[2]}');
  assertEquals(written(Tagged, { kind: 7, n: 1 }), '{"k":7,"n":1}');
  assertEquals(written(ANY_OF(Types.DECIMAL(3, 1), STRING, Types.HEX), Uint8Array.of(1, 171)), '"01ab"');
  assertEquals(
    written(POJO({ a: z.object({ b: z.int() }) }), { a: { b: 1, c: 2 } as never }),
    '{"a":{"b":1}}',
  );
  assertEquals(written(ANY_OF(POJO({}), Types.DATE), new Date(0)), '"1970-01-01T00:00:00.000Z"');
  assertEquals(written(ANY_OF(NULLABLE(POJO({})), INT), null), "null");
  assertThrows(() => written(Wrapped, { a: 1, b: null }), TypeError, "an even number at $.a");
  assertThrows(() => written(Kept, { userId: 1, user_id: 2 }), TypeError, "$.user_id");
  assertThrows(() => written(ENUM(["a"], { other: "a" }), "b" as never), TypeError, "ENUM");
  assertThrows(() => written(Types.RECORD(INT), new Map([["a", 1]]) as never), TypeError, "got Map");
});

Deno.test("what a test throws stops the stream, whatever onError says", async () => {
  const bug = new RangeError("a bug");
  const fail = (): never => {
    throw bug;
  };
  for (
    const field of [
      CHECKED(INT, fail, "?"),
      ANY_OF(CHECKED(INT, fail, "?"), INT),
    ]
  ) {
    const records = decode(bytes('{"a":1}\n'), new JsonDeserializationSchema(POJO({ a: field })), {
      onError: "skip",
    });
    assertEquals(await assertRejects(() => Array.fromAsync(records)), bug);
  }
});

Deno.test("an asynchronous test is refused, and never taken for true", () => {
  const schema = new JsonDeserializationSchema(CHECKED(INT, () => Promise.resolve(false) as never, "?"));
  assertThrows(() => schema.deserialize(bytes("1")), Error, "asynchronous");
});

const Chain: TypeInformation = POJO({ next: OPTIONAL(LAZY(() => Chain)) });
const Nested: TypeInformation = ANY_OF(
  POJO({ x: INT }),
  POJO({ next: GENERIC, x: INT }),
  POJO({ next: Chain, x: INT }),
  POJO({ next: LAZY(() => Nested), x: INT }),
  POJO({ next: OPTIONAL(LAZY(() => Nested)), y: INT }),
);
const nested = (depth: number, last: string) =>
  `${'{"y":1,"next":'.repeat(depth)}${last}${"}".repeat(depth)}`;
const nestedDecoder = new JsonDecoder(Nested);

Deno.test("nested ANY_OF looks at each byte a bounded number of times", () => {
  function looks(depth: number, last: string): number {
    const cursor = new Cursor(frameOf(nested(depth, last)));
    let count = 0;
    const bytes = new Proxy(cursor.bytes, {
      get: (target, key) =>
        key === "subarray" ? target.subarray.bind(target) : (count++, Reflect.get(target, key)),
    });
    readerOf(Nested)(Object.assign(cursor, { bytes }));
    return count;
  }
  for (const last of ['{"y":1}', "null"]) {
    const ratio = looks(400, last) / looks(100, last);
    assert(ratio > 1 && ratio < 5, `four times the input took ${ratio} times the work`);
  }
});

Deno.test("nested ANY_OF is read and written at the deepest nesting, and its error is the innermost", () => {
  const text = nested(999, '{"y":1}');
  const { value } = decodeBoth(nestedDecoder, text);
  assertEquals(written(Nested, value).length, text.length);
  assertEquals(decodeBoth(nestedDecoder, nested(3, "null")).error?.path, "$.next.next.next");
  assertEquals(decodeBoth(nestedDecoder, nested(1000, "{}")).error?.code, "too_large");
});

Deno.test("1,000 levels of many wrappers fit on the stack, to read and to write", () => {
  const next = NAMED("n", OPTIONAL(NULLABLE(CHECKED(LAZY(() => Deep), () => true, "anything"))));
  const Deep: TypeInformation = ANY_OF(STRING, UNION("is", { link: POJO({ next }) }));
  const text = `${'{"is":"link","n":'.repeat(1000)}null${"}".repeat(1000)}`;
  const value = new JsonDeserializationSchema(Deep).deserialize(bytes(text));
  assertEquals(written(Deep, value), text);
});
