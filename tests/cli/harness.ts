import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../../adapters/cli/command.ts";
import type { Chunk } from "../support/streams.ts";
import { capturing } from "./capture.ts";

export const { decant, succeed } = capturing(run);

/** A folder outside any project. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "decant-test-"));
  function save(name: string, content: Chunk): string {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  }
  return {
    save,
    /** Infers a file's type, and reads the whole file with it. */
    async infer(name: string, content: Chunk, ...flags: string[]) {
      const file = save(name, content);
      const module = (await succeed(["infer", file, ...flags])).stdout;
      const type = save("type.ts", module);
      const typed = (await succeed([file, "-t", type, ...flags])).stdout;
      const declared = module.replace(/^ *(\/\/|import ).*\n|Types\./gm, "").replace(/,?\n *([})])/g, "$1")
        .replace(/([{(])\n */g, "$1").replace(/\s+/g, " ").replace("export default ", "").trim().slice(0, -1);
      return { file, type, module, declared, typed };
    },
    [Symbol.dispose]: () => rmSync(folder, { recursive: true }),
  };
}
