import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { start } from "../../examples/access-log/start.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { bytes, text } from "../support/streams.ts";

const EXAMPLE = new URL("../../examples/access-log/", import.meta.url);
const sample = Deno.readTextFileSync(new URL("sample.ndjson", EXAMPLE));
const [entry] = sample.split("\n");

async function demo(...args: string[]) {
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["task", "--quiet", "demo", ...args],
    cwd: fileURLToPath(EXAMPLE),
    env: { NO_COLOR: "1" },
  }).output();
  return { code, output: text(stdout) + text(stderr) };
}

async function demoOf(contents: string | Uint8Array) {
  const file = await Deno.makeTempFile({ suffix: ".ndjson" });
  try {
    await Deno.writeFile(file, bytes(contents));
    return await demo(file);
  } finally {
    await Deno.remove(file);
  }
}

async function statusOf(url: string, init?: RequestInit): Promise<number> {
  const response = await fetch(url, init);
  await response.text();
  return response.status;
}

for (const runtime of RUNTIMES) {
  Deno.test(`the demo runs on ${runtime}`, async () => {
    const { code, output } = await demo(...runtime === "workerd" ? ["--workerd"] : []);
    assertEquals(code, 0, output);
    assertStringIncludes(output, `running on ${runtime}`);
    assertEquals(output.match(/5 accepted, 1 set aside, stopped by isEndOfStream/g)?.length, 2);
    assertMatch(output, /line 4.*\$\.response/);
    assertStringIncludes(output, 'request: "GET /site.css HTTP/1.1", response: 200');
    assertStringIncludes(output, "10 records");
  });

  Deno.test(`as deployed on ${runtime}, the example takes only its token, and nothing without one`, async () => {
    const post = (url: string, authorization: string) =>
      statusOf(`${url}logs`, { method: "POST", body: entry, headers: { authorization } });
    await using closed = await start(runtime, { token: "" });
    for (const authorization of ["", "Bearer ", "Bearer undefined"]) {
      assertEquals(await post(closed.url, authorization), 503);
    }

    await using app = await start(runtime, { token: "sesame\n" });
    for (const authorization of ["", "sesame", "Bearer sesam", "Bearer sesame2"]) {
      assertEquals(await post(app.url, authorization), 401);
    }
    for (const path of ["logs", "logs/socket", "rejections", "live"]) {
      assertEquals([await statusOf(app.url + path), await statusOf(closed.url + path)], [401, 503]);
    }
    assertEquals(await post(app.url, "Bearer sesame"), 200);
    for (const path of ["", "page.js", "page.css"]) assertEquals(await statusOf(app.url + path), 200);
  });

  Deno.test(`with no token on ${runtime}, the example is open to programs and closed to web pages`, async () => {
    await using app = await start(runtime);
    const post = (headers = {}) => statusOf(`${app.url}logs`, { method: "POST", body: entry, headers });
    assertEquals([await post(), await post({ origin: "https://page.example" })], [200, 403]);
  });
}

Deno.test("the example imports no file from outside its folder", () => {
  const names = readdirSync(EXAMPLE, { recursive: true, encoding: "utf8" });
  const scripts = names.filter((name) => /\.[jt]s$/.test(name)).map((name) => new URL(name, EXAMPLE));
  const imported = scripts.flatMap((script) =>
    Array.from(
      Deno.readTextFileSync(script).matchAll(/ from "(\..*)";$/gm),
      ([, path]) => new URL(path, script).href,
    )
  );
  assert(imported.length > 0);
  assertEquals(imported.filter((href) => !href.startsWith(EXAMPLE.href)), []);
});

Deno.test("the demo sends a file that is longer than its window", async () => {
  const { code, output } = await demoOf(`${entry}\n`.repeat(9000) + "bad\n");
  assertEquals([code, output.match(/9000 accepted, 1 set aside/g)?.length], [0, 2], output);
});

Deno.test("the demo reads a file by its contents, whatever its name, and the same in both ways", async () => {
  const pretty = (value: unknown) => JSON.stringify(value, null, 2);
  const record = JSON.parse(entry);
  for (
    const contents of [gzipSync(pretty([record, record])), `${pretty(record)}\r\n`.repeat(2), entry + entry]
  ) {
    const { code, output } = await demoOf(contents);
    assertEquals([code, output.match(/2 accepted, 0 set aside/g)?.length], [0, 2], output);
  }
});

Deno.test("the demo names the cause when a compressed file is cut", async () => {
  const { code, output } = await demoOf(gzipSync(entry).subarray(0, 60));
  assert(code === 1 && /ended inside.*gzip/.test(output), output);
});

Deno.test("the demo explains a missing file and a file of other records", async () => {
  assertEquals(await demo("missing.ndjson"), {
    code: 1,
    output: "Cannot read missing.ndjson: there is no such file\n",
  });
  const { code, output } = await demoOf('{"name":"Fred"}\nnot JSON\n');
  assert(code === 1 && output.includes("0 accepted, 2 set aside") && output.includes("$.time"), output);
});
