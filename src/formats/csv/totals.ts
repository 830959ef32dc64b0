// A spreadsheet's row of totals often fits the type, and would count every amount twice.
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import type { Frame } from "../../framing/frame.ts";
import { type Cells, SPAN } from "./cells.ts";
import { ColumnSums } from "./column_sums.ts";
import type { CsvReadingOptions } from "./options.ts";
import type { Table } from "./table.ts";

/** In the languages whose booleans are read too. */
const LABEL =
  /^(?:(?:grand |sub-?|sous-|eind)?tota(?:l|ls|le|les|al)(?: g[eé]n[eé]ral| geral| complessivo)?|sum|suma|summe|soma|somm[ae]|gesamt(?:summe|ergebnis)?) ?:?$/i;
/** A label that is a short word may be a name too, as `Total` and `Soma` are. `Grand total` is not. */
const MAY_BE_NAME = /^\p{L}{3,7}$/u;
const LONGEST_LABEL_BYTES = 40;

/** Hot code: rules most rows out by the first two bytes of their text. */
export function beginsLikeTotals({ view }: ByteBuffer, start: number): boolean {
  const pair = view.getUint16(start) | 0x2020;
  // to, su, so, gr, ge, ei
  return pair === 0x746f || pair === 0x7375 || pair === 0x736f || pair === 0x6772 || pair === 0x6765 ||
    pair === 0x6569;
}

/** Tells one stream's rows of totals from its records. */
export class Totals {
  readonly #table: Table;
  readonly #policy: CsvReadingOptions["totals"];
  /** Only where there is a doubt to settle. Rows with no header come from programs, which add no totals. */
  readonly #sums: ColumnSums | undefined;
  #found = false;

  constructor(table: Table, { totals, decimalMark }: CsvReadingOptions) {
    this.#table = table;
    this.#policy = totals;
    this.#sums = !totals && table.layout.header ? new ColumnSums(table.dialect, decimalMark) : undefined;
  }

  /** For a row that is known to be a record. */
  count(frame: Frame): void {
    this.#sums?.add(frame);
  }

  /** Whether the row is to be passed over. Where the options do not say, a row of totals is marked as bad. */
  skips(frame: Frame, cells: Cells): boolean {
    const texts = this.#policy === "keep" ? undefined : labelledAmounts(cells);
    if (texts && this.#policy === "skip") return true;
    if (texts && this.#sums && (this.#found ||= this.#areTotals(texts, this.#sums))) {
      frame.reject("invalid", 'this looks like a row of totals: set totals to "skip" or "keep"');
    } else {
      this.count(frame);
    }
    return false;
  }

  #areTotals(texts: readonly string[], sums: ColumnSums): boolean {
    const filled = texts.filter(Boolean);
    if (texts[0] && filled.length < this.#table.layout.least) return true;
    return !sums.isEmpty && (!MAY_BE_NAME.test(filled[0]) || sums.mayComeTo(texts));
  }
}

/** The row's cells, if the first that is filled is a label such as `Total`, and only amounts follow it. */
function labelledAmounts(cells: Cells): string[] | undefined {
  const { buffer, spans, count, dialect } = cells;
  let label = 0;
  while (label < count - 1 && cells.isBlank(label)) label++;
  const start = spans[label * SPAN];
  if (cells.fault || spans[label * SPAN + 1] - start > LONGEST_LABEL_BYTES) return;
  if (dialect.encoding.step === 1 && !beginsLikeTotals(buffer, start)) return;
  try {
    if (!LABEL.test(cells.text(label).trim())) return;
    const texts = cells.trimmedTexts();
    const amounts = texts.slice(label + 1).join("");
    if (/\d/.test(amounts) && !/\p{L}/u.test(amounts)) return texts;
  } catch {
    return; // Bad bytes, which are reported when the row is read as a record.
  }
}
