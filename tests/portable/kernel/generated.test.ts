import { assert } from "@std/assert";
import { Random } from "../../fuzz/random.ts";
import { HAS_KERNEL } from "../../support/kernel.ts";
import { compareCsv, compareJson } from "./generated.ts";

for (const [format, compare] of Object.entries({ JSON: compareJson, CSV: compareCsv })) {
  Deno.test(`the kernel and the plain decoder agree on ${format} of random types`, async () => {
    let [records, byKernel] = [0, 0];
    for (let seed = 1; seed <= 25; seed++) {
      const counts = await compare(new Random(seed));
      records += counts.records;
      byKernel += counts.byKernel;
    }
    assert(records > 2000 && (!HAS_KERNEL || byKernel > records / 2), `${byKernel} of ${records}`);
  });
}
