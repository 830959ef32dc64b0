// The same at full size: deno task test:large
import { assert, assertEquals, assertRejects } from "@std/assert";
import { assertFlat, SCENARIOS, underSmallHeap } from "./small_heap.ts";

for (const scenario of SCENARIOS) {
  Deno.test(`${scenario}: a kept record does not pin its chunk`, () => assertFlat(scenario, 16));
}

Deno.test("more than the heap holds passes through it", () => assertFlat("lines", 200));

Deno.test("the check does catch strings that pin their chunk", async () => {
  await assertRejects(() => assertFlat("pinning", 16), Error, "each kept record holds");
});

async function assertAllGive(group: string, expected: string | number): Promise<void> {
  const outcomes = await underSmallHeap<[string, unknown][]>("past_limits.ts", group);
  assert(outcomes.length > 0);
  assertEquals(outcomes.filter(([, outcome]) => outcome !== expected), []);
}

Deno.test("input past each limit is refused under a small heap", () => assertAllGive("refused", "too_large"));

Deno.test("what is passed over is neither kept nor built", () => assertAllGive("passed over", 1));
