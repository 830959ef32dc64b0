// Runs the command in this process, which is many times quicker than starting it. It runs on Node too.
import { Buffer } from "node:buffer";
import { Writable } from "node:stream";
import type { run } from "../../adapters/cli/command.ts";

type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

export function capturing(command: typeof run) {
  async function decant(args: string[], stdin: Chunks = [], isTTY = false) {
    const [out, err]: Uint8Array[][] = [[], []];
    const into = (chunks: Uint8Array[]) =>
      Object.assign(new Writable({ write: (chunk, _, done) => (chunks.push(chunk), done()) }), { isTTY });
    async function* input() {
      for await (const chunk of stdin) yield Buffer.from(chunk);
    }
    const code = await command(args, { stdin: input(), stdout: into(out), stderr: into(err) });
    const output = Buffer.concat(out);
    return { code, output: new Uint8Array(output), stdout: `${output}`, stderr: `${Buffer.concat(err)}` };
  }

  /** The same, for a run that must succeed. */
  async function succeed(args: string[], stdin?: Chunks) {
    const result = await decant(args, stdin);
    if (result.code !== 0) throw new Error(`${args.join(" ")}: ${result.stderr}`);
    return result;
  }
  return { decant, succeed };
}
