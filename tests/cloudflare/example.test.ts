import { assert, assertEquals, assertMatch } from "@std/assert";
import { END } from "../../examples/access-log/entry.ts";
import { start, workerConfig } from "../../examples/access-log/start.ts";
import { serveOnWorkerd } from "../support/runtimes.ts";
import { assertRecordsFlow, entryLine, headers, TOKEN } from "./example_flow.ts";
import { notesOf } from "./notes.ts";

Deno.test("the example's records flow through a Queue into R2", async () => {
  await using app = await start("workerd", { token: TOKEN });
  await assertRecordsFlow(app);
});

Deno.test("the example's board outlives eviction", async () => {
  await using app = await start("workerd");
  const body = `${entryLine(1)}\n`;
  await (await fetch(`${app.url}logs`, { method: "POST", body })).text();
  await app.miniflare!.unsafeEvictDurableObject("worker", "BoardObject", { name: "board" });
  assertEquals(await (await fetch(`${app.url}logs`)).text(), body);
});

Deno.test("the example's board keeps its latest entries over eviction when they are long", async () => {
  await using app = await start("workerd");
  const lines = Array.from({ length: 40 }, (_, n) => entryLine(n, { agent: "x".repeat(90_000) }));
  await (await fetch(`${app.url}logs`, { method: "POST", body: lines.join("\n") })).text();
  await app.miniflare!.unsafeEvictDurableObject("worker", "BoardObject", { name: "board" });
  assert((await (await fetch(`${app.url}logs`)).text()).endsWith(`${lines.at(-1)}\n`));
});

/** The example, with its bindings watched, and with a message dead after its first failure. */
function startWatched() {
  const config = workerConfig(import.meta.dirname!, TOKEN);
  config.triggers[0].maxRetries = 0;
  const build = { define: { "console.error": "String" } };
  return serveOnWorkerd(new URL("example_worker.ts", import.meta.url), { config, build });
}

Deno.test("the example's rejected lines reach its board in batches, from an upload and from a socket", async () => {
  await using app = await startWatched();
  const lines = Array.from({ length: 4000 }, (_, n) => `{"bad":${n}}`);
  await (await fetch(`${app.url}logs`, { method: "POST", body: lines.join("\n"), headers })).text();
  const reasons = await (await fetch(`${app.url}rejections`, { headers })).json();
  assert(reasons.length === 100 && reasons[99].includes("line 4000,"), reasons[99]);

  const socket = new WebSocket(`${app.url.replace("http", "ws")}logs/socket`, { headers });
  socket.onopen = () => [...lines, JSON.stringify(END)].forEach((line) => socket.send(line));
  await new Promise((resolve) => socket.onclose = resolve);
  const calls = await notesOf<number>(app.url, "rejected", (all) => all.reduce((a, b) => a + b) === 8000);
  assert(calls.length < 200, `${calls.length} calls`);
});

Deno.test("the example keeps a message that it cannot read, and one that meets an outage of R2", async () => {
  await using app = await startWatched();
  const queue = await app.miniflare!.getQueueProducer("ENTRIES");
  const bucket = await app.miniflare!.getR2Bucket("ARCHIVE");
  async function textsAfter(puts: number): Promise<string[]> {
    const keys = await notesOf<string>(app.url, "stored", (all) => all.length === puts);
    return Promise.all(keys.map(async (key) => `${key.slice(0, 5)} ${await (await bucket.get(key)).text()}`));
  }
  const later = "decant/2 json\n{}";
  await queue.send(later, { contentType: "text" });
  await queue.send({ foreign: 1 }, { contentType: "json" });
  assertEquals((await textsAfter(2)).sort(), [`dead/ ${later}`, 'dead/ {"foreign":1}']);

  await (await fetch(`${app.url}refuse/4`)).text();
  await (await fetch(`${app.url}logs`, { method: "POST", body: entryLine(1), headers })).text();
  assertMatch((await textsAfter(3))[2], /^\d{4}- \{.*"GET \/é\/1".*\}\n$/);
});
