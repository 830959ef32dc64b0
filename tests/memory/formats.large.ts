import { assert, assertEquals } from "@std/assert";
import type { Refusals } from "./format_limits.ts";
import { underSmallHeap } from "./small_heap.ts";

/** The heap's limit does not count ArrayBuffers. This is far below the gigabyte that the inputs claim or hold. */
const MAX_GROWTH_MB = 400;

for (const format of ["avro", "cdc", "compression", "csv", "flink", "msgpack", "protobuf"]) {
  Deno.test(`${format}: input past each limit is refused under a small heap`, async () => {
    const { cases, wrong, grownMb } = await underSmallHeap<Refusals>("format_limits.ts", format);
    assert(cases > 0);
    assertEquals(wrong, []);
    assert(grownMb < MAX_GROWTH_MB, `the process grew by ${grownMb} MB`);
  });
}
