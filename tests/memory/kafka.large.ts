import { assert, assertEquals } from "@std/assert";
import type { Refusals } from "./format_limits.ts";
import { underHeapOf } from "./small_heap.ts";

Deno.test("heavy change data and Kafka records are refused under a heap of 128 MB", async () => {
  const { cases, wrong } = await underHeapOf<Refusals>(128, "format_limits.ts", "kafka");
  assert(cases > 0);
  assertEquals(wrong, []);
});
