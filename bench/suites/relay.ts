// What a relay adds to a record's way from a model to a client, on loopback. One record is under way at a time.
import { assertEquals } from "@std/assert";
import { type Runtime, serve } from "../../tests/support/runtimes.ts";
import { type Peer, serveWire } from "../../tests/live/wire.ts";
import { median } from "../workload.ts";

const RECORDS_A_ROUND = 200;

function eventOf(n: number): string {
  const choices = [{ index: 0, delta: { content: ` word ${n}` } }];
  return `data: ${JSON.stringify({ id: "chatcmpl-0123456789", created: 1_800_000_000, choices })}\n\n`;
}

/** The time from each write by the model until the client has that whole event. */
async function latencies(addressOf: (model: string) => string): Promise<number[]> {
  const { promise: connected, resolve } = Promise.withResolvers<Peer>();
  await using model = await serveWire((peer) => {
    peer.accept();
    peer.write(peer.wrap(eventOf(0)));
    resolve(peer);
  });
  const response = await fetch(addressOf(model.url), { headers: { accept: "text/event-stream" } });
  const peer = await connected;
  const reader = response.body!.getReader();
  const decoder = new TextDecoder();
  const times = [];
  for (let n = 0; n <= RECORDS_A_ROUND; n++) {
    const event = eventOf(n);
    const bytes = peer.wrap(event);
    const start = performance.now();
    if (n > 0) peer.write(bytes);
    let received = "";
    for (let chunk; !received.endsWith("\n\n") && (chunk = (await reader.read()).value);) {
      received += decoder.decode(chunk);
    }
    if (n > 0) times.push(performance.now() - start);
    assertEquals(received, event);
  }
  peer.write(peer.wrap("data: [DONE]\n\n"));
  peer.close();
  while (!(await reader.read()).done);
  return times;
}

export async function drive(runtime: Runtime, rounds: number): Promise<string> {
  await using server = await serve(runtime, new URL("relay/app.ts", import.meta.url));
  const through = (route: string) => (model: string) => `${server.url}${route}?model=${model}`;
  const ways = [(model: string) => model, through("proxy"), through("relay"), through("reshape")];
  const samples = ways.map((): number[] => []);
  // The first round warms up.
  for (let round = 0; round <= rounds; round++) {
    for (const [i, way] of ways.entries()) {
      const times = await latencies(way);
      if (round > 0) samples[i].push(...times);
    }
  }
  const [direct, ...others] = samples.map(median);
  const [proxy, relay, reshaped] = others.map((ms) => (ms - direct).toFixed(3));
  return `ms added to a record's ${direct.toFixed(3)}, at the median: by relay ${relay}, ` +
    `by streamRecords ${reshaped}, and by a proxy of bytes ${proxy}`;
}
