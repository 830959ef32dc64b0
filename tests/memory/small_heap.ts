// Runs a script of this folder in a process whose heap is limited.
import { assert, assertEquals } from "@std/assert";
import type { Usage } from "./pass_through.ts";

const HEAP_MB = 96;

/** What the script prints, as JSON. It fails if the script does, as by running out of memory. */
export function underSmallHeap<T>(script: string, ...args: string[]): Promise<T> {
  return underHeapOf(HEAP_MB, script, ...args);
}

export async function underHeapOf<T>(megabytes: number, script: string, ...args: string[]): Promise<T> {
  const flags = ["-A", "--no-check", `--v8-flags=--max-old-space-size=${megabytes},--expose-gc`];
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", ...flags, new URL(script, import.meta.url).href, ...args],
  }).output();
  assert(success, new TextDecoder().decode(stderr).slice(0, 1000));
  return JSON.parse(new TextDecoder().decode(stdout));
}

/** Passes this much through a stream, keeping a record of every chunk, and checks that memory stays flat. */
export async function assertFlat(scenario: string, megabytes: number): Promise<void> {
  const usage = await underSmallHeap<Usage>("pass_through.ts", scenario, String(megabytes));
  assertEquals(usage.records, usage.recordsSent);
  assert(usage.bytes >= megabytes * 2 ** 20 && usage.kept >= usage.bytes / 2 ** 16);
  // A record is about 400 bytes, and a chunk 64 KiB.
  assert(usage.retained / usage.kept < 8192, `each kept record holds ${usage.retained / usage.kept} bytes`);
  // The heap's limit does not count ArrayBuffers.
  assert(usage.peakExternal < HEAP_MB * 2 ** 20, `${usage.peakExternal} bytes were held outside the heap`);
}

export const SCENARIOS = ["lines", "array", "sse", "untyped", "strings", "bytes"];
