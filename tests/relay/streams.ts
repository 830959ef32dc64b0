// Short answers in the vendors' formats.
export const event = (data: unknown, name?: string) =>
  `${name ? `event: ${name}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
export const DONE = "data: [DONE]\n\n";

export const chatChunk = (delta: object, finish_reason: string | null = null) =>
  event({
    id: "c1",
    object: "chat.completion.chunk",
    created: 1,
    model: "m",
    choices: [{ index: 0, delta, finish_reason }],
  });
export const CHAT = [
  chatChunk({ role: "assistant", content: "Hé" }),
  ": keep-alive\n\n",
  chatChunk({ content: "llo" }, "stop"),
  event({ id: "c1", choices: [], usage: { prompt_tokens: 2, completion_tokens: 3, total_tokens: 5 } }),
  DONE,
];

const usage = { input_tokens: 2, output_tokens: 3 };
export const MESSAGES = [
  {
    type: "message_start",
    message: { id: "m1", type: "message", role: "assistant", model: "m", content: [], usage },
  },
  { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
  { type: "ping" },
  { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Héllo" } },
  { type: "content_block_stop", index: 0 },
  { type: "message_delta", delta: { stop_reason: "end_turn", stop_sequence: null }, usage },
  { type: "message_stop" },
].map((data) => event(data, data.type));

export const OVERLOADED = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
