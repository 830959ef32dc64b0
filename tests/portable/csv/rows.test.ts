// Which rows are records: titles, headers that come again, empty rows and nulls.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { CsvDeserializationSchema, decode, type TypeLike, Types } from "../../../mod.ts";
import { bytes, cut } from "../../support/streams.ts";
import { assertFault, assertRefused, readCsv, recordsOf, utf16 } from "./reading.ts";

const { STRING, INT, POJO, NULLABLE, OPTIONAL, GENERIC } = Types;
const Person = POJO({ name: STRING, age: INT });
const Trip = POJO({ from: STRING, to: STRING });
const Note = POJO({ a: STRING, b: NULLABLE(STRING) });

Deno.test("A CSV row as full as the header is no title", async () => {
  const error = await assertRefused("name,years\nAnn,3\nname,age\nCy,5\n", Person, 'lacks "age"');
  assertStringIncludes(error.message, "skipRows");
  await assertRefused("Ann,3\n\nname,age\nCy,5\n", Person, "line 1 is too full");
  await assertRefused("name,years\nAnn,3\nname,age,city\nCy,5,Rome\n", Person, "line 1 is too full");
  await assertRefused("name;years\nAnn;3\nname,age\nCy,5\n", Person, "line 1 is too full");
  assertEquals((await recordsOf("Name,Ann\nBank,Us\n\nname,age,city\nCy,5,Rome\n", Person)).length, 1);
  await assertRefused("who\nAnn\nname\nCy\n", POJO({ name: STRING }), "skipRows");
  assertEquals(await recordsOf('Our people\n""\nname\nCy\n', POJO({ name: STRING })), [{ name: "Cy" }]);
  assertEquals(await recordsOf("Ann,3\nname,age\nCy,5\n", Person, { skipRows: 1 }), [{ name: "Cy", age: 5 }]);
});

Deno.test("A second CSV header in another order ends the stream", async () => {
  const cases: [TypeLike, string][] = [
    [Trip, "from,to\nA,B\nto,from\nD,C\n"],
    [Trip, 'from,to\nA,B\n\ufeff"To","From"\nD,C\n'],
    [Trip, 'from,to\nA,B\n"to","from"\n"D","C"\n'],
    [Trip, "from,to\nA,B\n\ufeffto,via\nD,C\n"],
    [Trip, "from,to,x\nA,B,1\nTO,FROM,y\nD,C,2\n"],
    [GENERIC, "from,to\nA,B\nto,from\nD,C\n"],
    [POJO({ a: INT, b: INT }), ",a,b\n0,1,2\n,b,a\n0,4,3\n"],
  ];
  for (const [type, input] of cases) {
    for (
      const { records, error } of [
        await readCsv(input, type),
        await readCsv(utf16(input), type, { encoding: "utf-16le" }),
      ]
    ) {
      assertEquals([records.length, error?.line], [1, 3], input);
      assertStringIncludes(error!.message, "another order");
    }
  }
  assertEquals((await recordsOf('from,to\nto,to\nto,B\n"to",from\n', Trip)).length, 3);
  assertEquals(await recordsOf('from,to\n"to"," from"\n', Trip), [{ from: "to", to: " from" }]);
  assertEquals((await recordsOf("0,1\n1,0\n0,1\n", GENERIC)).length, 2);
});

Deno.test("The byte-order marks of joined CSV files never end up in a value", async () => {
  const trips = [{ from: "A", to: "B" }, { from: "C", to: "D" }];
  for (const second of ["\ufefffrom,to\nC,D", '\ufeff\ufeff"from","to"\r\nC,D', '\ufeff"C",D\n\ufeff']) {
    const input = `\ufefffrom,to\nA,B\n${second}`;
    for (const type of [Trip, GENERIC]) {
      assertEquals(await recordsOf(input, type), trips);
      assertEquals(await recordsOf(utf16(input), type, { encoding: "utf-16le" }), trips);
    }
  }
  assertEquals(await recordsOf("A,B\n\ufeffC,D\n", Trip, { header: false }), trips);
  assertEquals(await assertFault("to\nA\ufeffto\nB\n", POJO({ to: STRING }), "byte-order mark"), [{
    to: "B",
  }]);
});

Deno.test("An empty CSV row is a record where the type has a null for it", async () => {
  const input = "a,b\n1,2\n,\n\n3,4\n";
  const maybe = NULLABLE(INT);
  assertEquals(await recordsOf(input, POJO({ a: maybe, b: maybe })), [{ a: 1, b: 2 }, { a: null, b: null }, {
    a: 3,
    b: 4,
  }]);
  assertEquals(await recordsOf(input, POJO({ a: OPTIONAL(INT) })), [{ a: 1 }, {}, { a: 3 }]);
  for (const type of [POJO({ a: INT, b: maybe }), Note, GENERIC]) {
    assertEquals((await recordsOf(input, type)).length, 2);
  }

  const One = POJO({ a: maybe });
  assertEquals(await recordsOf("a\r\n\r\n1\r\n\r\n", One), [{ a: null }, { a: 1 }, { a: null }]);
  assertEquals(await recordsOf("\n1\n", One, { header: false }), [{ a: null }, { a: 1 }]);
  assertEquals(new CsvDeserializationSchema(One).deserialize(bytes("")), { a: null });
  assertEquals(await recordsOf('a\n\n \n""\n', POJO({ a: STRING })), [{ a: "" }]);
  assertEquals(await recordsOf("a\n\n \n", POJO({ a: NULLABLE(STRING) })), [{ a: null }, { a: " " }]);
});

Deno.test("Empty quotes in CSV are empty text, though every cell has them", async () => {
  const type = POJO({ a: NULLABLE(STRING), b: NULLABLE(STRING) });
  assertEquals(await recordsOf('"a","b"\n"","z"\n"",""\n', type), [{ a: "", b: "z" }, { a: "", b: "" }]);
});

Deno.test("CSV takes a database's \\N for null only if nullLiteral says so, and never for text", async () => {
  for (const options of [{}, { escape: "\\" }]) {
    await assertFault("a,b\nx,\\N\n", Note, "set nullLiteral", options);
  }
  await assertFault("a,b\n\\N,x\n", Note, "set nullLiteral", { escape: "\\" });
  assertEquals(await recordsOf('a,b\n\\N,"\\N"\n', Note), [{ a: "\\N", b: "\\N" }]);
  const input = "a,b\nx,\\N\nx,NULL\nx,\nx,NU\n";
  const column = async (nullLiteral: string[]) =>
    (await readCsv(input, Note, { nullLiteral })).records.map((record) => record.b);
  assertEquals(await column(["\\N", "NULL"]), [null, null, "", "NU"]);
  assertEquals(await column(["NULL", ""]), ["\\N", null, null, "NU"]);
  assertEquals(await column([]), ["\\N", "NULL", null, "NU"]);
});

Deno.test("CSV reads a database's escaped control characters", async () => {
  const records = await recordsOf("a,b\n\\b\\f\\v\\0\\Z,\\n\\r\\t\\\\\n", Note, { escape: "\\" });
  assertEquals(records, [{ a: "\b\f\v\0\x1a", b: "\n\r\t\\" }]);
});

Deno.test("Untyped CSV does not take the header of one column for a title", async () => {
  for (
    const input of [
      "Q1: colour\nred\nblue\n",
      "# of items\n3\n4\n",
      "Full name\nSmith, John\nDoe, Jane\n",
      "Full name\nSmith,John\nDoe,Jane\n",
      "Full name\n\nSmith, John\nDoe, Jane\n",
      "Address\nMain St, Springfield\nElm St, 12\n",
      "Q1: colour\nred, blue\ngreen, 5\n",
      "Unit price\n1,5\n2,5\n",
    ]
  ) await assertRefused(input, GENERIC, "set skipRows");
  assertEquals(await recordsOf("Q1: colour\nred\n", GENERIC, { skipRows: 0 }), [{ "Q1: colour": "red" }]);
  assertEquals(await recordsOf("Exported: today\nBy: us\n\na,b\nx,y\n", GENERIC), [{ a: "x", b: "y" }]);
});

Deno.test("Untyped CSV lets the rows decide between two delimiters, or asks", async () => {
  const input = "Name;Price,EUR\nBolt;1,50\n";
  await assertRefused(input, GENERIC, "set delimiter");
  assertEquals(await recordsOf(`${input}Nut;2\n`, GENERIC), [
    { Name: "Bolt", "Price,EUR": "1,50" },
    { Name: "Nut", "Price,EUR": "2" },
  ]);
  assertEquals(await recordsOf("Name\tPrice, EUR\nBolt\t1,50\n", GENERIC), [{
    Name: "Bolt",
    "Price, EUR": "1,50",
  }]);
  assertEquals(await recordsOf("a|b|c,d\n1,2\n", GENERIC), [{ "a|b|c": "1", d: "2" }]);
});

Deno.test("CSV counts every row that it passes over", async () => {
  const cases: [TypeLike, string, number][] = [
    [Person, "name,age\nAnn,3\n", 0],
    [Person, "sep=,\nOur people\n\nname,age\n,\nAnn,3\n# a note\nname,age\n\nTotal,3\n", 8],
    [GENERIC, "Our people\nname,age\nAnn,3\n", 1],
    [GENERIC, "Our people,\nMay,\nname,age\nAnn,3\n", 2],
    [GENERIC, "name\nAnn\n", 0],
    [GENERIC, "```\nname\nAnn\n```", 2],
  ];
  for (const [type, input, skipped] of cases) {
    const stream = decode(
      cut(input, 3),
      new CsvDeserializationSchema(type, { totals: "skip", comment: "#" }),
    );
    assertEquals([(await Array.fromAsync(stream)).length, stream.stats.skipped], [1, skipped], input);
  }
});
