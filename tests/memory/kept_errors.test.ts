import { assert } from "@std/assert";
import { underSmallHeap } from "./small_heap.ts";

Deno.test("an error that is kept holds its own message, and nothing of its stream", async () => {
  const held = await underSmallHeap<Record<string, number>>("kept_errors.ts");
  for (const [name, bytes] of Object.entries(held)) {
    assert(bytes > 0 && bytes < 32_768, `${name}: ${bytes} bytes each`);
  }
});
