// The rules that docs/architecture.md gives for imports, and the two manifests' agreement.
import { assert, assertEquals } from "@std/assert";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { smallestApp } from "../bench/size.ts";
import denoJson from "../deno.json" with { type: "json" };
import packageJson from "../package.json" with { type: "json" };

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const BASE = ["src/errors.ts", "src/limits.ts"];
const MAY_IMPORT: Record<string, string[]> = {
  "src/errors.ts": [],
  "src/limits.ts": ["src/errors.ts"],
  "src/types/": BASE,
  "src/framing/": BASE,
  "src/schema/": [...BASE, "src/types/", "src/framing/"],
  "src/formats/": [...BASE, "src/types/", "src/framing/", "src/schema/"],
  "src/stream/": [...BASE, "src/types/", "src/framing/", "src/schema/"],
};

function importsOf(file: string): string[] {
  const statements = readFileSync(ROOT + file, "utf8").matchAll(
    /^(?:import|export) [^;=(]*?from "([^"]+)";$/gm,
  );
  return Array.from(statements, ([, name]) => name.startsWith(".") ? posix.join(file, "..", name) : name);
}

Deno.test("each layer imports only from those above it", () => {
  const files = readdirSync(`${ROOT}src`, { recursive: true, encoding: "utf8" }).filter((f) =>
    f.endsWith(".ts")
  );
  assert(files.length > 0);
  for (const file of files.map((name) => `src/${name.replaceAll("\\", "/")}`)) {
    const layer = Object.keys(MAY_IMPORT).find((prefix) => file.startsWith(prefix));
    assert(layer, `${file} is in no layer`);
    for (const name of importsOf(file).filter((each) => each.endsWith(".ts"))) {
      assert(
        [layer, ...MAY_IMPORT[layer]].some((prefix) => name.startsWith(prefix)),
        `${file} imports ${name}`,
      );
    }
  }
});

Deno.test("the root entry reaches no package and no node: module", () => {
  const reached = new Set(["mod.ts"]);
  for (const file of reached) {
    assert(file.endsWith(".ts"), `the root entry imports ${file}`);
    for (const name of importsOf(file)) reached.add(name);
  }
  assert(reached.has("src/stream/driver.ts"));
});

Deno.test("an app that decodes JSON over SSE bundles no other format, source or writer", async () => {
  const files = [...(await smallestApp()).files.keys()];
  assert(files.includes("src/formats/json/schema.ts"));
  const unwanted = /^src\/formats\/(?!json)|^adapters\/(?!fetch)|writer|serialization_s|node_modules/;
  assertEquals(files.filter((file) => unwanted.test(file.replace("deserialization", ""))), []);
});

// A ceiling just above the present size, with room for zlib to differ between machines.
Deno.test("that app bundles to under 27.5 KiB gzipped", async () => {
  const { gzipped } = await smallestApp();
  assert(gzipped < 27.5 * 1024, `${gzipped} bytes`);
});

Deno.test("npm and Deno get the same version and entry points", () => {
  const compiled = Object.entries(denoJson.exports).map((
    [name, path],
  ) => [name, `./dist${path.slice(1, -2)}js`]);
  assertEquals(packageJson.exports, Object.fromEntries(compiled));
  assertEquals(packageJson.version, denoJson.version);
});
