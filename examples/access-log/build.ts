// deno run -A examples/access-log/build.ts
// Writes the front page, with Decant bundled into its script, to dist/.
import * as esbuild from "esbuild";
import { fileURLToPath } from "node:url";

/** esbuild does not read deno.json, so Deno is asked where Decant is. */
const decant: esbuild.Plugin = {
  name: "decant",
  setup: (build) =>
    build.onResolve({ filter: /^@decant\// }, ({ path }) => ({
      path: fileURLToPath(import.meta.resolve(path)),
      sideEffects: false,
    })),
};

/** A file of this folder and all that it imports, as one module. */
export async function bundle(name: string, options: esbuild.BuildOptions): Promise<string> {
  const { outputFiles } = await esbuild.build({
    ...options,
    entryPoints: [`${import.meta.dirname}/${name}`],
    bundle: true,
    format: "esm",
    logLevel: "silent",
    plugins: [decant],
    write: false,
  });
  return outputFiles[0].text;
}

export async function buildPage(folder: string): Promise<void> {
  await Deno.mkdir(folder, { recursive: true });
  await Deno.writeTextFile(`${folder}/page.js`, await bundle("page/page.ts", { minify: true }));
  for (const name of ["index.html", "page.css"]) {
    await Deno.copyFile(`${import.meta.dirname}/page/${name}`, `${folder}/${name}`);
  }
}

if (import.meta.main) await buildPage(`${import.meta.dirname}/dist`);
