// A gateway to the upstream that each request names, on Hono 4 under /4 and on Hono 5 elsewhere.
import { type ExecutionContext, Hono } from "hono";
import { Hono as Hono4 } from "hono-4";
import { relay, type RelayOptions } from "../../adapters/hono/mod.ts";
import { Framing, JsonDeserializationSchema, Types } from "../../mod.ts";

const schemas = {
  any: new JsonDeserializationSchema(Types.GENERIC),
  ticks: new JsonDeserializationSchema(Types.POJO({ n: Types.INT })),
};
const ENDS: Record<string, RelayOptions<unknown>> = {
  marker: { framing: Framing.sse({ endMarker: "[DONE]" }) },
  events: { framing: Framing.sse(), requireEnd: true },
  nine: { requireEnd: (record) => (record as { n?: number }).n === 9 },
  stop: { requireEnd: (record) => (record as { type?: string }).type === "message_stop" },
};

/** What the callbacks have heard, by upstream. */
const heard: Record<string, { records: unknown[]; rejected: string[]; ends: unknown[] }> = {};

function routes(app: Hono): Hono {
  app.get("*", (c) => c.json(heard[c.req.header("upstream")!] ?? null));
  return app.post("*", (c) => {
    const { upstream, end, schema = "any", idle, linked } = c.req.header();
    const log: (typeof heard)[string] = heard[upstream] = { records: [], rejected: [], ends: [] };
    const signal = linked ? c.req.raw.signal : undefined;
    return relay(c, fetch(upstream, { method: "POST", signal }), schemas[schema as "any"], {
      ...ENDS[end],
      idleTimeoutMs: idle ? +idle : undefined,
      passHeaders: ["X-Model", "Set-Cookie"],
      async onRecord(record) {
        if ((record as { n?: number } | null)?.n === 13) throw new RangeError("over budget");
        await Promise.resolve();
        log.records.push(record);
      },
      onError: (error) => log.rejected.push(error.code),
      onEnd: ({ outcome, status, error, stats }) => {
        const { code, name } = Object(error);
        log.ends.push([outcome, status ?? null, code ?? name ?? null, stats.records]);
      },
    });
  });
}

const apps = [routes(new Hono4() as never), routes(new Hono())];

export default {
  fetch: (request: Request, env?: object, context?: ExecutionContext) =>
    apps[new URL(request.url).pathname === "/4" ? 0 : 1].fetch(request, env, context),
};
