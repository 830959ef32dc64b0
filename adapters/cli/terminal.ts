// Records go to standard output; errors and progress to standard error. The two may share a screen.
import { joinBytes } from "../../src/bytes/join.ts";
import { decodeUtf8, encodeUtf8 } from "../../src/bytes/utf8.ts";

export interface Progress {
  readonly bytes: number;
  readonly totalBytes?: number;
  readonly records: number;
  readonly skipped: number;
}

const NEWLINE = encodeUtf8("\n");
const ERASE_LINE = "\r\x1b[K";
const REDRAW_MS = 200;

/** Escapes what a terminal would act on, or would use to reorder a line. In JSON text the escapes are valid. */
function defuse(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export class Terminal {
  readonly #recordsOnScreen = Deno.stdout.isTerminal();
  readonly #stdout = Deno.stdout.writable.getWriter();
  #timer?: ReturnType<typeof setInterval>;
  #progressShown = false;
  #printing = false;

  /** Prints a line for each record. If one cannot be written, those before it still are. */
  async print<T>(records: T[], toJson: (record: T) => Uint8Array): Promise<void> {
    const pieces = [];
    try {
      for (const record of records) {
        const json = toJson(record);
        pieces.push(this.#recordsOnScreen ? encodeUtf8(defuse(decodeUtf8(json))) : json, NEWLINE);
      }
    } finally {
      this.#printing = this.#recordsOnScreen;
      if (this.#printing) this.#eraseProgress();
      await this.#stdout.write(joinBytes(pieces));
      this.#printing = false;
    }
  }

  /** Prints one line, whatever `message` quotes from the input. */
  report(message: string): void {
    this.#eraseProgress();
    console.error("%s", `decode: ${defuse(message)}`);
  }

  /** Keeps a line of progress up to date, if standard error is a terminal. */
  showProgress(progress: () => Progress): void {
    if (!Deno.stderr.isTerminal() || Deno.env.get("TERM") === "dumb") return;
    this.#timer = setInterval(() => {
      if (this.#printing) return;
      // A line that wrapped could not be erased.
      const line = describe(progress()).slice(0, Deno.consoleSize().columns - 1);
      Deno.stderr.writeSync(encodeUtf8(ERASE_LINE + line));
      this.#progressShown = true;
    }, REDRAW_MS);
  }

  hideProgress(): void {
    clearInterval(this.#timer);
    this.#eraseProgress();
  }

  #eraseProgress(): void {
    if (this.#progressShown) Deno.stderr.writeSync(encodeUtf8(ERASE_LINE));
    this.#progressShown = false;
  }
}

function describe({ bytes, totalBytes, records, skipped }: Progress): string {
  const size = (count: number) =>
    count < 1e6 ? `${(count / 1e3).toFixed(1)} kB` : `${(count / 1e6).toFixed(1)} MB`;
  const share = totalBytes ? ` of ${size(totalBytes)} (${Math.floor(100 * bytes / totalBytes)}%)` : "";
  const counts = `${records.toLocaleString("en")} ${records === 1 ? "record" : "records"}`;
  return `${size(bytes)}${share}, ${counts}${skipped ? `, ${skipped.toLocaleString("en")} skipped` : ""}`;
}
