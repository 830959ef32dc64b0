// Small messages that would become more than a Worker holds. For more generated ones, set HEAVY_SEEDS.
import { assertEquals } from "@std/assert";
import { FORMATS } from "./heavy/generator.ts";
import { underHeapOf } from "./small_heap.ts";

const WORKER_MB = 128;
const seeds = Deno.env.get("HEAVY_SEEDS");

for (const group of ["json", "validators", "binary"]) {
  Deno.test(`${group}: heavy messages are answered, and the next request is served`, async () => {
    assertEquals(await underHeapOf(WORKER_MB, "heavy/known.ts", group), []);
  });
}

Deno.test("an ordinary message of 5 MB reads in every format", async () => {
  assertEquals(await underHeapOf(WORKER_MB, "heavy/known.ts", "ordinary"), []);
});

for (const format of FORMATS) {
  Deno.test(`${format}: the heaviest input of a type weighs what it takes, and the server outlives it`, async () => {
    assertEquals(await underHeapOf(WORKER_MB, "heavy/generated.ts", format, seeds ?? "12", seeds ?? "1"), []);
  });
}
