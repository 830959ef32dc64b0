import { create, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema, TimestampSchema } from "@bufbuild/protobuf/wkt";
import { encode } from "@msgpack/msgpack";
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, gzipSync, zstdCompressSync } from "node:zlib";
import { Types, typeToJson } from "@decant/streams";
import { serveOnDeno } from "../support/runtimes.ts";
import { bytes, type Chunk, concat, hex, text } from "../support/streams.ts";

const ROOT = new URL("../../", import.meta.url);
const CONFIG = fileURLToPath(new URL("deno.json", ROOT));
const NDJSON = '{"id":9007199254740993,"name":"é"}\n{"id":2,"name":"b"}\n';

/** A folder with these files, and a way to run the task from there. */
function folderWith(files: Record<string, Chunk> = {}) {
  const cwd = Deno.makeTempDirSync();
  for (const [name, content] of Object.entries(files)) Deno.writeFileSync(join(cwd, name), bytes(content));
  const start = (...args: string[]) =>
    new Deno.Command(Deno.execPath(), {
      args: ["task", "--quiet", "--config", CONFIG, "decode", ...args],
      cwd,
      env: { INIT_CWD: cwd },
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  return {
    start,
    run: (...args: string[]) => outcome(start(...args)),
    [Symbol.dispose]: () => Deno.removeSync(cwd, { recursive: true }),
  };
}

async function outcome(child: Deno.ChildProcess) {
  const { code, stdout, stderr } = await child.output();
  return { code, stdout: text(stdout), stderr: text(stderr) };
}

const printed = (stdout: string) => ({ code: 0, stdout, stderr: "" });

Deno.test("decode: picks the format by extension, through any compression", async () => {
  const records = [{ id: 9007199254740993n, name: "é" }, { id: 2, name: "b" }];
  const files = {
    "a.JSON": `\ufeff[\n${NDJSON.trim().replace("\n", ",\r\n")}\n]`,
    "a.jsonl.gz": gzipSync(NDJSON),
    "a.ndjson.br": brotliCompressSync(NDJSON),
    "a.msgpack.zst": zstdCompressSync(concat(...records.map((each) => encode(each, { useBigInt64: true })))),
    "a.sse": `${NDJSON.replace(/.+/g, "data: $&\n")}data: [DONE]\n\n`,
  };
  using folder = folderWith(files);
  for (const name in files) assertEquals(await folder.run(name), printed(NDJSON), name);
});

Deno.test("decode: takes a type as JSON or from a module, and the format's options", async () => {
  using folder = folderWith({
    "a.csv": "Day;ID\r\n03/04/2026;7\r\n",
    "type.json": JSON.stringify(typeToJson(Types.POJO({ id: Types.INT, day: Types.LOCAL_DATE }))),
    "type.ts": 'import { Types } from "@decant/streams"; export default Types.POJO({ id: Types.LONG });',
    "time.binpb": toBinary(
      FileDescriptorSetSchema,
      create(FileDescriptorSetSchema, { file: [TimestampSchema.file.proto] }),
    ),
    "times.pb": hex("02 0801"),
  });
  assertEquals(
    await folder.run("a.csv", "-t", "type.json", "-o", "dateOrder=dmy"),
    printed('{"id":7,"day":"2026-04-03"}\n'),
  );
  assertEquals(await folder.run("a.csv", "--type", "type.ts"), printed('{"id":7}\n'));
  assertEquals(await folder.run("times.pb", "--type", "time.binpb"), printed('"1970-01-01T00:00:01Z"\n'));
});

Deno.test("decode: goes by a URL's Content-Type, and reports a refusal", async () => {
  await using server = serveOnDeno((request) =>
    request.headers.get("authorization") === "Bearer a:b"
      ? new Response(gzipSync("n\n1\n"), {
        headers: { "content-type": "text/csv", "content-encoding": "gzip" },
      })
      : new Response("who?", { status: 401 })
  );
  using folder = folderWith();
  assertEquals(
    await folder.run(`${server.url}export.json?x=1`, "-H", "Authorization: Bearer a:b"),
    printed('{"n":"1"}\n'),
  );
  const { code, stderr } = await folder.run(server.url);
  assertEquals(code, 1);
  assertStringIncludes(stderr, "401: who?");
});

Deno.test("decode: prints what precedes an error, and then its position with no control character", async () => {
  using folder = folderWith({ "a.ndjson": `${NDJSON}{"a":"\u009b\u202e",\x1b]0;title\x07\n{}\n` });
  const { code, stdout, stderr } = await folder.run("a.ndjson");
  assertEquals([code, stdout], [1, NDJSON]);
  assertStringIncludes(stderr, `line 3, byte ${bytes(NDJSON).length}`);
  assertStringIncludes(stderr, "\\u009b\\u202e");
  assert(/^[ -~]+\n$/.test(stderr), stderr);

  const skipping = await folder.run("a.ndjson", "--skip-bad");
  assertEquals([skipping.code, skipping.stdout], [0, `${NDJSON}{}\n`]);
  assertStringIncludes(skipping.stderr, "skipped: Cannot deserialize message 2 at line 3");
});

Deno.test("decode: stops at its limit while standard input stays open", async () => {
  using folder = folderWith();
  const child = folder.start("-", "--format", "maxwell", "--limit", "1");
  const input = child.stdin.getWriter();
  await input.write(bytes('{"type":"delete","table":"t","data":{"n":1}}'));
  assertEquals(
    await outcome(child),
    printed('{"kind":"DELETE","value":{"n":1},"source":{"type":"delete","table":"t"}}\n'),
  );
  await input.close();
});

Deno.test("decode: ends quietly when its reader leaves", async () => {
  using folder = folderWith({ "a.ndjson": NDJSON.repeat(50_000) });
  const child = folder.start("a.ndjson");
  for await (const _ of child.stdout) break;
  assertEquals([await new Response(child.stderr).text(), (await child.status).code], ["", 0]);
});

Deno.test("decode: a row of totals can be skipped, as its error says", async () => {
  using folder = folderWith({ "a.csv": "item,unit,n\nBolt,box,2\nTotal,,2\n" });
  assertEquals(
    await folder.run("a.csv", "-o", "totals=skip"),
    printed('{"item":"Bolt","unit":"box","n":"2"}\n'),
  );
});

Deno.test("decode: a mistake in the call is explained", async () => {
  using folder = folderWith({ "a.json": "{}", "a.csv": "tags\na;b\n" });
  const mistakes: [string[], number, string][] = [
    [["a.json", "-f", "xml"], 2, "--format must be one of"],
    [["a.json", "-o", "dateOrder=dmy"], 2, "json has no option dateOrder"],
    [["a.json", "-t", "a.json"], 2, "cannot load the type in a.json"],
    [["a.csv"], 1, "set skipRows to the number of rows above the header (here: --option"],
    [["missing.json"], 1, "there is no file missing.json"],
  ];
  for (const [args, code, message] of mistakes) {
    const result = await folder.run(...args);
    assertEquals([result.code, result.stdout], [code, ""]);
    assertStringIncludes(result.stderr, message);
  }
});
