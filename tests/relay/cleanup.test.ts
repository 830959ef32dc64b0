// However a relay stops, its upstream is cancelled, `onEnd` is called once, and no timer is left.
import { assertEquals } from "@std/assert";
import { Hono } from "hono";
import { relay, type RelayOptions } from "../../adapters/hono/mod.ts";
import { JsonDeserializationSchema, Types } from "../../mod.ts";
import { sleep } from "../support/streams.ts";

const schema = new JsonDeserializationSchema(Types.GENERIC);

/** Relays an upstream that sends `text` and then stays silent. */
function start(type: string, text: string, options: RelayOptions<unknown>, answers = Promise.resolve()) {
  const cancelled = Promise.withResolvers<void>();
  const body = new ReadableStream({
    start: (controller) => controller.enqueue(new TextEncoder().encode(text)),
    cancel: () => cancelled.resolve(),
  });
  const upstream = answers.then(() => new Response(body, { headers: { "content-type": type } }));
  const outcomes: string[] = [];
  const app = new Hono()
    .get("/", (c) => relay(c, upstream, schema, { ...options, onEnd: (end) => outcomes.push(end.outcome) }))
    .onError((error, c) => c.text(error.name, 500));
  return { response: app.request("/"), ended: cancelled.promise.then(() => sleep(20)).then(() => outcomes) };
}

Deno.test("relay cleans up", { sanitizeOps: true, sanitizeResources: true }, async (t) => {
  const idleTimeoutMs = 60_000;
  for (const [type, text] of [["text/event-stream", "data: 1\n\n"], ["application/json", " "]]) {
    for (const outcome of ["left", "failed"]) {
      await t.step(
        `${type}, when ${outcome === "left" ? "the client leaves" : "the signal aborts"}`,
        async () => {
          const stop = new AbortController();
          const { response, ended } = start(type, text, { idleTimeoutMs, signal: stop.signal });
          const reader = (await response).body!.getReader();
          await reader.read();
          const next = reader.read().then(() => "left", () => "failed");
          await sleep(5);
          if (outcome === "left") await reader.cancel();
          else stop.abort();
          assertEquals([await next, await ended], [outcome, [outcome]]);
        },
      );
    }
  }

  await t.step("an answer that comes after the signal has aborted", async () => {
    const { promise, resolve } = Promise.withResolvers<void>();
    const { response, ended } = start(
      "text/plain",
      "1",
      { idleTimeoutMs, signal: AbortSignal.abort() },
      promise,
    );
    assertEquals((await response).status, 502);
    resolve();
    assertEquals(await ended, ["failed"]);
  });

  await t.step("an option that cannot work is the app's error", async () => {
    const { response, ended } = start("text/plain", "1", { idleTimeoutMs: 0 }, sleep(10));
    assertEquals([await (await response).text(), await ended], ["TypeError", []]);
  });
});
