// deno task decode FILE|URL|-: prints a stream's records as NDJSON.
import { decode, DeserializationError, type ErrorPolicy } from "../../mod.ts";
import { messageOf } from "../../src/errors.ts";
import { type Arguments, parseArguments, USAGE, UsageError } from "./arguments.ts";
import { chooseFormat, readingOf } from "./formats.ts";
import { openInput } from "./input.ts";
import { Terminal } from "./terminal.ts";
import { loadType } from "./type_file.ts";

const BAD_INPUT = 1;
const BAD_USAGE = 2;

async function printRecords(args: Arguments, terminal: Terminal): Promise<void> {
  const type = args.type === undefined ? undefined : await loadType(args.type);
  const input = await openInput(args.source, args.headers);
  const format = args.format ?? chooseFormat(input.extension, input.contentType);
  const { schema, options, toJson } = readingOf(format ?? "json", type, args.options);
  const onError: ErrorPolicy = args.skipBad
    ? (error) => terminal.report(`skipped: ${error.message}`)
    : "fail";
  const records = decode(input.bytes, schema, { ...options, onError });

  let printed = 0;
  terminal.showProgress(() => ({ ...input.progress, records: printed, skipped: records.stats.rejected }));
  try {
    for await (const batch of records.batches()) {
      const wanted = batch.slice(0, args.limit - printed);
      await terminal.print(wanted, toJson);
      if ((printed += wanted.length) === args.limit) break;
    }
  } catch (error) {
    if (!(error instanceof DeserializationError)) throw error;
    throw new Error(error.message + hintFor(error, format === undefined && printed === 0), { cause: error });
  }
}

/** The library's errors speak of its own API, so this says the same in the command's terms. */
function hintFor({ code, reason }: DeserializationError, formatAssumed: boolean): string {
  if (reason.includes("Framing.json()")) return " (here: --format json)";
  if (/\b(options?|maxMessageBytes|set (?!the )\w+)\b/.test(reason)) return " (here: --option NAME=VALUE)";
  return formatAssumed && code === "malformed"
    ? " (JSON was assumed: name another format with --format)"
    : "";
}

async function main(): Promise<number> {
  const terminal = new Terminal();
  try {
    const args = parseArguments(Deno.args);
    if (args) await printRecords(args, terminal);
    else console.log(USAGE);
    return 0;
  } catch (error) {
    // A reader such as `head` has all that it wants.
    if (error instanceof Deno.errors.BrokenPipe) return 0;
    terminal.report(messageOf(error));
    return error instanceof UsageError ? BAD_USAGE : BAD_INPUT;
  } finally {
    terminal.hideProgress();
  }
}

// Exiting outright, since a read of standard input cannot be cancelled.
Deno.exit(await main());
