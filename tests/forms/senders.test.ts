// Forms as fetch and curl send them, over loopback. The steps that need curl are left out where there is none.
import { assertEquals, assertMatch } from "@std/assert";
import { spawnSync } from "node:child_process";
import { gzipSync } from "node:zlib";
import { JsonDeserializationSchema, Types } from "../../mod.ts";
import { file, uploadAnyCut } from "../portable/forms/posting.ts";
import { RUNTIMES, serve } from "../support/runtimes.ts";
import { bytes, type Chunk, text } from "../support/streams.ts";

const APP = new URL("app.ts", import.meta.url);
const PEOPLE = Array.from({ length: 20_000 }, (_, age) => ({ name: `Zoë --${age}`, age }));
const CSV = `name,age\r\n${PEOPLE.map(({ name, age }) => `${name},${age}`).join("\r\n")}`;
const NDJSON = PEOPLE.map((person) => JSON.stringify(person)).join("\n");
const ignore = Boolean(spawnSync("curl", ["--version"]).error);

/** What curl prints, in a folder that holds `files`. */
async function curl(files: Record<string, Chunk>, ...args: string[]): Promise<Deno.CommandOutput> {
  const cwd = await Deno.makeTempDir();
  try {
    for (const [name, content] of Object.entries(files)) {
      await Deno.writeFile(`${cwd}/${name}`, bytes(content));
    }
    return await new Deno.Command("curl", { args: ["-sS", "--noproxy", "*", "-m", "20", ...args], cwd })
      .output();
  } finally {
    await Deno.remove(cwd, { recursive: true });
  }
}

for (const runtime of RUNTIMES) {
  Deno.test(`forms on ${runtime}`, async (t) => {
    await using server = await serve(runtime, APP);

    await t.step("FormData through fetch", async () => {
      for (const [path, content] of [["csv", CSV], ["json", NDJSON], ["csv", gzipSync(CSV)]] as const) {
        const body = new FormData();
        body.append("before", "x".repeat(3 << 20));
        body.append("people", file(content));
        body.append("after", "y");
        assertEquals(await (await fetch(server.url + path, { method: "POST", body })).json(), {
          stored: PEOPLE,
        });
      }
    });

    await t.step({
      name: "curl -F",
      ignore,
      async fn() {
        const files = { "a.csv": CSV, "a.csv.gz": gzipSync(CSV), "a.jsonl": NDJSON };
        const send = async (path: string, ...fields: string[]) => {
          const { stdout } = await curl(
            files,
            ...fields.flatMap((field) => ["-F", field]),
            server.url + path,
          );
          return JSON.parse(text(stdout));
        };
        assertEquals(await send("csv", "a=1", "f=@a.csv", "z=2"), { stored: PEOPLE });
        assertEquals(await send("csv", "f=@a.csv.gz"), { stored: PEOPLE });
        assertEquals(await send("json", "f=@a.jsonl;type=application/x-ndjson"), { stored: PEOPLE });
        assertMatch((await send("csv", "f=a.csv")).detail, /no file/);
        const two = await send("csv", "f=@a.csv", "g=@a.csv.gz");
        assertEquals(two.stored, PEOPLE);
        assertMatch(two.detail, /more than one file/);
        assertMatch(
          (await send("csv", "f=@a.csv.gz,a.csv.gz")).detail,
          /several files/,
        );
      },
    });
  });
}

Deno.test("what curl sends gives the same records wherever it is split", { ignore }, async () => {
  await using server = await serve("deno", APP);
  const content = NDJSON.split("\n", 2).join("\r\n");
  for (const sent of [content, gzipSync(content)]) {
    const fields = ["-F", "a=--", "-F", "f=@people", "-F", "z=", "-w", "%{stderr}%header{x-type}"];
    const { stdout, stderr } = await curl({ people: sent }, ...fields, `${server.url}echo`);
    const form = { type: text(stderr), body: stdout };
    const { status, records } = await uploadAnyCut(new JsonDeserializationSchema(Types.GENERIC), form);
    assertEquals([status, records], [200, PEOPLE.slice(0, 2)]);
  }
});
