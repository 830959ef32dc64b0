import { assertEquals, assertRejects, assertStringIncludes } from "@std/assert";
import { type Context, Hono } from "hono";
import { streamRecords } from "../../adapters/hono/mod.ts";
import { Types } from "../../mod.ts";
import { CLIENTS } from "../relay/clients.ts";
import { serveOnDeno } from "../support/runtimes.ts";

const Event = Types.POJO({ type: Types.STRING });
const answer = (handler: (c: Context) => Promise<Response>) =>
  new Hono().onError((error) => Promise.reject(error)).get("/", handler)
    .request("/", { headers: { accept: "application/xml" } });

Deno.test("format overrides Accept", async () => {
  const bodies = { ndjson: '{"type":"a"}\n', sse: 'data: {"type":"a"}\n\n', csv: "type\r\na\r\n" };
  for (const [format, body] of Object.entries(bodies)) {
    const response = await answer((c) =>
      streamRecords(c, [{ type: "a" }], Event, { format: format as "csv" })
    );
    assertEquals([await response.text(), response.headers.get("vary")], [body, null]);
  }
  const array = await answer((c) => streamRecords(c, [{ type: "a" }], Event, { format: "json" }));
  assertEquals(await array.json(), [{ type: "a" }]);
  const nested = Types.POJO({ counts: Types.MAP(Types.STRING, Types.INT) });
  await assertRejects(
    async () => await answer((c) => streamRecords(c, [], nested, { format: "csv" })),
    TypeError,
  );
  await assertRejects(
    async () => await answer((c) => streamRecords(c, [], Event, { format: "xml" as never })),
    TypeError,
  );
});

Deno.test("Anthropic's client reads named events, and a name cannot start another event", async () => {
  const events = [{ type: "message_start" }, { type: "message_stop" }];
  const options = { format: "sse", eventName: ({ type }: { type: string }) => type, onFailure() {} } as const;
  const app = new Hono().post("/good/*", (c) => streamRecords(c, events, Event, options))
    .post("/bad/*", (c) => streamRecords(c, [events[0], { type: "message_stop\ndata: {}" }], Event, options));
  await using server = serveOnDeno(app.fetch);
  assertEquals(await CLIENTS.anthropic.anthropic(`${server.url}good`), { events });
  const bad = await CLIENTS.anthropic.anthropic(`${server.url}bad`);
  assertEquals(bad.events, [events[0]]);
  assertStringIncludes(bad.error!.message, "the server failed");
});
