// Recorded model streams, read with types that name only a few of their events. `JSON.parse` says what to expect.
import { assert, assertEquals } from "@std/assert";
import { Framing, JsonDeserializationSchema, SimpleStringSchema, Types } from "../../../mod.ts";
import { cut, read } from "../../support/streams.ts";
import type { Check } from "../main.ts";

const { ANY_OF, ENUM, INT, LIST, NAMED, NULLABLE, OPTIONAL, POJO, STRING, UNION } = Types;
const unknown = POJO({});
const open = { other: "unknown" } as const;
const known = (names: string[], name: string) => names.includes(name) ? name : "unknown";

const ANTHROPIC = {
  type: UNION("type", {
    content_block_delta: POJO({
      delta: UNION("type", { text_delta: POJO({ text: STRING }), unknown }, open),
    }),
    message_stop: POJO({}),
    unknown,
  }, open),
  expected({ type, delta }) {
    if (type !== "content_block_delta") return { type: known(["message_stop"], type) };
    return {
      type,
      delta: delta.type === "text_delta" ? { type: delta.type, text: delta.text } : { type: "unknown" },
    };
  },
};

const RESPONSES = {
  type: UNION("type", {
    "response.output_text.delta": POJO({ text: NAMED("delta", STRING), item: NAMED("output_index", INT) }),
    unknown: POJO({}, { rest: "keep" }),
  }, open),
  expected: (event) =>
    event.type === "response.output_text.delta"
      ? { type: event.type, text: event.delta, item: event.output_index }
      : { ...event, type: "unknown" },
};

const CHAT = {
  type: POJO({
    choices: LIST(POJO({
      finish: NAMED("finish_reason", NULLABLE(ENUM(["stop", "unknown"], open))),
      delta: POJO({ content: OPTIONAL(ANY_OF(STRING, Types.VOID), null) }),
    })),
  }),
  expected: ({ choices }) => ({
    choices: choices.map(({ finish_reason: reason, delta }) => ({
      finish: reason && known(["stop"], reason),
      delta: { content: delta.content ?? null },
    })),
  }),
};

const GEMINI = {
  type: POJO({
    candidates: LIST(POJO({
      content: POJO({ parts: OPTIONAL(LIST(ANY_OF(POJO({ text: STRING }), unknown)), []) }),
    })),
  }),
  expected: ({ candidates }) => ({
    candidates: candidates.map(({ content: { parts = [] } }) => ({
      content: { parts: parts.map(({ text }) => text === undefined ? {} : { text }) },
    })),
  }),
};

function readingOf(name: string) {
  if (name.startsWith("anthropic")) return ANTHROPIC;
  if (name.startsWith("gemini")) return GEMINI;
  return name.includes("responses") ? RESPONSES : CHAT;
}

async function recording(path: string, name: string): Promise<void> {
  const input = await Deno.readFile(path);
  const { type, expected } = readingOf(name);
  const marked = new TextDecoder().decode(input).includes("data: [DONE]");
  const options = { framing: Framing.sse(marked ? { endMarker: "[DONE]" } : {}) };
  const texts = await read(cut(input, 4096), new SimpleStringSchema(), options);
  const typed = await read(cut(input, 4096), new JsonDeserializationSchema<unknown>(type), options);
  assert(texts.records.length > 0);
  assertEquals(typed.error?.code, name.includes("unterminated") ? "truncated" : undefined);
  assertEquals(typed.records, texts.records.map((text) => expected(JSON.parse(text))));
}

export default function* (corpus: string): Generator<Check> {
  const folder = `${corpus}/sse/llm`;
  for (const { name } of Deno.readDirSync(folder)) {
    if (name.endsWith(".sse")) yield [name, () => recording(`${folder}/${name}`, name)];
  }
}
