// Records go to standard output; errors and progress to standard error. The two may share a screen.
import process from "node:process";
import type { Writable } from "node:stream";
import { decodeUtf8 } from "../../src/bytes/utf8.ts";

export interface Progress {
  readonly bytes: number;
  readonly totalBytes?: number;
  readonly records: number;
  readonly rejected: number;
  readonly isSurvey: boolean;
}

type Output = Writable & { readonly isTTY?: boolean; readonly columns?: number };

/** A process's standard streams. */
export interface Streams {
  readonly stdin: AsyncIterable<Uint8Array>;
  readonly stdout: Output;
  readonly stderr: Output;
}

const ERASE_LINE = "\r\x1b[K";
const REDRAW_MS = 200;
const LOG_MS = 10_000;

/** Escapes what a terminal would act on, or would use to reorder a line. In JSON text the escapes are valid. */
export function defuse(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export class Terminal {
  readonly printsToScreen: boolean;
  readonly #stdout: Output;
  readonly #stderr: Output;
  #timer?: ReturnType<typeof setInterval>;
  #progressShown = false;
  #printing = false;

  constructor({ stdout, stderr }: Streams) {
    this.printsToScreen = stdout.isTTY === true;
    this.#stdout = stdout;
    this.#stderr = stderr;
    // A write's own callback gets its error.
    for (const stream of [stdout, stderr]) stream.on("error", () => {});
  }

  /** Takes whole lines, unless the output is no screen. */
  async print(bytes: Uint8Array): Promise<void> {
    if (bytes.length === 0) return;
    this.#printing = this.printsToScreen;
    if (this.#printing) this.#eraseProgress();
    await write(
      this.#stdout,
      this.#printing ? decodeUtf8(bytes).split(/\r?\n/).map(defuse).join("\n") : bytes,
    );
    this.#printing = false;
  }

  /** Prints one line, whatever `message` quotes from the input. */
  report(message: string): void {
    this.#eraseProgress();
    this.#stderr.write(`decant: ${defuse(message)}\n`);
  }

  /** Keeps a line of progress up to date on a terminal. A log gets one now and then, if the input will end. */
  showProgress(progress: () => Progress): void {
    const redraws = this.#stderr.isTTY && process.env.TERM !== "dumb";
    if (!redraws && !progress().totalBytes) return;
    this.#timer = setInterval(() => {
      if (!redraws) return this.report(describe(progress()));
      if (this.#printing) return;
      // A line that wrapped could not be erased.
      this.#stderr.write(ERASE_LINE + describe(progress()).slice(0, (this.#stderr.columns || 80) - 1));
      this.#progressShown = true;
    }, redraws ? REDRAW_MS : LOG_MS);
  }

  hideProgress(): void {
    clearInterval(this.#timer);
    this.#eraseProgress();
  }

  /** Waits until every report has left the process. */
  async flush(): Promise<void> {
    await write(this.#stderr, "").catch(() => {});
  }

  #eraseProgress(): void {
    if (this.#progressShown) this.#stderr.write(ERASE_LINE);
    this.#progressShown = false;
  }
}

function write(stream: Writable, data: string | Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => stream.write(data, (error) => error ? reject(error) : resolve()));
}

function describe({ bytes, totalBytes, records, rejected, isSurvey }: Progress): string {
  const size = (count: number) =>
    count < 1e6 ? `${(count / 1e3).toFixed(1)} kB` : `${(count / 1e6).toFixed(1)} MB`;
  const share = totalBytes ? ` of ${size(totalBytes)} (${Math.floor(100 * bytes / totalBytes)}%)` : "";
  const bad = rejected ? `, ${rejected.toLocaleString("en")} set aside` : "";
  return `${isSurvey ? "first pass: " : ""}${size(bytes)}${share}, ${plural(records, "record")}${bad}`;
}
