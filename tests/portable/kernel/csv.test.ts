// A CSV file gives the same records, errors and positions with the kernel as without it.
import { assertEquals } from "@std/assert";
import {
  CsvDeserializationSchema,
  type CsvReadingOptions,
  decode,
  Framing,
  JsonDeserializationSchema,
  type TypeInformation,
  Types,
} from "../../../mod.ts";
import { HAS_KERNEL, watchKernel, withoutKernel } from "../../support/kernel.ts";
import { bytes, cut, read, summary } from "../../support/streams.ts";

const { CHECKED, DOUBLE, GENERIC, INT, LIST, NULLABLE, POJO, STRING } = Types;
const Row = POJO({ text: NULLABLE(STRING), x: NULLABLE(DOUBLE) });
const rows = (count: number, spell: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => spell(n)).join("");

/** `found` is how many of the rows the kernel takes, when all come in one chunk. */
function testFile(
  name: string,
  input: string,
  found: number,
  type: TypeInformation = Row,
  options?: CsvReadingOptions,
) {
  const early = new CsvDeserializationSchema(type, options);
  Deno.test(`CSV with ${name}`, async () => {
    const outcome = async (schema: typeof early, size: number) =>
      summary(await read(cut(input, size), schema, { setAside: true }));
    let expected;
    {
      using _ = withoutKernel();
      expected = await outcome(early, input.length * 3);
    }
    // On Workers, the second schema has no generated code.
    for (const schema of [early, new CsvDeserializationSchema(type, options)]) {
      using kernel = watchKernel();
      assertEquals(await outcome(schema, input.length * 3), expected);
      assertEquals(kernel.found, HAS_KERNEL ? found : 0);
      for (const size of [7, 100]) assertEquals(await outcome(schema, size), expected);
    }
  });
}

testFile(
  "several batches",
  `x,more,text\r\n${rows(700, (n) => `${n},"1,2",é${"x".repeat(n % 40)}\r\n`)}`,
  700,
);
testFile("quotes and line breaks", 'text,x\n"a ""b""",1\r"c\r\nd\re\nf" ,2\n"",\n,3\n"é""",4\nlast,5', 4);
for (const [name, quote] of [["space", " "], ["tab", "\t"]]) {
  const input = 'a,b\np,q\nx,"y,z"\nx,"y",z\nx,",y"\n'.replaceAll('"', quote);
  const options = { delimiter: ",", quote, trim: true };
  testFile(
    `a ${name} for a quote, which is trimmed first`,
    input,
    0,
    POJO({ a: STRING, b: STRING }),
    options,
  );
}
testFile("a decimal mark that a later row proves", "text;x\na;1\nb;1.234\nc;2\nd;2,5\ne;1.234\nf;3,5\n", 6);
testFile("a first fraction, which is proof", 'text,x\na,0.5\nb,1.5\nc,"2,5"\n', 2);
testFile(
  "a date order that a later row proves",
  "on\n2026-01-31\n1/2/2026\n13/2/2026\n2/13/2026\n",
  4,
  POJO({ on: Types.LOCAL_DATE }),
);
testFile(
  "rows that are no records",
  "text,x\na,1\n\n# note\nb,2\ntext,x\n\ufeffc,3\nd,4\ne,5\nTotal,10\n",
  3,
  Row,
  { comment: "#" },
);
testFile(
  "bad rows, each of which costs only itself",
  'text,x\na\nb,1\nc,one\nd,2,3\ne,3\n"f"g,4\n\\N,5\nh,6\n',
  5,
);
testFile("padded cells", 'text, x\n a b , 1\n "c " ,2 \n', 2);
testFile("null literals", 'text,x\nNA,-9\na,-8\n"NA",NA\n', 3, Row, { nullLiteral: ["NA", "-9"] });
testFile("no type", "a,b\n1,2\n3,\n", 2, GENERIC);
testFile("rows as lists", "1,2\n3\n4,x,5\n", 3, LIST(INT), { delimiter: "," });
testFile("decimals", "d;n\n1,50;1\n-2,25;2\n0,00;3\n3,5;4\n", 3, POJO({ d: Types.DECIMAL(4, 2) }));

// The kernel maps 64 bytes a step and 4 KiB at a time, and sees 56 bytes ahead. These cells lie across all those edges.
const letters = (length: number) => "abcdefg".repeat(length).slice(0, length);
const SPELLINGS: Record<string, (text: string) => string> = {
  "plain text": (text) => text,
  "quoted text": (text) => `"${text}"`,
  "delimiters in quotes": (text) => `"${text},${text},"`,
  "doubled quotes": (text) => `"${text}""${text}"""`,
  "a quote in bare text": (text) => `x${text}"y"`,
  "line breaks in quotes": (text) => `"${text}\r\n${text}"`,
  "a tab in text": (text) => `x${text}\ty`,
  "text above ASCII": (text) => `${text}é${text}`,
};
for (const [name, spell] of Object.entries(SPELLINGS)) {
  const body = rows(150, (n) => `${n},${spell(letters(n))}${n % 3 ? "\n" : "\r\n"}`);
  testFile(`${name} of every length`, `x,text\n${body}`, 150);
}
testFile(
  "cells that are longer than the kernel maps",
  `text,x\n${rows(6, (n) => `"${"a,".repeat(2040 + n)}",1\n${letters(4090 + n)},2\nb,3\n`)}`,
  18,
);
const WIDE = Array.from({ length: 1000 }, (_, n) => `c${n}`);
testFile(
  "more cells than the tape holds",
  `${WIDE}\n${rows(170, (n) => `${WIDE.map(() => n % 10)}\n`)}`,
  170,
  POJO(Object.fromEntries(WIDE.map((name) => [name, INT]))),
);
for (const delimiter of ["\t", "|", " ", "-", "+"]) {
  const body = rows(50, (n) => `'a${delimiter}''${n}',${n}\n"b",'-1e+${n}'\n`.replaceAll(",", delimiter));
  const options = { delimiter, quote: "'" };
  testFile(`the delimiter ${JSON.stringify(delimiter)}`, `text${delimiter}x\n${body}`, 100, Row, options);
}
testFile("a sign for a quote", "text,x\n-a--b-,---1-\nc,-2-\nd,-3e--1-\n", 3, Row, { quote: "-" });
testFile("no quote", `text,x\n${rows(20, (n) => `"a,${n}\n`)}`, 20, Row, { quote: false });
testFile(
  "padding on only some cells",
  `text,x\n${rows(20, (n) => `a,${n}\nb c ,1\n d,\t2\n"e" ,3 \n`)}`,
  80,
  Row,
  { trim: true },
);
testFile("cells that begin as a null does", "text,x\nNB,-8\nNAB,-99\nnA,-9\nNA,-1e1\n", 4, Row, {
  nullLiteral: ["NA", "-9", "-999"],
});

const digits = (count: number) => "9876543210".repeat(3).slice(0, count);
const WITH_DOT = { decimalMark: "." } as const;
for (const exponent of ["", "e0", "E+7", "e-22", "e-100"]) {
  const spell = (whole: number, places: number) => `${digits(whole)}${places ? "." : ""}${digits(places)}`;
  const body = rows(21 * 21, (n) => `a,${n % 2 ? "-" : ""}${spell(1 + n % 21, n / 21 | 0)}${exponent}\n`);
  testFile(`floats of every length, as in 1.5${exponent}`, `text,x\n${body}`, 21 * 21, Row, WITH_DOT);
}
const ODD_NUMBERS = [
  ..."0 -0 -0.0 007 - . 1. .5 -.5 1.2.3 1.-2 --1 +1 1e e1 1e+ 1e1e1 1e1.5 1:2 1.2: 1/ 12345678x".split(" "),
  ..."1.12345678x 127 128 -128 2147483648 9007199254740992 9223372036854775807 9223372036854775808".split(
    " ",
  ),
  ..."18446744073709551615 18446744073709551617 1844674407370955161.5 3.5e38 0e99".split(" "),
  ...[1, 20, 70].map((zeros) => `0.${"0".repeat(zeros)}${digits(19)}`),
  ...Array.from({ length: 21 }, (_, n) => `${n % 2 ? "-" : ""}1${digits(n)}`),
];
for (const n of [Types.BYTE, INT, Types.SAFE_LONG, Types.LONG, Types.FLOAT, DOUBLE, Types.BIG_DEC]) {
  const body = ODD_NUMBERS.map((text) => `a,${text}\nb,"${text}"\n`).join("");
  testFile(`odd numbers as ${n}`, `text,n\n${body}`, 2 * ODD_NUMBERS.length, POJO({ n }), WITH_DOT);
}

Deno.test("a field that a CSV row lacks has nothing of an earlier file", async () => {
  const recordsOf = async (type: TypeInformation, text: string) =>
    (await read([text], new CsvDeserializationSchema(type, { delimiter: "," }))).records;
  const byName = POJO({ a: INT, b: Types.OPTIONAL(INT, 0) });
  await recordsOf(byName, `a,b\n${"1,2\n".repeat(100)}`);
  assertEquals(await recordsOf(byName, `a,c\n${"3,4\n".repeat(100)}`), Array(100).fill({ a: 3, b: 0 }));
  const byPosition = Types.TUPLE(INT, Types.OPTIONAL(INT, 0));
  await recordsOf(byPosition, "1,2\n".repeat(100));
  const tuples = await recordsOf(byPosition, "3\n".repeat(100));
  assertEquals(tuples.map((tuple) => ({ ...tuple as object })), Array(100).fill({ f0: 3, f1: 0 }));
});

Deno.test("a test on a CSV cell runs once a row, and neither past a bad cell nor past the end", async () => {
  const seen: number[] = [];
  const type = POJO({ a: INT, n: CHECKED(INT, (n) => seen.push(n) > 0 && n !== 2, "not 2") });
  const schema = new CsvDeserializationSchema(type, { isEndOfStream: ({ n }) => n === 4 });
  const { records } = await read(["a,n\n0,1\n0,2\nx,3\n0,4\n0,5\n"], schema, { setAside: true });
  assertEquals([records, seen], [[{ a: 0, n: 1 }], [1, 2, 4]]);
});

Deno.test("a CSV file that a callback reads in the middle of another spoils neither", async () => {
  const inner = new CsvDeserializationSchema(Row);
  const message = bytes(`text,x\n${rows(200, (n) => `inner,${n}\n`)}`);
  const texts = new Set<unknown>();
  const readInner = () => inner.collect(message, { collect: ({ text }) => texts.add(text) });
  const outer = new CsvDeserializationSchema(Row, { isEndOfStream: () => (readInner(), false) });
  const records = await Array.fromAsync(
    decode(bytes(`text,x\n${rows(3, (n) => `outer ${n},${n}\n`)}`), outer),
  );
  assertEquals([records, [...texts]], [[0, 1, 2].map((x) => ({ text: `outer ${x}`, x })), ["inner"]]);

  using kernel = watchKernel();
  readInner();
  assertEquals(kernel.decoded, HAS_KERNEL ? 200 : 0);
});

Deno.test("the CSV kernel serves only its own schema's framing", async () => {
  const csv = new CsvDeserializationSchema(LIST(STRING), { delimiter: "," });
  assertEquals((await read(["a,b\nc\n"], csv, { framing: Framing.lines() })).records, [["a", "b"], ["c"]]);
  const json = new JsonDeserializationSchema(LIST(INT));
  assertEquals((await read(["[1]\n[2]\n"], json, { framing: csv.framing })).records, [[1], [2]]);
});

Deno.test("CSV reads every day of a leap year and of a century's first year as `Date` does", async () => {
  const texts = ["1900", "2000", "2024"].flatMap((year) =>
    Array.from({ length: 366 }, (_, day) => new Date(Date.parse(year) + day * 86_523_401).toISOString())
  ).flatMap((text) => [text, text.slice(0, 10), `${text.slice(0, 19)}Z`]);
  const missing = [
    "1900-02-29",
    "2026-04-31",
    "2026-06-31",
    "2026-09-31",
    "2026-11-31",
    "2026-13-01",
    "2026-01-00",
  ];
  const schema = new CsvDeserializationSchema(POJO({ on: Types.DATE }));
  const { records, rejected } = await read([["on", ...texts, ...missing, ""].join("\n")], schema, {
    setAside: true,
  });
  assertEquals([records, rejected.length], [texts.map((text) => ({ on: new Date(text) })), missing.length]);
});
