// The handler tests' app, with a route at default settings for each kind of hostile sender.
import { type Context, Hono } from "hono";
import { z } from "zod";
import { AvroDeserializationSchema } from "../../adapters/avro/mod.ts";
import { deserializer, ingest, ingestWebSocket, memoryBudget } from "../../adapters/hono/mod.ts";
import {
  CsvDeserializationSchema,
  type DeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  SimpleStringSchema,
  Types,
} from "../../mod.ts";
import { TypeInformationSerializationSchema } from "../../src/formats/flink/mod.ts";
import { MessagePackDeserializationSchema } from "../../src/formats/msgpack/mod.ts";
import honest from "../hono/app.ts";
import { sleep } from "../support/streams.ts";

const Numbered = Types.POJO({ n: Types.INT });
const Nested = Types.LIST(Types.LIST(Types.INT));
const numbered = new JsonDeserializationSchema(Numbered, { remoteError: ({ error }) => error });
const generic = new JsonDeserializationSchema(Types.GENERIC);
const text = new SimpleStringSchema();
const within = (type: Parameters<typeof Types.LIST>[0]) =>
  new JsonDeserializationSchema(Types.POJO({ a: type }));

let held = true;
const kept: unknown[] = [];
const sink = () => {};
/** It uses its records only afterwards, as a real sink would. */
async function heldSink(records: unknown[]): Promise<number> {
  while (held) await sleep(20);
  return records.length;
}
const route = <T>(schema: DeserializationSchema<T>, options = {}) => ingest(schema, { sink, ...options });
const whole = { framing: Framing.whole() };

const app = new Hono()
  .post("/msgpack", route(new MessagePackDeserializationSchema(Numbered)))
  .post(
    "/avro",
    route(
      new AvroDeserializationSchema(Nested, {
        schema: { type: "array", items: { type: "array", items: "int" } },
      }),
      whole,
    ),
  )
  .post("/flink", route(new TypeInformationSerializationSchema(Nested), whole))
  .post("/zod", route(new JsonDeserializationSchema(z.object({ a: z.array(z.string()) }))))
  .post("/bytes", route(within(Types.LIST(Types.BYTES))))
  .post("/longs", route(within(Types.LIST(Types.LONG))))
  .post("/generic", route(generic))
  .post("/csv", route(new CsvDeserializationSchema(Types.POJO({ a: Types.STRING }))))
  .post("/numbered", route(numbered))
  .post("/skip", route(numbered, { onError: "skip" }))
  .post("/keep", route(numbered, { onError: (error: unknown) => kept.push(error) }))
  .post("/text", route(text))
  .post("/held", route(generic, { sink: heldSink }))
  .post("/own", deserializer(generic), async (c) => {
    for await (const records of c.var.records.batches()) await heldSink(records);
    return c.json({});
  })
  .get("/held", ingestWebSocket(text, { sink: heldSink }))
  // It leaves its records half read. On workerd, nothing of the request runs after that.
  .post("/abandoned", deserializer(text), async (c) => {
    await c.var.records.getReader().read();
    return c.json(memoryBudget.usedBytes);
  })
  .get("/hold/:held", (c) => c.json(held = c.req.param("held") === "true"))
  .get("/ping", (c) => c.json(memoryBudget.usedBytes))
  .get("/collect", (c) => {
    // Buffers are freed behind a collection, and the next one waits for that.
    for (let i = 0; i < 2; i++) (globalThis as { gc?(): void }).gc!();
    const { heapUsed = 0, external = 0 } = "Deno" in globalThis ? Deno.memoryUsage() : {};
    return c.json(heapUsed + external);
  })
  .all(
    "*",
    (c: Context) => honest.fetch(c.req.raw, c.env, "Deno" in globalThis ? undefined : c.executionCtx),
  );

export default app;
