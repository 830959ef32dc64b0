// Uploads over a real loopback socket, timed by the sender. On Deno the sender shares the server's process.
import { gzipSync } from "node:zlib";
import { type Runtime, serve } from "../../tests/support/runtimes.ts";
import { measure, type Row } from "../workload.ts";
import { orderLines } from "./json/orders.ts";

const SUBJECT = "ingest";
const PEER = "hand-written Hono handler";

export async function drive(runtime: Runtime, rounds: number): Promise<(Row & { workload: string })[]> {
  await using server = await serve(runtime, new URL("ingest/server.ts", import.meta.url));
  const large = orderLines(100_000);
  const workloads = [
    { workload: "one upload of 100,000 records", body: large, records: 100_000 },
    { workload: "the same as gzip", body: gzipSync(large), records: 100_000, encoding: "gzip" },
    {
      workload: "100 uploads of 100 records",
      body: orderLines(100),
      records: 10_000,
      requests: 100,
      floor: 1,
    },
  ];
  const rows = [];
  for (const { workload, body, records, encoding, requests = 1, floor } of workloads) {
    const headers = {
      "Content-Type": "application/x-ndjson",
      ...encoding && { "Content-Encoding": encoding },
    };
    const init = { method: "POST", headers, body: new Uint8Array(body) };
    const postTo = (path: string) => async (consume: (tally: unknown) => void) => {
      for (let i = 0; i < requests; i++) {
        const response = await fetch(server.url + path, init);
        const answer = await response.text();
        if (!response.ok || JSON.parse(answer).accepted !== records / requests) {
          throw new Error(`${path}: ${answer}`);
        }
        consume(response.headers.get("tally"));
      }
    };
    const contestants = { [SUBJECT]: postTo("ingest"), [PEER]: postTo("by-hand") };
    const [row] = await measure({ contestants, ratios: [{ subject: SUBJECT, peer: PEER, floor }] }, rounds);
    rows.push({ ...row, workload, records });
  }
  return rows;
}
