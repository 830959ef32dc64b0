// All streams share the kernel's memory, and none may notice.
import { assert, assertEquals } from "@std/assert";
import { z } from "zod";
import { decode, Framing, JsonDeserializationSchema, type TypeInformation, Types } from "../../../mod.ts";
import { ENTRY_CHILD, MAX_INPUT, NODE_ENTRIES } from "../../../src/kernel/layout.ts";
import { words } from "../../../src/kernel/memory.ts";
import { dropTables, tableOf } from "../../../src/kernel/table.ts";
import { spell } from "../../../src/formats/json/fast.ts";
import { HAS_KERNEL, watchKernel, withoutKernel } from "../../support/kernel.ts";
import { bytes, cut, drain, read, summary } from "../../support/streams.ts";

const { CHECKED, GENERIC, INT, LIST, POJO, STRING } = Types;
const Note = POJO({ n: INT, text: STRING, any: GENERIC });
const notes = new JsonDeserializationSchema(Note);
const notesOf = (owner: string, length = 600) =>
  Array.from(
    { length },
    (_, n) => ({ n, text: `${n % 3 ? "" : "é"}a note that ${owner} wrote`, any: [owner] }),
  );
const linesOf = (records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const recordsOf = async <T>(records: unknown[], schema: JsonDeserializationSchema<T>) =>
  (await read([linesOf(records)], schema)).records;

Deno.test("streams that take turns each get their own records", async () => {
  const owners = ["Ada", "Bartholomew", "陳"];
  const streams = owners.map((owner) => decode(cut(linesOf(notesOf(owner)), 5000), notes).values());
  for (let n = 0; n < 600; n++) {
    for (const [i, stream] of streams.entries()) {
      assertEquals((await stream.next()).value, notesOf(owners[i], n + 1)[n]);
    }
  }
});

Deno.test("a callback may decode in the middle of a batch, and of a record", async () => {
  const [other] = notesOf("another");
  const seen: unknown[] = [];
  const intrude = () => seen.push(notes.deserialize(bytes(JSON.stringify(other)))) > 0;
  const schema = new JsonDeserializationSchema(POJO({ ...Note.fields, n: CHECKED(INT, intrude, "any") }), {
    isEndOfStream: () => !intrude(),
  });
  using kernel = watchKernel();
  assertEquals(await recordsOf(notesOf("Ada"), schema), notesOf("Ada"));
  assertEquals(seen, Array(1200).fill(other));
  assertEquals(kernel.decoded, HAS_KERNEL ? 600 : 0);
});

Deno.test("a callback that throws leaves the kernel to others", async () => {
  const fail = () => {
    throw new Error("no");
  };
  const { error } = await drain(
    decode(cut(linesOf(notesOf("Ada")), 5000), new JsonDeserializationSchema(CHECKED(Note, fail, ""))),
  );
  assertEquals(error?.message, "no");
  using kernel = watchKernel();
  assertEquals(await recordsOf(notesOf("Ada"), notes), notesOf("Ada"));
  assertEquals(kernel.decoded, HAS_KERNEL ? 600 : 0);
});

Deno.test("what an earlier stream left in memory completes no later message", async () => {
  const whole = '{"n":12345678,"text":"a secret of the first stream","any":true}\n';
  for (let length = 1; length < whole.length - 1; length++) {
    await read([whole], notes);
    for (const framing of [Framing.lines(), Framing.whole()]) {
      const { records, error } = await read([whole.slice(0, length)], notes, { framing });
      assert(records.length === 0 && error, whole.slice(0, length));
    }
  }
});

Deno.test("user code runs once a message, good or bad, and never ahead of the end", async () => {
  const calls: string[] = [];
  class Item {
    n = 0;
    text = "";
    constructor() {
      calls.push("new");
    }
  }
  const test = (n: number) => calls.push(`test ${n}`) > 0 && n !== 1;
  const schema = new JsonDeserializationSchema(POJO({ n: CHECKED(INT, test, "not 1"), item: POJO(Item) }), {
    isEndOfStream: ({ n }) => calls.push(`end ${n}`) > 0 && n === 4,
  });
  calls.length = 0;
  const items = [{ n: 0, text: "" }, { n: 0, text: "" }, { n: 0, text: 5 }, undefined];
  const input = linesOf([0, 1, 2, 3, 4, 5].map((n) => ({ n, item: items[n % 4] })));
  await read([input], schema, { setAside: true });
  assertEquals(calls.join(), "test 0,new,end 0,test 1,new,test 2,test 3,test 4,new,end 4");
});

Deno.test("a trap spoils neither its own stream nor a later one", async () => {
  dropTables();
  if (HAS_KERNEL) words[(tableOf(Note, spell) + NODE_ENTRIES + ENTRY_CHILD) / 4] = 0x7ffffff0;
  using kernel = watchKernel();
  assertEquals(await recordsOf(notesOf("Ada"), notes), notesOf("Ada"));
  assertEquals(kernel.found, HAS_KERNEL ? 599 : 0);
  assertEquals(await recordsOf(notesOf("Bo"), notes), notesOf("Bo"));
  assertEquals(kernel.found, HAS_KERNEL ? 1199 : 0);
});

Deno.test("more types than the memory has room for take turns in it", () => {
  const schemas = Array.from(
    { length: 1500 },
    (_, n) => new JsonDeserializationSchema(POJO({ [`f${n}`]: LIST(INT) })),
  );
  using kernel = watchKernel();
  for (const [n, schema] of [...schemas.entries(), ...schemas.entries()]) {
    assertEquals(schema.deserialize(bytes(`{"f${n}":[${n}]}`)), { [`f${n}`]: [n] });
  }
  assertEquals(kernel.decoded, HAS_KERNEL ? 3000 : 0);
});

Deno.test("what is too much for the kernel is read all the same", async () => {
  const endless = (): TypeInformation => LIST(Types.LAZY(endless));
  const nested = (depth: number) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
  const wide = Array.from({ length: 9000 }, (_, n) => `field${n}`);
  const cases: [TypeInformation, unknown][] = [
    [LIST(STRING), ["é".repeat(MAX_INPUT / 2 - 2)]],
    [LIST(STRING), [`é${"x".repeat(MAX_INPUT - 6)}`]],
    [LIST(STRING), ["x".repeat(MAX_INPUT)]],
    [LIST(INT), Array(300_000).fill(1)],
    [LIST(GENERIC), nested(200)],
    [endless(), nested(5)],
    [
      POJO(Object.fromEntries(wide.map((name) => [name, INT]))),
      Object.fromEntries(wide.map((name) => [name, 1])),
    ],
  ];
  for (const [type, value] of cases) {
    assertEquals(await recordsOf([value, value], new JsonDeserializationSchema(type)), [value, value]);
  }
});

Deno.test("a callback that decodes too much sets aside its own message", async () => {
  const heavy = bytes(JSON.stringify({ n: 0, text: "x".repeat(20_000), any: 0 }));
  const schema = new JsonDeserializationSchema(Note, {
    isEndOfStream: ({ n }) => n === 2 && !notes.deserialize(heavy),
  });
  const { records, rejected } = await read([linesOf(notesOf("Ada", 5))], schema, {
    setAside: true,
    maxDecodedBytes: 10_000,
  });
  assertEquals(records.map(({ n }) => n), [0, 1, 3, 4]);
  assertEquals(rejected.map(({ code, context }) => [code, context?.index, context?.line]), [[
    "too_large",
    2,
    3,
  ]]);
});

Deno.test("a validator sees each message once and in order, whether it refuses, waits or agrees", async () => {
  const seen: number[] = [];
  const validator = z.object({ n: z.number() }).transform(({ n }, { issues }) => {
    seen.push(n);
    if (n % 4 === 2) issues.push({ code: "custom", message: "no", input: n });
    return n;
  });
  const { validate } = validator["~standard"];
  Object.assign(validator["~standard"], {
    validate: (value: { n: number }) =>
      value.n % 3 === 1 ? Promise.resolve(validate(value)) : validate(value),
  });
  using kernel = watchKernel();
  const schema = new JsonDeserializationSchema(validator);
  const { records, contexts, rejected } = await read([linesOf(notesOf("Ada", 12))], schema, {
    setAside: true,
  });
  assertEquals(seen, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
  assertEquals(records, [0, 1, 3, 4, 5, 7, 8, 9, 11]);
  assertEquals(contexts.map(({ index }) => index), records);
  assertEquals(rejected.map(({ context }) => context?.line), [3, 7, 11]);
  assertEquals(kernel.found, HAS_KERNEL ? 12 : 0);
});

Deno.test("the lists of a message that is too large for the kernel go to it in runs", async () => {
  const schema = new JsonDeserializationSchema(
    POJO({ rows: LIST(POJO({ notes: LIST(Types.NULLABLE(Note)) })) }),
  );
  const odd = (text: string) =>
    `{"notes":[${JSON.stringify(notesOf("Ada", 12_000)).slice(1, -1)},null,${text}]}`;
  const messageOf = (text: string) => `{"rows":[{"notes":[]},${odd("null")},${odd(text)},{"notes":[]}]}`;
  const texts = [
    '{"n":1,"n":2,"text":"","any":1e300}',
    '{"n":"x","text":"","any":0},{"n":1}',
    '{"n":1,"text":"","any":tru}',
  ];
  const input = [`[${texts.map(messageOf)}]`];
  const outcome = async () => summary(await read(input, schema, { framing: Framing.json(), setAside: true }));
  using kernel = watchKernel();
  const fast = await outcome();
  assertEquals([fast.records.length, ...fast.rejected.map(([code]) => code)], [1, "invalid", "malformed"]);
  assert(HAS_KERNEL ? kernel.decoded > 20_000 : kernel.decoded === 0, `${kernel.decoded}`);
  using _ = withoutKernel();
  assertEquals(fast, await outcome());
});
