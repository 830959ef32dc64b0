// Serves one module, whose default export has a `fetch`, on loopback: on Deno, or in real workerd.
import * as esbuild from "esbuild";
import { Miniflare } from "miniflare";
import { fileURLToPath } from "node:url";
import manifest from "../../deno.json" with { type: "json" };

export const RUNTIMES = ["deno", "workerd"] as const;
export type Runtime = (typeof RUNTIMES)[number];

export interface Server extends AsyncDisposable {
  /** Ends in a slash. */
  readonly url: string;
  readonly miniflare?: Miniflare;
}

export interface WorkerOptions {
  /** Goes into miniflare's `config`: `env`, `exports`, `triggers`, `compatibilityDate`... */
  readonly config?: Record<string, unknown>;
  readonly build?: esbuild.BuildOptions;
  /** The code, if it is bundled already. */
  readonly bundled?: string;
  readonly port?: number;
  /** Opens V8's inspector, on loopback. */
  readonly inspect?: boolean;
}

const ROOT = new URL("../../", import.meta.url);
const COMPATIBILITY_DATE = "2026-12-17";

/** esbuild does not read deno.json. */
const denoJsonNames: esbuild.Plugin = {
  name: "deno.json",
  setup(build) {
    const own = Object.entries(manifest.exports).map(([name, path]) => [manifest.name + name.slice(1), path]);
    const paths = { ...manifest.imports, ...Object.fromEntries(own) };
    build.onResolve({ filter: /^@(decant|std)\// }, ({ path }) => ({
      path: fileURLToPath(new URL(paths[path], ROOT)),
      sideEffects: false,
    }));
  },
};

/** A CommonJS peer's `require("buffer")` becomes an import of workerd's own module, as under wrangler. */
const requiredBuiltins: esbuild.Plugin = {
  name: "required built-ins",
  setup(build) {
    build.onResolve(
      { filter: /^(buffer|events|path|stream|util|zlib)$/ },
      ({ path }) => ({ path, namespace: "builtin" }),
    );
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `import builtin from "node:${path}"; module.exports = builtin;`,
    }));
  },
};

/** One ES module for a Worker or a browser. With `stdin` in the options, there is no entry. */
export async function bundle(entry: URL | undefined, options: esbuild.BuildOptions = {}): Promise<string> {
  const { outputFiles } = await esbuild.build({
    entryPoints: entry && [fileURLToPath(entry)],
    absWorkingDir: fileURLToPath(ROOT),
    bundle: true,
    format: "esm",
    conditions: ["workerd"],
    external: ["cloudflare:*", "node:*"],
    logLevel: "silent",
    ...options,
    // A project elsewhere must find the library in its own node_modules.
    plugins: [...options.absWorkingDir ? [] : [denoJsonNames], requiredBuiltins, ...options.plugins ?? []],
    write: false,
  });
  return outputFiles[0].text;
}

export async function serveOnWorkerd(entry: URL | undefined, options: WorkerOptions = {}): Promise<Server> {
  const contents = options.bundled ?? await bundle(entry, options.build);
  const miniflare = new Miniflare({
    cf: false,
    ...options.inspect && { inspectorPort: 0 },
    telemetry: { enabled: false },
    workers: [{
      config: {
        name: "worker",
        compatibilityDate: COMPATIBILITY_DATE,
        manifest: { mainModule: "worker.js", modules: { "worker.js": { type: "esm", contents } } },
        ...options.config,
      },
      // Miniflare's own port is a proxy, which loses early answers to an upload.
      dev: { unsafeDirectSockets: [{ host: "127.0.0.1", port: options.port ?? 0 }] },
    }],
  });
  try {
    const url = String(await miniflare.unsafeGetDirectURL("worker"));
    return { url, miniflare, [Symbol.asyncDispose]: () => miniflare.dispose() };
  } catch (error) {
    await miniflare.dispose().catch(() => {});
    throw error;
  }
}

export function serveOnDeno(handler: (request: Request) => Response | Promise<Response>, port = 0): Server {
  const stop = new AbortController();
  const server = Deno.serve(
    { hostname: "127.0.0.1", port, signal: stop.signal, onListen() {} },
    (r) => handler(r),
  );
  return {
    url: `http://127.0.0.1:${server.addr.port}/`,
    async [Symbol.asyncDispose]() {
      stop.abort();
      await server.finished;
    },
  };
}

export async function serve(runtime: Runtime, entry: URL, options: WorkerOptions = {}): Promise<Server> {
  if (runtime === "workerd") return serveOnWorkerd(entry, options);
  const { default: app } = await import(entry.href);
  return serveOnDeno((request) => app.fetch(request), options.port);
}
