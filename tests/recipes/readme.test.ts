// Follows the README from a file to a route.
import { assertEquals } from "@std/assert";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { serveOnWorkerd } from "../support/runtimes.ts";

const page = await Deno.readTextFile(new URL("../../README.md", import.meta.url));
const csv = /^printf '(.*)' > orders\.csv$/m.exec(page)![1].replaceAll("\\n", "\n");
const app = /^```ts ignore\n(.*?)^```$/ms.exec(page)![1];

Deno.test("the README's route takes the file that its type was inferred from, as a Worker", async () => {
  const command = fileURLToPath(new URL("../../adapters/cli/task.ts", import.meta.url));
  const args = ["run", "-A", command, "infer", "-", "--format", "csv"];
  const inferred = execFileSync(Deno.execPath(), args, { input: csv, encoding: "utf8" });
  const contents = inferred.replace("export default", "const Order =") +
    app.replace(/^import Order .*$/m, "");

  const stdin = { contents, loader: "ts" as const, resolveDir: import.meta.dirname };
  await using worker = await serveOnWorkerd(undefined, {
    build: { stdin, define: { "console.log": "String" } },
  });
  const response = await fetch(`${worker.url}orders`, { method: "POST", body: csv });
  assertEquals(await response.text(), /^curl .*# (.*)$/m.exec(page)![1]);
});
