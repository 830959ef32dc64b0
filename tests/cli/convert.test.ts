import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import avsc from "avsc";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { readAvroHeader } from "../../adapters/avro/mod.ts";
import { concat, cut } from "../support/streams.ts";
import { decant, scratch, succeed } from "./harness.ts";

const NUMBERS = '{"a":1234567890123456.78,"b":1.50,"c":18446744073709551616}\n';

Deno.test("with no type, numbers pass digit for digit", async () => {
  const to = async (format: string) => await succeed(["-", "--to", format], [NUMBERS]);
  assertEquals((await to("ndjson")).stdout, NUMBERS);
  assertEquals((await to("json")).stdout, `[\n${NUMBERS}]\n`);
  assertEquals((await to("csv")).stdout, "a,b,c\r\n1234567890123456.78,1.50,18446744073709551616\r\n");
  assertEquals(
    (await succeed(["-", "-f", "msgpack"], [(await to("msgpack")).output])).stdout,
    '{"a":"1234567890123456.78","b":1.5,"c":"18446744073709551616"}\n',
  );
  const change = `{"op":"c","after":${NUMBERS.trim()},"source":{}}\n`;
  assertStringIncludes((await succeed(["-", "-f", "debezium"], [change])).stdout, NUMBERS.trim());
});

Deno.test("--to csv: has a column for every field of a file, and says when it changes text", async () => {
  using folder = scratch();
  const file = folder.save("a.ndjson", '{"a":"=1+1"}\n{"b":{"c":[1.50]},"a":"it\'s"}\n');
  const { stdout, stderr } = await succeed([file, "--to", "csv"]);
  assertEquals(stdout, 'a,b\r\n\'=1+1,\r\nit\'s,"{""c"":[1.50]}"\r\n');
  assertStringIncludes(stderr, "in 1 row, text that a spreadsheet would run");
  const plain = await succeed([
    file,
    "--to",
    "csv",
    "-n",
    "1",
    "-O",
    "escapeFormulas=false",
    "-O",
    "newline=\\n",
  ]);
  assertEquals([plain.stdout, plain.stderr], ["a\n=1+1\n", ""]);

  for (
    const [input, message] of [['{"a":1} {"b":2}', "--to-option"], ["{}", "no field"], [
      '{"a":1} 2',
      "one table",
    ]]
  ) {
    const refused = await decant(["-", "--to", "csv"], [input]);
    assertEquals(refused.code, 1);
    assertStringIncludes(refused.stderr, message);
  }
});

Deno.test("--to csv: words after a sign are read back as they are, and formulas are not left to run", async () => {
  using folder = scratch();
  const lines = (texts: string[]) =>
    texts.map((text) => `${JSON.stringify({ "@timestamp": text })}\n`).join("");
  const words = lines(["-", "- item", "--dry-run", "@zoë, it's late", "+1 555-0100"]);
  const { file, type } = await folder.infer("a.ndjson", words);
  for (const flags of [[], ["-t", type]]) {
    const { output, stderr } = await succeed([file, "--to", "csv", ...flags]);
    assertEquals([(await succeed(["-", "-f", "csv", ...flags], [output])).stdout, stderr], [words, ""]);
  }
  for (
    const formula of ["=A1", "+1+1", "@SUM(A1)", "-cmd|' /C calc'!A0", "-'a.ods'#S.A1", "-a;=1", "-a,=1"]
  ) {
    assertStringIncludes((await succeed(["-", "--to", "csv"], [lines([formula])])).stdout, `'${formula}`);
  }
  const strict = await succeed([file, "--to", "csv", "-O", "escapeFormulas=true"]);
  assertStringIncludes(strict.stdout, "'- item");
});

Deno.test("--to avro: finds a schema for standard input, which avsc reads", async () => {
  const rows = Array.from({ length: 9000 }, (_, i) => `${i};${i === 8999 ? "" : "x"}\n`);
  const input = cut(gzipSync(`Größe in m;2nd\n${rows.join("")}`), 100, 1000);
  const { output, stderr } = await succeed(["-", "-f", "csv", "--to", "avro"], input);
  assertStringIncludes(stderr, '"Größe in m" is Gro_e_in_m, "2nd" is _2nd');
  const decoder = new avsc.streams.BlockDecoder();
  decoder.end(Buffer.from(output));
  const records = await Array.fromAsync(decoder, (record: object) => ({ ...record }));
  assertEquals([records.length, records.at(-1)], [9000, { Gro_e_in_m: 8999, _2nd: null }]);
});

Deno.test("--to avro: keeps nanoseconds and names, and a container is known by its first bytes", async () => {
  using folder = scratch();
  const content = '{"seen at":"2026-03-14T15:09:26.123456789Z"}\n';
  const { file, type } = await folder.infer("a.ndjson", content);
  for (const flags of [[], ["-t", type]]) {
    const { output } = await succeed([file, "--to", "avro", "-O", "codec=snappy", ...flags]);
    assertEquals(
      (await succeed(["-", "-t", type], Array.from(output, (byte) => Uint8Array.of(byte)))).stdout,
      content,
    );
    const again = await succeed(["-", "--to", "avro"], [output]);
    assertEquals(readAvroHeader(again.output)!.schema, readAvroHeader(output)!.schema);
  }
  assertStringIncludes((await decant(["-", "-t", type, "--to", "avro"], [content])).stderr, "timeUnit=ns");
});

Deno.test("--to avro: with no type, the command reads back the names and numbers that it wrote", async () => {
  const content = '{"@timestamp":"2026-03-14T15:09:26Z","a b":{"a-b":1.50,"a_b":1234567890123456.78}}\n' +
    '{"@timestamp":"2026-03-14T15:09:27Z","a b":{"a-b":2.25,"a_b":1.5},"Größe":7}\n';
  const { output } = await succeed(["-", "--to", "avro"], [content]);
  assertEquals((await succeed(["-"], [output, output])).stdout, content + content);
  const again = await succeed(["-", "--to", "avro", "-O", "codec=null"], [output]);
  assertEquals((await succeed(["-"], [again.output])).stdout, content);

  // As after a tool that edits the schema and keeps the other entries.
  const edited = Buffer.from(output);
  edited.write("Gross", edited.indexOf("Gro_e"));
  assertStringIncludes((await succeed(["-"], [edited])).stdout, '"Gross":7');

  const to = async (json: string) => (await succeed(["-", "--to", "avro"], [json])).output;
  const { metadata } = readAvroHeader(await to("1"))!;
  assertEquals([...metadata.keys()], ["decant.type.3f2b87a9fe7cc9b1"], "stored files have this key");
  const joined = await decant(["-", "--skip-bad"], [await to('{"a":1}'), await to('{"a":2,"b":3}')]);
  assertEquals([joined.code, joined.stdout], [1, '{"a":1}\n']);
  assertStringIncludes(joined.stderr, "read each alone");
});

Deno.test("--to avro: times that its own types cannot hold are written as text", async () => {
  using folder = scratch();
  const contents = [
    '{"from":"2026-03-14T15:09:26.1234567Z","to":"9999-12-31T23:59:59.9999999Z"}\n',
    '{"opens":"15:09:26.1234567"}\n',
  ];
  for (const content of contents) {
    const { file, type } = await folder.infer("a.ndjson", content);
    for (const args of [[file], [file, "-t", type], ["-"]]) {
      const { output, stderr } = await succeed([...args, "--to", "avro"], [content]);
      assertStringIncludes(stderr, "times are written as text");
      assertEquals((await succeed(["-", "-t", type], [output])).stdout, content);
    }
  }
  // The trial stops early, and the pipe is still read to its end.
  const many = Array.from({ length: 50 }, () => contents[0]);
  const { output } = await succeed(["-", "--to", "avro"], many);
  assertEquals((await succeed(["-"], [output])).stdout, many.join(""));
});

Deno.test("--to avro: writes changes, no records, and the first few of endless ones", async () => {
  const through = async (args: string[], input: Parameters<typeof succeed>[1]) =>
    (await succeed(["-"], [(await succeed(["-", "--to", "avro", ...args], input)).output])).stdout;
  assertEquals(
    await through(["-f", "debezium"], ['{"op":"c","after":{"n":1},"source":{"table":"t"}}']),
    '{"kind":"INSERT","value":{"n":1},"source":{"table":"t"}}\n',
  );
  assertEquals(await through([], []), "");
  async function* endless() {
    yield '{"n":1}\n{"n":2}\n{"n":"x"}\n';
    await new Promise(() => {});
  }
  assertEquals(await through(["-n", "2"], endless()), '{"n":1}\n{"n":2}\n');
});

Deno.test("--to: the records before an error are written, but JSON stays open", async () => {
  const input = ['{"n":1}\n{"n":}\n'];
  const [json, avro] = [
    await decant(["-", "--to", "json"], input),
    await decant(["-", "--to", "avro"], input),
  ];
  assertEquals([json.code, json.stdout, avro.code], [1, '[\n{"n":1}', 1]);
  assertEquals((await succeed(["-"], [avro.output])).stdout, '{"n":1}\n');
});

Deno.test("--to: a terminal gets no binary and no control character", async () => {
  assertEquals((await decant(["-", "--to", "msgpack"], ["1"], true)).code, 2);
  assertEquals(
    (await decant(["-", "--to", "csv"], ['{"a":"x\\u001b[2J"}'], true)).stdout,
    "a\nx\\u001b[2J\n",
  );
});

Deno.test("--type: takes an Avro schema or a JSON Schema", async () => {
  using folder = scratch();
  const fields = '[{"name":"id","type":"long"},{"name":"plan","type":"string","default":"free"}]';
  const avsc = folder.save("user.avsc", `{"type":"record","name":"shop.User","fields":${fields}}`);
  const csv = ["ID\n9007199254740993\n"];
  const user = '{"id":9007199254740993,"plan":"free"}\n';
  assertEquals((await succeed(["-", "-f", "csv", "-t", avsc], csv)).stdout, user);
  const { output } = await succeed(["-", "-f", "csv", "-t", avsc, "--to", "avro"], csv);
  assertEquals(JSON.parse(readAvroHeader(output)!.schema).name, "shop.User");
  assertEquals((await succeed(["-", "-t", avsc], [output])).stdout, user);

  const schema = folder.save(
    "n.json",
    '\ufeff{"type":"object","properties":{"n":{"type":"integer","minimum":1}}}',
  );
  const { code, stdout, stderr } = await decant(["-", "-t", schema], ['{"n":1}\n{"n":0}\n']);
  assertEquals([code, stdout], [1, '{"n":1}\n']);
  assertStringIncludes(stderr, "$.n");
});

Deno.test("--rejects: keeps each bad message once, and the run ends with its counts", async () => {
  using folder = scratch();
  const file = folder.save("a.ndjson", concat('{"n":1}\n\n{"n":\n"', Uint8Array.of(255), '"\n{"n":2}\n'));
  const rejects = folder.save("bad.ndjson", "old");
  for (const to of ["ndjson", "avro"]) {
    const { stderr } = await succeed([file, "--rejects", rejects, "--to", to]);
    assertEquals(
      stderr,
      `decant: 2 records, 2 bad messages set aside in ${rejects}, 1 passed over with no error\n`,
    );
    const kept = readFileSync(rejects, "utf8").trim().split("\n").map((line) => JSON.parse(line));
    assert(kept.every(({ reason }) => reason.length > 0));
    assertEquals(kept.map(({ reason: _, path: __, ...rest }) => rest), [
      { index: 1, offset: 9, line: 3, code: "malformed", text: '{"n":', bytes: btoa('{"n":') },
      { index: 2, offset: 15, line: 4, code: "malformed", bytes: btoa('"\xff"') },
    ]);
  }
  assertEquals((await succeed([file, "--rejects", rejects, "-n", "1"])).stderr, "");
  assertEquals((await decant([file, "--rejects", file])).code, 2);
  assert(readFileSync(file).length > 0);
});

Deno.test("--rejects: keeps a last message that is cut short, and the run fails", async () => {
  using folder = scratch();
  const rejects = folder.save("bad.ndjson", "");
  const { code, stdout, stderr } = await decant(["-", "--rejects", rejects], ['{"n":1}\n{"n":2']);
  assertEquals([code, stdout], [1, '{"n":1}\n']);
  assertStringIncludes(stderr, "1 record, 1 bad message set aside");
  const { offset, text } = JSON.parse(readFileSync(rejects, "utf8"));
  assertEquals([offset, text], [8, '{"n":2']);
});

Deno.test("a Parquet or ORC file is named as what it is", async () => {
  for (const [start, name] of [["PAR1\x15\x04", "Parquet"], ["ORC\x11\0\0", "ORC"]]) {
    const { code, stderr } = await decant(["-", "--skip-bad"], [start]);
    assertEquals([code, stderr], [
      1,
      `decant: the input is ${name}, which is not a format that decant reads\n`,
    ]);
  }
});

Deno.test("--skip-bad: a line that is no JSON costs only itself, the first too", async () => {
  const input = ['# exported today\n{"op":"c","after":{"n":1},"source":{}}\n'];
  assertStringIncludes(
    (await succeed(["-", "-f", "debezium", "--skip-bad"], input)).stdout,
    '"value":{"n":1}',
  );
  assertEquals((await succeed(["-", "--skip-bad"], input)).stdout, input[0].slice(17));
});
