// Each round is a new process, so that nothing is warm. workerd's clock stands still during startup, so
// both runtimes are timed from outside, less an app that loads the same code and builds nothing.
import { fileURLToPath } from "node:url";
import { bundle, type Runtime, serveOnWorkerd } from "../../tests/support/runtimes.ts";
import { median } from "../workload.ts";
import type { Library } from "./startup/app.ts";

const LIBRARIES: Library[] = ["nothing", "decant", "typebox"];

function appFor(runtime: Runtime, library: Library): Promise<string> {
  const contents = `import { start } from "./startup/app.ts";
    start("${library}");
    ${runtime === "workerd" ? "export default { fetch: () => new Response() };" : ""}`;
  return bundle(undefined, { stdin: { contents, resolveDir: fileURLToPath(new URL(".", import.meta.url)) } });
}

async function timeStart(runtime: Runtime, contents: string): Promise<number> {
  const before = performance.now();
  if (runtime === "deno") {
    const child = new Deno.Command(Deno.execPath(), {
      args: ["run", "-q", "--no-config", "--ext=js", "-"],
      stdin: "piped",
    }).spawn();
    await new Blob([contents]).stream().pipeTo(child.stdin);
    if (!(await child.status).success) throw new Error("The app failed to start");
    return performance.now() - before;
  }
  await using worker = await serveOnWorkerd(undefined, { bundled: contents });
  await (await fetch(worker.url)).bytes();
  return performance.now() - before;
}

export async function drive(runtime: Runtime, rounds: number) {
  const apps = await Promise.all(LIBRARIES.map((library) => appFor(runtime, library)));
  const samples = apps.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, app] of apps.entries()) samples[i].push(await timeStart(runtime, app));
  }
  const [empty, decant, typebox] = samples.map(median);
  const names = { workload: "Startup with 50 schemas", subject: "Decant", peer: "compiled TypeBox" };
  return [{ ...names, floor: 1, records: 50, subjectMs: decant - empty, peerMs: typebox - empty }];
}
