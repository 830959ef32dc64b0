// deno task kernel: compiles each kernel's AssemblyScript, and writes its bytes into a module.
// It is the one file here that is TypeScript.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";
import { toByteText } from "../byte_text.ts";
import { PAGES } from "../layout.ts";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** Each format has a kernel of its own, so that an app bundles only those that it reads. */
export const KERNELS = [
  { entry: "src/kernel/assembly/json/messages.ts", module: "src/formats/json/kernel_bytes.ts" },
  { entry: "src/kernel/assembly/csv/rows.ts", module: "src/formats/csv/kernel_bytes.ts" },
];

const FLAGS = `--optimizeLevel 3 --shrinkLevel 0 --converge --enable simd --runtime stub --noAssert
  --importMemory --noExportMemory --initialMemory ${PAGES} --maximumMemory ${PAGES} --outFile kernel.wasm`;

export async function compile(entry: string): Promise<Uint8Array> {
  let bytes!: Uint8Array;
  const { error, stderr } = await asc.main([entry, ...FLAGS.split(/\s+/)], {
    readFile(name: string) {
      // The compiler adds an extension to every import, and Deno's tools want one there already.
      const path = ROOT + name.replace(".ts.ts", ".ts");
      // They also take no decorator on a function, so the source has that in a comment.
      return existsSync(path) ? readFileSync(path, "utf8").replaceAll("// @inline", "@inline") : null;
    },
    writeFile: (_: string, contents: Uint8Array | string) => void (bytes = contents as Uint8Array),
    listFiles: () => [],
  });
  if (error) throw new Error(`${stderr}`, { cause: error });
  return bytes;
}

export async function moduleText(entry: string): Promise<string> {
  const bytes = await compile(entry);
  return `// Written by \`deno task kernel\` from ${entry}. Do not edit.
// deno-fmt-ignore-file
export const KERNEL_BYTES: string = ${JSON.stringify(toByteText(bytes))};
`;
}

if (import.meta.main) {
  for (const { entry, module } of KERNELS) writeFileSync(ROOT + module, await moduleText(entry));
}
