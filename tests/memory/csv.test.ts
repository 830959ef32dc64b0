import { assertEquals } from "@std/assert";
import { underSmallHeap } from "./small_heap.ts";

const RECORDS = {
  "a cell of doubled quotes": 1,
  "the same untyped": 1,
  "wide rows as lists": 40,
  "wide rows of empty cells": 40,
  "wide rows as objects": 40,
  "rows that wait for proof": 500_001,
};

for (const [name, records] of Object.entries(RECORDS)) {
  Deno.test(`csv: under a small heap, reads ${name}`, async () => {
    assertEquals(await underSmallHeap("heavy_csv.ts", name), records);
  });
}
