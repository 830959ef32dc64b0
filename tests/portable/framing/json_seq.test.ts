import { assertEquals } from "@std/assert";
import {
  decode,
  Framing,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  SerializationStream,
  Types,
} from "../../../mod.ts";
import { readAnyCut, source } from "../../support/streams.ts";

const schema = new JsonDeserializationSchema(Types.GENERIC);
const read = (text: string, options = {}) =>
  readAnyCut(text.replaceAll("^", "\x1e"), schema, {
    framing: Framing.jsonSeq(),
    setAside: true,
    ...options,
  });

Deno.test("each text is one record, in any layout, and an array stays whole", async () => {
  const { records, contexts, rejected } = await read('^{\n"n": 1\n}\n^^[1,2]\n^3\n^"a"\r\n^{}');
  assertEquals([records, rejected], [[{ n: 1 }, [1, 2], 3, "a", {}], []]);
  assertEquals(contexts.map(({ line }) => line), [1, 4, 5, 6, 7]);
});

Deno.test("a text that was cut or damaged costs only itself", async () => {
  for (
    const bad of [
      '{"n":',
      '{"s":"ab',
      '{"s":"ab\n',
      '{"s":"a\\',
      "12",
      "tru\n",
      '},{"n":9}\n',
      '{"a":1,\n{"n":9}\n',
    ]
  ) {
    const { records, rejected, error } = await read(`^1\n^${bad}^2\n`);
    assertEquals([records, rejected.map(({ code }) => code), error], [[1, 2], ["malformed"], undefined], bad);
  }
  const { records, rejected } = await read(`^"${"x".repeat(50)}^2\n`, { maxMessageBytes: 9 });
  assertEquals([records, rejected.map(({ code }) => code)], [[2], ["too_large"]]);
});

Deno.test("a sequence that stops inside a text, or a number, is truncated", async () => {
  for (const tail of ['{"n":', "12"]) assertEquals((await read(`^1\n^${tail}`)).error?.code, "truncated");
});

Deno.test("a text is delivered before the next one begins", async () => {
  const reader = decode(source(['\x1e{"n":1}\n'], "stay open").stream, schema, { framing: Framing.jsonSeq() })
    .getReader();
  assertEquals((await reader.read()).value, { n: 1 });
  await reader.cancel();
});

Deno.test("it is written with a separator before each text and a line feed after", async () => {
  const writer = new SerializationStream(new JsonSerializationSchema(Types.GENERIC), {
    framing: Framing.jsonSeq(),
  });
  const written = new Response(ReadableStream.from([{ n: 1 }, 2]).pipeThrough(writer));
  assertEquals(await written.text(), '\x1e{"n":1}\n\x1e2\n');
});
