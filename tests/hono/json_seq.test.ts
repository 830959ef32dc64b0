import { assertEquals } from "@std/assert";
import { Hono } from "hono";
import { ingest, streamRecords } from "../../adapters/hono/mod.ts";
import { JsonDeserializationSchema, Types } from "../../mod.ts";

const schema = new JsonDeserializationSchema(Types.POJO({ n: Types.INT }));

Deno.test("JSON text sequences are read by their label, and a cut text costs only itself", async () => {
  for (const type of ["application/json-seq", "application/geo+json-seq; charset=utf-8"]) {
    const stored: unknown[] = [];
    const route = ingest(schema, { sink: (records) => stored.push(...records), onError: "skip" });
    const body = '\x1e{\n"n":1}\n\x1e{"n":\x1e{"n":3}\n';
    const response = await new Hono().post("/", route).request("/", {
      method: "POST",
      body,
      headers: { "content-type": type },
    });
    assertEquals([await response.json(), stored], [{ accepted: 2, rejected: 1, ended: false }, [{ n: 1 }, {
      n: 3,
    }]]);
  }
});

Deno.test("JSON text sequences are written for a client that asks for them, or a route that says so", async () => {
  const records = [{ n: 1 }, { n: 2 }];
  const app = new Hono()
    .get("/asked", (c) => streamRecords(c, records, schema.getProducedType()))
    .get("/told", (c) => streamRecords(c, records, schema.getProducedType(), { format: "json-seq" }));
  for (const path of ["/asked", "/told"]) {
    const response = await app.request(path, { headers: { accept: "application/qlog+json-seq" } });
    assertEquals(await response.text(), '\x1e{"n":1}\n\x1e{"n":2}\n');
  }
});
