// The kernel remembers the orders that keys have come in. What it remembers must never change a result.
import { assertEquals } from "@std/assert";
import { Framing, JsonDeserializationSchema, type TypeInformation, Types } from "../../../mod.ts";
import { Random } from "../../fuzz/random.ts";
import { HAS_KERNEL, watchKernel, withoutKernel } from "../../support/kernel.ts";
import { bytes, read, summary } from "../../support/streams.ts";

const { INT, LAZY, OPTIONAL, POJO, STRING } = Types;
const pair = () => POJO({ a: INT, b: OPTIONAL(STRING) });

/** A record teaches the kernel one key, so this is enough for each message to come when its order is known too. */
const ROUNDS = 4;
const repeated = <T>(items: T[]): T[] => Array(ROUNDS).fill(items).flat();

/** Reads the messages over and over, and compares the plain decoder's outcome. */
async function outcomeOf(type: TypeInformation, messages: string[], framing = Framing.lines()) {
  const input = [`${repeated(messages).join("\n")}\n`];
  const schema = new JsonDeserializationSchema(type);
  using kernel = watchKernel();
  const fast = await read(input, schema, { framing, setAside: true });
  using _ = withoutKernel();
  assertEquals(summary(fast), summary(await read(input, schema, { framing, setAside: true })));
  return { ...fast, byKernel: kernel.found };
}

async function assertAllByKernel(type: TypeInformation, messages: string[], expected: unknown[]) {
  const { records, byKernel } = await outcomeOf(type, messages);
  assertEquals(records, repeated(expected));
  assertEquals(byKernel, HAS_KERNEL ? records.length : 0);
}

Deno.test("a known key is read with any other spacing", async () => {
  const gaps = ["", " ", "  ", "\t", " \r", " ".repeat(300)];
  const messages = gaps.flatMap((x) => gaps.map((y) => `{${x}"a"${y}:${x}1${y},${x}"b":${y}"c"${x}}`));
  await assertAllByKernel(pair(), messages, messages.map(() => ({ a: 1, b: "c" })));
});

Deno.test("a key that begins as a known one does is another key, at every length", async () => {
  for (const length of [1, 12, 13, 14, 15, 16, 17, 29, 30, 31, 251, 252, 253, 254, 600]) {
    const key = "k".repeat(length);
    const others = [`${key}k`, key.slice(1), `${key.slice(1)}j`];
    const messages = [key, ...others].map((name) => `{"${name}":1}`);
    await assertAllByKernel(POJO({ [key]: OPTIONAL(INT) }), messages, [{ [key]: 1 }, {}, {}, {}]);
  }
});

Deno.test("a known order that stops short, or goes on to repeat a key, is judged anew", async () => {
  const messages = ['{"b":"x","a":1}', '{"b":"x"}', '{"b":"x","a":1,"a":2}', '{"b":"x","b":"y"}', "{}"];
  const { records, rejected } = await outcomeOf(pair(), messages);
  assertEquals(records.map(({ a }) => a), repeated([1, 2]));
  assertEquals(rejected.map(({ path }) => path), repeated(["$.a", "$.a", "$.a"]));
});

Deno.test("a key may be known by one spelling and come in another", async () => {
  const messages = [
    '{"a":1,"b":"x"}',
    String.raw`{"\u0061":1,"b":"x"}`,
    String.raw`{"a":1,"b":"x","\u0061":2}`,
  ];
  assertEquals((await outcomeOf(pair(), messages)).records.map(({ a }) => a), repeated([1, 1, 2]));
});

Deno.test("a key that one type passes over is still refused by another", async () => {
  const fields = { a: INT };
  const messages = ['{"a":1,"x":2}'];
  assertEquals((await outcomeOf(POJO(fields), messages)).records.length, ROUNDS);
  assertEquals((await outcomeOf(POJO(fields, { rest: "refuse" }), messages)).rejected.length, ROUNDS);
});

Deno.test("line breaks between keys are counted each time, and end a line all the same", async () => {
  const type = pair();
  const pretty = ['{\n  "a": 1,\n  "b":\n"x"\n}', '{\n  "a": "no",\n  "b": "x"\n}'];
  const { contexts, rejected } = await outcomeOf(type, pretty, Framing.json());
  assertEquals(contexts.map(({ line }) => line), [1, 10, 19, 28]);
  assertEquals(rejected.map(({ context }) => context?.line), [6, 15, 24, 33]);
  assertEquals((await outcomeOf(type, pretty)).records, []);
});

Deno.test("a record inside one of its own type follows an order of its own", async () => {
  const Tree: TypeInformation = POJO({ n: INT, left: OPTIONAL(LAZY(() => Tree)) });
  const trees = [{ n: 1, left: { left: { n: 3 }, n: 2 } }, { left: { n: 2, left: { n: 3 } }, n: 1 }, {
    n: 1,
  }];
  await assertAllByKernel(Tree, trees.map((tree) => JSON.stringify(tree)), trees);
});

Deno.test("more orders than there is room for are all read by the kernel, even in one message", () => {
  const random = new Random(1);
  const names = [..."abcdefghijkl"].map((letter) => letter.repeat(6));
  const page = Array.from({ length: 3000 }, (_, n) => {
    const left = [...names];
    return Object.fromEntries(names.map((_, i) => [left.splice(random.below(left.length), 1)[0], n + i]));
  });
  const type = Types.LIST(POJO(Object.fromEntries(names.map((name) => [name, INT]))));
  const messages = page.map((record, n) => JSON.stringify({ [`${n}`.padEnd(100)]: 0, ...record }));
  const schema = new JsonDeserializationSchema(type);
  using kernel = watchKernel();
  for (let round = 0; round < 3; round++) assertEquals(schema.deserialize(bytes(`[${messages}]`)), page);
  assertEquals(kernel.decoded, HAS_KERNEL ? 3 : 0);
});

Deno.test("orders that take turns each keep their own fields", async () => {
  const random = new Random(2);
  const names = [..."abcdefghijkl"];
  const records = Array.from(
    { length: 2000 },
    (_, n) => ({ [random.pick(names)]: n, [random.pick(names)]: 0 }),
  );
  const type = POJO(Object.fromEntries(names.map((name) => [name, OPTIONAL(INT)])));
  await assertAllByKernel(type, records.map((record) => JSON.stringify(record)), records);
});
