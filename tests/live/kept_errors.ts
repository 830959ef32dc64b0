// deno run --v8-flags=--expose-gc kept_errors.ts URL SOURCE: prints the memory that 20 streams' errors hold.
import { Framing, fromEventSource, fromWebSocket } from "../../mod.ts";
import { drain, sleep } from "../support/streams.ts";
import { QUICKLY, ticks } from "./plans.ts";

declare const gc: () => void;
const [url, source] = Deno.args;
const errors: unknown[] = [];
const keep = (error: unknown) => void errors.push(error);

async function memoryAfter(streams: number): Promise<number> {
  for (let i = 0; i < streams; i++) {
    const stop = new AbortController();
    const onRetry = (error: unknown) => (keep(error), stop.abort("enough"));
    const follow = source === "fromEventSource" ? fromEventSource : fromWebSocket;
    const framing = source === "fromEventSource" ? Framing.sse() : Framing.lines();
    const reconnect = { ...QUICKLY, onRetry };
    await drain(follow(url, ticks, { framing, onError: keep, signal: stop.signal, reconnect }));
  }
  await sleep(50);
  gc();
  gc();
  const { heapUsed, external } = Deno.memoryUsage();
  return heapUsed + external;
}

const before = await memoryAfter(1);
console.log(JSON.stringify({ held: await memoryAfter(20) - before, count: errors.length }));
