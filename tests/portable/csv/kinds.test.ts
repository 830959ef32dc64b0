// Renamed fields, literals, choices, checks, open records and hex, both ways.
import { assertEquals, assertRejects, assertStringIncludes, assertThrows } from "@std/assert";
import { z } from "zod";
import {
  CsvDeserializationSchema,
  CsvSerializationSchema,
  decode,
  type TypeLike,
  Types,
} from "../../../mod.ts";
import { bytes, drain, hex } from "../../support/streams.ts";
import { assertFault, assertRefused, readCsv, recordsOf, writeCsv } from "./reading.ts";

const { STRING, INT, DOUBLE, POJO, LIST, NULLABLE, OPTIONAL, NAMED, LITERAL, ANY_OF, RECORD, CHECKED } =
  Types;

async function assertBothWays(type: TypeLike, file: string, records: unknown[]): Promise<void> {
  assertEquals(await recordsOf(file, type), records);
  assertEquals(await writeCsv(type, records, { newline: "\n" }), file);
}

Deno.test("A NAMED field goes by its other name in a CSV header and in errors", async () => {
  const type = POJO({ zip: NAMED("Postal code", INT), n: OPTIONAL(NAMED("count", INT)) });
  await assertBothWays(type, "Postal code,count\n1,2\n", [{ zip: 1, n: 2 }]);
  await assertRefused("zip,count\n1,2\n", type, 'lacks "Postal code"');
  assertEquals((await readCsv("postal_code\nx\n", type)).rejected[0].path, '$["Postal code"]');
  assertEquals(await recordsOf("PLZ\n1\n", type, { titles: { zip: "PLZ" } }), [{ zip: 1 }]);
  for (const columns of [["n", "zip"], ["count", "Postal code"]]) {
    const file = await writeCsv(type, [{ zip: 1, n: 2 }], { columns });
    assertEquals(file, "count,Postal code\r\n2,1\r\n");
    assertEquals(await recordsOf(file, type, { columns }), [{ zip: 1, n: 2 }]);
  }
});

Deno.test("CSV reads and writes literals, hex and an enum's other name", async () => {
  const Size = Types.ENUM(["S", "unknown"], { other: "unknown" });
  const type = POJO({ k: LITERAL("sale"), v: LITERAL(1.5), ok: LITERAL(true), raw: Types.HEX, size: Size });
  const record = { k: "sale", v: 1.5, ok: true, raw: hex("00ff"), size: "S" };
  await assertBothWays(type, "k,v,ok,raw,size\nsale,1.5,true,00ff,S\n", [record]);
  assertEquals(await recordsOf("k;v;ok;raw;size\nSALE;1,5;WAHR;\\x00FF;s\nsale;1,50;1;0x00ff;XL\n", type), [
    record,
    { ...record, size: "unknown" },
  ]);
  const { rejected } = await readCsv(
    "k,v,ok,raw,size\nbuy,1.5,1,,S\nsale,2,1,,S\nsale,1.5,0,,S\nsale,1.5,1,f,S\n",
    type,
  );
  assertEquals(rejected.map((error) => error.path), ["$.k", "$.v", "$.ok", "$.raw"]);
});

Deno.test("A CSV cell of ANY_OF is the first option that its text fits", async () => {
  const type = POJO({ k: STRING, v: NULLABLE(ANY_OF(DOUBLE, LIST(INT), STRING)) });
  const records = [1.5, [1, 2], "x", null].map((v) => ({ k: "a", v }));
  await assertBothWays(type, "k,v\na,1.5\na,1;2\na,x\na,\n", records);
  await assertFault("k;v\na;1,234\n", type, "set decimalMark");
  assertEquals(await recordsOf("k;v\na;1,234\na;2,5\n", type), [{ k: "a", v: 1.234 }, { k: "a", v: 2.5 }]);
  await assertFault("v\nx\n", POJO({ v: ANY_OF(INT, Types.BOOLEAN) }), "ANY_OF");
});

Deno.test("CSV runs CHECKED on cells, elements and whole records", async () => {
  const Positive = CHECKED(INT, (n) => n > 0, "positive");
  const Row = POJO({ a: NULLABLE(Positive), b: LIST(Positive), c: INT });
  const type = CHECKED(Row, ({ c }) => c !== 9, "not nine");
  const { records, rejected } = await readCsv("a,b,c\n,1,1\n0,1,1\n1,1;0,1\n1,1,9\n", type);
  assertEquals([records, rejected.map((error) => error.path)], [[{ a: null, b: [1], c: 1 }], [
    "$.a",
    "$.b[1]",
    "$",
  ]]);
  await assertFault("c\n1\n9\n", CHECKED(POJO({ c: INT }), ({ c }) => c !== 9, "not nine"), "not nine");
  await assertRejects(() => writeCsv(type, [{ a: 0, b: [], c: 1 }]), TypeError, "positive");

  const broken = POJO({ a: CHECKED(INT, () => JSON.parse("{"), "never") });
  const { error } = await drain(
    decode([bytes("a\n1\n")], new CsvDeserializationSchema(broken), { onError: "skip" }),
  );
  assertEquals(error instanceof SyntaxError, true);
});

Deno.test("A RECORD takes its keys from a CSV header", async () => {
  const type = RECORD(NULLABLE(INT));
  await assertBothWays(type, "a,b\n1,\n,\n", [{ a: 1, b: null }, { a: null, b: null }]);
  assertEquals(await recordsOf("1,2\n", type, { columns: ["x", "y"] }), [{ x: 1, y: 2 }]);
  assertThrows(() => new CsvDeserializationSchema(type, { header: false }), TypeError, "header or columns");
  assertThrows(
    () => new CsvDeserializationSchema(type).deserialize(bytes("1,2")),
    Error,
    "header or columns",
  );
});

Deno.test("A POJO keeps or refuses the CSV columns that it does not name", async () => {
  const fields = { n: NAMED("count", INT) };
  await assertBothWays(POJO(fields, { rest: "keep" }), "count,x\n1,007\n", [{ n: 1, x: "007" }]);
  const strict = POJO(fields, { rest: "refuse" });
  await assertBothWays(strict, "count\n1\n", [{ n: 1 }]);
  assertEquals((await assertRefused("count,x\n1,2\n", strict, 'the column "x"')).path, "$.x");
  assertEquals(await assertFault("count,\n1,\n2,x\n", strict, "expected 1 cell"), [{ n: 1 }]);
});

Deno.test("CSV refuses, when a schema is made, the kinds that a cell cannot hold", () => {
  const Open = POJO({ a: INT }, { rest: "keep" });
  for (
    const type of [POJO({ v: RECORD(INT) }), POJO({ v: Open }), RECORD(RECORD(INT)), ANY_OF(INT, RECORD(INT))]
  ) {
    for (const Schema of [CsvDeserializationSchema, CsvSerializationSchema]) {
      assertStringIncludes(
        assertThrows(() => new Schema(type as TypeLike), TypeError).message,
        "cannot hold",
      );
    }
  }
});

Deno.test("a validator's object, or list of objects, is JSON in its cell", async () => {
  const Row = z.object({
    meta: z.object({ id: z.bigint() }).nullable(),
    tags: z.array(z.object({ n: z.int() })),
  });
  const rows = [{ meta: { id: 9007199254740993n }, tags: [{ n: 1 }, { n: 2 }] }, { meta: null, tags: [] }];
  assertEquals(await recordsOf(await writeCsv(Row, rows), Row), rows);
  await assertRejects(
    () => Array.fromAsync(decode(bytes("meta,tags\n{,[]\n"), new CsvDeserializationSchema(Row))),
    Error,
    "$.meta",
  );
});
