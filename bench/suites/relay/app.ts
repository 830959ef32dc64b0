import { Hono } from "hono";
import { relay, streamRecords } from "@decant/streams/hono";
import { Framing, fromEventSource, JsonDeserializationSchema, Types } from "@decant/streams";

const Choice = Types.POJO({ index: Types.INT, delta: Types.POJO({ content: Types.STRING }) });
const Chunk = Types.POJO({ id: Types.STRING, created: Types.SAFE_LONG, choices: Types.LIST(Choice) });
const schema = new JsonDeserializationSchema(Chunk, { remoteError: (message) => message.error });
const framing = Framing.sse({ endMarker: "[DONE]" });

let records = 0;

export default new Hono()
  .get(
    "/relay",
    (c) => relay(c, fetch(c.req.query("model")!), schema, { framing, onRecord: () => records++ }),
  )
  .get("/reshape", (c) => {
    const chunks = fromEventSource(c.req.query("model")!, schema, { framing, idleTimeoutMs: 120_000 });
    return streamRecords(c, chunks, Chunk, { endMarker: "[DONE]" });
  })
  .get("/proxy", async (c) => new Response((await fetch(c.req.query("model")!)).body));
