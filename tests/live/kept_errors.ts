// deno run --v8-flags=--expose-gc kept_errors.ts URL SOURCE: prints the memory that 20 streams' errors hold.
import { fromEventSource, fromWebSocket } from "../../mod.ts";
import { drain, sleep } from "../support/streams.ts";
import { QUICKLY, ticks } from "./plans.ts";

declare const gc: () => void;
const [url, source] = Deno.args;
const errors: unknown[] = [];
const keep = (error: unknown) => void errors.push(error);

async function memoryAfter(streams: number): Promise<number> {
  for (let i = 0; i < streams; i++) {
    const stop = new AbortController();
    // This lives as long as any part of the stream does.
    const ballast = new Uint8Array(400_000);
    const onRetry = (error: unknown) => (keep(error), stop.abort(ballast.length));
    const follow = source === "fromEventSource" ? fromEventSource : fromWebSocket;
    await drain(
      follow(url, ticks, { onError: keep, signal: stop.signal, reconnect: { ...QUICKLY, onRetry } }),
    );
  }
  await sleep(50);
  gc();
  gc();
  const { heapUsed, external } = Deno.memoryUsage();
  return heapUsed + external;
}

const before = await memoryAfter(1);
console.log(JSON.stringify({ held: await memoryAfter(20) - before, count: errors.length }));
