// The soak's app in a process of its own, with a Worker's heap.
import { type Runtime, serveOnWorkerd } from "../support/runtimes.ts";
import { text } from "../support/streams.ts";

const APP = new URL("app.ts", import.meta.url);
const V8_FLAGS = ["--max-old-space-size=128", "--expose-gc"];
export const MIB = 1 << 20;
export const BUDGET_BYTES = 64 * MIB;

export interface SmallServer extends AsyncDisposable {
  readonly url: string;
  get(path: string): Promise<number>;
  /** The process's resident memory after a collection. It needs `ps`. */
  residentBytes(): Promise<number>;
}

export async function serveSmall(runtime: Runtime): Promise<SmallServer> {
  const server = await (runtime === "deno" ? onDeno() : onWorkerd());
  const get = async (path: string) => await (await fetch(server.url + path)).json();
  return {
    ...server,
    get,
    async residentBytes() {
      await get("collect");
      const { stdout } = await new Deno.Command("ps", { args: ["-A", "-o", "ppid=,rss=,comm="] }).output();
      return 1024 * Number(new RegExp(`^ *${Deno.pid} +(\\d+) .*${runtime}`, "m").exec(text(stdout))![1]);
    },
  };
}

async function onDeno() {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "--no-check", `--v8-flags=${V8_FLAGS}`, APP.href],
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
    return await serveOnWorkerd(APP);
  } finally {
    Deno.env.delete("MINIFLARE_WORKERD_V8_FLAGS");
  }
}
