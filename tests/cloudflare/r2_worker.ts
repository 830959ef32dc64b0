// Sinks into a real bucket, whose calls fail as a test has planned.
import { Hono } from "hono";
import {
  CsvSerializationSchema,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  Types,
} from "@decant/streams";
import { AvroFileSerializationSchema } from "@decant/streams/avro";
import {
  planSplits,
  queueConsumer,
  queueSink,
  r2Sink,
  sendSplits,
  splitConsumer,
} from "@decant/streams/cloudflare";
import { ingest, ingestWebSocket } from "@decant/streams/hono";
import { answerNotes, note } from "./notes.ts";

export const Item = Types.POJO({ n: Types.LONG, text: Types.STRING });
const reader = new JsonDeserializationSchema(Item);
const json = new JsonSerializationSchema(Item);

/** What becomes of the next calls of `put`. `"lost"` stores the object and then fails. */
export type Fate = "ok" | "refused" | "lost";
let fates: Fate[] = [];

const bucket = ({ env: { LAKE } }) => ({
  head: (key) => LAKE.head(key),
  list: (options) => LAKE.list({ ...options, limit: 2 }),
  async put(key, body, options) {
    const fate = fates.shift();
    if (fate === "refused") throw new Error("planned");
    const result = await LAKE.put(key, body, options);
    if (fate === "lost") throw new Error("planned");
    return result;
  },
});

const SINKS = {
  "ndjson": r2Sink(json, bucket),
  "ndjson.gz": r2Sink(json, bucket, { compression: "gzip" }),
  "csv": r2Sink(new CsvSerializationSchema(Item), bucket),
  "csv.zst": r2Sink(new CsvSerializationSchema(Item), bucket, { compression: "zstd" }),
  "avro": r2Sink(new AvroFileSerializationSchema(Item), bucket),
};
const { avro, ndjson } = SINKS;

const retries = { retryDelaySeconds: 0, onFailure() {} };
const consumers = {
  items: queueConsumer(Item, { ...retries, sink: avro }),
  splits: splitConsumer(reader, {
    ...retries,
    bucket: "FILES",
    batch: { maxRecords: 10 },
    async sink(batch, c) {
      await ndjson(batch.map(({ record }) => record), { ...c });
    },
  }),
};

const app = new Hono()
  .put("/fates", async (c) => c.json(fates = await c.req.json()))
  .post("/upload/:format", (c) => {
    const batch = { maxRecords: Number(c.req.query("batch") ?? 1000), maxWaitMs: Infinity };
    return ingest(reader, { sink: SINKS[c.req.param("format")], batch })(c);
  })
  .get("/socket", ingestWebSocket(reader, { sink: ndjson, batch: { maxRecords: 2 }, ack: true }))
  .post("/at-once", ingest(reader, { sink: (items, c) => Promise.all([ndjson(items, c), ndjson(items, c)]) }))
  .post(
    "/insist",
    ingest(reader, {
      sink: (items, c) => ndjson(items, c).catch(() => ndjson(items, c)),
      batch: { maxRecords: 2500, maxWaitMs: Infinity },
    }),
  )
  .post("/enqueue", ingest(reader, { sink: queueSink(Item, "ITEMS", { maxRecordsPerMessage: 10 }) }))
  .post("/split", async (c) => {
    await c.env.FILES.put("file", await c.req.text());
    const splits = await planSplits(c.env.FILES, "file", reader, { splitBytes: 500 });
    await sendSplits(c.env.SPLITS, [...splits, ...splits]);
    return c.json(2 * splits.length);
  });

export default {
  fetch: (request, env, context) => answerNotes(request) ?? app.fetch(request, env, context),
  queue({ queue, messages }, env) {
    const watched = messages.map((message) => ({
      id: message.id,
      body: message.body,
      attempts: message.attempts,
      retry: (options) => message.retry(options),
      ack() {
        message.ack();
        note("acknowledged", message.attempts);
      },
    }));
    return consumers[queue]({ queue, messages: watched }, env);
  },
};
