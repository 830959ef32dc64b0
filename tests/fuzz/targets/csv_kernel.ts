// Files of several rows, with a column of each kind in each dialect, with the kernel and without it.
import {
  CsvDeserializationSchema,
  type CsvReadingOptions,
  type TypeInformation,
  Types,
} from "../../../mod.ts";
import { fastStream } from "../fast_stream.ts";
import { NUMBERS, TEXT, TIMES, words } from "../words.ts";

const { CHECKED, DOUBLE, ENUM, GENERIC, INT, LIST, NULLABLE, OPTIONAL, POJO, STRING } = Types;
const WORDS = [
  ...TEXT,
  ...NUMBERS,
  ...TIMES,
  ...',,;;\t""\r\n\n #.-\ufeff',
  ...words(
    `"" "a,b" "a""b" \\N NA -9 1,234 1.234 2.500 1e-7 1/2/2026 13/2/2026 TRUE a b Total Sum: x,y e E+ 00000000`,
  ),
];

/** Each type, with usual cells of it. */
const COLUMNS: [TypeInformation, string][] = [
  [NULLABLE(STRING), 'a text that takes more than one step|"é ""日本"" 😀"||"x\r\ny"|""'],
  [STRING, `${"as far as the map of stops sees ".repeat(2).slice(0, 56)}|"${"and, further; ".repeat(5)}"`],
  [OPTIONAL(INT, 7), "1|-2147483647||007"],
  [Types.BYTE, "127|-0|-128"],
  [Types.LONG, "9007199254740993|-9199999999999999999|12"],
  [Types.SAFE_LONG, "9007199254740991|-1760000000000"],
  [NULLABLE(DOUBLE), "12|0.5|-0.30000000000000004|1.5e-7||123456789012345|0.000000000000000000001234"],
  [Types.FLOAT, "-0|2.25|3E+38|1e-45"],
  [DOUBLE, "-1234567.12345678|12345678.5|0.123456789|1234567890.123456789"],
  [Types.BIG_DEC, "10|0.10|-12.5|0.00"],
  [Types.DECIMAL(5, 2), "0.50|-123.45|0.00"],
  [OPTIONAL(Types.BOOLEAN), "true|FALSE||no"],
  [
    NULLABLE(ENUM(["a", "B", "é", "Ã©", "NA", "longer than sixteen bytes"])),
    "a|B|é|longer than sixteen bytes|",
  ],
  [NULLABLE(Types.DATE), "2026-01-31|1969-12-31T23:59:59.123Z|2024-02-29|0001-03-01T10:00:00Z|"],
  [Types.LOCAL_DATE, "2026-02-01|13/01/2026|1/2/2026"],
  [CHECKED(NULLABLE(DOUBLE), (x) => x !== 3, "not 3"), "1|2.5|"],
  [LIST(DOUBLE), '1|"1;2.5"|2.5|'],
];

/** The options, the delimiter, the line end and the decimal mark. */
const DIALECTS: [CsvReadingOptions, string, string, string][] = [
  [{}, ",", "\n", "."],
  [{}, ";", "\r\n", ","],
  [{ trim: true, comment: "#", nullLiteral: ["NA", "-9", "2026-01-31"] }, " \t ", "\r", "."],
  [{ encoding: "windows-1252", delimiter: ".", decimalMark: "." }, ".", "\n", "."],
  [{ delimiter: "-", decimalMark: "." }, "-", "\n", "."],
];

const RECORDS: [string, TypeInformation, string][] = [
  ["untyped", GENERIC, 'x,y,\n1,"é",\n,b,\n"c\nd",,\n'],
  ["lists", LIST(NULLABLE(DOUBLE)), "0.5,2\n3\n,4.25,,5\n"],
  ["tuples", Types.TUPLE(INT, OPTIONAL(STRING)), "1,a\n2\n3,b,,\n"],
  ["one column", NULLABLE(INT), "1\n2\n\n3\n"],
  ["further columns", POJO({ y: INT }, { rest: "keep" }), "x,y\na,1\nb,2\nx,y\nTotal,3\nc,4\n"],
];

export default [
  ...COLUMNS.flatMap(([type, cells]) =>
    DIALECTS.map(([options, delimiter, lineEnd, mark], n) => {
      const rows = cells.split("|").map((cell) => cell.replace(".", mark))
        .map((cell, i) =>
          [cell.includes(delimiter) && cell[0] !== '"' ? `"${cell}"` : cell, "z", i].join(delimiter)
        );
      return fastStream({
        name: `${type}, dialect ${n}`,
        schema: new CsvDeserializationSchema(POJO({ b: DOUBLE, a: type }), options),
        seeds: [[["a", "c", "b"].join(delimiter), ...rows, ...rows, ""].join(lineEnd)],
        words: WORDS,
      });
    })
  ),
  ...RECORDS.map(([name, type, seed]) =>
    fastStream({ name, schema: new CsvDeserializationSchema(type), seeds: [seed], words: WORDS })
  ),
];
