import { Miniflare } from "miniflare";
import { buildPage, bundle } from "./build.ts";
import { loopbackGuard, tokenGuard } from "./guards.ts";
import { appOnDeno } from "./on_deno.ts";

const hostname = "127.0.0.1";

type WorkerConfig = Record<string, unknown> & { compatibilityDate: string };

interface Server extends AsyncDisposable {
  /** Ends in a slash. */
  readonly url: string;
  readonly miniflare?: Miniflare;
}

/** Serves the app on 127.0.0.1: as it is deployed if a token is given, and otherwise open to this machine. */
export async function start(
  runtime: "deno" | "workerd",
  { port = 0, token }: { port?: number; token?: string } = {},
): Promise<Server> {
  const page = await Deno.makeTempDir();
  // Not on disposal: at Ctrl-C, miniflare ends the process first.
  addEventListener("unload", () => Deno.removeSync(page, { recursive: true }));
  await buildPage(page);
  const open = token === undefined;
  return runtime === "deno"
    ? serveOnDeno(appOnDeno(open ? loopbackGuard : tokenGuard(() => token), page), port)
    : serveOnWorkerd(open ? "local.ts" : "worker.ts", workerConfig(page, token), port);
}

function serveOnDeno(app: ReturnType<typeof appOnDeno>, port: number): Server {
  // Not `shutdown`, which would wait for the front page's endless feed.
  const stop = new AbortController();
  const { addr, finished } = Deno.serve({ hostname, port, signal: stop.signal, onListen() {} }, app.fetch);
  return {
    url: `http://${hostname}:${addr.port}/`,
    [Symbol.asyncDispose]() {
      stop.abort();
      return finished;
    },
  };
}

async function serveOnWorkerd(entry: string, config: WorkerConfig, port: number): Promise<Server> {
  const contents = await bundle(entry, { conditions: ["workerd"], external: ["node:*"] });
  const manifest = { mainModule: entry, modules: { [entry]: { type: "esm" as const, contents } } };
  // Miniflare's own port is a proxy, which loses early answers to an upload.
  const dev = { unsafeDirectSockets: [{ host: hostname, port }] };
  const workers = [{ config: { name: "worker", manifest, ...config }, dev }];
  const miniflare = new Miniflare({ cf: false, telemetry: { enabled: false }, workers });
  const url = await miniflare.unsafeGetDirectURL("worker").catch(async (error) => {
    await miniflare.dispose().catch(() => {});
    throw error;
  });
  return { url: String(url), miniflare, [Symbol.asyncDispose]: () => miniflare.dispose() };
}

/** wrangler.jsonc, as miniflare takes it. */
export function workerConfig(pageFolder: string, token = ""): WorkerConfig {
  const jsonc = Deno.readTextFileSync(new URL("wrangler.jsonc", import.meta.url));
  const wrangler = JSON.parse(jsonc.replace(/^ *\/\/.*/gm, ""));
  const object = (exportName: string) => ({ type: "durable-object", worker: "worker", exportName });
  const withStorage = { type: "durable-object", storage: "sqlite" };
  return {
    compatibilityDate: wrangler.compatibility_date,
    assets: { directory: pageFolder, runWorkerFirst: true, hasUserWorker: true },
    env: {
      ACCESS_LOG_TOKEN: { type: "text", value: token },
      PAGE: { type: "assets" },
      ENTRIES: { type: "queue", name: "access-log" },
      ARCHIVE: { type: "r2", name: "access-log" },
      BOARD: object("BoardObject"),
      SOCKETS: object("SocketObject"),
    },
    exports: { BoardObject: withStorage, SocketObject: withStorage },
    triggers: wrangler.queues.consumers.map((consumer: Record<string, unknown>) => ({
      type: "queue",
      name: consumer.queue,
      maxRetries: consumer.max_retries,
      retryDelay: consumer.retry_delay,
      deadLetterQueue: consumer.dead_letter_queue,
      maxBatchTimeout: 0,
    })),
  };
}

/** Runs a command, and reports what stops it in a line instead of a stack trace. */
export async function run(usage: string, command: () => Promise<void>): Promise<void> {
  if (Deno.args.includes("--help")) return console.log(usage);
  try {
    await command();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    Deno.exit(1);
  }
}
