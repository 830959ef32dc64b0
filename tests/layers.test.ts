// The rules that docs/architecture.md gives for imports, and the two manifests' agreement.
import { assert, assertEquals } from "@std/assert";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { smallestApp } from "../bench/size.ts";
import denoJson from "../deno.json" with { type: "json" };
import packageJson from "../package.json" with { type: "json" };

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const LAYERS = [
  "src/errors.ts",
  "src/limits.ts",
  "src/weight.ts",
  "src/callback_fault.ts",
  "src/bytes/",
  "src/text/",
  "src/types/",
  "src/validators/",
  "src/framing/",
  "src/schema/",
  "src/kernel/",
  "src/formats/",
  "src/stream/",
];
/** What a layer must not know of, though it stands above. */
const BARRED: Record<string, string[]> = {
  "src/framing/": ["src/types/", "src/validators/"],
  "src/stream/": ["src/formats/"],
};

function importsOf(file: string, { typesToo = true } = {}): string[] {
  const statements = readFileSync(ROOT + file, "utf8").matchAll(
    /^(?:import|export) [^;=(]*?from "([^"]+)";$/gm,
  );
  return [...statements].filter(([text]) => typesToo || !/^\w+ type /.test(text)).map(([, name]) =>
    name.startsWith(".") ? posix.join(file, "..", name) : name
  );
}

Deno.test("each layer imports only from those above it", () => {
  const files = readdirSync(`${ROOT}src`, { recursive: true, encoding: "utf8" }).filter((f) =>
    f.endsWith(".ts")
  );
  assert(files.length > 0);
  for (const file of files.map((name) => `src/${name.replaceAll("\\", "/")}`)) {
    const layer = LAYERS.find((prefix) => file.startsWith(prefix));
    assert(layer, `${file} is in no layer`);
    const allowed = LAYERS.slice(0, LAYERS.indexOf(layer) + 1).filter((each) =>
      !BARRED[layer]?.includes(each)
    );
    for (const name of importsOf(file).filter((each) => each.endsWith(".ts"))) {
      assert(
        allowed.some((prefix) => name.startsWith(prefix)),
        `${file} imports ${name}`,
      );
    }
  }
});

Deno.test("the types have no import cycle at run time", () => {
  const cleared = new Set<string>();
  function visit(file: string, trail: string[]): void {
    assert(!trail.includes(file), [...trail, file].join(" imports "));
    if (cleared.has(file)) return;
    for (const name of importsOf(file, { typesToo: false })) visit(name, [...trail, file]);
    cleared.add(file);
  }
  visit("src/types/type_json.ts", []);
  for (const name of readdirSync(`${ROOT}src/types`).filter((each) => each.endsWith(".ts"))) {
    visit(`src/types/${name}`, []);
  }
  assert(cleared.has("src/types/check.ts"));
});

/** What several adapters share. Each imports only from those before it. */
const SHARED = ["runtime", "fetch", "compression", "server", "socket", "confluent"];
/** The transports that are built on another. The command may use them all. */
const BUILT_ON: Record<string, string[]> = { cloudflare: ["hono"] };
const ADAPTERS = readdirSync(`${ROOT}adapters`, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".ts")).map((name) => `adapters/${name.replaceAll("\\", "/")}`);

Deno.test("an adapter imports only what adapters share, and no other transport", () => {
  const folderOf = (file: string) => file.split("/")[1];
  const strays = ADAPTERS.filter((file) => folderOf(file) !== "cli").flatMap((file) => {
    const own = folderOf(file);
    const allowed = [
      own,
      ...SHARED.includes(own) ? SHARED.slice(0, SHARED.indexOf(own)) : SHARED,
      ...BUILT_ON[own] ?? [],
    ];
    return importsOf(file).filter((name) => name.startsWith("adapters/") && !allowed.includes(folderOf(name)))
      .map((name) => `${file} imports ${name}`);
  });
  assert(ADAPTERS.length > 0);
  assertEquals(strays, []);
});

Deno.test("an adapter imports only a format's schemas, and what an entry point gives out", () => {
  const entries = Object.values(denoJson.exports).map((path) => posix.normalize(path));
  // The codec for any value is the whole of its format, and only adapters and other formats use it.
  const doors = new Set([...entries, "src/formats/generic/codec.ts"]);
  // A type that only the command uses.
  const commandOnly = "src/formats/json/verbatim.ts";
  for (const file of doors) {
    if (posix.basename(file) === "mod.ts" || entries.includes(file)) {
      importsOf(file).forEach((name) => doors.add(name));
    }
  }
  const holdsSchema = (file: string) =>
    /^export (abstract )?class \w+Schema\b/m.test(readFileSync(ROOT + file, "utf8"));
  const strays = ADAPTERS.flatMap((file) =>
    importsOf(file).filter((name) =>
      /^src\/formats\/.+\//.test(name) && !doors.has(name) && name !== commandOnly && !holdsSchema(name)
    )
      .map((name) => `${file} imports ${name}`)
  );
  assertEquals(strays, []);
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
  const unwanted = /^src\/formats\/(?!json)|^adapters\/(?!fetch|runtime)|writer|serialization_s|node_modules/;
  assertEquals(files.filter((file) => unwanted.test(file.replace("deserialization", ""))), []);
});

// A ceiling just above the present size, so that it does not grow unseen.
Deno.test("that app bundles to under 53 KiB gzipped", async () => {
  const { gzipped } = await smallestApp();
  assert(gzipped < 53 * 1024, `${gzipped} bytes`);
});

Deno.test("npm and Deno get the same version and entry points", () => {
  const compiled = Object.entries(denoJson.exports).map((
    [name, path],
  ) => [name, `./dist${path.slice(1, -2)}js`]);
  assertEquals(packageJson.exports, Object.fromEntries(compiled));
  assertEquals(packageJson.version, denoJson.version);
});
