#!/usr/bin/env node
import process from "node:process";

if (!("rawJSON" in JSON)) {
  console.error("decant: this runtime is too old; use Node 22 or later, Deno or Bun");
  process.exit(2);
}
// Node 22 has no Temporal. The library loads after this, so that it finds one.
if (!("Temporal" in globalThis)) await import("temporal-polyfill/global");
const { run } = await import("./command.ts");

// Exiting outright, since a read of standard input cannot be cancelled.
process.exit(await run(process.argv.slice(2), process));
