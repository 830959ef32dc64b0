// deno task size: what an app that decodes JSON over SSE bundles to.
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import type { Metafile, Plugin } from "esbuild";
import { bundle } from "../tests/support/runtimes.ts";

const contents = `
  import { decode, Framing, JsonDeserializationSchema, Types } from "@decant/streams";
  const schema = new JsonDeserializationSchema(Types.POJO({ text: Types.STRING }));
  export const read = (response) => decode(response, schema, { framing: Framing.sse({ endMarker: "[DONE]" }) });`;

/** The minified bundle's sizes, and how many of its bytes each source file gives. */
export async function smallestApp(): Promise<
  { minified: number; gzipped: number; files: Map<string, number> }
> {
  let metafile!: Metafile;
  const noteInputs: Plugin = {
    name: "inputs",
    setup: (build) => build.onEnd((r) => void (metafile = r.metafile!)),
  };
  const stdin = { contents, resolveDir: fileURLToPath(new URL(".", import.meta.url)) };
  const code = await bundle(undefined, { stdin, minify: true, metafile: true, plugins: [noteInputs] });
  const inputs = Object.entries(Object.values(metafile.outputs)[0].inputs);
  const files = new Map(
    inputs.filter(([, input]) => input.bytesInOutput > 0).map(([file, input]) => [file, input.bytesInOutput]),
  );
  return { minified: code.length, gzipped: gzipSync(code, { level: 9 }).length, files };
}

if (import.meta.main) {
  const { minified, gzipped, files } = await smallestApp();
  for (const [folder, entries] of Map.groupBy(files, ([file]) => dirname(file))) {
    console.log(String(entries.reduce((sum, [, bytes]) => sum + bytes, 0)).padStart(6), folder);
  }
  console.log(`${minified} bytes minified, ${gzipped} gzipped (${(gzipped / 1024).toFixed(1)} KiB)`);
}
