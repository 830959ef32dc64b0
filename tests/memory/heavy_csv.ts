// heavy_csv.ts NAME: reads one heavy file that is within every limit, and prints how many records it gave.
import { CsvDeserializationSchema, decode, type TypeInformation, Types } from "../../mod.ts";
import { joined, MIB, repeated } from "./inputs.ts";

const { DOUBLE, GENERIC, LIST, POJO, STRING } = Types;
const WIDTH = 99_991;
const wideRows = (cell: string) => Array<string>(40).fill(`${`${cell},`.repeat(WIDTH - 1)}${cell}\n`);
const wideHeader = () => `${Array.from({ length: WIDTH }, (_, i) => `c${i}`)}\n`;
const quotes = () => joined('a,b\n1,"', repeated('a""', 15 * MIB), '"\n');

const FILES: Record<string, () => [TypeInformation, Iterable<Uint8Array>]> = {
  "a cell of doubled quotes": () => [POJO({ b: STRING }), quotes()],
  "the same untyped": () => [GENERIC, quotes()],
  "wide rows as lists": () => [LIST(STRING), joined(...wideRows("ab"))],
  "wide rows of empty cells": () => [LIST(STRING), joined(...wideRows(""))],
  "wide rows as objects": () => [GENERIC, joined(wideHeader(), ...wideRows("ab"))],
  "rows that wait for proof":
    () => [POJO({ a: DOUBLE }), joined("a;b\n", "1.234;\n".repeat(500_000), "2,5;\n")],
};

const [type, input] = FILES[Deno.args[0]]();
let records = 0;
for await (const batch of decode(input, new CsvDeserializationSchema(type)).batches()) {
  records += batch.length;
}
console.log(records);
