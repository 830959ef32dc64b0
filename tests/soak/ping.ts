// A thread that pings the server, so that the senders' own work does not delay it. It reports on request.
import { sleep } from "../support/streams.ts";

export interface Pings {
  waitsMs: number[];
  /** The most that the budget counted. */
  peakBytes: number;
}

const pings: Pings = { waitsMs: [], peakBytes: 0 };
const thread = self as unknown as Worker;

thread.onmessage = async ({ data: url }) => {
  thread.onmessage = () => thread.postMessage(pings);
  const ping = async () => await (await fetch(`${url}ping`)).json();
  await ping();
  thread.postMessage("ready");
  for (;; await sleep(10)) {
    const start = performance.now();
    pings.peakBytes = Math.max(pings.peakBytes, await ping());
    pings.waitsMs.push(performance.now() - start);
  }
};
