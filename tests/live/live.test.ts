import { RUNTIMES, serve } from "../support/runtimes.ts";
import { cases } from "./client.ts";
import { serveFeeds } from "./feeds.ts";

for (const runtime of RUNTIMES) {
  Deno.test(`live sources on ${runtime}`, async (t) => {
    await using client = await serve(runtime, new URL("client.ts", import.meta.url));
    await using feeds = await serveFeeds();
    for (const name of Object.keys(cases).filter((name) => name.includes(Deno.args[0] ?? ""))) {
      await t.step(name, async () => {
        const body = JSON.stringify({ name, control: feeds.url });
        const response = await fetch(client.url, { method: "POST", body });
        const failure = await response.text();
        if (!response.ok) throw new Error(failure);
      });
    }
  });
}
