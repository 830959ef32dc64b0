import { assert } from "@std/assert";
import { KERNELS, moduleText } from "../../src/kernel/assembly/build.ts";

for (const { entry, module } of KERNELS) {
  Deno.test(`a rebuild gives the bytes in ${module}`, async () => {
    const committed = await Deno.readTextFile(new URL(`../../${module}`, import.meta.url));
    assert(committed === await moduleText(entry), "the bytes are stale: run `deno task kernel`");
  });
}
