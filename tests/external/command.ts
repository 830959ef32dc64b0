// deno task test:command: the command as a plain install has it, with no peer, outside the checkout.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { createHash } from "node:crypto";
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const CORPUS = resolve(ROOT, Deno.env.get("CORPUS") ?? "../shared/corpus");
const ORDER =
  '{"id":9007199254740993,"total":19.90,"at":"2026-03-14T15:09:26.123456789Z","day":"2026-03-14"}\n';
const PEAK_REPORT = 'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS >> 10))';
const MAX_PEAK_MIB = 300;

const shellQuoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

function start(cwd: string, line: string): Deno.ChildProcess {
  const args = ["-o", "pipefail", "-c", line];
  return new Deno.Command("bash", { args, cwd, stdout: "piped", stderr: "piped" }).spawn();
}

async function shell(cwd: string, line: string): Promise<string> {
  const { success, stdout, stderr } = await start(cwd, line).output();
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  assert(success, `${line} failed:\n${out}\n${err}`);
  return out;
}

/** Writes over 10^9 bytes of NDJSON as the command prints it, and returns their hash. */
function writeLarge(path: string): string {
  const [file, hash] = [openSync(path, "w"), createHash("sha1")];
  for (let i = 0, size = 0; size < 1e9;) {
    const lines = Array.from({ length: 1000 }, () => {
      const at = new Date(++i * 1000).toISOString().replace(".000", "");
      const note = i % 5 ? `"${`order ${i} `.repeat(100)}"` : null;
      return `{"id":${2n ** 60n + BigInt(i)},"total":${i}.50,"at":"${at}","zip":"00${
        i % 999
      }","note":${note}}\n`;
    }).join("");
    writeFileSync(file, lines);
    hash.update(lines);
    size += lines.length;
  }
  closeSync(file);
  return hash.digest("hex");
}

Deno.test("the installed command", async (t) => {
  const scratch = await Deno.makeTempDir();
  const [project, runtimes, elsewhere] = ["project", "runtimes", "elsewhere"].map((name) =>
    join(scratch, name)
  );
  const installed = join(project, "node_modules/@decant/streams");
  const bin = shellQuoted(join(project, "node_modules/.bin/decant"));
  const [node, bun] = ["node", "bun"].map((name) => shellQuoted(join(runtimes, "node_modules/.bin", name)));
  try {
    for (const folder of [project, runtimes, elsewhere]) mkdirSync(folder);
    await shell(ROOT, `npm pack --pack-destination ${shellQuoted(scratch)}`);
    await shell(project, "npm init -y && npm install ../*.tgz");
    await shell(runtimes, "npm init -y && npm install node@22 bun@1");
    writeFileSync(join(elsewhere, "order.ndjson"), ORDER);

    await t.step("ships its docs, and says what protobuf needs", async () => {
      assert(existsSync(join(installed, "docs/command.md")));
      const said = await shell(elsewhere, `touch a.binpb; ! ${node} ${bin} - -t a.binpb 2>&1`);
      assertStringIncludes(said, "protobuf needs @bufbuild/protobuf");
    });

    const commands = {
      "Node 22": `PATH=$(dirname ${node}):$PATH ${bin}`,
      Deno: `${shellQuoted(Deno.execPath())} run -A ${bin}`,
      Bun: `${bun} ${bin}`,
    };
    for (const [runtime, decant] of Object.entries(commands)) {
      await t.step(`${runtime}: infers a type, loads it from any folder, and converts`, async () => {
        assertStringIncludes(
          await shell(elsewhere, `${decant} infer order.ndjson | tee type.ts`),
          "Types.INSTANT",
        );
        const chain = `gzip < order.ndjson | ${decant} - -t type.ts --to msgpack | ` +
          `${decant} - -f msgpack -t type.ts --to avro -O timeUnit=ns | ${decant} - -t type.ts`;
        assertEquals(await shell(elsewhere, chain), ORDER);
      });
      await t.step(`${runtime}: ends at its limit, and when its reader leaves`, async () => {
        assertEquals(await shell(elsewhere, `${decant} - -n 1 < <(yes 1)`), "1\n");
        assertEquals(await shell(elsewhere, `{ ${decant} - < <(yes 1) | head -n 1; } 2>&1`), "1\n");
      });
    }

    await t.step(
      "every NDJSON, CSV and Avro file of the corpus reads back equal from each format",
      async () => {
        const files = readdirSync(CORPUS, { recursive: true, encoding: "utf8" })
          .filter((name) => /\.(ndjson|jsonl|csv|avro)$/.test(name)).map((name) => join(CORPUS, name));
        const script = join(ROOT, "tests/external/command/round_trips.ts");
        const args = [script, join(installed, "dist/adapters/cli/command.js"), elsewhere, ...files];
        console.log(await shell(elsewhere, `${node} ${args.map(shellQuoted).join(" ")}`));
      },
    );

    await t.step({
      name: "1 GB does so in flat memory, with progress",
      ignore: !Deno.env.get("LARGE"),
      async fn() {
        const expected = writeLarge(join(elsewhere, "large.ndjson"));
        const decant =
          `${node} --max-old-space-size=96 --import 'data:text/javascript,${PEAK_REPORT}' ${bin}`;
        const through = (to: string) =>
          `${decant} large.ndjson -t type.ts --to ${to} | ${decant} - -f ${to} -t type.ts`;
        let log = "";
        for (const to of ["infer", "json", "csv", "avro", "msgpack"]) {
          const began = performance.now();
          const child = start(
            elsewhere,
            to === "infer" ? `${decant} infer large.ndjson > type.ts` : through(to),
          );
          const said = new Response(child.stderr).text();
          const hash = createHash("sha1");
          for await (const chunk of child.stdout) hash.update(chunk);
          assert((await child.status).success, await said);
          if (to !== "infer") assertEquals(hash.digest("hex"), expected, to);
          const peaks = Array.from((await said).matchAll(/peak (\d+)/g), ([, mib]) => +mib);
          console.log(
            `${to}: ${Math.round((performance.now() - began) / 1000)} s, at most ${peaks.join(" and ")} MiB`,
          );
          assert(peaks.length > 0 && peaks.every((peak) => peak < MAX_PEAK_MIB), await said);
          log += await said;
        }
        assertStringIncludes(log, "%), ");
      },
    });
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
});
