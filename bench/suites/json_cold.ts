// The first records that a fresh isolate reads, before V8 has optimised anything: what most Worker requests are.
// Each sample is a new process, timed by the sender, less an upload that is only received.
import { assertEquals } from "@std/assert";
import { bundle, type Runtime, serveOnWorkerd, type Server } from "../../tests/support/runtimes.ts";
import { median } from "../workload.ts";
import { orderLines } from "./json/orders.ts";

const RECORDS = 1000;
const WAYS = ["receive", "decant", "loop"];
const SERVE =
  `Deno.serve({ hostname: "127.0.0.1", port: 0, onListen: ({ port }) => console.log(String(port)) }, app.fetch);`;

async function startOnDeno(contents: string): Promise<Server> {
  const args = ["run", "-qN", "--no-config", "--ext=js", "-"];
  const child = new Deno.Command(Deno.execPath(), { args, stdin: "piped", stdout: "piped" }).spawn();
  await new Blob([contents]).stream().pipeTo(child.stdin);
  const { value } = await child.stdout.pipeThrough(new TextDecoderStream()).getReader().read();
  return {
    url: `http://127.0.0.1:${parseInt(value!)}/`,
    [Symbol.asyncDispose]: () => child[Symbol.asyncDispose](),
  };
}

export async function drive(runtime: Runtime, rounds: number) {
  const contents = `import app from "./json_cold/app.ts"; ${
    runtime === "deno" ? SERVE : "export default app;"
  }`;
  const bundled = await bundle(undefined, { stdin: { contents, resolveDir: import.meta.dirname } });
  const body = new Uint8Array(orderLines(RECORDS));
  const init = { method: "POST", body, headers: { "Content-Type": "application/x-ndjson" } };
  const lines = new TextDecoder().decode(body).trimEnd().split("\n");
  const expected = [RECORDS, JSON.parse(lines[0]), JSON.parse(lines.at(-1)!)];

  const samples = WAYS.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, way] of WAYS.entries()) {
      await using server =
        await (runtime === "deno" ? startOnDeno(bundled) : serveOnWorkerd(undefined, { bundled }));
      // This opens the connection, and loads the runtime's own code for a request.
      await (await fetch(`${server.url}receive`, init)).bytes();
      const before = performance.now();
      const answer = await (await fetch(server.url + way, init)).json();
      samples[i].push(performance.now() - before);
      if (way !== "receive") assertEquals(answer, expected);
    }
  }
  const [receive, decant, loop] = samples.map(median);
  const names = {
    workload: "The first 1,000 records in a fresh isolate",
    subject: "batches()",
    peer: "hand-written loop",
  };
  return [{ ...names, records: RECORDS, subjectMs: decant - receive, peerMs: loop - receive }];
}
