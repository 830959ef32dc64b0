import { assert, assertEquals } from "@std/assert";
import { serveOnWorkerd } from "../support/runtimes.ts";

Deno.test("without Temporal, what needs it is a TypeError that says what to change, and DATE is read", async () => {
  const config = { compatibilityDate: "2026-11-30" };
  await using server = await serveOnWorkerd(new URL("no_temporal_worker.ts", import.meta.url), { config });
  const { DATE, ...refused } = await (await fetch(server.url)).json();
  assertEquals(DATE, ["2026-01-02T03:04:05.000Z"]);
  const others = Object.entries(refused).filter(([, outcome]) =>
    !/^TypeError: .*Temporal.*2026-12-01/.test(`${outcome}`)
  );
  assert(others.length === 0, JSON.stringify(others));
});
