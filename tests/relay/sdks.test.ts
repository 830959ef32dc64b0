import { assert, assertStringIncludes } from "@std/assert";
import { type Peer, serveWire } from "../live/wire.ts";
import { RUNTIMES, serve } from "../support/runtimes.ts";
import { CLIENTS, seenBothWays, streaming } from "./clients.ts";
import { CHAT, event, MESSAGES, OVERLOADED } from "./streams.ts";

const APIS = [
  ["chat", CHAT, "marker", event(OVERLOADED)],
  ["anthropic", MESSAGES, "stop", event(OVERLOADED, "error")],
] as const;

for (const runtime of RUNTIMES) {
  Deno.test(`the vendors' SDKs see the same through relay on ${runtime}`, async (t) => {
    await using gateway = await serve(runtime, new URL("app.ts", import.meta.url));
    for (const [api, events, end, failure] of APIS) {
      for (const [sdk, see] of Object.entries(CLIENTS[api])) {
        const seen = async (answer: (peer: Peer) => void) =>
          JSON.stringify(await seenBothWays(see, gateway.url, answer, end));

        await t.step(`${sdk} on ${api}`, async () => {
          assertStringIncludes(await seen(streaming(events.join(""))), "llo");
          // Some servers still send their end marker after an error.
          for (const last of ["", events.at(-1)]) {
            const body = events.slice(0, 2).join("") + failure + last;
            assertStringIncludes(await seen(streaming(body)), "Overloaded");
          }
          for (const status of [400, 429, 529]) {
            const headers = { "content-type": "application/json" };
            const refusal = await seen((peer) => peer.refuse(status, headers, JSON.stringify(OVERLOADED)));
            assert(refusal.includes(`"status":${status}`) && refusal.includes("Overloaded"), refusal);
          }

          await using unfinished = await serveWire(streaming(events.slice(0, -1).join("")));
          const cut = await see(gateway.url, { upstream: unfinished.url, end });
          assert(
            cut.events.length > 1 && /"error":\{/.test(JSON.stringify(cut)),
            "an unfinished stream looks whole",
          );
        });
      }
    }
  });
}
