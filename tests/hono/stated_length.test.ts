import { assertEquals } from "@std/assert";
import { Hono } from "hono";
import { ingest } from "../../adapters/hono/mod.ts";
import { JsonDeserializationSchema, Types } from "../../mod.ts";
import { bytes } from "../support/streams.ts";

/** Sends `1` and, once that is stored or at once, `2`. Gives the sink's batches. */
async function batchesOf(statedLength: number, waits: boolean): Promise<number[][]> {
  const batches: number[][] = [];
  const stored = Promise.withResolvers<void>();
  const sink = (records: number[]) => {
    batches.push(records);
    stored.resolve();
  };
  const app = new Hono().post("/", ingest(new JsonDeserializationSchema(Types.INT), { sink }));
  const body = ReadableStream.from((async function* () {
    yield bytes("1\n");
    if (waits) await stored.promise;
    yield bytes("2\n");
  })());
  const headers = { "Content-Type": "application/x-ndjson", "Content-Length": `${statedLength}` };
  const response = await app.request("/", { method: "POST", headers, body });
  assertEquals((await response.json()).accepted, 2);
  return batches;
}

Deno.test("a batch waits no longer than maxWaitMs for the rest of an upload of stated length", async () => {
  assertEquals(await batchesOf(4, true), [[1], [2]]);
});

Deno.test("a body that middleware has made longer than its stated length is read whole", async () => {
  assertEquals((await batchesOf(2, false)).flat(), [1, 2]);
  assertEquals(await batchesOf(1, true), [[1], [2]]);
});
