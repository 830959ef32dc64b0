import { Buffer } from "node:buffer";
import {
  CsvDeserializationSchema,
  type CsvReadingOptions,
  type TypeInformation,
  Types,
} from "../../../mod.ts";
import type { Chunk } from "../../support/streams.ts";
import { message, stream } from "../subjects.ts";
import { NUMBERS, TEXT, TIMES, words } from "../words.ts";

const { BOOLEAN, DOUBLE, GENERIC, INT, LIST, LONG, NULLABLE, OPTIONAL, POJO, STRING } = Types;

const WORDS = [
  ...TEXT,
  ...NUMBERS,
  ...TIMES,
  ...',,,;;\t|""\\#\'',
  ...words(`"" "a,b" "a""b" \\N N/A 1,234 1.234 "1.234,5" 1'000 (5) 5- １２ TRUE no sep=; id name Total`),
];

const Person = POJO({ id: INT, name: STRING, ok: OPTIONAL(BOOLEAN), tier: NULLABLE(Types.ENUM(["a", "B"])) });
const Amounts = POJO({ n: LONG, x: DOUBLE, any: Types.BIG_DEC, price: Types.DECIMAL(6, 2), b: Types.BYTE });
const Times = Types.TUPLE(Types.DATE, Types.LOCAL_DATE, NULLABLE(Types.INSTANT), Types.LOCAL_TIME);
const Nested = Types.ROW_NAMED({
  tags: LIST(INT),
  at: POJO({ x: Types.FLOAT, c: Types.CHAR }),
  raw: Types.BYTES,
});
const PEOPLE = 'id,name,ok,tier\n1,Fred,true,a\r\n-2,"é, ""B""\nC",,\n';

function file(name: string, type: TypeInformation, options: CsvReadingOptions, ...seeds: Chunk[]) {
  return stream({ name, schema: () => new CsvDeserializationSchema(type, options), seeds, words: WORDS });
}

export default [
  file("header", Person, {}, PEOPLE, "\ufeffsep=;\nA title\n\nTier; Name; ID; x\nb; Ann; 3; \n"),
  file(
    "numbers",
    Amounts,
    {},
    "n,x,any,price,b\n1,2.5,0.10,12.50,-7\n22,-0.25,3.5,1.00,8",
    "n;x;any;price;b\n1;2,5;1,5;3;0\n2;1.234,5;7;1,25;1",
  ),
  file(
    "rows that wait",
    POJO({ x: DOUBLE, on: NULLABLE(Types.LOCAL_DATE), who: STRING }),
    {},
    "who;x;on\r\nA;1.234;1/2/2026\r\n\r\nB;2;\r\nTotal;2,5;13/2/2026\r\n\ufeffwho;x;on\r\nSam;1;\r\n;;\r\n",
  ),
  file(
    "choices",
    POJO({
      id: Types.NAMED("ID no", Types.ANY_OF(DOUBLE, LIST(INT), Types.LITERAL("none"))),
      raw: Types.HEX,
      n: Types.CHECKED(INT, (n) => n > 0, "positive"),
    }, { rest: "keep" }),
    { nullLiteral: ["NA", ""] },
    "ID no,raw,n,x\n1.5,\\xff00,1,a\n1;2,,2,NA\nnone,0xAB,3,\n",
  ),
  file(
    "times",
    Times,
    {},
    "2026-01-31T10:00:00.123Z,2024-02-29,,10:00\n1999-03-01,13/01/2026,2026-01-31 10:00Z,1:05 PM",
  ),
  file("nested", Nested, { header: false }, "1;2,0.5;c,AQID\n,1;é,\n"),
  file(
    "untyped",
    GENERIC,
    {},
    PEOPLE,
    "# Note: x\n\na\ta\t\n1\t2\t\n",
    "only\nx\ny",
    "A title\na;b,c\n1;2,5\n2;3\n",
    "```\nk,n\na,1\nSum,4\nb,2\n```",
  ),
  file("lists", LIST(NULLABLE(DOUBLE)), { delimiter: "|", trim: true }, '1 | 2.5 |\n"3"\n'),
  file(
    "escapes",
    Person,
    {
      escape: "\\",
      comment: "#",
      nullLiteral: "\\N",
      quote: "'",
      skipRows: 1,
      columns: ["name", "", "id", "tier"],
    },
    "x\n# note\n'it\\'s',,1,\\N\na\\,b\\\nc,,2,a\n",
  ),
  file("UTF-16", Person, { encoding: "utf-16le" }, new Uint8Array(Buffer.from(`\ufeff${PEOPLE}`, "utf16le"))),
  file(
    "Shift JIS",
    Person,
    { encoding: "shift_jis" },
    new Uint8Array(Buffer.from("id,name,tier\n1,\x83\x7c,a", "latin1")),
  ),
  message({
    name: "messages",
    schema: () => new CsvDeserializationSchema(Person),
    seeds: [PEOPLE, "1,Fred,no,B"],
    words: WORDS,
  }),
];
