import { assert, assertEquals, assertRejects } from "@std/assert";
import * as fc from "fast-check";
import { CsvDeserializationSchema, type CsvOptions, Tuple2, type TypeLike, Types } from "../../../mod.ts";
import { read } from "../../support/streams.ts";
import { writeCsv } from "./reading.ts";

const { STRING, DOUBLE, POJO, LIST, NULLABLE, OPTIONAL, GENERIC } = Types;

/** Whatever a reader gives a meaning of its own. */
const WORDS = [
  ...'ab ,;|\t"\n\r\ufeff#1é',
  "",
  "A",
  "Total",
  "\\N",
  "\\.",
  "NA",
  "sep=;",
  "```",
  "x: y",
  "# ",
  "{a}",
  "1,5",
];
const word = fc.constantFrom(...WORDS);
const text = fc.oneof(word, word, fc.tuple(word, word).map((words) => words.join("")));
const title = text.map((each) => each.trim()).filter((each) => each && each !== "sep=;");
const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { freq: 2 });
const double = fc.constantFrom(1.234, -12.345, 2.5, 1000, 1e21, -0, NaN, -Infinity);
const decimal = fc.constantFrom("2.500", "1.234", "-1.000", "0.500");
const rowsOf = (row: fc.Arbitrary<unknown>) => fc.array(row, { maxLength: 4 });
const objects = (fields: Record<string, fc.Arbitrary<unknown>>, requiredKeys?: string[]) =>
  rowsOf(fc.record(fields, { noNullPrototype: true, requiredKeys }));
const typed = (type: TypeLike, rows: fc.Arbitrary<unknown[]>) => fc.tuple(fc.constant(type), rows);

const tables = fc.oneof(
  typed(POJO({ a: STRING, b: STRING }), objects({ a: text, b: text })),
  typed(POJO({ a: NULLABLE(STRING), b: NULLABLE(STRING) }), objects({ a: maybe(text), b: maybe(text) })),
  typed(POJO({ a: OPTIONAL(STRING), b: OPTIONAL(DOUBLE) }), objects({ a: text, b: double }, [])),
  typed(POJO({ a: NULLABLE(STRING) }), objects({ a: maybe(text) })),
  typed(POJO({ a: STRING }), objects({ a: text })),
  typed(POJO({ a: NULLABLE(Types.BIG_DEC) }), objects({ a: maybe(decimal) })),
  typed(POJO({ a: Types.DECIMAL(5, 3), b: DOUBLE }), objects({ a: decimal, b: double })),
  typed(POJO({ a: LIST(NULLABLE(STRING)), b: DOUBLE }), objects({ a: rowsOf(maybe(text)), b: double })),
  typed(
    Types.TUPLE(STRING, NULLABLE(STRING)),
    rowsOf(fc.tuple(text, maybe(text)).map(([a, b]) => new Tuple2(a, b))),
  ),
  typed(LIST(STRING), rowsOf(rowsOf(text))),
  typed(STRING, rowsOf(text)),
  typed(
    GENERIC,
    fc.uniqueArray(title, { minLength: 1, maxLength: 3 }).chain((titles) =>
      objects(Object.fromEntries(titles.map((each) => [each, text])))
    ),
  ),
);

Deno.test("Whatever CSV writes, it reads back equal", async () => {
  const options = fc.constantFrom<CsvOptions>({}, {}, { delimiter: ";" }, { delimiter: "\t" }, {
    nullLiteral: ["NA", "\\N"],
  });
  let refused = 0;
  await fc.assert(
    fc.asyncProperty(tables, options, async ([type, records], options) => {
      let file;
      try {
        file = await writeCsv(type, records, { ...options, escapeFormulas: false });
      } catch (error) {
        // Only a list has values that cannot be written.
        assert(error instanceof TypeError && String(type).includes("LIST"), String(error));
        return void refused++;
      }
      const outcome = await read([file], new CsvDeserializationSchema(type, options));
      assertEquals([outcome.error?.message, outcome.records], [undefined, records], JSON.stringify(file));
    }),
    { seed: 4180, numRuns: 1500 },
  );
  assert(refused < 200);
});

Deno.test("CSV writes nulls, empty text and \\. as PostgreSQL takes them", async () => {
  const records = [null, "", "\\.", "\\N"].map((a) => ({ a }));
  assertEquals(await writeCsv(POJO({ a: NULLABLE(STRING) }), records), 'a\r\n\r\n""\r\n"\\."\r\n"\\N"\r\n');
});

Deno.test("CSV refuses to write a value that would be read as null", async () => {
  await assertRejects(() => writeCsv(NULLABLE(DOUBLE), [-999], { nullLiteral: "-999" }), TypeError, "null");
  await assertRejects(() => writeCsv(NULLABLE(STRING), [""], { quote: false }), TypeError, "set quote");
});
