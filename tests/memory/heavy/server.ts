// A server on loopback with one `ingest` route, as a sender on the internet would meet it.
import { gzipSync } from "node:zlib";
import { Hono } from "hono";
import { ingest } from "../../../adapters/hono/mod.ts";
import { type DeserializationSchema, type Framing, JsonDeserializationSchema, Types } from "../../../mod.ts";

export interface Answer {
  readonly status: number;
  readonly accepted: number;
  readonly detail?: string;
  /** The status of an ordinary request that came next. */
  readonly next: number;
}

const ordinary = ingest(new JsonDeserializationSchema(Types.POJO({ n: Types.INT })), { sink() {} });

/** Sends the body as gzip. The sink is slow, so that it holds each batch for a while. */
export async function send(
  body: Uint8Array,
  schema: DeserializationSchema<unknown>,
  framing?: Framing,
): Promise<Answer> {
  const sink = (records: unknown[]) => new Promise((done) => setTimeout(() => done(records.length), 5));
  const app = new Hono().post("/heavy", ingest(schema, { sink, framing, batch: { maxRecords: 100_000 } }))
    .post("/ordinary", ordinary);
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, app.fetch);
  const post = (path: string, init: RequestInit) =>
    fetch(`http://127.0.0.1:${server.addr.port}${path}`, { method: "POST", ...init });

  const answer = await post("/heavy", {
    body: gzipSync(body, { level: 1 }),
    headers: { "Content-Encoding": "gzip" },
  });
  const { accepted, detail } = await answer.json();
  const next = await post("/ordinary", { body: '{"n":1}\n' });
  await next.arrayBuffer();
  return { status: answer.status, accepted, detail, next: next.status };
}
