// Posts forms to the handlers in the same process, in chunks of the test's choosing.
import { assertEquals } from "@std/assert";
import { type Context, Hono } from "hono";
import { deserializer, ingest, type IngestOptions } from "../../../adapters/hono/mod.ts";
import type { DeserializationSchema } from "../../../mod.ts";
import { type Chunk, concat, source } from "../../support/streams.ts";

export interface Form {
  readonly type: string;
  readonly body: Uint8Array;
}

/** As the runtime's own `fetch` would send it. */
export async function formOf(...entries: [name: string, value: string | Blob][]): Promise<Form> {
  const data = new FormData();
  for (const [name, value] of entries) data.append(name, value);
  const request = new Request("http://localhost/", { method: "POST", body: data });
  return { type: request.headers.get("content-type")!, body: new Uint8Array(await request.arrayBuffer()) };
}

export const file = (content: Chunk, name = "data", type = "") => new File([concat(content)], name, { type });

export function byHand(...parts: [headers: string, content: Chunk][]): Form {
  const pieces = parts.flatMap(([headers, content]) => [`--edge\r\n${headers}\r\n\r\n`, content, "\r\n"]);
  return { type: "multipart/form-data; boundary=edge", body: concat(...pieces, "--edge--\r\n") };
}

export interface Sending extends Omit<IngestOptions<unknown>, "sink"> {
  readonly chunks?: Chunk[];
  readonly then?: Parameters<typeof source>[1];
  readonly headers?: Record<string, string>;
}

export async function post(
  handler: "ingest" | "deserializer",
  schema: DeserializationSchema<unknown>,
  { type, body }: Form,
  { chunks = [body], then, headers, ...options }: Sending = {},
) {
  const records: unknown[] = [];
  const app = new Hono()
    .post("/ingest", ingest(schema, { ...options, sink: (batch) => records.push(...batch) }))
    .post("/deserializer", deserializer(schema, options), async (c: Context) => {
      for await (const record of c.var.records) records.push(record);
      return c.json({ accepted: records.length, rejected: c.var.records.stats.rejected });
    });
  const response = await app.request(`/${handler}`, {
    method: "POST",
    body: source(chunks, then).stream,
    headers: { "content-type": type, ...headers },
  });
  const { code, detail, accepted, rejected, resumeAt } = await response.json();
  assertEquals(accepted, records.length);
  return { status: response.status, code, detail, records, rejected, resumeAt };
}

/** The outcome, having checked that both handlers come to it. */
export async function upload(schema: DeserializationSchema<unknown>, form: Form, sending?: Sending) {
  const outcome = await post("ingest", schema, form, sending);
  assertEquals(await post("deserializer", schema, form, sending), outcome);
  return outcome;
}

/** The outcome, having checked that it is the same with the body split at any one place, and at all. */
export async function uploadAnyCut(schema: DeserializationSchema<unknown>, form: Form, sending?: Sending) {
  const { body } = form;
  const whole = await upload(schema, form, sending);
  const splits = Array.from(body, (_, at) => [body.subarray(0, at), body.subarray(at)]);
  for (const chunks of [...splits, Array.from(body, (byte) => Uint8Array.of(byte))]) {
    const outcome = await post("ingest", schema, form, { ...sending, chunks });
    assertEquals(outcome, whole, `split after ${chunks[0]?.length} bytes`);
  }
  return whole;
}
