import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import { messageOf } from "../../src/errors.ts";
import { type Arguments, parseArguments, USAGE, UsageError } from "./arguments.ts";
import { infer } from "./infer/infer.ts";
import { moduleOf } from "./infer/module.ts";
import { Input } from "./input.ts";
import { convert } from "./output/convert.ts";
import { Source } from "./source.ts";
import { type Streams, Terminal } from "./terminal.ts";
import { loadType } from "./type_file.ts";

const BAD_INPUT = 1;
const BAD_USAGE = 2;

/** Runs the command, and returns its exit status. */
export async function run(argv: string[], streams: Streams): Promise<number> {
  const terminal = new Terminal(streams);
  let input, source;
  try {
    const args = parseArguments(argv);
    if (!args) {
      await terminal.print(encodeUtf8(`${USAGE}\n`));
      return 0;
    }
    const given = args.type === undefined ? {} : await loadType(args.type);
    input = await Input.open(args.source, args.headers, () => streams.stdin);
    source = await Source.of(args, terminal, input, given);
    await (args.infer ? printType : convert)(source, args, terminal);
    return 0;
  } catch (error) {
    // A reader such as `head` has all that it wants.
    if ((error as { code?: string })?.code === "EPIPE") return 0;
    terminal.report(messageOf(error));
    return error instanceof UsageError ? BAD_USAGE : BAD_INPUT;
  } finally {
    source?.close();
    input?.close();
    await terminal.flush();
  }
}

async function printType(source: Source, args: Arguments, terminal: Terminal): Promise<void> {
  await terminal.print(encodeUtf8(moduleOf(await infer(source, "final"), args)));
}
