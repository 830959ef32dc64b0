// The AI SDK and its OpenAI provider, with the model's answer canned.
import { assert, assertEquals } from "@std/assert";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, tool } from "ai";
import { type Infer, Types } from "../../mod.ts";

const Refund = Types.POJO({
  orderId: Types.NAMED("order_id", Types.LONG),
  at: Types.DATE,
  cents: Types.CHECKED(Types.INT, (cents) => cents > 0, "a positive amount"),
  notes: Types.OPTIONAL(Types.RECORD(Types.STRING), {}),
});

async function callTool(sent: string) {
  let request: { tools: { function: { parameters: unknown } }[] };
  const call = { id: "1", type: "function", function: { name: "refund", arguments: sent } };
  const choice = {
    index: 0,
    finish_reason: "tool_calls",
    message: { role: "assistant", tool_calls: [call] },
  };
  const fetch = (_url: unknown, init?: RequestInit) => {
    request = JSON.parse(init!.body as string);
    return Promise.resolve(Response.json({ choices: [choice] }));
  };
  const received: Infer<typeof Refund>[] = [];
  const { content } = await generateText({
    model: createOpenAI({ apiKey: "none", baseURL: "http://127.0.0.1", fetch }).chat("model"),
    prompt: "Refund the order.",
    tools: { refund: tool({ inputSchema: Refund, execute: (refund) => received.push(refund) }) },
  });
  return { received, content, parameters: Object(request!.tools[0].function.parameters) };
}

Deno.test("the AI SDK sends a type as a tool's schema, and gives the tool a typed record", async () => {
  const { received, parameters } = await callTool(
    '{"order_id":"9007199254740993","at":"2026-03-14T15:09:26Z","cents":5}',
  );
  assertEquals(received, [{
    orderId: 9007199254740993n,
    at: new Date("2026-03-14T15:09:26Z"),
    cents: 5,
    notes: {},
  }]);
  assertEquals(parameters.required, ["order_id", "at", "cents"]);
  assertEquals(parameters.properties.cents.description, "a positive amount");
});

Deno.test("arguments that do not fit never reach the tool", async () => {
  const { received, content } = await callTool('{"order_id":7,"at":"2026-03-14","cents":0}');
  assertEquals(received, []);
  assert(
    content.some((part) => part.type === "tool-error" && String(part.error).includes("a positive amount")),
  );
});
