import {
  decode,
  DeserializationError,
  type Entry,
  type ErrorPolicy,
  type RecordStream,
  type StreamOptions,
  type TypeInformation,
  Types,
} from "../../mod.ts";
import { checkOptions } from "../../src/stream/options.ts";
import { validatorOf } from "../../src/types/wrappers.ts";
import { type Arguments, asUsage, type FormatName, optionsOf, UsageError } from "./arguments.ts";
import { storedType } from "./avro_type.ts";
import { chooseFormat, FORMATS, type Reading } from "./formats.ts";
import type { Input } from "./input.ts";
import { Rejects } from "./rejects.ts";
import { plural, type Terminal } from "./terminal.ts";
import type { GivenType } from "./type_file.ts";

const STREAM_OPTIONS = ["maxMessageBytes", "maxDecodedBytes", "idleTimeoutMs"];

/** A survey comes before the pass that counts, and leaves it to that one to report what is bad. */
export type Pass = "survey" | "final";

/** The records of the input, with the errors, counts and progress that go with reading them. */
export class Source {
  readonly input: Input;
  readonly format: FormatName;
  readonly options: Readonly<Record<string, unknown>>;
  readonly #args: Arguments;
  readonly #terminal: Terminal;
  readonly #limits: StreamOptions<unknown>;
  /** Nothing said what the format is. */
  readonly #assumed: boolean;
  /** Whether JSON is read a line at a time where its layout allows, so that a bad line costs only itself. */
  readonly #byLayout: boolean;
  #given!: GivenType;
  #reading!: Reading;
  #rejects?: Rejects;
  #counts = { records: 0, rejected: 0, skipped: 0 };

  private constructor(
    args: Arguments,
    terminal: Terminal,
    input: Input,
    format?: FormatName,
    start?: Uint8Array,
  ) {
    this.input = input;
    this.format = format ?? "json";
    this.options = optionsOf(
      this.format,
      [...FORMATS[this.format].options ?? [], ...STREAM_OPTIONS],
      args.options,
    );
    this.#args = args;
    this.#terminal = terminal;
    this.#limits = limitsOf(args);
    this.#assumed = format === undefined;
    this.#byLayout = (this.#assumed || !!FORMATS[this.format].givesChanges) && this.#goesOn &&
      args.options.every(([name]) => name !== "path") && !/^\s*(\[|$)/.test(new TextDecoder().decode(start));
  }

  static async of(args: Arguments, terminal: Terminal, input: Input, given: GivenType): Promise<Source> {
    const named = args.format ?? chooseFormat(input.extension, input.contentType);
    if (args.infer && named === "protobuf") {
      throw new UsageError("protobuf has no type to infer: its descriptor set is its --type");
    }
    const start = !named || named === "avro" || FORMATS[named].givesChanges
      ? await input.lookAtStart(limitsOf(args).idleTimeoutMs)
      : undefined;
    if (!named) refuseColumnar(start);
    const source = new Source(args, terminal, input, named ?? (input.avroSchema ? "avro" : undefined), start);
    const stored = args.infer || args.type !== undefined ? undefined : storedType(input.avroHeader);
    source.given = stored ? { type: stored, isStored: true } : given;
    if (args.rejects !== undefined) source.#rejects = new Rejects(args.rejects, args);
    return source;
  }

  /** The type to read with. */
  get given(): GivenType {
    return this.#given;
  }

  set given(given: GivenType) {
    if (given.readProtobuf && this.format !== "protobuf") {
      throw new UsageError("a descriptor set is a type only for --format protobuf");
    }
    this.#reading = asUsage(() => FORMATS[this.format].build(given, this.options, this.input));
    this.#given = given;
  }

  /** The type to write the records with. A validator has already seen each, and may be asynchronous. */
  get recordType(): TypeInformation {
    const type = this.#reading.type ?? this.#reading.schema.getProducedType();
    return validatorOf(type) ? Types.GENERIC : type;
  }

  get #goesOn(): boolean {
    return this.#args.skipBad || this.#args.rejects !== undefined;
  }

  /** The records, as many at a time as have arrived. */
  batches(pass: Pass): AsyncGenerator<unknown[]> {
    const { convert } = this.#reading;
    return this.#read(pass, async function* (records) {
      for await (const batch of records.batches()) yield convert ? batch.map(convert) : batch;
    });
  }

  /** The same with each record's position, which is slower. */
  entries(pass: Pass): AsyncGenerator<Entry<unknown>[]> {
    return this.#read(pass, async function* (records) {
      for await (const entry of records.entries()) yield [entry];
    });
  }

  /** Reports the counts, if anything was set aside. */
  close(): void {
    this.#rejects?.close();
    const { records, rejected, skipped } = this.#counts;
    if (rejected === 0) return;
    const kept = this.#rejects ? ` in ${this.#args.rejects}` : "";
    const passed = skipped ? `, ${skipped.toLocaleString("en")} passed over with no error` : "";
    this.#terminal.report(
      `${plural(records, "record")}, ${plural(rejected, "bad message")} set aside${kept}${passed}`,
    );
  }

  async *#read<T>(pass: Pass, batchesOf: (records: RecordStream<unknown>) => AsyncIterable<T[]>) {
    const { schema, framing, requireEnd } = this.#reading;
    const { limit } = this.#args;
    const isSurvey = pass === "survey";
    const counts = { records: 0, rejected: 0, skipped: 0 };
    if (!isSurvey) this.#counts = counts;
    const setAside: ErrorPolicy = (error) => {
      counts.rejected++;
      if (isSurvey) return;
      this.#rejects?.keep(error);
      if (this.#args.skipBad) this.#terminal.report(`skipped: ${error.message}`);
    };
    const records = decode(this.input.read(isSurvey), schema, {
      ...this.#limits,
      framing: this.#byLayout ? undefined : framing,
      requireEnd,
      onError: this.#goesOn ? setAside : "fail",
    });

    this.#terminal.showProgress(() => ({ ...this.input.progress, ...counts, isSurvey }));
    try {
      for await (const batch of batchesOf(records)) {
        const wanted = batch.slice(0, limit - counts.records);
        counts.records += wanted.length;
        yield wanted;
        if (counts.records === limit) break;
      }
    } catch (error) {
      if (!(error instanceof DeserializationError)) throw error;
      if (isSurvey && error.code !== "timeout") return;
      // The run fails, since more may be missing, but the start of the message is not lost.
      if (this.#rejects && error.code === "truncated" && error.bytes?.length) {
        counts.rejected++;
        this.#rejects.keep(error);
      }
      throw new Error(error.message + hintFor(error, this.#assumed && counts.records === 0), {
        cause: error,
      });
    } finally {
      counts.skipped = records.stats.skipped;
      this.#terminal.hideProgress();
    }
  }
}

function refuseColumnar(start?: Uint8Array): void {
  const [, magic] = /^(PAR1|ORC)[^ -~]/.exec(new TextDecoder().decode(start?.subarray(0, 5))) ?? [];
  if (!magic) return;
  throw new Error(
    `the input is ${magic === "ORC" ? magic : "Parquet"}, which is not a format that decant reads`,
  );
}

function limitsOf({ options }: Arguments): StreamOptions<unknown> {
  const limits = optionsOf(
    "a stream",
    STREAM_OPTIONS,
    options.filter(([name]) => STREAM_OPTIONS.includes(name)),
  );
  asUsage(() => checkOptions(limits));
  return limits;
}

/** The library's errors speak of its own API, so this says the same in the command's terms. */
function hintFor({ code, reason }: DeserializationError, formatAssumed: boolean): string {
  if (reason.includes("Framing.json()")) return " (here: --format json)";
  if (/\b(options?|max\w+Bytes|set (?!the )\w+)\b/.test(reason)) return " (here: --option NAME=VALUE)";
  return formatAssumed && code === "malformed"
    ? " (JSON was assumed: name another format with --format)"
    : "";
}
