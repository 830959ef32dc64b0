import { assert, assertEquals } from "@std/assert";
import { text } from "../support/streams.ts";
import { serveFeeds } from "./feeds.ts";
import { feedsAt } from "./plans.ts";

async function run(script: string, ...args: string[]) {
  const { stdout, stderr, success } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "--allow-net=127.0.0.1", "--v8-flags=--expose-gc", import.meta.resolve(script), ...args],
  }).output();
  assert(success, text(stderr));
  return JSON.parse(text(stdout));
}

for (const source of ["fromWebSocket", "fromEventSource"]) {
  Deno.test(`${source}: 40 MB sent ten times faster than they are taken leave memory flat`, async () => {
    await using feeds = await serveFeeds();
    const { url } = await feedsAt(feeds.url)({ count: 2000, padding: 20_000, burst: 40 });
    const { count, held } = await run("./heap.ts", url, source);
    assertEquals(count, 2000);
    assert(Math.max(...held) - Math.min(...held) < 10e6, `Memory held: ${held}`);
  });

  Deno.test(`${source}: errors that are kept do not keep their streams alive`, async () => {
    await using feeds = await serveFeeds();
    const send = [source === "fromWebSocket" ? "oops open-sesame" : "data: oops open-sesame\n\n"];
    const { url } = await feedsAt(feeds.url)([{ send, then: "cut" }]);
    const { count, held } = await run("./kept_errors.ts", `${url}?token=open-sesame`, source);
    assertEquals(count, 42);
    assert(held < 3e6, `Memory held: ${held}`);
  });
}
