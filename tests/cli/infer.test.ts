import { encode, ExtData } from "@msgpack/msgpack";
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { SerializationStream, Types } from "../../mod.ts";
import { AvroFileSerializationSchema } from "../../adapters/avro/mod.ts";
import { concat } from "../support/streams.ts";
import { decant, scratch, succeed } from "./harness.ts";

const lines = (...records: unknown[]) => records.map((record) => JSON.stringify(record) + "\n").join("");

Deno.test("infer: prints a module, with repeated records named and guesses marked", async () => {
  using folder = scratch();
  const content = '{"id":9007199254740993,"total":19.90,"at":"2026-03-14T15:09:26.123456789Z","zip":"007",' +
    '"from":{"n":1},"ship to":{"n":2},"note":null}\n' +
    '{"id":2,"total":5.25,"at":"2026-03-30T00:00:00Z","zip":"12","from":{"n":3},"note":null}\n';
  const { module, typed } = await folder.infer("orders.ndjson", content);
  assertEquals(typed, content);
  assertEquals(
    module,
    `// Inferred from 2 records in "orders.ndjson".
import { Types } from "@decant/streams";

const From = Types.POJO({
  n: Types.INT,
});

export default Types.POJO({
  id: Types.LONG,
  total: Types.DECIMAL(18, 2),
  at: Types.INSTANT,
  zip: Types.STRING,
  from: From,
  "ship to": Types.OPTIONAL(From),
  // Always null, so its type is a guess.
  note: Types.NULLABLE(Types.STRING),
});
`,
  );
});

Deno.test("infer: picks the narrowest type for JSON values that loses nothing", async () => {
  using folder = scratch();
  const cases = {
    "1 -2147483648": "INT",
    "1 2147483648": "LONG",
    "9223372036854775808": "BIG_INT",
    "1.5 2.25 3 4.0 1e-7 NaN": "DOUBLE",
    "1.50 2.5": "BIG_DEC",
    "0.5 9007199254740993": "BIG_DEC",
    "12345678901234567.78": "DECIMAL(38, 2)",
    '"2026-03-14" null': "NULLABLE(LOCAL_DATE)",
    '"2026-03-14T15:09:26"': "LOCAL_DATE_TIME",
    '"15:09:26"': "LOCAL_TIME",
    '"17/May/2015:08:05:32 +0000"': "INSTANT",
    '"2026-03-14T15:09:26-00:00"': "INSTANT",
    '"2026-03-14T15:09:26+05:30"': "STRING",
    '"2026-03-14T15:09:26.1234567891Z"': "STRING",
    '"2026-03-14" "2026-03-14T00:00:00"': "STRING",
    '"03/04/2026"': "STRING",
    '"20260314"': "STRING",
    '"7" 7 true': "ANY_OF(STRING, BOOLEAN, INT)",
    '"n/a" 19.99': "ANY_OF(STRING, DOUBLE)",
    '{"1001":1} {"1002":2}': "RECORD(INT)",
    "[[1],[2,3]]": "LIST(INT)",
    "": "GENERIC",
  };
  for (const [json, type] of Object.entries(cases)) {
    assertEquals((await folder.infer("a.json", json)).declared, type, json);
  }
});

Deno.test("infer: finds a union where a field decides what the others are", async () => {
  using folder = scratch();
  const declared = async (...records: object[]) =>
    (await folder.infer("a.ndjson", lines(...records))).declared;
  assertEquals(
    await declared({ type: "push", body: { n: 1 } }, { type: "fork", body: { to: "a" } }),
    'UNION("type", {push: POJO({body: POJO({n: INT})}), fork: POJO({body: POJO({to: STRING})})})',
  );
  const shapes = [{ shape: "circle", r: 1 }, { shape: "box", w: 2 }];
  assertEquals(
    await declared(...shapes, ...shapes),
    'UNION("shape", {circle: POJO({r: INT}), box: POJO({w: INT})})',
  );
  assertEquals(await declared(...shapes), "POJO({shape: STRING, r: OPTIONAL(INT), w: OPTIONAL(INT)})");
  assertEquals(await declared({ type: "a", n: 1 }, { type: "b", n: 2 }), "POJO({type: STRING, n: INT})");
});

Deno.test("infer: endless keys, tags and depths give a short type that reads them", async () => {
  using folder = scratch();
  const many = (count: number, make: (i: number) => unknown) =>
    lines(...Array.from({ length: count }, (_, i) => make(i)));
  const maps = many(3000, (i) => ({ seen: { [`user${i}`]: { n: i } }, type: `t${i}` }));
  const fromMaps = await folder.infer("a.ndjson", maps);
  assertEquals([fromMaps.declared, fromMaps.typed], [
    "POJO({seen: RECORD(POJO({n: INT})), type: STRING})",
    maps,
  ]);

  // Each record takes its own way down through lists and objects.
  const trees = many(
    3000,
    (i) =>
      [...(Math.imul(i, 0x9e3779b1) >>> 2).toString(2)].reduce<unknown>(
        (inner, bit) => +bit ? [inner] : { a: inner },
        i,
      ),
  );
  const fromTrees = await folder.infer("a.ndjson", trees + "[".repeat(300) + "]".repeat(300) + "\n");
  assert(fromTrees.typed.startsWith(trees));
  assertStringIncludes(fromTrees.module, "Types.LAZY");
});

Deno.test("infer: the input's text stays text in the module, which loads under any name", async () => {
  using folder = scratch();
  const names = [
    '"});throw 1;//',
    "\u2028throw 1",
    "${1}`",
    "__proto__",
    "\x1b[2J",
    'import x from "y"',
    "Types",
  ];
  const content = lines(Object.fromEntries(names.map((name) => [name, { a: 1 }])));
  const { file, module, typed } = await folder.infer("a\nthrow 1\u2028.ndjson", content);
  assertEquals(typed, content);
  assert(/^[ -~\n]+$/.test(module));
  for (const name of ["type.js", "type.mjs", "type.mts"]) {
    assertEquals((await succeed([file, "-t", folder.save(name, module)])).stdout, content);
  }
});

Deno.test("infer: a CSV cell is a number or a time only where that is sure", async () => {
  using folder = scratch();
  const cases: [string, string, ...string[]][] = [
    [
      "a,b,c,d\n007,+4915112345678,1.50,12E3\n1,2,,3",
      "a: STRING, b: STRING, c: NULLABLE(DECIMAL(18, 2)), d: STRING",
    ],
    ["a;b;c\n1.250,50;1.234;03.04.2026", "a: DECIMAL(18, 2), b: INT, c: LOCAL_DATE"],
    ["a;b\n1.234;03/04/2026", "a: STRING, b: STRING"],
    ["a;b\n1.234;03/04/2026", "a: INT, b: LOCAL_DATE", "-o", "decimalMark=,", "-o", "dateOrder=dmy"],
    ["a,b,c\n1.234,03/04/2026,13/04/2026", "a: DECIMAL(18, 3), b: LOCAL_DATE, c: LOCAL_DATE"],
    ["a;b;c;d\n2,5;3,5;1.5;1.234", "a: DECIMAL(18, 1), b: DECIMAL(18, 1), c: STRING, d: STRING"],
    ["a,b\n03/04/2026,13/04/2026 10:00 +0100", "a: STRING, b: STRING"],
    ["a\tb\n1.234\t1,234\n2,5\t7", "a: STRING, b: STRING"],
    ["a;b\n2,5;192.168.100.200", "a: DECIMAL(18, 1), b: STRING"],
    ["a,b,c\nTRUE,no,NA\nfalse,on,1", "a: BOOLEAN, b: STRING, c: STRING"],
    ["a,b\nNA,x\n1,y", "a: NULLABLE(INT), b: STRING", "-o", "nullLiteral=NA"],
    ["a,b\n1,2\na,b\n3,4", "a: INT, b: INT"],
  ];
  for (const [csv, fields, ...flags] of cases) {
    assertEquals((await folder.infer("a.csv", csv, ...flags)).declared, `POJO({${fields}})`, csv);
  }
  assertEquals((await folder.infer("a.csv", "1,x\n2,y", "-o", "header=false")).declared, "ROW(INT, STRING)");
  assertEquals(
    (await folder.infer("a.csv", "n,,x,x\n1,2,3,4")).typed,
    '{"n":1,"_2":"2","x":"3","x_4":"4"}\n',
  );
});

Deno.test("infer: proof that comes too late for the reader settles nothing", async () => {
  using folder = scratch();
  const filler = `7;${"x".repeat(50_000)}\n`.repeat(90);
  const { declared, module } = await folder.infer("a.csv", `a;b\n1.234;x\n${filler}2,5;x\n`);
  assertEquals(declared, "POJO({a: STRING, b: STRING})");
  assertStringIncludes(module, "--option decimalMark=");
});

Deno.test("infer: takes the other formats too", async () => {
  using folder = scratch();
  const declared = async (...args: Parameters<typeof folder.infer>) => (await folder.infer(...args)).declared;
  const Order = Types.POJO({
    total: Types.DECIMAL(9, 2),
    status: Types.ENUM(["a"]),
    f: Types.OPTIONAL(Types.FLOAT),
  });
  const empty = ReadableStream.from([]).pipeThrough(
    new SerializationStream(new AvroFileSerializationSchema(Order)),
  );
  assertEquals(
    await declared("orders", await new Response(empty).bytes()),
    'POJO({total: DECIMAL(9, 2), status: ENUM(["a"]), f: NULLABLE(FLOAT)})',
  );
  const packed = concat(
    encode({ a: 1.5, b: Uint8Array.of(1), c: new Date(0), d: new ExtData(3, Uint8Array.of(1)) }),
  );
  assertEquals(await declared("a.msgpack", packed), "POJO({a: DOUBLE, b: BYTES, c: INSTANT, d: GENERIC})");
  assertEquals(await declared("a.sse", 'data: {"n":1}\n\ndata: [DONE]\n\n'), "POJO({n: INT})");
  assertEquals(await declared("a.log", "2026-03-14\n", "-f", "text"), "STRING");
  const change = '{"type":"insert","table":"t","data":{"price":1234567890123456.78}}\n';
  assertEquals(await declared("a", change, "-f", "maxwell"), "POJO({price: DECIMAL(18, 2)})");
});

Deno.test("infer: a bad message stops it, unless it is set aside", async () => {
  const input = ['{"n":1}\n{"n":\n{"n":2}\n'];
  const stopped = await decant(["infer", "-", "-f", "ndjson"], input);
  assertEquals([stopped.code, stopped.stdout], [1, ""]);
  const { stdout, stderr } = await succeed(["infer", "-", "--skip-bad"], input);
  assertStringIncludes(stdout, "n: Types.INT");
  assert(stderr.endsWith("decant: 2 records, 1 bad message set aside\n"), stderr);
});
