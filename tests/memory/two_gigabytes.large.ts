// Too slow for the default suite: deno task test:large
import { assertFlat, SCENARIOS } from "./small_heap.ts";

for (const scenario of SCENARIOS) {
  Deno.test(`${scenario}: 2 GB passes through a 96 MB heap`, () => assertFlat(scenario, 2048));
}
