import { assertEquals, assertStringIncludes } from "@std/assert";
import { type TypeLike, Types } from "../../../mod.ts";
import { readCsv, recordsOf, utf16 } from "./reading.ts";

const { STRING, POJO, GENERIC } = Types;
const TYPES: TypeLike[] = [GENERIC, POJO({ name: STRING })];

Deno.test("A last CSV row of totals is an error until totals says what to do", async () => {
  const rows = [
    "Total,,30",
    "TOTAL,EUR,30",
    ",Sum,30",
    "Total général :,,3",
    "Gesamtergebnis,1,2",
    "Somme,,$5",
  ];
  for (const type of TYPES) {
    for (const row of rows) {
      for (const end of ["", "\n", "\r\n\r\n,,\r\n"]) {
        const input = `name,unit,qty\nBolt,box,10\n${row}${end}`;
        const { records, rejected } = await readCsv(input, type);
        assertEquals([records.length, rejected.map((error) => error.line)], [1, [3]], input);
        assertStringIncludes(rejected[0].message, "set totals");
        assertEquals(await recordsOf(input, type, { totals: "skip" }), records);
        assertEquals(await recordsOf(utf16(input), type, { totals: "skip", encoding: "utf-16le" }), records);
        assertEquals((await recordsOf(input, type, { totals: "keep" })).length, 2);
      }
    }
  }
});

Deno.test("CSV keeps people and companies whose names are like totals, even under skip", async () => {
  for (
    const input of [
      "name,age\nAnn,20\nBo,21\nSoma,41",
      "name,age\nAnn,20\nBo,21\nSuma,41",
      "name,qty,fines\nShell,10,\nTotal,7,\nBP,3,1",
      'name,qty\nShell,10\nBP,20\n"Total",30',
      "name,land\nShell,UK\nBP,UK\nTotal,France",
    ]
  ) {
    for (const type of TYPES) {
      for (const totals of [undefined, "skip"] as const) {
        assertEquals((await recordsOf(input, type, { totals })).length, 3, input);
      }
    }
  }
});

Deno.test("CSV skips subtotals, if told to, wherever they stand", async () => {
  const input = "name,qty\nBolt,10\nSubtotal,10\nNut,20\nTotal:,20\nGrand total,30";
  assertEquals(await recordsOf(input, TYPES[1], { totals: "skip" }), [{ name: "Bolt" }, { name: "Nut" }]);
});
