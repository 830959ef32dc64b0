// The kernel remembers the orders that keys have come in. What it remembers must never change a result.
import { assertEquals } from "@std/assert";
import { Framing, JsonDeserializationSchema, type TypeInformation, Types } from "../../../mod.ts";
import { Random } from "../../fuzz/random.ts";
import { HAS_KERNEL, watchKernel, withoutKernel } from "../../support/kernel.ts";
import { read, summary } from "../../support/streams.ts";

const { INT, LAZY, OPTIONAL, POJO, STRING } = Types;
const pair = () => POJO({ a: INT, b: OPTIONAL(STRING) });

/** Reads the messages twice over, so that each also comes when its order is known, and compares the plain outcome. */
async function outcomeOf(type: TypeInformation, messages: string[], framing = Framing.lines()) {
  const input = [`${[...messages, ...messages].join("\n")}\n`];
  const schema = new JsonDeserializationSchema(type);
  using kernel = watchKernel();
  const fast = await read(input, schema, { framing, setAside: true });
  using _ = withoutKernel();
  assertEquals(summary(fast), summary(await read(input, schema, { framing, setAside: true })));
  return { ...fast, byKernel: kernel.found };
}

async function assertAllByKernel(type: TypeInformation, messages: string[], expected: unknown[]) {
  const { records, byKernel } = await outcomeOf(type, messages);
  assertEquals(records, [...expected, ...expected]);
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
  assertEquals(records.map(({ a }) => a), [1, 2, 1, 2]);
  assertEquals(rejected.map(({ path }) => path), Array(6).fill("$.a"));
});

Deno.test("a key may be known by one spelling and come in another", async () => {
  const messages = [
    '{"a":1,"b":"x"}',
    String.raw`{"\u0061":1,"b":"x"}`,
    String.raw`{"a":1,"b":"x","\u0061":2}`,
  ];
  assertEquals((await outcomeOf(pair(), messages)).records.map(({ a }) => a), [1, 1, 2, 1, 1, 2]);
});

Deno.test("a key that one type passes over is still refused by another", async () => {
  const fields = { a: INT };
  const messages = ['{"a":1,"x":2}'];
  assertEquals((await outcomeOf(POJO(fields), messages)).records.length, 2);
  assertEquals((await outcomeOf(POJO(fields, { rest: "refuse" }), messages)).rejected.length, 2);
});

Deno.test("line breaks between keys are counted each time, and end a line all the same", async () => {
  const type = pair();
  const pretty = ['{\n  "a": 1,\n  "b":\n"x"\n}', '{\n  "a": "no",\n  "b": "x"\n}'];
  const { contexts, rejected } = await outcomeOf(type, pretty, Framing.json());
  assertEquals([...contexts, ...rejected.map((e) => e.context!)].map(({ line }) => line), [1, 10, 6, 15]);
  assertEquals((await outcomeOf(type, pretty)).records, []);
});

Deno.test("a record inside one of its own type follows an order of its own", async () => {
  const Tree: TypeInformation = POJO({ n: INT, left: OPTIONAL(LAZY(() => Tree)) });
  const trees = [{ n: 1, left: { left: { n: 3 }, n: 2 } }, { left: { n: 2, left: { n: 3 } }, n: 1 }, {
    n: 1,
  }];
  await assertAllByKernel(Tree, trees.map((tree) => JSON.stringify(tree)), trees);
});

Deno.test("more orders than there is room for are all read", async () => {
  const random = new Random(1);
  const names = [..."abcdefghijkl"];
  const records = Array.from({ length: 4000 }, (_, n) => {
    const left = [...names];
    return Object.fromEntries(names.map((_, i) => [left.splice(random.below(left.length), 1)[0], n + i]));
  });
  const messages = records.map((record, n) => JSON.stringify({ [`${n}`.repeat(20) + "!"]: 0, ...record }));
  const type = POJO(Object.fromEntries(names.map((name) => [name, INT])));
  assertEquals((await outcomeOf(type, messages)).records, [...records, ...records]);
  await assertAllByKernel(pair(), ['{"a":1}'], [{ a: 1 }]);
});
