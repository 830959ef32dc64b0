import { DeserializationError } from "../../errors.ts";
import { SPACE } from "../../bytes/ascii.ts";
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { Frame } from "../../framing/frame.ts";
import type { Boundary, Framer } from "../../framing/framer.ts";
import type { Cells } from "./cells.ts";
import { ANY, type Dialect, dialectOf } from "./dialect.ts";
import { Encoding } from "./encoding.ts";
import type { CsvFormat } from "./format.ts";
import { NamedHeaderSearch } from "./named_header.ts";
import { isLastRow, NoHeaderSearch } from "./no_header.ts";
import { isMark } from "./options.ts";
import { AheadReader } from "./read_ahead.ts";
import { RowDetails } from "./row_details.ts";
import { RowFramer } from "./row_framer.ts";
import { split } from "./scanner.ts";
import { failedAt, MAX_TITLE_ROWS, type Search } from "./search.ts";
import type { Table } from "./table.ts";
import { Totals } from "./totals.ts";
import { UnnamedHeaderSearch } from "./unnamed_header.ts";

/** How Excel is told the delimiter. */
const SEP_LINE = /^"?sep=(.)"?[,;\t| ]*$/i;
const FENCE = /^```\w* *$/;
const SHORT_LINE_BYTES = 128;

/** What a framer reads: a stream, or the rows of one message that another framing has cut. */
export interface Source {
  readonly maxMessageBytes: number;
  readonly charset?: string;
  readonly isMessage?: boolean;
}

/** Gives a frame for each row that is a record. What lies above the records, it takes in itself. */
export class CsvFramer implements Framer {
  readonly enforcesLimit = true;
  readonly #format: CsvFormat;
  readonly #source: Source;
  #rows: RowFramer | undefined = undefined;
  /** These three are set once the delimiter and the columns are settled. */
  #table: Table | undefined = undefined;
  #details: RowDetails | undefined = undefined;
  #totals: Totals | undefined = undefined;
  #dialect!: Dialect;
  #search: Search | undefined = undefined;
  #rowsSeen = 0;
  #titleRows = 0;
  #afterBlank = false;
  /** Whether the rows stand in a Markdown code block, as a chat model writes them. */
  #fenced = false;

  constructor(format: CsvFormat, source: Source) {
    this.#format = format;
    this.#source = source;
  }

  next(input: ByteBuffer, boundary: Boundary): Frame | undefined {
    const rows = this.#rows ??= this.#open(input);
    const { cells } = rows;
    for (let frame; (frame = rows.next(boundary));) {
      if (cells.readAhead !== undefined) {
        frame.details = this.#details;
        this.#totals!.count(frame);
        return frame;
      }
      if (frame.error) return this.#table || !this.#awaitsHeader() ? frame : failedAt(frame, frame.error);
      if (!this.#table) {
        if ((frame = this.#takeOpeningRow(frame, cells))) return frame;
      } else if (beginsWithText(cells) || !this.#table.isGap(cells)) {
        if (this.#fenced && FENCE.test(asciiLine(frame, this.#dialect))) continue;
        frame.details = this.#details;
        if (!this.#totals!.skips(frame, cells)) return frame;
      }
    }
    if (boundary === "end" && !this.#table) return this.#search?.failure;
  }

  #open(input: ByteBuffer): RowFramer {
    const { options, encoding } = this.#format;
    const { charset, maxMessageBytes } = this.#source;
    this.#dialect = dialectOf(options, charset && !options.encoding ? new Encoding(charset) : encoding);
    return new RowFramer(input, this.#openingDialect(), maxMessageBytes);
  }

  #awaitsHeader(): boolean {
    const { form: { positional, shape }, options: { header, columns } } = this.#format;
    return header ?? !(positional || columns || shape?.kind === "ROW" || this.#source.isMessage);
  }

  /** A header is split with trimming, to learn whether the file has spaces after its delimiters. */
  #openingDialect(trims: boolean = this.#awaitsHeader()): Dialect {
    return { ...this.#dialect, trim: this.#format.options.trim ?? trims };
  }

  /** Deals with a row before the table is settled. Returns it if it is a record, or a fatal error. */
  #takeOpeningRow(frame: Frame, cells: Cells): Frame | undefined {
    if (cells.fault?.incomplete && this.#awaitsHeader()) return failedAt(frame, cells.fault);
    if (this.#rowsSeen++ < (this.#format.options.skipRows ?? 0)) return;
    if (cells.isEmpty && !cells.hasQuotes && !cells.fault && (cells.count === 1 || this.#awaitsHeader())) {
      this.#afterBlank = true;
      return;
    }
    let found;
    try {
      if (!this.#search && this.#takeSepLine(frame)) return;
      const search = this.#search ??= this.#chooseSearch(frame);
      found = search.offer(
        frame,
        this.#openingDialect(!(search instanceof NoHeaderSearch)),
        this.#afterBlank,
      );
    } catch (error) {
      if (error instanceof DeserializationError) return failedAt(frame, error);
      throw error;
    }
    this.#afterBlank = false;
    this.#fenced ||= !found && FENCE.test(asciiLine(frame, this.#dialect));
    if (!found) return this.#titleRows++ < MAX_TITLE_ROWS ? undefined : this.#search.failure;
    if (found instanceof Frame) return found;

    const { table, row } = found;
    if (row !== "sole record") {
      this.#table = table;
      this.#details = new RowDetails(this.#format, table, cells);
      this.#totals = new Totals(table, this.#format.options);
      const { generated } = this.#format;
      const usable = generated && table.layout.read === this.#format.plain && !this.#fenced;
      this.#rows!.useDialect(table.dialect, usable ? new AheadReader(generated, table) : undefined);
    }
    if (row === "header") return;
    const own = split(frame, table.dialect);
    frame.details = new RowDetails(this.#format, table, own);
    return table.isGap(own) ? undefined : frame;
  }

  #takeSepLine(frame: Frame): boolean {
    const mark = SEP_LINE.exec(asciiLine(frame, this.#dialect))?.[1];
    if (!isMark(mark)) return false;
    if (this.#dialect.delimiter === ANY) this.#dialect = { ...this.#dialect, delimiter: mark!.charCodeAt(0) };
    this.#rows!.useDialect(this.#openingDialect());
    return true;
  }

  #chooseSearch(firstRow: Frame): Search {
    const format = this.#format;
    const { form: { positional, fields }, options: { header, columns } } = format;
    const { isMessage = false } = this.#source;
    const byName = !positional && !columns;
    // Untyped rows have no names but a header's, so a message of several rows begins with one.
    const needsNames = byName && header === undefined && fields.length === 0 && isMessage &&
      !isLastRow(firstRow);
    if (!this.#awaitsHeader() && !needsNames) return new NoHeaderSearch(format, isMessage);
    return byName && fields.length > 0 ? new NamedHeaderSearch(format) : new UnnamedHeaderSearch(format);
  }
}

/** A short row's text, byte for byte, so that bad bytes are no error yet. A longer row gives none. */
function asciiLine({ buffer, start, end }: Frame, { encoding }: Dialect): string {
  if (end - start > SHORT_LINE_BYTES) return "";
  const line = String.fromCharCode.apply(null, buffer.bytes.subarray(start, end) as unknown as number[]);
  return encoding.step === 1 ? line : line.replaceAll("\0", "");
}

/** A quick way to see that most rows are not empty. */
function beginsWithText({ buffer, spans }: Cells): boolean {
  return spans[1] > spans[0] && buffer.bytes[spans[0]] > SPACE;
}
