// The recorded model streams, as the vendors' SDKs see them through `relay` and straight from their upstream.
import { assert } from "@std/assert";
import { CLIENTS, seenBothWays, streaming } from "../../relay/clients.ts";
import { RUNTIMES, serve } from "../../support/runtimes.ts";
import type { Check } from "../main.ts";

const ENDS = { chat: "marker", anthropic: "stop", responses: "", gemini: "" };

export default async function* (corpus: string): AsyncGenerator<Check> {
  const folder = `${corpus}/sse/llm`;
  const names = Object.keys(JSON.parse(await Deno.readTextFile(`${folder}/expected.json`)));
  for (const runtime of RUNTIMES) {
    await using gateway = await serve(runtime, new URL("../../relay/app.ts", import.meta.url));
    for (const name of names) {
      const api = (/anthropic|gemini|responses/.exec(name)?.[0] ?? "chat") as keyof typeof CLIENTS;
      const answer = streaming(await Deno.readFile(`${folder}/${name}`));
      for (const [sdk, see] of Object.entries(CLIENTS[api])) {
        yield [`${name} by ${sdk} on ${runtime}`, async () => {
          const { events, error } = await seenBothWays(see, gateway.url, answer, ENDS[api]);
          assert(events.length > 2 && !error, JSON.stringify(error ?? events));
        }];
      }
    }
  }
}
