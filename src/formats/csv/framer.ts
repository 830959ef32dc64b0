import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { charsetOf } from "../../framing/content_type.ts";
import type { Finder } from "../../framing/finder.ts";
import { Frame } from "../../framing/frame.ts";
import type { Boundary, Framer } from "../../framing/framer.ts";
import { Body } from "./body.ts";
import type { Cells } from "./cells.ts";
import { dialectOf } from "./dialect.ts";
import { Encoding } from "./encoding.ts";
import { RowFinder } from "./fast.ts";
import type { CsvFormat } from "./format.ts";
import type { Habits } from "./habits.ts";
import { Lookahead } from "./lookahead.ts";
import { Opening } from "./opening.ts";
import { RowDetails } from "./row_details.ts";
import { RowFramer } from "./row_framer.ts";
import { split } from "./scanner.ts";
import type { Found } from "./search.ts";

/** What a framer reads: a stream, or the rows of one message that another framing has cut. */
export interface Source {
  readonly maxMessageBytes: number;
  readonly contentType?: string;
  readonly isMessage?: boolean;
  readonly onSkipped?: () => void;
}

/** Gives a frame for each row that is a record or an error, and counts the rows that it passes over. */
export class CsvFramer implements Framer {
  readonly enforcesLimit = true;
  readonly #format: CsvFormat;
  readonly #source: Source;
  #rows: RowFramer | undefined = undefined;
  #finder: RowFinder | undefined = undefined;
  #opening!: Opening;
  /** Set once the delimiter and the columns are settled. */
  #body: Body | undefined = undefined;
  #habits: Habits | undefined = undefined;
  /** What the next row waits for. */
  #lookahead: Lookahead | undefined = undefined;
  /** Whether a row has been consumed that may yet be the header or a title. */
  #held = false;

  constructor(format: CsvFormat, source: Source) {
    this.#format = format;
    this.#source = source;
  }

  get resumeAs(): string | undefined {
    return this.#habits?.carriedIn(this.#source.contentType ?? "text/csv");
  }

  useFinder(finder: Finder): void {
    if (finder instanceof RowFinder && finder.format === this.#format) this.#finder = finder;
  }

  next(input: ByteBuffer, boundary: Boundary): Frame | undefined {
    const rows = this.#rows ??= this.#open(input);
    const { cells } = rows;
    for (;;) {
      if (this.#lookahead !== undefined) {
        if (!this.#lookahead.run(boundary)) return;
        this.#lookahead = undefined;
      }
      const frame = rows.next(boundary);
      const body = this.#body;
      if (frame === undefined) return boundary === "end" && !body ? this.#opening.failure : undefined;
      if (cells.isOnTape) {
        frame.details = body!.details;
        return frame;
      }
      const verdict = !body
        ? this.#takeOpeningRow(frame, cells)
        : frame.error
        ? frame
        : body.judge(frame, cells);
      if (verdict instanceof Frame) return verdict;
      if (verdict === "skip") this.#source.onSkipped?.();
      if (verdict instanceof Lookahead) {
        rows.putBack(frame);
        this.#lookahead = verdict;
      }
    }
  }

  #open(input: ByteBuffer): RowFramer {
    const { options, encoding } = this.#format;
    const { contentType, maxMessageBytes, isMessage = false, onSkipped } = this.#source;
    const charset = charsetOf(contentType);
    const dialect = dialectOf(options, charset && !options.encoding ? new Encoding(charset) : encoding);
    const rows = new RowFramer(input, dialect, maxMessageBytes, onSkipped);
    this.#opening = new Opening(this.#format, rows, isMessage);
    return rows;
  }

  #takeOpeningRow(frame: Frame, cells: Cells): Frame | Lookahead | "skip" | undefined {
    const found = this.#opening.take(frame, cells);
    if (found === "skip" || found instanceof Frame || found instanceof Lookahead) return found;
    if (found !== "held") return this.#settle(found, frame);
    this.#held = true;
  }

  #settle({ table, row }: Found, frame: Frame): Frame | "skip" | undefined {
    const format = this.#format;
    const rows = this.#rows!;
    this.#habits = table.habits;
    if (this.#source.contentType) table.habits.resume(this.#source.contentType);
    if (row === "sole record") {
      const own = split(frame, table.dialect);
      frame.details = new RowDetails(format, table, own);
      return table.isGap(own) ? "skip" : frame;
    }
    const { fenced } = this.#opening;
    const finder = !fenced && this.#finder?.open(frame.buffer, table) ? this.#finder : undefined;
    rows.useDialect(table.dialect, finder);
    this.#body = new Body(format, table, rows, fenced, finder?.tape);
    if (row === "record") rows.putBack(frame);
    else if (this.#held) return "skip";
  }
}
