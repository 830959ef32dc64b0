// The handlers as a program sees them: their types, which the type checker tests here, and their options.
import { assertEquals, assertRejects, assertThrows } from "@std/assert";
import { type Context, Hono } from "hono";
import { hc } from "hono/client";
import { getEventListeners } from "node:events";
import { closeFrameOf } from "../../adapters/socket/close.ts";
import { deserializer, ingest, ingestWebSocket, streamRecords } from "../../adapters/hono/mod.ts";
import { decode, DeserializationError, JsonDeserializationSchema, Types } from "../../mod.ts";
import { allowsOrigin } from "../../adapters/socket/origin.ts";
import { serveOnDeno } from "../support/runtimes.ts";
import { sleep, source } from "../support/streams.ts";

const schema = new JsonDeserializationSchema(Types.POJO({ n: Types.INT }));
const sink = () => {};

Deno.test("records, bindings and answers are typed, as far as Hono's client", async () => {
  const saved: number[] = [];
  type Env = { Bindings: { store: number[] } };
  const app = new Hono<Env>()
    .post("/in", ingest(schema, { sink: (records, c) => c.env.store.push(...records.map(({ n }) => n)) }))
    .get("/socket", ingestWebSocket(schema, { sink: ([{ n }], c: Context<Env>) => c.env.store.push(n) }))
    .post("/sum", deserializer(schema), async (c) => {
      let sum = c.env.store.length;
      for await (const record of c.var.records) {
        // @ts-expect-error: the type has no such field.
        sum += record.m ?? record.n;
      }
      return c.json({ sum }, 200);
    });
  await using server = serveOnDeno((request) => app.fetch(request, { store: saved }));
  const client = hc<typeof app>(server.url);

  const seen: (number | string)[] = [];
  for (const body of ['{"n":7}', "bad"]) {
    const stored = await client.in.$post({}, { init: { body } });
    seen.push(stored.ok ? (await stored.json()).accepted : (await stored.json()).code);
    const summed = await client.sum.$post({}, { init: { body } });
    seen.push(summed.status === 200 ? (await summed.json()).sum : (await summed.json()).resumeAt.index);
  }
  assertEquals(seen, [1, 8, "malformed", 0]);

  const socket = client.socket.$ws();
  socket.onopen = () => ['{"n":9}', "bad"].forEach((frame) => socket.send(frame));
  await new Promise((resolve) => socket.onclose = resolve);
  assertEquals(saved, [7, 9]);
});

Deno.test("options that cannot work are refused when the route is made", () => {
  const mistakes = [
    ["sink", () => ingest(schema, {} as never)],
    ["DeserializationSchema", () => ingest(Types.INT as never, { sink })],
    ["DeserializationSchema", () => deserializer(Types.INT as never)],
    ["DeserializationSchema", () => ingestWebSocket(Types.INT as never, { sink })],
    ["maxRecords", () => ingest(schema, { sink, batch: { maxRecords: 0 } })],
    ["maxWaitMs", () => ingestWebSocket(schema, { sink, batch: { maxWaitMs: -1 } })],
    ["maxBodyBytes", () => ingest(schema, { sink, maxBodyBytes: NaN })],
    ["maxQueuedBytes", () => ingestWebSocket(schema, { sink, maxQueuedBytes: 0 })],
    ["onError", () => deserializer(schema, { onError: "ignore" as never })],
  ] as const;
  for (const [option, make] of mistakes) assertThrows(make, TypeError, option);
});

Deno.test("an app-wide signal holds no request that is done, and still stops one that reads on", async () => {
  const shutdown = new AbortController();
  const { signal } = shutdown;
  const listeners = () => getEventListeners(signal, "abort").length;
  const app = new Hono()
    .use(deserializer(schema, { signal }))
    .post("/unread", (c) => c.text("no"))
    .post("/first", async (c) => c.json((await c.var.records.getReader().read()).value))
    .post("/echo", (c) => streamRecords(c, c.var.records, schema.getProducedType(), { onFailure() {} }));
  const post = (path: string) =>
    app.request(path, { method: "POST", body: source(['{"n":1}\n', '{"n":2}\n'], "stay open").stream });
  for (const path of ["/unread", "/first"]) assertEquals([(await post(path)).status, listeners()], [200, 0]);

  const echoed = decode(await post("/echo"), schema).values();
  for (const n of [1, 2]) assertEquals((await echoed.next()).value, { n });
  const waiting = echoed.next();
  await sleep();
  assertEquals(listeners(), 1);
  shutdown.abort();
  await assertRejects(() => waiting, Error, "broken off");
  assertEquals(listeners(), 0);
});

Deno.test("an abort cancels a running handler's body, and is not missed once the handler has returned", async () => {
  for (const when of ["running", "returned"]) {
    const shutdown = new AbortController();
    const abort = () => shutdown.abort(new RangeError("shutting down"));
    const body = source(['{"n":1}\n{"n":2}\n'], "stay open");
    let records!: AsyncIterator<unknown>;
    const app = new Hono().post("/", deserializer(schema, { signal: shutdown.signal }), async (c) => {
      records = c.var.records.values();
      await records.next();
      if (when === "running") abort();
      return c.json(body.cancelled);
    });
    const response = await app.request("/", { method: "POST", body: body.stream });
    assertEquals(await response.json(), when === "running");
    abort();
    await assertRejects(() => records.next(), RangeError, "shutting down");
    assertEquals(body.cancelled, true);
  }
});

Deno.test("a close reason stays JSON within 123 bytes", () => {
  const count = Number.MAX_SAFE_INTEGER;
  const error = new DeserializationError("invalid", "", { path: `$.${"é".repeat(30)}` });
  const reasonAt = (n: number) => {
    const resumeAt = { index: n, offset: n };
    return JSON.parse(
      closeFrameOf({ accepted: n, rejected: n, resumeAt, ended: false, failure: { error } })[1],
    );
  };
  assertEquals(reasonAt(1), { accepted: 1, rejected: 1, code: "invalid", resumeAt: { index: 1, offset: 1 } });
  assertEquals(reasonAt(count), { accepted: count, rejected: count, code: "invalid" });
});

Deno.test("an https site does not trust its own http pages, and a function decides for others", async () => {
  const from = (origin: string) => new Request("https://site.example/", { headers: { origin } });
  assertEquals(await allowsOrigin(from("http://site.example"), undefined, null), false);
  const policy = (origin: string, allowed: string) => Promise.resolve(origin === allowed);
  assertEquals(await allowsOrigin(from("https://a.example"), policy, "https://a.example"), true);
  assertEquals(await allowsOrigin(from("https://b.example"), policy, "https://a.example"), false);
});
