import { assertEquals, assertStringIncludes } from "@std/assert";
import { type CsvReadingOptions, Tuple2, type TypeInformation, Types } from "../../../mod.ts";
import { readCsv, recordsOf } from "./reading.ts";

const { STRING, INT, LONG, DOUBLE, BOOLEAN, LOCAL_DATE, POJO, NULLABLE, OPTIONAL, LIST } = Types;

class Refusal {
  readonly mention: string;
  constructor(mention: string) {
    this.mention = mention;
  }
}
const refused = (mention = "") => new Refusal(mention);
const day = (iso: string) => Temporal.PlainDate.from(iso);

/** Reads the cells as one column of a file, so that each may learn from the others. */
async function assertColumn(
  type: TypeInformation,
  cells: [string, unknown][],
  { delimiter = ",", ...options }: CsvReadingOptions = {},
): Promise<void> {
  const rows = cells.map(([cell]) => `x${delimiter}${cell.includes(delimiter) ? `"${cell}"` : cell}\n`);
  const input = `k${delimiter}v\n${rows.join("")}`;
  const { records, rejected, error } = await readCsv(input, POJO({ v: type }), options);
  assertEquals(error, undefined);
  for (const [i, [cell, expected]] of cells.entries()) {
    const refusal = rejected.find(({ line }) => line === i + 2);
    if (expected instanceof Refusal) {
      assertEquals(refusal?.code, "invalid", cell);
      assertStringIncludes(refusal!.message, expected.mention);
    } else {
      assertEquals([refusal?.message, records.shift()?.v], [undefined, expected], cell);
    }
  }
}

/** Reads each cell in a file of its own. */
async function assertEach(type: TypeInformation, cells: [string, unknown][], options?: CsvReadingOptions) {
  for (const cell of cells) await assertColumn(type, [cell], options);
}

Deno.test("CSV reads a number that has one reading", async () => {
  for (const delimiter of [",", ";"]) {
    await assertEach(DOUBLE, [
      [" 12.5 ", 12.5],
      ["12,5", 12.5],
      ["0,125", 0.125],
      ["1234.567", 1234.567],
      ["1,234.5", 1234.5],
      ["1.234,5", 1234.5],
      ["1\u202f234,5", 1234.5],
      ["1’234.5", 1234.5],
      ["1,234,567", 1234567],
      ["12,34,567.5", 1234567.5],
      ["1,234E+03", 1234],
      ["\u22120.5", -0.5],
      ["(1,234.50)", -1234.5],
      ["12.5-", -12.5],
      ["１２．５", 12.5],
      [".5", 0.5],
      ["-inf", -Infinity],
      ["nan", NaN],
      ...["1,23,4", "1.2.3", "1 2", "1,234.567,8", "10²", "0x10", "-", ".", "(-1)", "1e999"]
        .map((cell): [string, unknown] => [cell, refused()]),
      ["$5", refused("unit")],
      ["5%", refused("unit")],
      ["N/A", refused("nullLiteral")],
    ], { delimiter });
  }
});

Deno.test("CSV asks for decimalMark where a number has two readings", async () => {
  await assertEach(DOUBLE, [["1,234", refused("1234 or 1.234: set decimalMark")], ["1.234", 1.234]]);
  await assertEach(DOUBLE, [["1,234", refused("decimalMark")], ["1.234", refused("decimalMark")]], {
    delimiter: ";",
  });
  await assertEach(DOUBLE, [["1,234", 1.234], ["1.234", 1234], ["1.5", refused("decimalMark")]], {
    decimalMark: ",",
  });
  await assertEach(DOUBLE, [["1,234", 1234], ["1.234", 1.234]], { decimalMark: ".", delimiter: ";" });
});

Deno.test("CSV never rounds or wraps a whole number", async () => {
  await assertEach(INT, [
    ["1,234", 1234],
    ["1,000", refused("decimalMark")],
    ["12.0", 12],
    ["-0", 0],
    ["1e+05", 100_000],
    ["-2147483648", -2147483648],
    ["2147483648", refused()],
    ["1.234", refused("decimalMark")],
    ["1.000", refused("decimalMark")],
    ["1,5", refused()],
  ]);
  await assertEach(INT, [["1.234", 1234], ["1.000", refused("decimalMark")]], { delimiter: ";" });
  await assertEach(LONG, [["9 007 199 254 740 993", 9007199254740993n], [
    "1.23457E+11",
    refused("spreadsheet"),
  ]]);
  await assertEach(Types.DECIMAL(6, 2), [["1.234,5", "1234.50"], ["1.005", refused()], [
    "12345.00",
    refused(),
  ]]);
  await assertEach(Types.BIG_DEC, [["1,50", "1.50"], ["007.0", "7.0"]]);
});

Deno.test("CSV reads a date that has one reading", async () => {
  const spellings = [
    "2026-01-31",
    "2026/1/31",
    "20260131",
    "31/01/2026",
    "1/31/2026",
    "31.01.2026",
    "31. 1. 2026",
    "31-Jan-2026",
    "January 31st, 2026",
    "Sat, 31 Jan 2026",
    "Saturday, Jan. 31, 2026",
    "2026-01-31 00:00:00",
  ];
  await assertEach(LOCAL_DATE, spellings.map((cell) => [cell, day("2026-01-31")]));
  await assertEach(LOCAL_DATE, [
    ["2024-02-29", day("2024-02-29")],
    ["2026-02-29", refused("no such day")],
    ["03/04/2026", refused("set dateOrder")],
    ["31/01/26", refused("four digits")],
    ["46053", refused("serial number")],
    ...["before 2026-01-02", "Feb 3 March 2026", "2026th-1-2", "2026-1-2026"].map((
      cell,
    ): [string, unknown] => [cell, refused()]),
  ]);
  await assertEach(Types.LOCAL_DATE_TIME, [
    ["1/31/2026 3:04 PM", Temporal.PlainDateTime.from("2026-01-31T15:04")],
    ["2026-01 02:03:04:05", refused()],
  ]);
  await assertEach(Types.DATE, [
    ["10/Oct/2026:13:55:36 -0700", new Date("2026-10-10T20:55:36Z")],
    ["2026-01-31 10:00", refused("time zone")],
  ]);
});

Deno.test("CSV reads booleans and enums in any case", async () => {
  await assertColumn(BOOLEAN, [
    ["TRUE", true],
    [" False", false],
    ["Yes", true],
    ["0", false],
    ["WAHR", true],
    ["2", refused()],
  ]);
  await assertColumn(Types.ENUM(["open", "mB", "MB", "café"]), [
    [" OPEN ", "open"],
    ["mB", "mB"],
    ["mb", refused()],
    ["Cafe\u0301", "café"],
    ["opened", refused()],
  ]);
});

Deno.test("An empty CSV cell is null or absent where the type allows, and never 0", async () => {
  const types: TypeInformation[] = [INT, DOUBLE, LONG, BOOLEAN, Types.DATE, Types.BIG_DEC, Types.CHAR];
  for (const type of types) {
    await assertColumn(type, [["", refused("an empty cell")], ['""', refused("an empty cell")]]);
    await assertColumn(NULLABLE(type), [["", null], ["  ", null], ['""', null]]);
    await assertColumn(OPTIONAL(type), [["", undefined]]);
  }
  await assertColumn(OPTIONAL(INT, 5), [["", 5]]);
  await assertColumn(STRING, [["", ""], [" a ", " a "]]);
  await assertColumn(STRING, [[" a ", "a"], ['" a "', " a "]], { trim: true });
  await assertColumn(LIST(INT), [["", []]]);
  await assertColumn(Types.GENERIC, [["", ""]]);
  await assertColumn(OPTIONAL(Types.GENERIC), [["", undefined]]);
  await assertColumn(OPTIONAL(NULLABLE(Types.GENERIC)), [["", null]]);
});

Deno.test("Quotes keep CSV text from being null", async () => {
  await assertColumn(NULLABLE(STRING), [["", null], ['""', ""]]);
  await assertColumn(NULLABLE(STRING), [["NA", null], ['"NA"', "NA"], ["", ""]], { nullLiteral: "NA" });
  await assertColumn(NULLABLE(INT), [["-999", null], ['"-999"', null], ["-998", -998]], {
    nullLiteral: "-999",
  });
  await assertColumn(STRING, [["NA", refused("NULLABLE")]], { nullLiteral: "NA" });
  assertEquals(await recordsOf('"k","v"\n1,""\n', POJO({ v: NULLABLE(STRING) })), [{ v: "" }]);
});

Deno.test("A CSV cell holds one level of list or record", async () => {
  await assertColumn(LIST(NULLABLE(INT)), [["1; 2;;4", [1, 2, null, 4]], ["1;x", refused("$.v[1]")]]);
  await assertColumn(Types.SET(STRING), [["a|b", new Set(["a", "b"])]], { arrayDelimiter: "|" });
  await assertColumn(Types.TUPLE(STRING, INT), [["a;1", new Tuple2("a", 1)], ["a", refused("2 parts")]]);
  await assertColumn(POJO({ n: INT }), [["1", { n: 1 }], ["x", refused("$.v.n")]]);
});

Deno.test("CSV reads a bank's signs, and takes no price's dash for a minus", async () => {
  await assertEach(Types.DECIMAL(8, 2), [
    ["12,-", "12.00"],
    ["12.-", "12.00"],
    ["1.234,--", "1234.00"],
    ["1'234.\u2013", "1234.00"],
    ["-12,-", "-12.00"],
    ["12,50-", "-12.50"],
    ["5-", "-5.00"],
    ["12,50 -", "-12.50"],
    ["12,50+", "12.50"],
    ["- 12,50", "-12.50"],
    ["+ 1 234,50", "1234.50"],
    ["\u200e\u201312.50", "-12.50"],
    ["-12-", refused()],
    ["12--", refused()],
  ], { delimiter: ";" });
});

Deno.test("CSV reads dates and times as locales and databases spell them", async () => {
  const spellings = {
    "2026-03-13T00:00": [
      "13. März 2026",
      "13 mrt 2026",
      "13 de marzo de 2026",
      "2026年3月13日",
      "2026. 03. 13.",
      "13.03.2026 г.",
      "13MAR2026",
    ],
    "2026-07-03T15:04": [
      "3 juil. 2026 à 15:04",
      "Jul  3 2026  3:04PM",
      "July 3, 2026 at 3:04 p.m.",
      "2026/07/03 3:04:00 p.\u00a0m.",
      "03-JUL-2026 03.04.00.000000 PM",
      "2026-07-03-15.04.00.000000",
      "03JUL2026:15:04:00",
    ],
  };
  for (const [iso, cells] of Object.entries(spellings)) {
    await assertEach(Types.LOCAL_DATE_TIME, cells.map((cell) => [cell, Temporal.PlainDateTime.from(iso)]));
  }
  await assertEach(Types.LOCAL_TIME, [["3:04 p.m.", Temporal.PlainTime.from("15:04")]]);
  await assertEach(Types.DATE, [["2026/01/13 3:04:05 PM GMT+5:30", new Date("2026-01-13T09:34:05Z")]]);
  await assertEach(LOCAL_DATE, [
    ["3 jui 2026", refused()],
    ["3.4.2026.", refused("dateOrder")],
    ["30 févr. 2026", refused("no such day")],
  ]);
});

Deno.test("CSV reads a year of two digits only with centuryStart", async () => {
  await assertEach(LOCAL_DATE, [["1/13/26", refused("centuryStart")], [
    "13-Jan-26",
    refused("centuryStart"),
  ]]);
  await assertEach(LOCAL_DATE, [
    ["1/13/49", day("2049-01-13")],
    ["13.01.50", day("1950-01-13")],
    ["13-JAN-00 0:00", day("2000-01-13")],
    ["Jan 13, 26", day("2026-01-13")],
    ["1849-01-13", day("1849-01-13")],
    ["3/4/26", refused("dateOrder")],
  ], { centuryStart: 1950 });
});

Deno.test("CSV reads yes and no in other languages", async () => {
  await assertEach(BOOLEAN, [["Ja", true], ["SÍ", true], ["Não", false], ["non", false], ["s", refused()]]);
});
