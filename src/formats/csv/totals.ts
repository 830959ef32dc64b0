// A spreadsheet's row of totals often fits the type, and would count every amount twice.
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { type Cells, SPAN } from "./cells.ts";

/** In the languages whose booleans are read too. `Soma`, `Somma` and `Suma` are left out: people are so named. */
const LABEL =
  /^(?:(?:grand |sub-?|sous-|eind)?tota(?:l|ls|le|les|al)(?: g[eé]n[eé]ral| geral| complessivo)?|sum|summe|somme|gesamt(?:summe|ergebnis)?) ?:?$/i;
/** One short word, such as `Total`, may name a company. `Subtotal` and `Total:` cannot. */
const MAY_BE_NAME = /^\p{L}{3,7}$/u;
const LONGEST_LABEL_BYTES = 40;

/** The first two letters of every label. */
export const TOTALS_OPENINGS = ["to", "su", "so", "gr", "ge", "ei"];

/** Hot code: rules most rows out by the first four bytes of their text. */
export function beginsLikeTotals({ view }: ByteBuffer, start: number): boolean {
  const word = view.getInt32(start) | 0x20202020;
  // sum and sub; tota, gran, sous, somm, gesa and eind
  return word >> 8 === 0x73756d || word >> 8 === 0x737562 || word === 0x746f7461 || word === 0x6772616e ||
    word === 0x736f7573 || word === 0x736f6d6d || word === 0x67657361 || word === 0x65696e64;
}

export function isTotalsLabel(text: string): boolean {
  return LABEL.test(text);
}

/** What opens the row, if that is an unquoted label of totals and an amount follows it. */
export function labelOf(cells: Cells): "name or label" | "label" | undefined {
  const { buffer, spans, count, dialect } = cells;
  let cell = 0;
  while (cell < count - 1 && cells.isBlank(cell)) cell++;
  const start = spans[cell * SPAN];
  if (cells.fault || cells.isQuoted(cell) || spans[cell * SPAN + 1] - start > LONGEST_LABEL_BYTES) return;
  if (dialect.encoding.step === 1 && !beginsLikeTotals(buffer, start)) return;
  return labelIn(cells, cells.title(cell));
}

function labelIn(cells: Cells, label: string): "name or label" | "label" | undefined {
  if (!isTotalsLabel(label) || cells.every((each) => !/\d/.test(cells.title(each)))) return;
  return MAY_BE_NAME.test(label) ? "name or label" : "label";
}
