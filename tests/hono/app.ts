// The app that the handler tests and the soak talk to: under /4/ on Hono 4, and under /5/ on Hono 5.
// A request brings its handler's options, and /log/:id tells what that handler did.
import { type Context, Hono } from "hono";
import { Hono as Hono4 } from "hono-4";
import { bodyLimit } from "hono/body-limit";
import { cors } from "hono/cors";
import { secureHeaders } from "hono/secure-headers";
import { deserializer, ingest, ingestWebSocket, type Peer } from "../../adapters/hono/mod.ts";
import {
  type Collector,
  DeserializationError,
  type DeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  SimpleStringSchema,
  Types,
} from "../../mod.ts";
import { sleep } from "../support/streams.ts";

export interface Setup {
  readonly schema?: keyof typeof SCHEMAS;
  readonly framing?: "lines" | "json";
  readonly onError?: "skip" | "keep" | "break" | "decline";
  /** The sink throws for this batch, counted from 0. */
  readonly failAt?: number;
  readonly sinkMs?: number;
  /** The sink waits for a request to /release/:id. */
  readonly hold?: boolean;
  /** The sink sends each record back, awaited or not, or sends one that does not fit, or megabytes. */
  readonly reply?: "awaited" | "unawaited" | "wrong" | "flood";
  /** Any other options of the handler. */
  readonly [option: string]: unknown;
}

export interface Log {
  readonly batches: unknown[][];
  readonly deadLetters: { code: string; index?: number; tenant?: string }[];
  /** What the server logged as an error. */
  readonly errors: string[];
  /** A request header, as the sink saw it. */
  tenant?: string;
  sinkCalls: number;
  released: boolean;
  /** How many replies the socket has taken. */
  replied: number;
}

const Numbered = Types.POJO({ n: Types.INT });
const SCHEMAS = {
  numbered: new JsonDeserializationSchema(Numbered, {
    isEndOfStream: ({ n }) => n < 0,
    remoteError: ({ error }) => error,
  }),
  worded: new JsonDeserializationSchema(Types.POJO({ s: Types.STRING })),
  /** A frame's number says how many records it gives. */
  counted: Object.assign(new SimpleStringSchema(), {
    collect(message: Uint8Array, out: Collector<string>) {
      for (let i = 0; i < message[0] - 0x30; i++) out.collect("record");
    },
  }),
  generic: new JsonDeserializationSchema(Types.GENERIC),
  text: new SimpleStringSchema(),
  registry: Object.assign(new SimpleStringSchema(), {
    deserialize(): never {
      throw new DeserializationError("unavailable", "the registry with the secret password is down");
    },
  }),
};

const replies = new JsonSerializationSchema(Types.POJO({ n: Types.INT, pad: Types.OPTIONAL(Types.STRING) }));

const logs = new Map<string, Log>();
const errors: string[] = [];
console.error = (error) => errors.push(`${error} <- ${error?.cause}`);

function logOf(id: string): Log {
  if (!logs.has(id)) {
    logs.set(id, { batches: [], deadLetters: [], errors, sinkCalls: 0, released: false, replied: 0 });
  }
  return logs.get(id)!;
}

function setUp(c: Context) {
  const id = c.req.param("id")!;
  const log = logOf(id);
  const { schema = "numbered", framing, onError, failAt, sinkMs, hold, reply, ...rest }: Setup = JSON.parse(
    c.req.query("setup")!,
  );
  const policies = {
    skip: "skip" as const,
    keep: ({ code, index }: DeserializationError, c: Context) =>
      log.deadLetters.push({ code, index, tenant: c.req.header("x-tenant") }),
    break: () => Promise.reject(new Error(`secret ${id}`)),
    decline: (error: DeserializationError) => Promise.reject(error),
  };
  async function sink(records: unknown[], c: Context, peer?: Peer<unknown>): Promise<void> {
    if (log.sinkCalls++ !== log.batches.length) errors.push(`overlapping sink calls in ${id}`);
    if (sinkMs) await sleep(sinkMs);
    // workerd does not let one request wait on a promise that another resolves.
    while (hold && !log.released) await sleep(5);
    if (log.batches.length === failAt) throw new Error(`secret ${id}`);
    log.tenant = c.req.header("x-tenant");
    log.batches.push(records);
    if (reply === "awaited") { for (const record of records) await peer!.send(record); }
    if (reply === "unawaited") records.forEach(peer!.send);
    if (reply === "wrong") peer!.send({ n: id });
    for (; reply === "flood" && log.replied < 2000; log.replied++) {
      await peer!.send({ n: 0, pad: "x".repeat(1 << 16) });
    }
  }
  const options = {
    ...rest,
    sink,
    replies: reply && replies,
    framing: framing && Framing[framing](),
    onError: onError && policies[onError],
  };
  return [SCHEMAS[schema] as DeserializationSchema<unknown>, options] as const;
}

function routes(app: Hono): Hono {
  app.use("/wrapped/*", cors(), secureHeaders(), bodyLimit({ maxSize: 1000 }));
  app.use("/signed/*", async (c, next) => void (await c.req.arrayBuffer(), await next()));
  app.use("/parsed/*", async (c, next) => void (await c.req.raw.text(), await next()));
  for (const path of ["/ingest/:id", "/wrapped/:id", "/signed/:id", "/parsed/:id"]) {
    app.post(path, (c: Context) => ingest(...setUp(c))(c));
    app.get(path, (c: Context) => ingestWebSocket(...setUp(c))(c));
  }
  app.post("/own/:id", (c: Context, next) => deserializer(...setUp(c))(c, next), async (c: Context) => {
    const [, { sink }] = setUp(c);
    for await (const batch of c.var.records.batches()) await sink(batch, c);
    return c.json(c.var.records.stats, 201);
  });
  app.get("/log/:id", (c) => c.body(JSON.stringify(logOf(c.req.param("id")))));
  app.get("/release/:id", (c) => c.json(logOf(c.req.param("id")).released = true));
  return app;
}

function versioned(App: typeof Hono, version: string): Hono {
  const guarded = routes(new App()).onError((_, c) => c.text("the app's own answer", 500));
  return new App().route(`/${version}`, routes(new App())).route(`/${version}/guarded`, guarded);
}

const apps = { 4: versioned(Hono4 as unknown as typeof Hono, "4"), 5: versioned(Hono, "5") };

export default {
  fetch: (...[request, ...rest]: Parameters<Hono["fetch"]>) =>
    apps[new URL(request.url).pathname.startsWith("/4/") ? 4 : 5].fetch(request, ...rest),
};
