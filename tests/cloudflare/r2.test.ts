import { assert, assertEquals, assertMatch, assertRejects, assertThrows } from "@std/assert";
import {
  CsvDeserializationSchema,
  decode,
  JsonDeserializationSchema,
  JsonSerializationSchema,
} from "@decant/streams";
import { AvroFileDeserializationSchema, AvroFileSerializationSchema } from "@decant/streams/avro";
import { r2Sink } from "@decant/streams/cloudflare";
import { decompress } from "@decant/streams/compression";
import avsc from "avsc";
import * as fc from "fast-check";
import { Buffer } from "node:buffer";
import { gunzipSync, zstdDecompressSync } from "node:zlib";
import Papa from "papaparse";
import { serveOnWorkerd } from "../support/runtimes.ts";
import { notesOf } from "./notes.ts";
import { type Fate, Item } from "./r2_worker.ts";

const item = (n: number, text = `é,"${n}"\n`) => ({ n, text });
const items = (count: number, from = 0) => Array.from({ length: count }, (_, i) => item(from + i));
const linesOf = (records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const byNumber = (a, b) => a.n - b.n;

const fromLines = (bytes: Buffer) => String(bytes).trimEnd().split("\n").map((line) => JSON.parse(line));
const fromCsv = (bytes: Buffer) =>
  Papa.parse(String(bytes), { header: true, skipEmptyLines: true, dynamicTyping: { n: true } }).data;
const fromAvro = async (bytes: Buffer) =>
  (await new avsc.streams.BlockDecoder().end(bytes).toArray()).map((record) => ({ ...record }));

/** For each extension: the content type, Decant's reader and an outside one. */
const FORMATS = {
  "ndjson": ["application/x-ndjson", new JsonDeserializationSchema(Item), fromLines],
  "ndjson.gz": [
    "application/gzip",
    new JsonDeserializationSchema(Item),
    (bytes) => fromLines(gunzipSync(bytes)),
  ],
  "csv": ["text/csv; charset=utf-8", new CsvDeserializationSchema(Item), fromCsv],
  "csv.zst": [
    "application/zstd",
    new CsvDeserializationSchema(Item),
    (bytes) => fromCsv(zstdDecompressSync(bytes)),
  ],
  "avro": ["application/avro", new AvroFileDeserializationSchema(Item), fromAvro],
} as const;

async function startWorker() {
  const server = await serveOnWorkerd(new URL("r2_worker.ts", import.meta.url), {
    // The failures are meant, and their logs would bury the results.
    build: { define: { "console.error": "String" } },
    config: {
      env: {
        LAKE: { type: "r2", name: "lake" },
        FILES: { type: "r2", name: "files" },
        ITEMS: { type: "queue", name: "items" },
        SPLITS: { type: "queue", name: "splits" },
      },
      triggers: ["items", "splits"].map((name) => ({
        type: "queue",
        name,
        maxBatchTimeout: 0,
        maxRetries: 20,
      })),
    },
  });
  const bucket = await server.miniflare!.getR2Bucket("LAKE");

  /** Empties the bucket, and gives what it held in the order of the keys. */
  async function takeObjects() {
    const keys = (await bucket.list()).objects.map(({ key }) => key);
    const objects = await Promise.all(keys.map(async (key) => {
      const object = await bucket.get(key);
      return { key, type: object.httpMetadata.contentType, bytes: Buffer.from(await object.arrayBuffer()) };
    }));
    await bucket.delete(keys);
    return objects;
  }
  return {
    ...server,
    takeObjects,
    async takeRecords(read: (bytes: Buffer) => unknown = fromLines) {
      return (await Promise.all((await takeObjects()).map(({ bytes }) => read(bytes)))).flat();
    },
    async plan(...fates: Fate[]) {
      await (await fetch(`${server.url}fates`, { method: "PUT", body: JSON.stringify(fates) })).text();
    },
    async post(path: string, records: unknown[], headers = {}) {
      return await (await fetch(server.url + path, { method: "POST", body: linesOf(records), headers }))
        .json();
    },
  };
}

Deno.test("r2Sink, in workerd", async (t) => {
  await using worker = await startWorker();
  const { post, plan, takeRecords } = worker;
  const key = { "idempotency-key": "upload-1" };

  for (const [format, [type, schema, outsideReader]] of Object.entries(FORMATS)) {
    await t.step(`${format}: each object is a file that Decant and another reader open`, async () => {
      for (const headers of [{}, key]) {
        const sent = items(25);
        assertEquals((await post(`upload/${format}?batch=10`, sent, headers)).accepted, 25);
        const objects = await worker.takeObjects();
        assertEquals(objects.map((object) => object.type), [type, type, type]);
        for (const [i, { key, bytes }] of objects.entries()) {
          const expected = sent.slice(10 * i, 10 * i + 10);
          assertMatch(key, new RegExp(`^[\\da-f]{32}-0{10}${i}0(-[\\da-f]{32})?\\.${format}$`));
          assertEquals(await outsideReader(bytes), expected);
          const records = await Array.fromAsync(decode(decompress(bytes), schema));
          assertEquals(records, expected.map(({ n, text }) => ({ n: BigInt(n), text })));
        }
      }
    });
  }

  await t.step(
    "an upload is stored once, however it is cut, fails, is sent again or is resumed",
    async () => {
      const attempt = fc.record({
        batch: fc.integer({ min: 2, max: 15 }),
        resumes: fc.boolean(),
        cutAt: fc.integer({ min: 0, max: 40 }),
        fates: fc.array(fc.constantFrom<Fate>("ok", "ok", "refused", "lost"), { maxLength: 4 }),
      });
      const property = fc.asyncProperty(
        fc.array(attempt, { maxLength: 4 }),
        fc.boolean(),
        async (tries, alike) => {
          const sent = alike ? Array(30).fill(item(1)) : items(30);
          let accepted = 0;
          for (
            const { batch, resumes, cutAt, fates } of [...tries, {
              batch: 7,
              resumes: true,
              cutAt: 30,
              fates: [],
            }]
          ) {
            if (!resumes) accepted = 0;
            await plan(...fates);
            const headers = { ...key, "decant-accepted": String(accepted) };
            accepted +=
              (await post(`upload/ndjson?batch=${batch}`, sent.slice(accepted, cutAt), headers)).accepted;
          }
          assertEquals([accepted, await takeRecords()], [30, sent]);
        },
      );
      await fc.assert(property, { seed: 1, numRuns: 25 });
    },
  );

  await t.step("attempts that run at once do not overlap", async () => {
    await Promise.all([3, 5, 7, 11].map((batch) => post(`upload/avro?batch=${batch}`, items(60), key)));
    assertEquals(await takeRecords(fromAvro), items(60));
  });

  await t.step("a key that is used again for other records loses none", async () => {
    await post("upload/ndjson", items(10), key);
    await post("upload/ndjson", [item(10)], key);
    await post("upload/ndjson?batch=2", [item(0), ...items(5, 11)], key);
    await post("upload/ndjson", items(2, 16), { ...key, "decant-accepted": "500" });
    await post("upload/ndjson", items(2, 18), { ...key, "decant-accepted": "soon" });
    assertEquals((await takeRecords()).sort(byNumber), items(20));
  });

  await t.step("with no key, uploads and batches that look alike are all kept", async () => {
    const alike = Array(4).fill(item(1));
    for (const path of ["upload/ndjson?batch=2", "upload/ndjson?batch=2", "at-once"]) await post(path, alike);
    const socket = new WebSocket(`${worker.url.replace("http", "ws")}socket`);
    socket.onopen = () => alike.forEach((record) => socket.send(JSON.stringify(record)));
    socket.onmessage = ({ data }) => JSON.parse(data).accepted === 4 && socket.close();
    await new Promise((resolve) => socket.onclose = resolve);
    assertEquals(await takeRecords(), Array(20).fill(item(1)));
  });

  await t.step("a large batch that the caller stores again after a failure is there once", async () => {
    for (const headers of [{}, key]) {
      await plan("ok", "lost");
      assertEquals((await post("insist", items(2600), headers)).accepted, 2600);
      assertEquals(await takeRecords(), items(2600));
    }
  });

  await t.step("a batch that R2 refuses is not accepted, and leaves no object", async () => {
    await plan("ok", "refused");
    const { status, accepted } = await post("upload/ndjson?batch=5", items(20));
    assertEquals([status, accepted, await takeRecords()], [503, 5, items(5)]);
  });

  await t.step("a queue's message that comes again overwrites its own object, and no other", async () => {
    const sent = [...Array(20).fill(item(0)), ...items(20, 1)];
    await plan("lost", "refused", "ok", "lost", "lost");
    await post("enqueue", sent);
    assert(Math.max(...await notesOf<number>(worker.url, "acknowledged", (all) => all.length === 4)) > 1);
    assertEquals((await takeRecords(fromAvro)).sort(byNumber), sent);
  });

  await t.step("splits that fail midway, and are sent twice, are stored once", async () => {
    const sent = [...Array(60).fill(item(0)), ...items(40, 1)];
    await plan("ok", "lost", "ok", "refused", "lost", "ok", "lost");
    const count = await post("split", sent);
    await notesOf(worker.url, "acknowledged", (all) => all.length === 4 + count);
    assertEquals((await takeRecords()).sort(byNumber), sent);
  });
});

Deno.test("r2Sink's keys and marks stay as they are, so that a retry is known after an upgrade", async () => {
  const written: unknown[] = [];
  const bucket = { head() {}, put: (key, _, { customMetadata }) => written.push([key, customMetadata]) };
  const sink = r2Sink(new JsonSerializationSchema(Item), "B", { prefix: () => "a/", extension: "jsonl" });
  const raw = new Request("http://localhost/in", { headers: { "idempotency-key": "k" } });
  for (
    const origin of [{ message: { id: "m" } }, { split: { key: "f", etag: "e", start: 7 } }, { req: { raw } }]
  ) {
    await sink([], { env: { B: bucket }, ...origin });
    await sink([{ n: 1n, text: "" }], { env: { B: bucket }, ...origin });
  }
  assertEquals(written, [["a/m-000000000000-d567927ee8ed1ab421f7abb1fc917f56.jsonl", undefined], [
    "a/0d4a4bfbdf83527dac551d3ece601e0a-000000000000-d567927ee8ed1ab421f7abb1fc917f56.jsonl",
    undefined,
  ], ["a/9b321176e9d317e5dff8d4ef8e155fb4-000000000000.jsonl", { "decant-marks-1": "j6BZtsS7" }]]);
});

Deno.test("r2Sink says what is wrong with its arguments, and writes nothing of a batch with a bad record", async () => {
  const json = new JsonSerializationSchema(Item);
  assertThrows(() => r2Sink(Item, "B"), TypeError, "a schema that writes files");
  assertThrows(
    () => r2Sink(new JsonDeserializationSchema(Item), "B"),
    TypeError,
    "a schema that writes files",
  );
  assertThrows(() => r2Sink(json, "B", { compression: "zip" }), TypeError, '"gzip" or "zstd"');
  assertThrows(
    () => r2Sink(new AvroFileSerializationSchema(Item), "B", { compression: "gzip" }),
    TypeError,
    "codec",
  );
  await assertRejects(() => r2Sink(json, "B")([], { env: {} }), TypeError, "env.B to be an R2 bucket");
  await assertRejects(() => r2Sink(json, "B")([]), TypeError, "handler's c");
  const bucket = { head() {}, put: () => assert(false) };
  await assertRejects(() => r2Sink(json, bucket)([{ n: 1n, text: "" }, { n: 2n }], {}), TypeError, "$.text");
});
