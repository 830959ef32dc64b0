// deno task test:install: installs the last commit outside the checkout, each way that the README gives.
import { assertEquals } from "@std/assert";
import { fileURLToPath, pathToFileURL } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { serveOnWorkerd } from "../support/runtimes.ts";

const EXPECTED = "9007199254740993,2,3,4,5";
const PEERS = Object.entries(manifest.peerDependencies).map(([name, range]) => `${name}@${range}`);
const MAIN = 'import { decodeEverything } from "./app.mjs"; console.log(await decodeEverything());';
const TYPED = `import { decode, JsonDeserializationSchema, Types } from "@decant/streams";
for await (const record of decode(new Blob([]), new JsonDeserializationSchema(Types.POJO({ id: Types.LONG })))) {
  record.id satisfies bigint;
  // @ts-expect-error: the declarations carry the record's type.
  record.id satisfies string;
}`;
const FORM = `import { SimpleStringSchema } from "@decant/streams";
import { ingest } from "@decant/streams/hono";
import { Hono } from "hono";
const body = new FormData();
body.append("file", new Blob(["one\\ntwo\\n"]));
const route = ingest(new SimpleStringSchema(), { sink: (lines) => console.log(lines.join()) });
await new Hono().post("/", route).request("/", { method: "POST", body });`;

async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(command, { args, cwd }).output();
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes).trim());
  if (!success) throw new Error(`${command} ${args.join(" ")} failed:\n${out}\n${err}`);
  return out;
}

Deno.test("the library installs and decodes outside the checkout", async (t) => {
  const scratch = await Deno.makeTempDir();
  const clone = `${scratch}/decant`;
  const deno = Deno.execPath();

  async function project(name: string, files: Record<string, string>): Promise<string> {
    const folder = `${scratch}/${name}`;
    await Deno.mkdir(folder);
    for (const file of ["app.mjs", "wasm_probe.mjs"]) {
      await Deno.copyFile(new URL(`install/${file}`, import.meta.url), `${folder}/${file}`);
    }
    for (const [file, text] of Object.entries({ "main.mjs": MAIN, "typed.mts": TYPED, ...files })) {
      await Deno.writeTextFile(`${folder}/${file}`, text);
    }
    return folder;
  }

  async function fromNpm(name: string, source: string): Promise<void> {
    const folder = await project(name, { "package.json": "{}" });
    await run(folder, "npm", "install", source, ...PEERS);
    const prints = async (command: string, ...args: string[]) => {
      assertEquals(await run(folder, command, ...args, "main.mjs"), EXPECTED);
    };
    await t.step(`${name}: Deno`, () => prints(deno, "run", "-A"));
    await t.step(`${name}: Node 22`, () => prints("npx", "-y", "node@22"));
    await t.step(`${name}: Bun`, () => prints("npx", "-y", "bun@1"));
    await t.step(`${name}: a Worker bundled by esbuild`, async () => {
      const build = { absWorkingDir: folder };
      await using worker = await serveOnWorkerd(pathToFileURL(`${folder}/app.mjs`), { build });
      assertEquals(await (await fetch(worker.url)).text(), EXPECTED);
    });
    await t.step(`${name}: declarations`, async () => {
      const flags = "--noEmit --strict --module nodenext --lib esnext,dom".split(" ");
      await run(
        folder,
        "npx",
        "-y",
        "-p",
        `typescript@${manifest.devDependencies.typescript}`,
        "tsc",
        ...flags,
        "typed.mts",
      );
    });
  }

  try {
    await run(scratch, "git", "clone", fileURLToPath(new URL("../..", import.meta.url)), clone);
    await t.step("linked into a Deno project", async () => {
      // Deno does not read a linked package's package.json, so the project lists the libraries itself.
      const libraries = Object.entries({ ...manifest.dependencies, ...manifest.peerDependencies });
      const imports = Object.fromEntries(
        libraries.map(([name, range]) => [name, `npm:${name}@${range.split(" ")[0]}`]),
      );
      const folder = await project("linked", {
        "deno.json": JSON.stringify({ links: ["../decant"], imports }),
      });
      assertEquals(await run(folder, deno, "run", "-A", "main.mjs"), EXPECTED);
      await run(folder, deno, "check", "typed.mts");
    });
    await t.step("linked into a Deno project that lists only hono, it takes a form", async () => {
      const folder = await project("forms", {
        "deno.json": JSON.stringify({ links: ["../decant"], imports: { hono: "npm:hono@5" } }),
        "form.ts": FORM,
      });
      assertEquals(await run(folder, deno, "run", "--check", "form.ts"), "one,two");
    });
    await t.step("deno publish --dry-run", async () => {
      await run(clone, deno, "publish", "--dry-run");
    });
    await fromNpm("git", `git+${pathToFileURL(clone)}`);

    await Deno.remove(`${clone}/node_modules`, { recursive: true }).catch(() => {});
    await run(clone, "npm", "install");
    const tarball = (await run(clone, "npm", "pack")).split("\n").at(-1);
    await t.step("publint", async () => {
      await run(clone, "npx", "-y", "publint@0.3", "--strict", "--pack", "npm");
    });
    await fromNpm("tarball", `${clone}/${tarball}`);
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
});
