import { assertEquals, assertStringIncludes } from "@std/assert";
import { type TypeLike, Types } from "../../../mod.ts";
import { readCsv, recordsOf, utf16 } from "./reading.ts";

const { STRING, INT, DOUBLE, POJO, NULLABLE, GENERIC } = Types;

/** Checks which lines are refused as totals, typed and untyped, and that `totals` settles them. */
async function assertTotalsAt(lines: number[], input: string): Promise<void> {
  const rows = input.split("\n").length - 1;
  const types: TypeLike[] = [GENERIC, POJO({ name: STRING })];
  for (const type of types) {
    const { records, rejected } = await readCsv(input, type);
    assertEquals([rejected.map((error) => error.line), records.length], [lines, rows - lines.length], input);
    for (const error of rejected) assertStringIncludes(error.message, "set totals");
    assertEquals((await recordsOf(input, type, { totals: "keep" })).length, rows);
    if (lines.length > 0) assertEquals(await recordsOf(input, type, { totals: "skip" }), records);
  }
}

Deno.test("CSV does not take a row of totals for a record unless told to", async () => {
  const type = POJO({ item: STRING, unit: STRING, price: DOUBLE });
  const input = "item,unit,price\nTotal,litre,2\nGrand Total,,2\n";
  const oil = { item: "Total", unit: "litre", price: 2 };
  const { records, rejected } = await readCsv(input, type);
  assertEquals([records, rejected[0].line], [[oil], 3]);
  assertStringIncludes(rejected[0].message, "set totals");
  assertEquals(await recordsOf(input, type, { totals: "skip" }), [oil]);
  assertEquals((await recordsOf(input, type, { totals: "keep" })).length, 2);
  assertEquals(await recordsOf("metric,n\ntotal,5\n", GENERIC), [{ metric: "total", n: "5" }]);
});

Deno.test("CSV knows a row of totals in other languages", async () => {
  const type = POJO({ item: STRING, qty: NULLABLE(INT), price: DOUBLE });
  for (const label of ["Somme", "Total général :", "Totale complessivo", "Gesamtergebnis", "Eindtotaal"]) {
    const input = `item;qty;price\nSoap;;2\n${label};;2\n`;
    const { records, rejected } = await readCsv(input, type);
    assertEquals(records, [{ item: "Soap", qty: null, price: 2 }]);
    assertStringIncludes(rejected[0].message, "set totals");
    assertEquals(await recordsOf(utf16(input), type, { totals: "skip", encoding: "utf-16le" }), records);
  }
});

Deno.test("CSV knows a row of totals with no blank cell by its sums", async () => {
  for (
    const input of [
      "name,qty\nBolt,10\nNut,20\nTotal,30",
      "name,year,qty,mean\nBolt,2026,10,2\nNut,2026,20,4\nTOTAL,2026,30,3",
      "name,share\nBolt,33.3%\nNut,66.6%\nTotal,100%",
      'name,paid\nBolt,"$1,200"\nNut,($0.50)\nTotal,"$1,199.50"',
      "name;paid\nBolt;1.200\nNut;2,5 €\nSumme;1.202,5",
      "name,paid\nBolt,0.3\nNut,-0.3\nTotal,0",
      "name,qty\nBolt,10\nNut,n/a\nTotal,10",
      "name,unit,qty\nBolt,box,10\nNut,bag,20\nTotal,-,30",
      "id,name,qty\n1,Bolt,10\n2,Nut,20\n,Total,30",
      "name,qty\nBolt,10\nBolts in all,10\nGrand total,10",
    ]
  ) await assertTotalsAt([4], input);
  await assertTotalsAt([3, 5], "name,qty\nBolt,10\nTotal,10\nNut,20\nTotal,20");
});

Deno.test("CSV reads a record that is merely named Total", async () => {
  for (
    const input of [
      "name,qty\nShell,10\nBP,20\nTotal,25",
      "name,qty\nShell,10\nBP,20\nTotal,45\nEni,5",
      "name,qty\nTotal,30\nShell,10",
      "name,year,qty\nShell,2026,10\nTotal,2026,8",
      "name,fines,qty\nShell,0,10\nBP,0,20\nTotal,0,8",
      "parent,name,qty\n,Shell,10\n,BP,20\n,Total,8",
    ]
  ) await assertTotalsAt([], input);
});

Deno.test("CSV tells totals from a record below more rows than it adds up", async () => {
  const long = (...amounts: number[]) =>
    `name,qty\n${Array.from({ length: 300 }, (_, i) => `x,${amounts[i % amounts.length]}\n`).join("")}`;
  await assertTotalsAt([302], `${long(2)}Total,600`);
  await assertTotalsAt([302], `${long(-2)}Total,-600`);
  await assertTotalsAt([302], `${long(2, -1)}Total,150`);
  await assertTotalsAt([], `${long(2)}Total,90`);
});
