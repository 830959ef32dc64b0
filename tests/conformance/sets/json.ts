// JSONTestSuite, and a recorded model stream that is one JSON array.
import { assert, assertEquals } from "@std/assert";
import { type DeserializationSchema, Framing, JsonDeserializationSchema, Types } from "../../../mod.ts";
import { concat, readAnyCut, text } from "../../support/streams.ts";
import type { Check } from "../main.ts";

const { GENERIC, INT, LIST, OPTIONAL, POJO, STRING } = Types;
const untyped = new JsonDeserializationSchema(GENERIC);
const skipping = new JsonDeserializationSchema(POJO({ n: INT }));
const holding = new JsonDeserializationSchema(POJO({ field: GENERIC }));

const inField = (json: Uint8Array) => concat('{"field":', json, ',"n":1}');

async function outcome(
  message: Uint8Array,
  schema: DeserializationSchema<unknown>,
  framing = Framing.whole(),
) {
  const { records, error } = await readAnyCut(message, schema, { framing });
  return { records, code: error?.code };
}

/** JSON forbids these. They are read on purpose, since Python and DuckDB write them and they have one reading. */
const DELIBERATE: Record<string, unknown> = {
  "n_number_NaN.json": [NaN],
  "n_number_infinity.json": [Infinity],
  "n_number_minus_infinity.json": [-Infinity],
};

async function accept(json: Uint8Array, value: unknown = JSON.parse(text(json))): Promise<void> {
  const only = (record: unknown) => ({ records: [record], code: undefined });
  assertEquals(await outcome(json, untyped), only(value));
  assertEquals(await outcome(json, untyped, Framing.json({ unwrap: false })), only(value));
  assertEquals(await outcome(inField(json), holding), only({ field: value }));
  assertEquals(await outcome(inField(json), skipping), only({ n: 1 }));
}

async function reject(json: Uint8Array): Promise<void> {
  const isBlank = /^ *$/.test(text(json));
  for (
    const [message, schema] of [[json, untyped], [inField(json), holding], [inField(json), skipping]] as const
  ) {
    const { records, code } = await outcome(message, schema);
    assertEquals(records, []);
    if (message === json && isBlank) assertEquals(code, undefined);
    else assert(code === "malformed" || code === "truncated", `the error's code is ${code}`);
  }
}

async function geminiArray(corpus: string): Promise<void> {
  const input = await Deno.readFile(`${corpus}/json/gemini-stream-array.json`);
  const elements = JSON.parse(text(input));
  assertEquals(elements.length, 7);
  assertEquals(await outcome(input, untyped, Framing.json()), { records: elements, code: undefined });

  const Chunk = POJO({
    candidates: LIST(POJO({ content: POJO({ parts: LIST(POJO({ text: OPTIONAL(STRING) })) }) })),
  });
  const { records } = await readAnyCut(input, new JsonDeserializationSchema(Chunk), {
    framing: Framing.json(),
  });
  const texts = (chunks: typeof records) => chunks.map((chunk) => chunk.candidates[0].content.parts[0].text);
  assertEquals(texts(records), texts(elements));
}

export default function* (corpus: string): Generator<Check> {
  const lines = Deno.readTextFileSync(`${corpus}/json/jsontestsuite.jsonl`).trim().split("\n");
  const files: { name: string; base64: string }[] = lines.map((line) => JSON.parse(line));
  assertEquals(["y_", "n_"].map((kind) => files.filter(({ name }) => name.startsWith(kind)).length), [
    95,
    186,
  ]);
  for (const { name, base64 } of files) {
    const json = Uint8Array.fromBase64(base64);
    yield [
      name,
      () => name.startsWith("y_") || name in DELIBERATE ? accept(json, DELIBERATE[name]) : reject(json),
    ];
  }
  yield ["gemini-stream-array.json", () => geminiArray(corpus)];
}
