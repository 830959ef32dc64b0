// deno run --v8-flags=--expose-gc heap.ts URL: follows a flood slowly, and prints the memory held as it goes.
import { fromEventSource, fromWebSocket } from "../../mod.ts";
import { sleep } from "../support/streams.ts";
import { QUICKLY, ticks } from "./plans.ts";

declare const gc: () => void;
const [url, source] = Deno.args;
const stream = source === "fromEventSource" ? fromEventSource(url, ticks) : fromWebSocket(
  (cursor) => `${url}?cursor=${cursor}`,
  ticks,
  { reconnect: QUICKLY, cursor: ({ n }) => n, maxQueuedBytes: 2 << 20 },
);
const held = [];
let count = 0;
for await (const { n } of stream) {
  if (n !== ++count) throw new Error(`Expected record ${count}, got ${n}`);
  if (n % 4 === 0) await sleep(1);
  if (n % 200 !== 0) continue;
  // The second collection waits for the first to free its buffers.
  gc();
  gc();
  const { heapUsed, external } = Deno.memoryUsage();
  held.push(heapUsed + external);
}
console.log(JSON.stringify({ count, held }));
