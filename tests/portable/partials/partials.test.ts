import { assert, assertEquals, assertRejects } from "@std/assert";
import { type } from "arktype";
import * as fc from "fast-check";
import * as v from "valibot";
import { z } from "zod";
import {
  DeserializationError,
  JsonDeserializationSchema,
  partials,
  type TypeLike,
  Types,
} from "../../../mod.ts";
import { LIBRARIES, plans } from "../validators/generated.ts";

const { POJO, LIST, STRING, INT, LONG, ENUM, OPTIONAL, NULLABLE, NAMED, UNION, ANY_OF, GENERIC } = Types;
const all = (texts: Iterable<string>, of: TypeLike) => Array.fromAsync(partials(texts, of));
/** A UTF-16 unit at a time, which is every cut at once. */
const units = (text: string) => text.split("");
const isPlain = (value: unknown): value is object =>
  Array.isArray(value) || Object(value).constructor === Object && value !== null && value !== undefined;

/** Whether `later` holds all that `earlier` does. */
function extend(earlier: unknown, later: unknown): boolean {
  if (typeof earlier === "string") return typeof later === "string" && later.startsWith(earlier);
  if (!isPlain(earlier)) return isEqual(earlier, later);
  return isPlain(later) && Array.isArray(earlier) === Array.isArray(later) &&
    Object.entries(earlier).every(([key, part]) =>
      Object.hasOwn(later, key) && extend(part, later[key as never])
    );
}

function isEqual(a: unknown, b: unknown): boolean {
  assertEquals(a, b);
  return true;
}

/** Returns how many values came. */
async function checkEveryCut(text: string, of: TypeLike, singleCuts = true): Promise<number> {
  const whole = new JsonDeserializationSchema(of).deserialize(new TextEncoder().encode(text));
  const cuts = singleCuts ? Array.from(text, (_, i) => [text.slice(0, i), text.slice(i)]) : [];
  let most = 0;
  for (const pieces of [units(text), ...cuts]) {
    const values = await all(pieces, of);
    assertEquals(values.at(-1), whole);
    values.slice(1).forEach((value, i) => assert(extend(values[i], value), `${text} takes back value ${i}`));
    assert(
      !/\\ud[89ab]..\\?"/.test(JSON.stringify(values, (_, part) => typeof part === "bigint" ? 0 : part)),
    );
    most = Math.max(most, values.length);
  }
  return most;
}

const Part = UNION("type", {
  text: POJO({ text: STRING }),
  image: POJO({ url: NAMED("image_url", STRING), size: OPTIONAL(Types.TUPLE(INT, INT)) }),
  unknown: POJO({}),
}, { other: "unknown" });
const Message = POJO({
  id: LONG,
  role: ENUM(["user", "tool"]),
  at: OPTIONAL(Types.DATE),
  score: NULLABLE(Types.DOUBLE),
  tone: OPTIONAL(STRING, "plain"),
  content: ANY_OF(STRING, LIST(Part)),
  labels: Types.RECORD(Types.BOOLEAN),
  data: GENERIC,
});

Deno.test("partials: at every cut each value extends the one before, and the last is the whole decode", async () => {
  const text = fc.string({
    unit: fc.constantFrom("a", " ", '"', "\\", "\n", "é", "🍷", "}", "\0"),
    maxLength: 5,
  });
  const part = fc.oneof(
    fc.record({ type: fc.constant("text"), text, ignored: fc.jsonValue({ maxDepth: 1 }) }),
    fc.record({ size: fc.tuple(fc.nat(), fc.nat()), type: fc.constant("image"), image_url: text }),
    fc.record({ text, type: fc.constant("audio") }),
  );
  const messages = fc.record({
    id: fc.integer(),
    role: fc.constantFrom("user", "tool"),
    at: fc.date({ noInvalidDate: true, min: new Date(0), max: new Date(2e12) }),
    score: fc.option(fc.double({ noNaN: true, noDefaultInfinity: true })),
    content: fc.oneof(text, fc.array(part, { maxLength: 3 })),
    labels: fc.dictionary(fc.constantFrom("a", "__proto__", "é"), fc.boolean()),
    data: fc.jsonValue({ maxDepth: 2 }),
  });
  const escaped = (json: string) =>
    json.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  await fc.assert(
    fc.asyncProperty(messages, fc.boolean(), fc.constantFrom(0, 1), async (message, escape, indent) => {
      const json = JSON.stringify(message, null, indent);
      assert(await checkEveryCut(escape ? escaped(json) : json, Message) > 5);
    }),
    { seed: 14, numRuns: 25, endOnFailure: true },
  );
});

for (const library of LIBRARIES) {
  Deno.test(`partials: nothing is taken back under ${library}, whatever it transforms or drops`, async () => {
    let shown = 0;
    await fc.assert(
      fc.asyncProperty(
        plans(2).chain((plan) => fc.tuple(fc.constant(plan), plan.values)),
        async ([plan, value]) => {
          const text = JSON.stringify(value);
          let validator;
          try {
            validator = plan[library]();
          } catch {
            fc.pre(false);
          }
          fc.pre(!validator["~standard"].validate(JSON.parse(text)).issues);
          shown += await checkEveryCut(text, validator, false) - 1;
        },
      ),
      { seed: 15, numRuns: 100, endOnFailure: true },
    );
    assert(shown > 200, `${shown}`);
  });
}

Deno.test("partials: nothing is taken back where a validator changes a URL or a key", async () => {
  const cases = [
    ['{"a":" http://a.b "}', z.object({ a: z.url() }), z.object({ a: z.string().url().optional() })],
    ['{"K":"x"}', z.record(z.string().toLowerCase(), z.string())],
    ['{"K":"x"}', v.record(v.pipe(v.string(), v.toLowerCase()), v.string())],
    ['{"__proto__":"x","prototype":"y"}', z.looseObject({}), v.record(v.string(), v.string())],
  ] as const;
  for (const [text, ...validators] of cases) for (const each of validators) await checkEveryCut(text, each);
});

Deno.test("partials: strings grow, and numbers, enums and tags wait until they are complete", async () => {
  const pieces = [
    '{"qty":1',
    '2,"unit":"k',
    'g","note":"a\\',
    "u00e9\\ud83c",
    '\\udf77","tags":["x',
    '"]',
    "}",
  ];
  const note = { qty: 12, unit: "kg", note: "aé🍷" };
  const types = [
    POJO({ qty: INT, unit: ENUM(["k", "kg"]), note: STRING, tags: LIST(STRING) }),
    z.object({ qty: z.number(), unit: z.enum(["k", "kg"]), note: z.string(), tags: z.array(z.string()) }),
    v.object({ qty: v.number(), unit: v.picklist(["k", "kg"]), note: v.string(), tags: v.array(v.string()) }),
    type({ qty: "number", unit: "'k' | 'kg'", note: "string", tags: "string[]" }),
  ];
  for (const each of types) {
    assertEquals(await all(pieces, each), [
      {},
      { qty: 12 },
      { ...note, note: "a" },
      { ...note, note: "aé" },
      { ...note, tags: ["x"] },
      { ...note, tags: ["x"] },
    ]);
  }
  assertEquals(await all(['[{"text":"hi","ty', 'pe":"te', 'xt"', "}]"], LIST(Part)), [
    [],
    [{ type: "text", text: "hi" }],
    [{ type: "text", text: "hi" }],
  ]);
  assertEquals(await all(["1", "2"], INT), [12]);
  assertEquals(await all(['{"s":" a', ' "}'], z.object({ s: z.string().trim() })), [{}, { s: "a" }]);
});

Deno.test("partials: input that stops early is truncated, wherever it stops", async () => {
  const text = '{"a":[1.5e3,true,null,"é\\u00e9🍷"],"b":{"c":-2}}';
  for (const described of [GENERIC, POJO({ a: LIST(GENERIC) })]) {
    for (let length = 0; length < text.length; length++) {
      const error = await assertRejects(
        () => all(units(text.slice(0, length)), described),
        DeserializationError,
      );
      assertEquals(error.code, "truncated", text.slice(0, length));
    }
  }
});

Deno.test("partials: a fault ends it at once, and cancels the source", async () => {
  const Order = POJO({ lines: LIST(POJO({ qty: INT, note: OPTIONAL(STRING) })) });
  const faults = [
    ['{"lines":[{"qty":1},{"qty":"x"', "invalid", "$.lines[1].qty"],
    ['{"lines":[{"qty":1 "note"', "malformed"],
    ['{"lines":[{"note":"\\x', "malformed"],
    ['{"lines":[{"qty":1,"qty":', "invalid"],
    ['{"lines":[{"note":"","qty":1,"qty":', "invalid"],
    ["Sure! Here", "malformed"],
  ];
  for (const [text, code, path] of faults) {
    let cancelled = false;
    const source = new ReadableStream<string>({
      start: (controller) => controller.enqueue(text),
      cancel: () => void (cancelled = true),
    });
    const error = await assertRejects(() => Array.fromAsync(partials(source, Order)), DeserializationError);
    assertEquals([error.code, error.path, cancelled], [code, path, true], text);
  }
  await assertRejects(() => all(['{"lines":[{}]}'], Order), DeserializationError, "$.lines[0].qty");
  await assertRejects(() => all(['{"lines":[]}', " x"], Order), DeserializationError, "unexpected");
  await assertRejects(() => all(['"\ud83c', 'x"'], STRING), DeserializationError, "half a character");
  await assertRejects(() => all(["[".repeat(1001)], GENERIC), DeserializationError, "1000 levels");
});

Deno.test("partials: what is copied grows with the text, and no faster", async () => {
  async function copied(count: number): Promise<number> {
    let elements = 0;
    const pieces = ["[", ...Array.from({ length: count }, () => "1,"), "1]"];
    for await (const list of partials(pieces, LIST(INT))) elements += list.length;
    return elements;
  }
  assert(await copied(200_000) < 11 * await copied(20_000));
});

Deno.test("partials: a number is shown as the decoder reads it, or not at all", async () => {
  const spellings = fc.stringMatching(/^-?[0-9]{0,11}(\.[0-9]{0,8})?$/);
  const odd = fc.constantFrom("-0", "0", "-0.0", "00", "0.05", "-", "1.", ".5", "1.2.3", "1-", "2147483648");
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(spellings, odd),
      fc.constantFrom(INT, Types.DOUBLE, GENERIC),
      async (text, of) => {
        const [shown, whole] = [`[${text},`, `[${text}]`].map((piece) => partials([piece], LIST(of)).next());
        const first = (step: IteratorResult<unknown[]>) => step.value[0];
        const none = () => undefined;
        assert(Object.is(await shown.then(first, none), await whole.then(first, none)), text);
      },
    ),
    { seed: 16, numRuns: 600 },
  );
});
