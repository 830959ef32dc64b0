// The soak's app in a process of its own, with a Worker's heap.
import type { Miniflare } from "miniflare";
import { once } from "node:events";
import { type Runtime, serveOnWorkerd, type Server } from "../support/runtimes.ts";
import { text } from "../support/streams.ts";

const APP = new URL("app.ts", import.meta.url);
const V8_FLAGS = ["--max-old-space-size=128", "--expose-gc"];
export const MIB = 1 << 20;
export const BUDGET_BYTES = 64 * MIB;

export interface SmallServer extends AsyncDisposable {
  readonly url: string;
  get(path: string): Promise<number>;
  /** What the isolate holds after a collection, in its heap and its buffers, and the size of its process. */
  weigh(): Promise<{ live: number; resident: number }>;
}

export async function serveSmall(runtime: Runtime): Promise<SmallServer> {
  const server: Server = await (runtime === "deno" ? onDeno() : onWorkerd());
  const get = async (path: string) => await (await fetch(server.url + path)).json();
  return {
    ...server,
    get,
    async weigh() {
      const reported = await get("collect");
      const live = server.miniflare ? await inspectHeap(server.miniflare) : reported;
      const { stdout } = await new Deno.Command("ps", { args: ["-A", "-o", "ppid=,rss=,comm="] }).output();
      const resident = 1024 *
        Number(new RegExp(`^ *${Deno.pid} +(\\d+) .*${runtime}`, "m").exec(text(stdout))![1]);
      return { live, resident };
    },
  };
}

/** A Worker cannot ask for its own memory. */
async function inspectHeap(miniflare: Miniflare): Promise<number> {
  const socket = new WebSocket(new URL("/core:user:worker", await miniflare.getInspectorURL()).href);
  await once(socket, "open");
  socket.send(JSON.stringify({ id: 1, method: "Runtime.getHeapUsage" }));
  const { usedSize, backingStorageSize } = await new Promise<Record<string, number>>((resolve) => {
    socket.onmessage = ({ data }) => JSON.parse(data).id === 1 && resolve(JSON.parse(data).result);
  });
  socket.close();
  await once(socket, "close");
  return usedSize + backingStorageSize;
}

async function onDeno() {
  const child = new Deno.Command(Deno.execPath(), {
    args: [
      "run",
      "-A",
      "--no-check",
      `--v8-flags=${V8_FLAGS}`,
      new URL("deno_main.ts", import.meta.url).href,
    ],
    stdout: "piped",
  }).spawn();
  const { value: port } = await child.stdout.getReader().read();
  if (!port) throw new Error("The server did not start");
  return {
    url: `http://127.0.0.1:${text(port).trim()}/`,
    [Symbol.asyncDispose]: () => child[Symbol.asyncDispose](),
  };
}

async function onWorkerd() {
  Deno.env.set("MINIFLARE_WORKERD_V8_FLAGS", V8_FLAGS.join(" "));
  try {
    return await serveOnWorkerd(APP, { inspect: true });
  } finally {
    Deno.env.delete("MINIFLARE_WORKERD_V8_FLAGS");
  }
}
