// The vendors' own SDKs, each reduced to all that it sees of one answer.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { assertEquals } from "@std/assert";
import { type LanguageModel, streamText } from "ai";
import OpenAI from "openai";
import { type Peer, serveWire } from "../live/wire.ts";

export type Client = (baseURL: string, headers?: Record<string, string>) => Promise<Seen>;
export interface Seen {
  readonly events: unknown[];
  readonly error?: { name: string; status?: number; message: string };
}

const apiKey = "unused";
const messages = [{ role: "user" as const, content: "Hi?" }];

function describe(error: unknown): Seen["error"] {
  const { constructor: { name }, status, statusCode, message } = Object(error);
  return { name, status: status ?? statusCode, message };
}

function client(open: (baseURL: string, headers?: Record<string, string>) => unknown): Client {
  return async (baseURL, headers) => {
    const events = [];
    try {
      for await (const event of await open(baseURL, headers) as AsyncIterable<unknown>) events.push(event);
      return { events };
    } catch (error) {
      return { events, error: describe(error) };
    }
  };
}

const openai = (baseURL: string, defaultHeaders?: Record<string, string>) =>
  new OpenAI({ apiKey, baseURL, defaultHeaders, maxRetries: 0 });

function aiSdk(
  model: (settings: { apiKey: string; baseURL: string; headers?: Record<string, string> }) => LanguageModel,
) {
  return client(async function* (baseURL, headers) {
    const { stream } = streamText({
      model: model({ apiKey, baseURL, headers }),
      messages,
      maxRetries: 0,
      onError() {},
    });
    for await (const part of stream) {
      // The rest of a part is ids and times of the SDK's own making, and the response's headers.
      const { type, text, delta, input, output, url, finishReason, usage, error } = part as Record<
        string,
        unknown
      >;
      yield { type, text, delta, input, output, url, finishReason, usage, error: error && describe(error) };
    }
  });
}

export const CLIENTS = {
  chat: {
    openai: client((...at) => openai(...at).chat.completions.create({ model: "m", messages, stream: true })),
    ai: aiSdk((settings) => createOpenAI(settings).chat("m")),
  },
  responses: {
    openai: client((...at) => openai(...at).responses.create({ model: "m", input: "Hi?", stream: true })),
    ai: aiSdk((settings) => createOpenAI(settings).responses("m")),
  },
  anthropic: {
    anthropic: client((baseURL, defaultHeaders) =>
      new Anthropic({ apiKey, baseURL, defaultHeaders, maxRetries: 0 }).messages
        .create({ model: "m", max_tokens: 9, messages, stream: true })
    ),
    ai: aiSdk((settings) => createAnthropic(settings)("m")),
  },
  gemini: { ai: aiSdk((settings) => createGoogleGenerativeAI(settings)("m")) },
};

Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

/** An event stream in pieces that end anywhere. */
export function streaming(body: string | Uint8Array): (peer: Peer) => void {
  const bytes = typeof body === "string" ? new TextEncoder().encode(body) : body;
  return (peer) => {
    peer.accept();
    for (let at = 0; at < bytes.length; at += 997) peer.write(peer.wrap(bytes.subarray(at, at + 997)));
    peer.close();
  };
}

/** What a client sees of an upstream, which must be the same through the gateway. */
export async function seenBothWays(
  see: Client,
  gateway: string,
  answer: (peer: Peer) => void,
  end = "",
): Promise<Seen> {
  await using upstream = await serveWire(answer);
  const straight = await see(upstream.url);
  assertEquals(await see(gateway, { upstream: upstream.url, end }), straight);
  return straight;
}
