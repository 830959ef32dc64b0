// Whatever a file holds, the type that is inferred from it reads all of it, and gives the same values.
import { encode } from "@msgpack/msgpack";
import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { concat } from "../support/streams.ts";
import { assertSameRecords } from "./compare.ts";
import { scratch, succeed } from "./harness.ts";

const RUNS = { seed: Number(Deno.env.get("SEED") ?? 15), numRuns: Number(Deno.env.get("RUNS") ?? 40) };
const one = fc.constantFrom;

const NUMBERS: fc.Arbitrary<string>[] = [
  fc.integer().map(String),
  fc.bigInt(-(2n ** 64n), 2n ** 64n).map(String),
  one("2147483648", "-2147483648", "9007199254740993", "9223372036854775808", "0"),
  fc.integer().map((cents) => (cents / 100).toFixed(2)),
  fc.integer({ min: 0, max: 9999 }).map((n) => (n / 1000).toFixed(3)),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
  one("1.50", "5.0", "1234567890123456.78", "0.1000000000000000055", "-0.0", "1.5E+30", "1e-7"),
];
const TEXTS: fc.Arbitrary<string>[] = [
  fc.string({ unit: "grapheme", maxLength: 5 }).filter((text) => !text.includes("\ufeff")),
  one("007", "+4915112345678", "12", "1e5", "1.2.2026", "20260314", "12:30", "192.168.100.200", "NaN", "NA"),
  one("2026-03-14", "2024-02-29", "1969-12-31"),
  one("2026-03-14", "2026-02-30", "0000-00-00"),
  one("2026-03-14T15:09:26Z", "2026-03-31T15:09:26.123456789Z", "2026-03-14 15:09:26.100+00:00"),
  one("2026-03-14T15:09:26Z", "2026-03-14T15:09:26+05:30", "2026-03-14T15:09:26+00:00[Europe/London]"),
  one("2026-03-14T15:09:26", "2026-03-30 15:09:26.000001", "2026-03-14T15:09:26.0000000001"),
  one("15:09:26", "00:00:00.5", "24:00:00", "23:59:60"),
];
const key = one(
  "id",
  "a",
  "A",
  "type",
  "kind",
  "first name",
  "__proto__",
  "constructor",
  "7",
  "",
  '"});//\n',
  "${x}`",
  "é\u2028",
  "import",
);
const quote = (text: string) => JSON.stringify(text);

/** Ways to make the JSON of one place, so that the records of a file are alike, as real ones are. */
const { place } = fc.letrec<{ place: fc.Arbitrary<string> }>((tie) => {
  const objects = fc.uniqueArray(fc.tuple(key, tie("place"), fc.boolean()), {
    selector: ([name]) => name,
    maxLength: 4,
  })
    .map((fields) =>
      fc.tuple(...fields.map(([name, value, optional]) => {
        const member = value.map((json) => `${quote(name)}:${json}`);
        return optional ? fc.option(member, { freq: 3 }) : member;
      })).map((members) => members.filter(Boolean))
    );
  return {
    place: fc.oneof(
      { maxDepth: 3 },
      {
        weight: 3,
        arbitrary: one(
          ...NUMBERS,
          ...TEXTS.map((each) => each.map(quote)),
          one("true", "false"),
          one("null"),
        ),
      },
      tie("place").map((item) => fc.array(item, { maxLength: 3 }).map((items) => `[${items}]`)),
      { weight: 2, arbitrary: objects.map((each) => each.map((members) => `{${members}}`)) },
      fc.tuple(tie("place"), tie("place")).map((options) => fc.oneof(...options)),
      fc.tuple(one("op", "shape", "$type"), fc.array(objects, { minLength: 2, maxLength: 3 })).map((
        [tag, variants],
      ) =>
        fc.oneof(
          ...variants.map((each, i) =>
            each.map((members) => `{${[`"${tag}":"${["a.b", "1", "__proto__"][i]}"`, ...members]}}`)
          ),
        )
      ),
    ),
  };
});
const ndjson = place.chain((value) => fc.array(value, { minLength: 1, maxLength: 20, size: "max" }))
  .map((lines) => lines.join("\n") + "\n");

Deno.test("infer: JSON reads back with every digit, and converts to each format", async () => {
  using folder = scratch();
  await fc.assert(
    fc.asyncProperty(ndjson, async (content) => {
      const { file, type, declared, typed } = await folder.infer("a.ndjson", content);
      assertEquals((await succeed([file])).stdout.length, content.length);
      // Beside text, a record holds a decimal as text too.
      const numbersAsText = /ANY_OF\(STRING, (BOOLEAN, )?(BIG_DEC|DECIMAL)/.test(declared);
      assertSameRecords(content, typed, { numbersAsText });
      for (const to of ["json", "msgpack", "avro"]) {
        const { output } = await succeed([file, "-t", type, "--to", to]);
        const back = await succeed(["-", "-f", to, "-t", type], [output]);
        assertSameRecords(typed, back.stdout, {
          absentIsNull: to === "avro",
          numbersAsText: declared.includes("BIG_"),
        });
      }
    }),
    RUNS,
  );
});

Deno.test("infer: MessagePack reads back with its bytes, times and floats", async () => {
  using folder = scratch();
  const leaf = one<fc.Arbitrary<unknown>>(
    fc.integer(),
    fc.double().filter((each) => !Object.is(each, -0)),
    fc.bigInt(-(2n ** 63n), 2n ** 64n - 1n),
    fc.uint8Array({ maxLength: 3 }),
    fc.date({ noInvalidDate: true }),
    one(null, true),
    ...TEXTS,
  );
  const field = fc.array(leaf, { minLength: 1, maxLength: 2 }).map((leaves) => fc.oneof(...leaves));
  const records = fc.tuple(field, field).chain(([a, b]) =>
    fc.array(fc.record({ a, b: fc.array(b) }, { requiredKeys: [] }), { minLength: 1 })
  );
  await fc.assert(
    fc.asyncProperty(records, async (all) => {
      const content = concat(...all.map((each) => encode(each, { useBigInt64: true })));
      const { file, typed } = await folder.infer("a.msgpack", content);
      assertSameRecords((await succeed([file])).stdout, typed);
    }),
    RUNS,
  );
});

const cells = fc.array(one(...NUMBERS, ...TEXTS, one("true", "FALSE"), one("", "", "\\N")), {
  minLength: 1,
  maxLength: 2,
})
  .map((kinds) => fc.oneof(...kinds));
const csvOf = (rows: string[][], delimiter: string) =>
  rows.map((row) =>
    row.map((cell) => /[",;\t|\n]|^\s/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell).join(delimiter)
  )
    .join("\r\n");

Deno.test("infer: CSV reads back with every cell", async () => {
  using folder = scratch();
  const table = fc.array(fc.tuple(key, cells), { minLength: 1, maxLength: 5 }).chain((columns) =>
    fc.array(fc.tuple(...columns.map(([, cell]) => cell)), { minLength: 1 })
      .map((rows) => [[...columns.map(([title]) => title), "n"], ...rows.map((row, i) => [...row, `${i}`])])
  ).filter(([titles]) => titles[0] !== "");
  await fc.assert(
    fc.asyncProperty(table, one(",", ";", "\t"), async (rows, delimiter) => {
      const { file, typed } = await folder.infer("a.csv", csvOf(rows, delimiter));
      assertSameRecords((await succeed([file])).stdout, typed, {
        cells: true,
        absentIsNull: true,
        numbersAsText: true,
      });
    }),
    RUNS,
  );
});

Deno.test("infer: CSV in any locale gives the values that were meant, or keeps their text", async () => {
  using folder = scratch();
  const locale = one(["en-US", ",", "en-US"], ["de-DE", ";", "de-DE"], ["fr-FR", ";", "en-GB"], [
    "de-CH",
    ";",
    "de-DE",
  ], ["pt-BR", "\t", "en-GB"]);
  const row = fc.tuple(fc.integer({ min: -3e6, max: 3e6 }), fc.nat(3000), fc.nat(40));
  await fc.assert(
    fc.asyncProperty(
      locale,
      fc.nat(3),
      fc.array(row, { minLength: 1 }),
      async ([numbers, delimiter, dates], places, rows) => {
        const meant = rows.map(([amount, count, day]) => [
          (amount / 10 ** places).toFixed(places),
          `${count}`,
          new Date(Date.UTC(2026, 2, day)).toISOString().slice(0, 10),
        ]);
        const spelled = meant.map(([amount, count, day]) => [
          (+amount).toLocaleString(numbers, { minimumFractionDigits: places }),
          (+count).toLocaleString(numbers),
          new Date(day).toLocaleDateString(dates, {
            timeZone: "UTC",
            day: "2-digit",
            month: "2-digit",
            year: "numeric",
          }),
        ]);
        // A lone `1.234` is a fraction to the reader, except between semicolons.
        fc.pre(delimiter !== "\t" || (places > 0 && places < 3));
        const { typed } = await folder.infer("a.csv", csvOf([["a", "b", "c"], ...spelled], delimiter));
        typed.trim().split("\n").forEach((line, i) => {
          const values = JSON.parse(
            line,
            (_, value, context?: { source: string }) => typeof value === "number" ? context!.source : value,
          );
          Object.values(values).forEach((value, j) =>
            value === spelled[i][j] || assertEquals(value, meant[i][j])
          );
        });
      },
    ),
    RUNS,
  );
});
