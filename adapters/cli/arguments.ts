import { parseArgs } from "node:util";
import { messageOf } from "../../src/errors.ts";

export const FORMAT_NAMES = [
  "json",
  "ndjson",
  "sse",
  "csv",
  "tsv",
  "text",
  "avro",
  "msgpack",
  "protobuf",
  "debezium",
  "canal",
  "maxwell",
] as const;
export type FormatName = (typeof FORMAT_NAMES)[number];

const TARGET_NAMES = ["ndjson", "json", "csv", "avro", "msgpack"] as const;
export type TargetName = (typeof TARGET_NAMES)[number];

export const USAGE = `Usage: decant [OPTIONS] FILE|URL|-        Prints the records
       decant infer [OPTIONS] FILE|URL|-  Prints a module with the records' type

Gzip, zstd and .br input is decompressed.

  -f, --format NAME           The default goes by Content-Type and extension, and is otherwise json:
                              ${FORMAT_NAMES.join(" ")}
  -t, --type FILE             The records' type: a module, an .avsc, a JSON Schema, or protobuf's .binpb
  -o, --option NAME=VALUE     An option of the format or the stream, such as dateOrder=dmy
      --to NAME               What to write; the default is the first: ${TARGET_NAMES.join(" ")}
  -O, --to-option NAME=VALUE  An option of what is written, such as codec=snappy
  -H, --header NAME:VALUE     A header for the request
  -n, --limit COUNT           Stop after this many records
      --skip-bad              Report a bad message and go on
      --rejects FILE          Keep each bad message in this file, as NDJSON, and go on
  -h, --help                  Show this text`;

/** The command was called wrongly, as against its input being bad. */
export class UsageError extends Error {}

export type Pairs = [name: string, value: string][];

export interface Arguments {
  readonly infer: boolean;
  readonly source: string;
  readonly format?: FormatName;
  readonly type?: string;
  readonly options: Pairs;
  readonly to: TargetName;
  readonly toOptions: Pairs;
  readonly headers: Pairs;
  readonly limit: number;
  readonly skipBad: boolean;
  readonly rejects?: string;
}

/** Returns `undefined` if help is asked for. */
export function parseArguments(args: string[]): Arguments | undefined {
  const { values, positionals } = asUsage(() =>
    parseArgs({
      args,
      allowPositionals: true,
      options: {
        format: { type: "string", short: "f" },
        type: { type: "string", short: "t" },
        option: { type: "string", short: "o", multiple: true, default: [] },
        to: { type: "string" },
        "to-option": { type: "string", short: "O", multiple: true, default: [] },
        header: { type: "string", short: "H", multiple: true, default: [] },
        limit: { type: "string", short: "n" },
        "skip-bad": { type: "boolean", default: false },
        rejects: { type: "string" },
        help: { type: "boolean", short: "h" },
      },
    })
  );
  if (values.help) return;
  const infer = positionals[0] === "infer";
  const sources = positionals.slice(Number(infer));
  if (sources.length !== 1) {
    throw new UsageError("give one file, one URL, or - for standard input; see --help");
  }
  if (infer && (values.type ?? values.to ?? values["to-option"][0]) !== undefined) {
    throw new UsageError("infer takes no --type, --to or --to-option");
  }
  if (!/^[1-9]\d*$/.test(values.limit ?? "1")) {
    throw new UsageError("--limit must be a whole number above zero");
  }
  return {
    infer,
    source: sources[0],
    format: oneOf(FORMAT_NAMES, values.format, "--format"),
    type: values.type,
    options: values.option.map((text) => splitAt("=", text, "--option")),
    to: oneOf(TARGET_NAMES, values.to, "--to") ?? "ndjson",
    toOptions: values["to-option"].map((text) => splitAt("=", text, "--to-option")),
    headers: values.header.map((text) => splitAt(":", text, "--header")),
    limit: Number(values.limit ?? Infinity),
    skipBad: values["skip-bad"],
    rejects: values.rejects,
  };
}

function oneOf<Name extends string>(names: readonly Name[], given: string | undefined, flag: string) {
  const name = names.find((each) => each === given?.toLowerCase());
  if (given !== undefined && !name) throw new UsageError(`${flag} must be one of ${names.join(", ")}`);
  return name;
}

function splitAt(mark: string, text: string, flag: string): [string, string] {
  const at = text.indexOf(mark);
  if (at < 1) throw new UsageError(`${flag} takes NAME${mark}VALUE`);
  return [text.slice(0, at), text.slice(at + 1)];
}

/** Runs a step whose every failure is the caller's mistake. */
export function asUsage<R>(step: () => R): R {
  try {
    return step();
  } catch (cause) {
    throw new UsageError(messageOf(cause), { cause });
  }
}

/** These are taken as they are typed. Any other is JSON, if it can be. */
const TEXT_OPTIONS = /^(database|table|nullLiteral|encoding|endMarker|unavailableValue|codec|name)$/;

/** The options of `owner`, which has only those that are `known`. */
export function optionsOf(owner: string, known: readonly string[], given: Pairs): Record<string, unknown> {
  return Object.fromEntries(given.map(([option, text]) => {
    if (known.includes(option)) return [option, optionValue(option, text)];
    throw new UsageError(`${owner} has no option ${option}; it has ${known.join(", ") || "none"}`);
  }));
}

function optionValue(option: string, text: string): unknown {
  if (TEXT_OPTIONS.test(option)) return text;
  try {
    return JSON.parse(text);
  } catch {
    if (/^(\\[trn])+$/.test(text)) return JSON.parse(`"${text}"`);
    return /^(path|columns|events)$/.test(option) ? text.split(option === "path" ? "." : ",") : text;
  }
}
