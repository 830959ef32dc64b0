// Cells with two readings, and the rest of the file that decides between them.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import * as fc from "fast-check";
import { CsvDeserializationSchema, decode, type TypeInformation, Types } from "../../../mod.ts";
import { MAX_LOOKAHEAD_BYTES } from "../../../src/formats/csv/lookahead.ts";
import { cut, drain, read, source } from "../../support/streams.ts";
import { assertFault, readCsv, recordsOf } from "./reading.ts";

const { STRING, INT, DOUBLE, LOCAL_DATE, POJO, LIST } = Types;
const Price = POJO({ k: STRING, v: DOUBLE });
const Day = POJO({ k: STRING, v: LOCAL_DATE });

function fileOf(delimiter: string, cells: string[]): string {
  const row = (cell: string) => `x${delimiter}${cell.includes(delimiter) ? `"${cell}"` : cell}\n`;
  return `k${delimiter}v\n${cells.map(row).join("")}`;
}
const valuesOf = (records: unknown[]) => records.map((record) => String((record as { v: unknown }).v));

async function assertBothWays(type: TypeInformation, delimiter: string, cells: string[], values: string[]) {
  assertEquals(valuesOf(await recordsOf(fileOf(delimiter, cells), type)), values);
  assertEquals(valuesOf(await recordsOf(fileOf(delimiter, cells.toReversed()), type)), values.toReversed());
}

Deno.test("Any CSV row proves the decimal mark, earlier or later", async () => {
  await assertBothWays(Price, ";", ["1,234", "1.234", "2,5"], ["1.234", "1234", "2.5"]);
  await assertBothWays(Price, ";", ["1,234", "1.234", "2.5"], ["1234", "1.234", "2.5"]);
  await assertBothWays(Price, "\t", ["2.500", "7", "1.000.000"], ["2500", "7", "1000000"]);
  await assertBothWays(Price, "\t", ["2.500", "3.142"], ["2.5", "3.142"]);
  await assertBothWays(Price, ",", ["1,234", "2.500"], ["1234", "2.5"]);
  await assertBothWays(POJO({ v: INT }), ",", ["1,000", "1,234"], ["1000", "1234"]);
});

Deno.test("Any CSV column proves the decimal mark, whatever the order of the fields", async () => {
  for (const type of [POJO({ qty: INT, price: DOUBLE }), POJO({ price: DOUBLE, qty: INT })]) {
    assertEquals(await recordsOf("qty\tprice\n2,000\t9,99\n", type), [{ qty: 2, price: 9.99 }]);
    assertEquals(await recordsOf("qty\tprice\n2,000\t9.99\n", type), [{ qty: 2000, price: 9.99 }]);
    assertEquals(await recordsOf('qty,price\n2.000,"9,99"\n', type), [{ qty: 2000, price: 9.99 }]);
  }
});

Deno.test("A CSV number that is too large for its field is not read as a fraction instead", async () => {
  await assertFault('k,v\nx,"40,000"\n', POJO({ v: Types.SHORT }), "decimalMark");
  await assertFault("k;v\nx;1,789\n", POJO({ v: Types.DECIMAL(8, 2) }), "decimalMark");
});

Deno.test("Any CSV row proves the order of dates, earlier or later", async () => {
  const cells = ["1/1/2026", "1/2/2026", "1/13/2026"];
  await assertBothWays(Day, ",", cells, ["2026-01-01", "2026-01-02", "2026-01-13"]);
  await assertBothWays(Day, ",", ["03.04.2026", "13.04.2026"], ["2026-04-03", "2026-04-13"]);
  await assertBothWays(Day, ";", ["03.04.2026"], ["2026-04-03"]);
  const [trip] = await recordsOf("from,to\n3/4/2026,13/4/2026\n", POJO({ from: LOCAL_DATE, to: LOCAL_DATE }));
  assertEquals(JSON.stringify(trip), '{"from":"2026-04-03","to":"2026-04-13"}');
});

Deno.test("With no proof, or with proof of both, CSV names the option", async () => {
  const cases: [TypeInformation, string, string[], string][] = [
    [Price, ";", ["1.234", "7"], "decimalMark"],
    [Price, "\t", ["2.500", "7"], "decimalMark"],
    [Price, ";", ["2,5", "2.5"], "decimalMark"],
    [Price, "\t", ["2,5", "1.234"], "decimalMark"],
    [Day, ",", ["03.04.2026", "2026-04-13"], "dateOrder"],
    [Day, ",", ["13/04/2026", "04/13/2026"], "dateOrder"],
  ];
  for (const [type, delimiter, cells, option] of cases) {
    for (const each of [cells, cells.toReversed()]) {
      assertEquals((await assertFault(fileOf(delimiter, each), type, `set ${option}`)).length, 1);
    }
  }
  const given = await assertFault(fileOf(",", ["3/4/2026", "13/4/2026"]), Day, "LOCAL_DATE", {
    dateOrder: "mdy",
  });
  assertEquals(valuesOf(given), ["2026-03-04"]);
});

Deno.test("Text, an ignored column and a row of the wrong width prove nothing", async () => {
  await assertFault("k;v;other\n2,5;1.234;2,5\nx;2,5\n", Price, "it could be 1.234 or 1234");
});

Deno.test("Rows that wait keep their order, their lines and their errors", async () => {
  const { records, contexts, rejected } = await readCsv("k;v\r\na;1.234\r\n\r\nb;x\r\nc;2,5", Price);
  assertEquals(valuesOf(records), ["1234", "2.5"]);
  assertEquals([...contexts, ...rejected].map(({ index, line }) => [index, line]), [[0, 2], [2, 5], [1, 4]]);
});

Deno.test("Numbers and dates as programs write them never wait", async () => {
  const type = POJO({ v: DOUBLE, on: LOCAL_DATE });
  for (
    const [delimiter, number] of [[",", "1.234"], [",", "2.500"], ["\t", "1.234"], [";", "1.5"], ["|", "7"]]
  ) {
    const open = source([`v,on\n${number},2026-01-02\n`.replaceAll(",", delimiter)], "stay open");
    const reader = decode(open.stream, new CsvDeserializationSchema(type)).getReader();
    assertEquals((await reader.read()).value?.v, Number(number));
    await reader.cancel();
  }
});

Deno.test("A CSV row waits for proof no further than the bound", async () => {
  const filler = `${"y".repeat(1021)};7\n`;
  const schema = new CsvDeserializationSchema(Price);
  const file = (rows: number) => `k;v\na;1.234\n${filler.repeat(rows)}b;1.234\nz;2,5\n`;
  const rows = MAX_LOOKAHEAD_BYTES / filler.length;
  for (const size of [4099, 1 << 24]) {
    const near = await read(cut(file(rows - 1), size), schema);
    assertEquals([near.records[0].v, near.error], [1234, undefined]);
    const far = await read(cut(file(rows), size), schema, { setAside: true });
    assertEquals([far.rejected.map((error) => error.line), far.records.at(-2)?.v], [[2], 1234]);
  }
  const open = source([file(rows + 1)], "stay open");
  assertStringIncludes((await drain(decode(open.stream, schema))).error!.message, "set decimalMark");
});

Deno.test("A CSV file that is resumed below its header gives the same values, or names the option", async () => {
  const files: [TypeInformation, string][] = [
    [Price, fileOf("\t", ["1,5", "2.500", "3.000"])],
    [Price, fileOf(";", ["1,5", "2.501", "1,234"])],
    [POJO({ v: DOUBLE }), "v\n1,5\n2.500\n"],
    [Day, fileOf(",", ["13/1/2026", "2/1/2026"])],
  ];
  for (const [type, file] of files) {
    const whole = await readCsv(file, type);
    assertEquals(whole.rejected, []);
    for (const { offset } of whole.contexts.slice(1)) {
      const resumed = await readCsv(file.slice(0, file.indexOf("\n") + 1) + file.slice(offset), type);
      assertEquals(resumed.records, []);
      assert(resumed.rejected.every((error) => /set (decimalMark|dateOrder)/.test(error.message)));
    }
  }
});

Deno.test("The elements of a CSV list have no thousands separators and no brackets", async () => {
  const cell = (text: string) => `k,v\nx,"${text}"\n`;
  for (const text of ["10,200,300", "10,200", "10,000", "1 200", "1,200;3", "[1]", "{1,2}"]) {
    await assertFault(cell(text), POJO({ v: LIST(INT) }), "arrayDelimiter");
  }
  for (const text of ["{a,b}", "['a', 'b']", "{}"]) {
    await assertFault(cell(text), POJO({ v: LIST(STRING) }), "arrayDelimiter");
  }
  const Doubles = POJO({ v: LIST(DOUBLE) });
  await assertFault(cell("1,5"), Doubles, "one number or two");
  assertEquals(await recordsOf(`${cell("1,5")}y,"1,234;2"\n`, Doubles), [{ v: [1.5] }, { v: [1.234, 2] }]);
  assertEquals(await recordsOf(cell("10,200,300"), Doubles, { arrayDelimiter: "," }), [{
    v: [10, 200, 300],
  }]);
});

Deno.test("A CSV file's values do not depend on the order of its rows or of the type's fields", async () => {
  const fields = Object.entries({ qty: INT, price: DOUBLE, on: LOCAL_DATE });
  const row = fc.record({
    qty: fc.constantFrom(7, 1000, 1234, 2_000_000),
    price: fc.constantFrom("3", "2.5", "1.234", "2.500", "1,000", "1,234", "1,234.5"),
    day: fc.constantFrom(1, 2, 12, 13),
  });
  const locale = fc.record({
    comma: fc.boolean(),
    dayFirst: fc.boolean(),
    delimiter: fc.constantFrom(...",;\t"),
  });
  const rows = fc.array(row, { minLength: 1, maxLength: 5 }).chain((rows) =>
    fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length }))
  );
  let accepted = 0;
  await fc.assert(
    fc.asyncProperty(
      rows,
      fc.shuffledSubarray(fields, { minLength: 3 }),
      locale,
      async ([rows, shuffled], order, { comma, dayFirst, delimiter }) => {
        const local = (text: string) =>
          comma ? text.replace(/[.,]/g, (mark) => mark === "." ? "," : ".") : text;
        const outcome = async (some: typeof rows, entries: typeof fields) => {
          const lines = some.map((
            { qty, price, day },
          ) => [
            local(qty.toLocaleString("en-US")),
            local(price),
            dayFirst ? `${day}/3/2026` : `3/${day}/2026`,
          ]);
          const file = [["qty", "price", "on"], ...lines].map((line) => `"${line.join(`"${delimiter}"`)}"\n`);
          const { records, error } = await read(
            file,
            new CsvDeserializationSchema(POJO(Object.fromEntries(entries))),
          );
          return error ? "refused" : records.map(({ qty, price, on }) => `${qty} ${price} ${on}`).sort();
        };
        const first = await outcome(rows, fields);
        assertEquals(await outcome(shuffled, order), first);
        // With a decimal comma and no semicolons, a lone `1.234` is just what a program would have written.
        if (first === "refused" || (comma && delimiter !== ";")) return;
        accepted++;
        const meant = rows.map(({ qty, price, day }) =>
          `${qty} ${Number(price.replace(",", ""))} 2026-03-${String(day).padStart(2, "0")}`
        );
        assertEquals(first, meant.sort());
      },
    ),
    { seed: 4180, numRuns: 400 },
  );
  assert(accepted > 50);
});
