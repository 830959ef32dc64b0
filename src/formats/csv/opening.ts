// The rows down to the header or the first record, from which the delimiter and the columns are settled.
import { DeserializationError } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Cells } from "./cells.ts";
import { ANY, type Dialect } from "./dialect.ts";
import type { CsvFormat } from "./format.ts";
import { Lookahead } from "./lookahead.ts";
import { NamedHeaderSearch } from "./named_header.ts";
import { isLastRow, NoHeaderSearch } from "./no_header.ts";
import { isMark } from "./options.ts";
import type { RowFramer } from "./row_framer.ts";
import { failedAt, type Found, MAX_TITLE_ROWS, type Search } from "./search.ts";
import { UnnamedHeaderSearch } from "./unnamed_header.ts";

/** How Excel is told the delimiter. */
const SEP_LINE = /^"?sep=(.)"?[,;\t| ]*$/i;
const FENCE = /^```\w* *$/;
const SHORT_LINE_BYTES = 128;

export class Opening {
  /** Whether the rows stand in a Markdown code block, as a chat model writes them. */
  fenced = false;
  readonly #format: CsvFormat;
  readonly #rows: RowFramer;
  readonly #isMessage: boolean;
  readonly #awaitsHeader: boolean;
  #dialect: Dialect;
  #search: Search | undefined = undefined;
  #toSkip: number;
  #titleRows = 0;
  #afterBlank = false;
  /** The offset of the last row that waited, since it comes by again. */
  #waited = -1;

  constructor(format: CsvFormat, rows: RowFramer, isMessage: boolean) {
    const { form: { positional, shape }, options: { header, columns, skipRows = 0 } } = format;
    this.#format = format;
    this.#rows = rows;
    this.#isMessage = isMessage;
    this.#awaitsHeader = header ?? !(positional || columns || shape?.kind === "ROW" || isMessage);
    this.#dialect = rows.cells.dialect;
    this.#toSkip = skipRows;
    rows.useDialect(this.#trimming(this.#awaitsHeader));
  }

  /** The error to end with, if the input ends here. */
  get failure(): Frame | undefined {
    return this.#search?.failure;
  }

  /** Returns what the row shows, a frame with an error, what the row waits for, or that it is passed over. */
  take(frame: Frame, cells: Cells): Found | Frame | Lookahead | "skip" | "held" {
    if (frame.error) return this.#awaitsHeader ? failedAt(frame, frame.error) : frame;
    if (cells.fault?.incomplete && this.#awaitsHeader) return failedAt(frame, cells.fault);
    if (this.#toSkip-- > 0) return "skip";
    if (this.#isBlank(cells)) {
      this.#afterBlank = true;
      return "skip";
    }
    try {
      return !this.#search && this.#takeSepLine(frame, cells) ? "skip" : this.#offer(frame);
    } catch (error) {
      if (error instanceof DeserializationError) return failedAt(frame, error);
      throw error;
    }
  }

  #offer(frame: Frame): Found | Frame | Lookahead | "skip" | "held" {
    const search = this.#search ??= this.#chooseSearch(frame);
    const dialect = this.#trimming(!(search instanceof NoHeaderSearch));
    const look = this.#waited === frame.offset ? undefined : search.lookBelow?.(frame, dialect);
    this.#waited = frame.offset;
    if (look) return new Lookahead(this.#rows.fork(), frame, look);

    const opensFence = this.#awaitsHeader && this.#titleRows === 0 && isFence(frame, dialect);
    const found = opensFence ? "skip" : search.offer(frame, dialect, this.#afterBlank);
    this.#afterBlank = false;
    if (typeof found !== "string") return found;
    this.fenced ||= isFence(frame, dialect);
    return this.#titleRows++ < MAX_TITLE_ROWS ? found : search.failure ?? found;
  }

  /** With no header to come, a blank line is the null of a single column. */
  #isBlank(cells: Cells): boolean {
    if (cells.fault || cells.hasQuotes || !cells.isEmpty) return false;
    const { most, takesNulls } = this.#format.byPosition;
    return this.#awaitsHeader || (cells.count === 1 && !(most === 1 && takesNulls));
  }

  /** A header is split with trimming, to learn whether the file has spaces after its delimiters. */
  #trimming(trims: boolean): Dialect {
    return { ...this.#dialect, trim: this.#format.options.trim ?? trims };
  }

  #takeSepLine(frame: Frame, cells: Cells): boolean {
    if (cells.isQuoted(0) && !this.#awaitsHeader) return false;
    const mark = SEP_LINE.exec(asciiLine(frame, this.#dialect))?.[1];
    if (!isMark(mark)) return false;
    if (this.#dialect.delimiter === ANY) this.#dialect = { ...this.#dialect, delimiter: mark!.charCodeAt(0) };
    this.#rows.useDialect(this.#trimming(this.#awaitsHeader));
    return true;
  }

  #chooseSearch(firstRow: Frame): Search {
    const format = this.#format;
    const { form: { positional, fields }, options: { header, columns } } = format;
    const byName = !positional && !columns;
    // Untyped rows have no names but a header's, so a message of several rows begins with one.
    const needsNames = byName && header === undefined && fields.length === 0 && this.#isMessage &&
      !isLastRow(firstRow);
    if (!this.#awaitsHeader && !needsNames) return new NoHeaderSearch(format, this.#isMessage);
    return byName && fields.length > 0 ? new NamedHeaderSearch(format) : new UnnamedHeaderSearch(format);
  }
}

export function isFence(frame: Frame, dialect: Dialect): boolean {
  return FENCE.test(asciiLine(frame, dialect));
}

/** A short row's text, byte for byte, so that bad bytes are no error yet. A longer row gives none. */
function asciiLine({ buffer, start, end }: Frame, { encoding }: Dialect): string {
  if (end - start > SHORT_LINE_BYTES) return "";
  const line = String.fromCharCode.apply(null, buffer.bytes.subarray(start, end) as unknown as number[]);
  return encoding.step === 1 ? line : line.replaceAll("\0", "");
}
