// Schemas that users write or extend, and the string and byte schemas.
import { assert, assertEquals, assertStrictEquals, assertThrows } from "@std/assert";
import { z } from "zod";
import {
  AbstractDeserializationSchema,
  ByteArraySchema,
  type Collector,
  decode,
  DeserializationError,
  type DeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  type MessageContext,
  SimpleStringSchema,
  TypeHint,
  type TypeLike,
  Types,
} from "../../../mod.ts";
import { bytes, cut, drain, hex, read, readAnyCut, sleep, source, text } from "../../support/streams.ts";
import { eventually, ints, range, READERS, slowly, testShells } from "./shells.ts";

type Text = string | null;

/** A schema of lines that extends nothing. */
function schemaWith(members: Partial<DeserializationSchema<Text>>): DeserializationSchema<Text> {
  return {
    framing: Framing.lines(),
    deserialize: (message) => text(message),
    isEndOfStream: (record) => record === "end",
    getProducedType: () => Types.NULLABLE(Types.STRING),
    ...members,
  };
}

function collectWords(message: Uint8Array, out: Collector<Text>): void {
  for (const word of text(message).split(" ")) if (word !== "-") out.collect(word === "null" ? null : word);
}

function fail(error: unknown): never {
  throw error;
}

testShells("deserialize gets each message's position, and null emits nothing", async (open) => {
  const schema = schemaWith({
    deserialize: (message, context) => text(message) === "-" ? null : JSON.stringify(context),
  });
  const stream = open(source(["a\n-\nb"]).stream, schema);
  assertEquals((await drain(stream)).records.map((record) => JSON.parse(record!)), [
    { index: 0, offset: 0, line: 1 },
    { index: 2, offset: 4, line: 3 },
  ]);
  assertEquals({ ...stream.stats }, { bytes: 5, messages: 3, records: 2, rejected: 0, skipped: 1 });
});

for (const [way, readWith] of Object.entries(READERS)) {
  testShells(`collect is preferred, and may emit many, none or null (${way})`, async (open) => {
    const stream = open(source(["a b\n-\nnull c\n"]).stream, schemaWith({ collect: collectWords }));
    assertEquals(await drain(readWith(stream)), { records: ["a", "b", null, "c"] });
  });
}

Deno.test("records of one message share its context, and the end element drops the rest", async () => {
  const { records, contexts } = await readAnyCut("a b\nc end d\ne\n", schemaWith({ collect: collectWords }));
  assertEquals([records, contexts.map(({ index }) => index)], [["a", "b", "c"], [0, 0, 1]]);
});

Deno.test("falsy records are emitted", async () => {
  const schema = new (class extends AbstractDeserializationSchema<unknown> {
    deserialize = (message: Uint8Array) => JSON.parse(text(message));
  })();
  assertEquals((await read(['0\nfalse\n""\n'], schema, { framing: Framing.lines() })).records, [
    0,
    false,
    "",
  ]);
});

testShells("a collect that sometimes waits keeps the order, and its failure is located", async (open) => {
  const schema = schemaWith({
    collect(message, out) {
      if (!text(message).startsWith("slow")) return collectWords(message, out);
      return sleep().then(() => text(message) === "slow bad" ? fail("bad") : collectWords(message, out));
    },
  });
  const rejected: unknown[] = [];
  const onError = (error: DeserializationError) => rejected.push([error.code, error.line, text(error.bytes)]);
  const input = source(["a\nslow 1\nb\nslow bad\n", "c\nslow end d\ne\n"], "stay open");
  const { records, error } = await drain(slowly(open(input.stream, schema, { onError }).entries()));
  assertEquals(records.map(({ record, context }) => `${context.line}:${record}`), [
    "1:a",
    "2:slow",
    "2:1",
    "3:b",
    "5:c",
    "6:slow",
  ]);
  assertEquals([rejected, error], [[["malformed", 4, "slow bad"]], undefined]);
  await eventually(() => input.cancelled);
});

testShells("a collect that never settles holds back neither earlier records nor a cancel", async (open) => {
  const schema = schemaWith({
    collect: (message, out) => text(message) === "hang" ? new Promise(() => {}) : collectWords(message, out),
  });
  const input = source(["a\nhang\n"], "stay open");
  const reader = open(input.stream, schema).getReader();
  assertEquals((await reader.read()).value, "a");
  const pending = reader.read();
  await reader.cancel();
  assert((await pending).done);
  await eventually(() => input.cancelled);
});

testShells("open runs once a stream, and is awaited before the first message", async (open) => {
  const events: string[] = [];
  const schema = schemaWith({
    open: () => sleep().then(() => void events.push("open")),
    deserialize: (message) => (events.push(text(message)), null),
  });
  for (const input of ["a\nb\n", "c\n"]) await drain(open(source(cut(input, 1)).stream, schema));
  assertEquals(events, ["open", "a", "b", "open", "c"]);
});

testShells("a failure of open or isEndOfStream is passed on, and never skipped", async (open) => {
  const failure = new Error("bug");
  const cases: [Partial<DeserializationSchema<Text>>, Text[]][] = [
    [{ open: () => fail(failure) }, []],
    [{ open: () => Promise.reject(failure) }, []],
    [{ isEndOfStream: (record) => record === "b" && fail(failure) }, ["a"]],
  ];
  for (const [members, expected] of cases) {
    const input = source(["a\nb\n"], "stay open");
    const { records, error } = await drain(open(input.stream, schemaWith(members), { onError: "skip" }));
    assertEquals(records, expected);
    assertStrictEquals(error, failure);
    await eventually(() => input.cancelled);
  }
});

Deno.test("whatever deserialize throws is malformed, with the original as its cause", async () => {
  for (const thrown of [new RangeError("too hot"), "too hot"]) {
    const { rejected: [error] } = await read(["a\n"], schemaWith({ deserialize: () => fail(thrown) }), {
      setAside: true,
    });
    assertEquals([error.code, error.reason, error.line], ["malformed", "too hot", 1]);
    assertStrictEquals(error.cause, thrown);
  }
});

Deno.test("a schema's own DeserializationError keeps its code and gains a position", async () => {
  const schema = schemaWith({
    deserialize: (message) =>
      fail(new DeserializationError(text(message) as "invalid", "no", { path: "$.a" })),
  });
  const { rejected, error } = await read(["invalid\ntoo_large\nunavailable\n"], schema, { setAside: true });
  assertEquals(rejected.map(({ code, path, line }) => [code, path, line]), [
    ["invalid", "$.a", 1],
    ["too_large", "$.a", 2],
  ]);
  assertEquals([error?.code, error?.line], ["unavailable", 3]);
});

class Checked<T> extends AbstractDeserializationSchema<T> {
  deserialize(message: Uint8Array): T {
    return this.check(JSON.parse(text(message)));
  }
}

Deno.test("check validates against a type in any of its forms", () => {
  class Point {
    x = 0;
  }
  const Declared = Types.POJO({ x: Types.DOUBLE });
  const types: TypeLike<Point>[] = [Declared, Point, new TypeHint(Declared), z.object({ x: z.number() })];
  for (const type of types) {
    const schema = new Checked(type);
    assertEquals({ ...schema.deserialize(bytes('{"x":1,"y":2}')) }, { x: 1 });
    const error = assertThrows(() => schema.deserialize(bytes('{"x":"1"}')), DeserializationError);
    assertEquals([error.code, error.path], ["invalid", "$.x"]);
  }
});

Deno.test("with no type, the abstract schema produces GENERIC and never ends", () => {
  const schema = new Checked<number>();
  assert(schema.getProducedType().equals(Types.GENERIC));
  assertEquals([schema.deserialize(bytes("1")), schema.isEndOfStream(1)], [1, false]);
});

testShells("a subclass's overrides are honoured", async (open) => {
  class Scaled extends JsonDeserializationSchema<number> {
    override deserialize(message: Uint8Array, context?: MessageContext): number | null {
      return context?.index === 1 ? null : super.deserialize(message, context)! * 10;
    }
  }
  class Twice extends Scaled {
    override collect(message: Uint8Array, out: Collector<number>, context?: MessageContext): void {
      for (const _ of range(2)) super.collect(message, out, context);
    }
  }
  class UntilThree extends JsonDeserializationSchema<number> {
    override isEndOfStream(n: number): boolean {
      return n === 3;
    }
  }
  class Marked extends SimpleStringSchema {
    override deserialize = (message: Uint8Array) => `${text(message)}!`;
  }
  const recordsOf = async <T>(schema: DeserializationSchema<T>) =>
    (await drain(open(source(["1\n2\n3\n"]).stream, schema))).records;
  assertEquals(await recordsOf(new Scaled(Types.INT)), [10, 30]);
  assertEquals(await recordsOf(new Twice(Types.INT)), [10, 10, 30, 30]);
  assertEquals(await recordsOf(new UntilThree(Types.INT)), [1, 2]);
  assertEquals(await recordsOf(new Marked()), ["1!", "2!", "3!"]);
});

Deno.test("a schema that wraps a built-in one keeps its codes, truncated among them", async () => {
  const schema = schemaWith({ deserialize: (message) => String(ints.deserialize(message)) });
  const { records, rejected, error } = await readAnyCut("1\n[]\n[", schema, { setAside: true });
  assertEquals([records, rejected.map(({ code }) => code), error?.code], [["1"], ["invalid"], "truncated"]);
});

Deno.test("one schema serves interleaved streams", async () => {
  const schema = new JsonDeserializationSchema(Types.POJO({ from: Types.STRING }));
  const inputs = range(5).map((stream) => range(50).map((n) => ({ from: `stream ${stream}, record ${n}` })));
  const results = await Promise.all(inputs.map((records, i) => {
    return drain(decode(cut(records.map((each) => JSON.stringify(each)).join("\n"), 13 + i), schema));
  }));
  assertEquals(results.map(({ records }) => records), inputs);
});

Deno.test("SimpleStringSchema keeps blank lines, spaces and inner marks", async () => {
  const schema = new SimpleStringSchema({ isEndOfStream: (line) => line === "." });
  const { records } = await readAnyCut("\ufeffa\r\n\n  \n\ufeffé\0😀\n.\nb", schema);
  assertEquals(records, ["a", "", "  ", "\ufeffé\0😀"]);
  assertEquals(schema.deserialize(schema.serialize("é\n")), "é\n");
  assertThrows(() => schema.serialize("\ud800"), TypeError, "surrogate");
});

Deno.test("SimpleStringSchema gives text of every length exactly", async () => {
  const lines = [...range(40), 1023, 1024, 1025, 16_383, 16_385, 70_000].flatMap((length) => {
    const line = range(length).map((i) => String.fromCharCode(33 + (i * 7 + length) % 90)).join("");
    return [line, `${line}é`];
  });
  assertEquals((await read(cut(lines.join("\n"), 5000), new SimpleStringSchema())).records, lines);
});

Deno.test("SimpleStringSchema takes a character that the input cut off as truncated", async () => {
  const { records, error } = await readAnyCut(hex("610a f09f98"), new SimpleStringSchema(), {
    setAside: true,
  });
  assertEquals([records, error?.code], [["a"], "truncated"]);
});

Deno.test("ByteArraySchema gives each message as it is", async () => {
  const schema = new ByteArraySchema({ isEndOfStream: (message) => message.length === 0 });
  const chunks = [hex("efbbbf"), hex("00ff"), hex(""), hex("01")];
  assertEquals((await read(chunks, schema, { framing: Framing.messages() })).records, chunks.slice(0, 2));
  assertEquals(schema.deserialize(hex("00ff")), hex("00ff"));
  assertThrows(() => schema.serialize("text" as never), TypeError);
});
