import { assertEquals, assertStringIncludes } from "@std/assert";
import { fileURLToPath } from "node:url";
import { text } from "../support/streams.ts";
import { scratch, succeed } from "./harness.ts";

const MAIN = fileURLToPath(new URL("../../adapters/cli/main.ts", import.meta.url));

Deno.test("infer: maps within maps, whose keys never repeat, fit a small heap and spare the union", async () => {
  using folder = scratch();
  const lines = Array.from({ length: 60_000 }, (_, i) => {
    const seen = { [`u${i}`]: { [`k${i}`]: { [`z${i}`]: i } } };
    return JSON.stringify({ type: `t${i % 40}`, [`own${i % 40}`]: 1, seen });
  });
  const file = folder.save("a.ndjson", lines.join("\n"));
  const args = ["run", "-A", "--v8-flags=--max-old-space-size=80", MAIN, "infer", file];
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
  assertEquals(code, 0, text(stderr));
  assertStringIncludes(text(stdout), 'Types.UNION("type"');
  assertStringIncludes(text(stdout), "seen: Types.RECORD(Types.RECORD(Types.RECORD(Types.INT)))");
  assertEquals((await succeed([file, "-t", folder.save("type.ts", stdout)])).stdout, lines.join("\n") + "\n");
});
