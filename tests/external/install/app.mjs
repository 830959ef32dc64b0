// What a user's first program does. It loads every entry point, and answers with what it decoded.
import { probe } from "./wasm_probe.mjs";
import { CsvDeserializationSchema, decode, Framing, JsonDeserializationSchema, Types } from "@decant/streams";
import { AvroDeserializationSchema } from "@decant/streams/avro";
import "@decant/streams/cdc";
import "@decant/streams/cloudflare";
import "@decant/streams/compression";
import { TypeInformationSerializationSchema } from "@decant/streams/flink";
import { ingest } from "@decant/streams/hono";
import "@decant/streams/kafka";
import "@decant/streams/msgpack";
import "@decant/streams/protobuf";
import { Hono } from "hono";
import { gzipSync } from "node:zlib";

const Item = Types.POJO({ id: Types.LONG });
const json = new JsonDeserializationSchema(Item);
const flink = new TypeInformationSerializationSchema(Item);
const avro = new AvroDeserializationSchema(Item, {
  schema: { type: "record", name: "Item", fields: [{ name: "id", type: "long" }] },
});

export async function decodeEverything() {
  const records = [];
  const events = new Response('data: {"id":9007199254740993}\n\ndata: [DONE]\n\n');
  for await (const record of decode(events, json, { framing: Framing.sse({ endMarker: "[DONE]" }) })) {
    records.push(record);
  }
  for await (const record of decode(new Blob(["id\n2\n"]), new CsvDeserializationSchema(Item))) {
    records.push(record);
  }
  records.push(avro.deserialize(Uint8Array.of(6)), flink.deserialize(flink.serialize({ id: 4n })));
  const app = new Hono().post("/", ingest(json, { sink: (batch) => void records.push(...batch) }));
  await app.request("/", {
    method: "POST",
    body: gzipSync('{"id":5}\n'),
    headers: { "content-encoding": "gzip" },
  });
  if (probe.messages < 2) throw new Error("The kernel did not read the JSON");
  return records.map((record) => record.id).join();
}

export default { fetch: async () => new Response(await decodeEverything()) };
