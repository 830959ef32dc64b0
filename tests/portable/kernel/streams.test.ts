// A stream gives the same records, errors and positions with the kernel as without it.
import { assertEquals } from "@std/assert";
import { Framing, JsonDeserializationSchema, type StreamOptions, Types } from "../../../mod.ts";
import { HAS_KERNEL, watchKernel, withoutKernel } from "../../support/kernel.ts";
import { cut, read, summary } from "../../support/streams.ts";

const { DOUBLE, INT, LIST, NULLABLE, OPTIONAL, POJO, STRING } = Types;
const typeOf = () => POJO({ n: INT, text: OPTIONAL(NULLABLE(STRING)), xs: OPTIONAL(LIST(DOUBLE), []) });
const early = new JsonDeserializationSchema(typeOf());
const many = (count: number, spell: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => spell(n));
const usual = (n: number) => JSON.stringify({ n, text: `é${"x".repeat(n % 40)}`.slice(n % 2), xs: [n / 7] });

/** `found` is how many of the messages the kernel finds for itself, when all come in one chunk. */
function testStream(name: string, input: string, found: number, options: StreamOptions<unknown> = {}): void {
  Deno.test(name, async () => {
    const outcome = async (schema: typeof early, size: number) =>
      summary(await read(cut(input, size), schema, { ...options, setAside: true }));
    let expected;
    {
      using _ = withoutKernel();
      expected = await outcome(early, input.length * 3);
    }
    // On Workers, the second schema has no generated code.
    for (const schema of [early, new JsonDeserializationSchema(typeOf())]) {
      using kernel = watchKernel();
      assertEquals(await outcome(schema, input.length * 3), expected);
      assertEquals(kernel.found, HAS_KERNEL ? found : 0);
      for (const size of [7, 100, 4096]) assertEquals(await outcome(schema, size), expected);
    }
  });
}

const lines = Framing.lines();
testStream("lines, over several batches", many(800, (n) => `${usual(n)}\n`).join(""), 800, {
  framing: lines,
});
testStream("lines with CRLF, spaces and blanks", ` ${usual(1)} \r\n\r\n\t{ "n" : 2 }\r\r\n\n${usual(3)}`, 2, {
  framing: lines,
});
testStream(
  "a bad or unusual line costs only itself",
  [
    '{"n":',
    '{"n":"x"}',
    '{"n":1,"n":2}',
    '{"\\u006e":3}',
    "{}",
    '{"n":1e1,"text":"\\ud800"}',
    "7",
    '{"n":\n1}',
  ]
    .map((odd) => `${odd}\n${many(20, (n) => `${usual(n)}\n`).join("")}`).join(""),
  // The kernel passes a value that does not fit to the plain reader of its field.
  8 * 20 + 2,
  { framing: lines },
);
testStream("a line over maxMessageBytes", `{"n":1}\n{"n":2,"text":"${"x".repeat(30)}"}\n{"n":3}\n`, 2, {
  framing: lines,
  maxMessageBytes: 20,
});
testStream("a line over maxDecodedBytes", `{"n":1}\n{"n":2,"xs":[${many(900, () => "0.5")}]}\n{"n":3}\n`, 3, {
  framing: lines,
  maxDecodedBytes: 4000,
});

testStream(
  "light lines that together pass maxDecodedBytes",
  many(300, (n) => `${usual(n)}\n`).join(""),
  300,
  {
    framing: lines,
    maxDecodedBytes: 8000,
  },
);

const json = Framing.json();
testStream("an array", `[${many(700, usual)}]`, 699, { framing: json });
testStream("an indented array", JSON.stringify(JSON.parse(`[${many(9, usual)}]`), null, 2), 8, {
  framing: json,
});
testStream("an array with a bad element, and no end", `[${usual(1)},7,{"n":"x"},${usual(2)},`, 2, {
  framing: json,
});
testStream("documents back to back", `${usual(1)}${usual(2)}\n\n {\n"n":3\n}[${usual(4)}]${usual(5)}`, 3, {
  framing: json,
});
testStream("an array at a path", `{"a":[{"n":0},{"n":0}],"rows":[${many(5, usual)}],"b":{"n":0}}`, 4, {
  framing: Framing.json({ path: ["rows"] }),
});
testStream("unlabelled JSON", many(5, (n) => `${usual(n)}\n`).join(""), 5);

const EVENTS =
  `data: ${usual(0)}\n\nevent: add\nid: 1\ndata:${usual(1)}\n\n: ping\n\ndata: ${usual(2)} \r\nid:\r\n\r\n` +
  `event: drop\nid: [{"a":"b"}]\ndata: {"n":3}\n\nevent: add\ndata: {"n":\ndata: 4}\n\nevent: é\ndata: {"n":5}\n\n` +
  `event: add\ndata: {"n":"six"}\n\nevent: add\ndata: {"n":7}\n\n`;
testStream("events with names and ids", EVENTS, 6, { framing: Framing.sse() });
testStream("events picked by name", EVENTS, 3, { framing: Framing.sse({ events: ["add"] }) });
testStream("an error event whose data fits", `data: {"n":1}\n\nevent: Error\ndata: {"n":2}\n\n`, 1, {
  framing: Framing.sse(),
});
testStream("an end marker that fits the type", `data: {"n":1}\n\ndata: {"n":0}\n\ndata: {"n":2}\n\n`, 1, {
  framing: Framing.sse({ endMarker: '{"n":0}' }),
});

Deno.test("a tuple's first mismatch is its error, though a later field is past a limit", async () => {
  const { error } = await read(['["",1e401]\n'], new JsonDeserializationSchema(Types.TUPLE(INT, Types.LONG)));
  assertEquals(error?.code, "invalid");
});
