// Files as people and programs save them.
import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { CsvDeserializationSchema, decode, Row, Tuple2, Types } from "../../../mod.ts";
import { concat, drain, hex, source } from "../../support/streams.ts";
import { assertRefused, readCsv, recordsOf, utf16 } from "./reading.ts";

const { STRING, INT, DOUBLE, POJO, OPTIONAL, NULLABLE, GENERIC } = Types;
const Person = POJO({ firstName: STRING, age: INT });
const people = [{ firstName: "Zoë", age: 35 }, { firstName: "Bo, Jr.", age: 7 }];

const SAVED: Record<string, string> = {
  "clean": 'firstName,age\nZoë,35\n"Bo, Jr.",7\n',
  "CRLF and no last line end": 'firstName,age\r\nZoë,35\r\n"Bo, Jr.",7',
  "CR": 'firstName,age\rZoë,35\r"Bo, Jr.",7\r',
  "mixed line ends": 'firstName,age\r\nZoë,35\n"Bo, Jr.",7\r',
  "a BOM before a quote": '\ufeff"firstName",age\nZoë,35\n"Bo, Jr.",7\n',
  "semicolons": "firstName;age\nZoë;35\nBo, Jr.;7\n",
  "tabs": "firstName\tage\nZoë\t35\nBo, Jr.\t7\n",
  "pipes": "firstName|age\nZoë|35\nBo, Jr.|7\n",
  "a sep= line": "\ufeffsep=^\r\nfirstName^age\r\nZoë^35\r\nBo, Jr.^7\r\n",
  "a quoted sep= line": '"sep=;"\nfirstName;age\nZoë;35\nBo, Jr.;7\n',
  "a padded title": "Our people;\n;\nfirstName;age\nZoë;35\nBo, Jr.;7\n",
  "a bare title": "Our people\nfirstName;age\nZoë;35\nBo, Jr.;7\n",
  "notes": '# Exported: 1 May, 2026\n# Source: here\nfirstName,age\nZoë,35\n"Bo, Jr.",7\n',
  "a Markdown fence": '```csv\nfirstName,age\nZoë,35\n"Bo, Jr.",7\n```\n',
  "empty rows": '\nfirstName,age\n\nZoë,35\n,\n  \n"Bo, Jr.",7\n,,,\n\n',
  "trailing empty columns": 'firstName,age,,\nZoë,35,,\n"Bo, Jr.",7\n',
  "a delimiter after each record": 'firstName,age\nZoë,35,\n"Bo, Jr.",7,\n',
  "every cell quoted": '"firstName","age"\n"Zoë","35"\n"",""\n"Bo, Jr.","7"\n',
  "a space after each delimiter": 'age, firstName\n35, Zoë\n7, "Bo, Jr."\n',
  "aligned columns": "firstName | age\nZoë       |  35\nBo, Jr.   |   7\n",
  "spaces after the titles": 'firstName ,age \nZoë,35\n"Bo, Jr.",7\n',
};

for (const [name, input] of Object.entries(SAVED)) {
  Deno.test(`CSV reads a file with ${name}, typed and untyped`, async () => {
    assertEquals(await recordsOf(input, Person), people);
    assertEquals(await recordsOf(input, GENERIC), people.map((each) => ({ ...each, age: `${each.age}` })));
  });
}

Deno.test("CSV matches a header in any case, spacing and order, among other columns and titles", async () => {
  for (
    const input of [
      'FIRST NAME,Age\nZoë,35\n"Bo, Jr.",7\n',
      ',age,x,first_name,x\n0,35,a,Zoë,b\n1,7,,"Bo, Jr.",\n',
      '"Our" people, 2026\nAge,mixed\nfirstName;age\nZoë;35\nBo, Jr.;7\n',
      'firstName;age;"a,b,c";d,e,f,g\nZoë;35;;\nBo, Jr.;7;;\n',
      'firstName,age,\nZoë,35,a note in the margin\n"Bo, Jr.",7,\n',
    ]
  ) assertEquals(await recordsOf(input, Person), people);
  const Cased = POJO({ a: INT, A: INT });
  assertEquals(await recordsOf("A,a\n1,2\n", Cased), [{ a: 2, A: 1 }]);
});

Deno.test("CSV gives nothing for an empty file or a header alone", async () => {
  for (const input of ["", "\n", "\ufeff", "firstName,age", "firstName,age\r\n"]) {
    assertEquals(await recordsOf(input, Person), []);
    assertEquals(await recordsOf(input, GENERIC), []);
  }
});

Deno.test("CSV names a missing or repeated column, and the option that settles it", async () => {
  const error = await assertRefused("Title\n\nfirstName,years\nAnn,3\n", Person, 'lacks "age"');
  assertEquals([error.code, error.path, error.line, error.offset], ["invalid", "$.age", 3, 7]);
  assertStringIncludes(error.message, "titles");
  const renamed = await recordsOf("firstName,Years\nAnn,3\n", Person, { titles: { age: "years" } });
  assertEquals(renamed, [{ firstName: "Ann", age: 3 }]);
  await assertRefused("Ann,3\nBo,4\n", Person, "header to false");
  await assertRefused("age,firstName,age\n1,Ann,2\n", Person, 'two columns for "age"');
});

Deno.test("CSV gives up on a header without waiting for the end of the source", async () => {
  const schema = new CsvDeserializationSchema(POJO({ a: INT, b: INT, c: INT }));
  for (const input of ["a,b,x\n", "1,2,3\n".repeat(101)]) {
    const { error } = await drain(decode(source([input], "stay open").stream, schema));
    assertEquals([error?.code, error?.line], ["invalid", 1]);
  }
});

Deno.test("CSV delivers a record at its last byte, even a CR", async () => {
  for (const type of [POJO({ a: STRING }), GENERIC]) {
    const reader = decode(source(["a\rx\r"], "stay open").stream, new CsvDeserializationSchema(type))
      .getReader();
    assertEquals((await reader.read()).value, { a: "x" });
    await reader.cancel();
  }
});

Deno.test("CSV fills in the columns that a file lacks, where the type allows", async () => {
  const type = POJO({ a: INT, b: OPTIONAL(INT), c: OPTIONAL(STRING, "none") });
  assertEquals(await recordsOf("a\n1\n", type), [{ a: 1, c: "none" }]);
  assertEquals(await recordsOf("1\n1;2\n1;2;x\n", type, { header: false }), [
    { a: 1, c: "none" },
    { a: 1, b: 2, c: "none" },
    { a: 1, b: 2, c: "x" },
  ]);
});

Deno.test("CSV takes a single column's line as one cell", async () => {
  assertEquals(await recordsOf("price\n1,5\n", POJO({ price: DOUBLE })), [{ price: 1.5 }]);
  assertEquals(await recordsOf("1\n2\n", INT), [1, 2]);
  assertEquals(await recordsOf("```\na\nx\n```", POJO({ a: STRING })), [{ a: "x" }]);
  assertEquals(await recordsOf("a\n```", POJO({ a: STRING })), [{ a: "```" }]);
});

Deno.test("CSV reads tuples, rows and lists by position", async () => {
  const Pair = Types.TUPLE(STRING, INT);
  assertEquals(await recordsOf("Lee, Ann;3\n", Pair), [new Tuple2("Lee, Ann", 3)]);
  assertEquals(await recordsOf("Title\nwho,n\nAnn,3\n", Pair, { header: true }), [new Tuple2("Ann", 3)]);
  assertEquals(await recordsOf("a\tb\n\n1\n", Types.LIST(STRING)), [["a", "b"], ["1"]]);
  assertEquals(await recordsOf("a,b\n", GENERIC, { header: false }), [["a", "b"]]);
  const Named = Types.ROW_NAMED({ who: STRING, n: INT });
  for (const input of ["Ann,3\n", "N,Who\n3,Ann\n"]) {
    assertEquals(await recordsOf(input, Named), [Row.named({ who: "Ann", n: 3 })]);
  }
  const { records, rejected } = await readCsv("who;n\nAnn;3\n", Pair);
  assertEquals(records, [new Tuple2("Ann", 3)]);
  assertStringIncludes(rejected[0].message, "set header to true");
});

Deno.test("CSV asks for the delimiter where a first record has two readings", async () => {
  const type = Types.TUPLE(DOUBLE, STRING);
  await assertRefused("1,5;x\n", type, "set delimiter");
  assertEquals(await recordsOf("1,5;x\n", type, { delimiter: ";" }), [new Tuple2(1.5, "x")]);
});

Deno.test("CSV keeps a headerless row of empty cells only if the type can hold it", async () => {
  const maybe = Types.TUPLE(NULLABLE(INT), NULLABLE(INT));
  assertEquals(
    await recordsOf(",\n1,\n,\n", maybe),
    [[null, null], [1, null], [null, null]].map(([a, b]) => new Tuple2(a, b)),
  );
  assertEquals(await recordsOf(",\n1,2\n,\n", Types.TUPLE(INT, INT)), [new Tuple2(1, 2)]);
});

Deno.test("CSV's columns option gives the order, with or without a header", async () => {
  const columns = ["age", "", "firstName"];
  const ann = [{ firstName: "Ann", age: 3 }];
  assertEquals(await recordsOf("3,x,Ann\n", Person, { columns }), ann);
  assertEquals(await recordsOf("age,,firstName\n3,x,Ann\n", Person, { columns }), ann);
  assertEquals(await recordsOf("Alter;x;Name\n3;x;Ann\n", Person, { columns, header: true }), ann);
  assertEquals(await recordsOf("3,x,Ann\n", GENERIC, { columns }), [{ firstName: "Ann", age: "3" }]);
});

Deno.test("Untyped CSV keeps every column, whatever its title", async () => {
  const [record] = await recordsOf(",a,a,a_3,__proto__\n1,2,3,4,5\n", GENERIC);
  assertEquals(Object.entries(record as object), [["_1", "1"], ["a", "2"], ["a_3_3", "3"], ["a_3", "4"], [
    "__proto__",
    "5",
  ]]);
});

Deno.test("Untyped CSV asks for skipRows where a title cannot be told from a header", async () => {
  for (const input of ["n\n1\n", "n,\n1,\n", "# Source: here\nn\n1\n", "n\n\n1\n"]) {
    assertEquals(await recordsOf(input, GENERIC), [{ n: "1" }]);
  }
  assertEquals(await recordsOf("Report,\nMay,\nBy us,\na,b\n1,2\n", GENERIC), [{ a: "1", b: "2" }]);
  for (const title of ["Our report\n", 'Our report\n""']) {
    await assertRefused(`${title}\nn\n1\n`, GENERIC, "skipRows");
  }
  await assertRefused("tags\na;b\nc;d\n", GENERIC, "skipRows");
  assertEquals(await recordsOf("tags\na;b\n", GENERIC, { skipRows: 0 }), [{ tags: "a;b" }]);
  assertEquals(await recordsOf("tags\na;b\nc;d\n", GENERIC, { skipRows: 1 }), [{ a: "c", b: "d" }]);
  const { records, rejected } = await readCsv("Exported,today,\na,b,c\n", GENERIC);
  assertEquals(records, []);
  assertStringIncludes(rejected[0].message, "skipRows");
});

Deno.test("CSV takes other quotes, escapes and comments", async () => {
  const options = { quote: "'", escape: "\\", comment: "#", nullLiteral: "\\N" };
  const type = POJO({ a: NULLABLE(STRING), b: STRING });
  const input = "# it's\na,b\n'x,\\'y',\"\n#,'\n\\N,a\\\nb\n\\\\N,\\t#\n";
  const { records, contexts } = await readCsv(input, type, options);
  assertEquals(records, [{ a: "x,'y", b: '"' }, { a: null, b: "a\nb" }, { a: "\\N", b: "\t#" }]);
  assertEquals(contexts.map((context) => context.line), [3, 5, 7]);
});

Deno.test("CSV reads the encoding that the option or the Content-Type names", async () => {
  const latin = concat("firstName;age\nZo", hex("eb"), ";35\nBo, Jr.;7\n");
  assertEquals(await recordsOf(latin, Person, { encoding: "windows-1252" }), people);
  const text = '\ufeffsep=\t\r\nfirstName\tage\r\nZoë\t35\r\n"Bo, Jr."\t7\r\n';
  assertEquals(await recordsOf(utf16(text), Person, { encoding: "utf-16le" }), people);
  assertEquals(await recordsOf(utf16(text, false), Person, { encoding: "utf-16be" }), people);
  // The bytes of these two characters are a line feed, a comma and a quote.
  assertEquals(await recordsOf(utf16("a\n\u0a2c\u220a"), GENERIC, { encoding: "utf-16le" }), [{
    a: "\u0a2c\u220a",
  }]);
  const japanese = concat("a,b\n", hex("955c 837c"), ",x\n");
  assertEquals(await recordsOf(japanese, GENERIC, { encoding: "shift_jis" }), [{ a: "表ポ", b: "x" }]);

  const served = (charset: string, encoding?: string) => {
    const headers = { "content-type": `text/csv; charset="${charset}"` };
    return drain(
      decode(
        new Response(latin as BodyInit, { headers }),
        new CsvDeserializationSchema(Person, { encoding }),
      ),
    );
  };
  assertEquals((await served("ISO-8859-1")).records, people);
  assertEquals((await served("utf-8", "latin1")).records, people);
  assertEquals((await served("klingon")).error?.code, "unsupported");
});

Deno.test("CSV names the encoding option for bytes of another encoding", async () => {
  const { records, rejected } = await readCsv(concat("firstName,age\nZo", hex("eb"), ",35\nBo,7\n"), Person);
  assertEquals([records.length, rejected[0].code, rejected[0].line], [1, "malformed", 2]);
  assertStringIncludes(rejected[0].message, "set encoding");
  for (const input of [utf16("\ufeffa,b\n1,2\n"), utf16("a,b\n1,2\n"), concat(hex("e4"), ",b\n1,2\n")]) {
    await assertRefused(input, GENERIC, "set encoding");
  }
  await assertRefused(utf16("\ufeffa\n1\n", false), GENERIC, "set encoding", { encoding: "utf-16le" });
  await assertRefused("\ufeffa\né\n", GENERIC, "set encoding", { encoding: "windows-1252" });
  await assertRefused("a|b\n1|2\n", GENERIC, "convert the file", { encoding: "shift_jis" });
  const cut = await assertRefused(utf16("a,b\n1,2").subarray(0, -1), GENERIC, "ended", {
    encoding: "utf-16le",
  });
  assertEquals(cut.code, "truncated");
});

Deno.test("CsvDeserializationSchema refuses types and options that cannot work", () => {
  const refuses = (type: typeof GENERIC, options: object, mention: string) =>
    assertThrows(() => new CsvDeserializationSchema(type, options), TypeError, mention);
  refuses(POJO({ m: Types.MAP(STRING, INT) }), {}, "field m");
  refuses(POJO({ a: POJO({ b: Types.LIST(INT) }) }), {}, "field a");
  refuses(Person, { delimiter: "||" }, "delimiter");
  refuses(Person, { delimiter: '"' }, "must differ");
  refuses(Person, { encoding: "klingon" }, "encoding");
  refuses(Person, { columns: ["age"] }, "firstName");
  refuses(Person, { dateOrder: "ymd" }, "dateOrder");
});

Deno.test("CSV passes over a statement's summary that names fields beside their values", async () => {
  const input = "Date;31.01.2026\nAmount;-12,50\n\nDate;Text;Amount\n13.01.2026;Rent;1,5\n";
  const type = POJO({ date: STRING, text: STRING, amount: DOUBLE });
  assertEquals(await recordsOf(input, type), [{ date: "13.01.2026", text: "Rent", amount: 1.5 }]);
  await assertRefused("Date,Text,2026\nx,y,1\n", type, 'lacks "amount"');
});

Deno.test("CSV passes over a repeated header, unless it could be a record", async () => {
  const input = '\ufefffirstName,age\nZoë,35\n\ufefffirstName,age\n"Bo, Jr.",7\nfirstName,age';
  assertEquals(await recordsOf(input, Person), people);
  assertEquals(await recordsOf("a,b\na,b\n", GENERIC), [{ a: "a", b: "b" }]);
});
