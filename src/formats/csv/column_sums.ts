import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { Frame } from "../../framing/frame.ts";
import { type Dialect, SEMICOLON } from "./dialect.ts";
import { split } from "./scanner.ts";
import { roughAmount } from "./spelled_numbers.ts";

/** Adding up every row would slow every file. The first rows give a bound that a lone record seldom passes. */
const MAX_ROWS = 200;
const MAX_BYTES = 1 << 16;
/** Amounts are often shown rounded, and their sum rounded by itself. */
const TOLERANCE = 0.01;

/** The sizes of a column's amounts above and below zero, each added up. */
interface Sum {
  gains: number;
  losses: number;
}

/** What a stream's columns add up to. It keeps the first rows as bytes, and reads them only if it is asked. */
export class ColumnSums {
  readonly #dialect: Dialect;
  readonly #decimalMark: "." | ",";
  readonly #unread: Uint8Array[] = [];
  readonly #sums: Sum[] = [];
  #rows = 0;
  #bytes = 0;
  #partial = false;

  constructor(dialect: Dialect, decimalMark?: "." | ",") {
    this.#dialect = dialect;
    this.#decimalMark = decimalMark ?? (dialect.delimiter === SEMICOLON ? "," : ".");
  }

  get isEmpty(): boolean {
    return this.#rows === 0;
  }

  add(row: Frame): void {
    if (this.#partial) return;
    this.#bytes += row.end - row.start;
    this.#partial = ++this.#rows > MAX_ROWS || this.#bytes > MAX_BYTES;
    if (!this.#partial) this.#unread.push(row.copy());
  }

  /** Whether these cells may hold the sums of the rows so far. One will do, since others may be averages. */
  mayComeTo(texts: readonly string[]): boolean {
    for (const row of this.#unread.splice(0)) this.#read(row);
    const agreements = texts.flatMap((text, cell) => {
      const amount = roughAmount(text, this.#decimalMark);
      return Number.isNaN(amount) ? [] : [this.#agrees(amount, this.#sums[cell])];
    });
    // Two records often share a value, such as a year, and a single row is its own sum.
    return agreements.includes(true) && !(this.#rows === 1 && agreements.includes(false));
  }

  #agrees(amount: number, sum?: Sum): boolean {
    if (!sum) return false;
    const { gains, losses } = sum;
    const net = gains - losses;
    if (!this.#partial) {
      return Math.abs(amount - net) <= TOLERANCE * Math.abs(net) + MAX_ROWS * Number.EPSILON * gains;
    }
    // Further amounts of the same sign can only add to the sum. With both signs it may be anything.
    return (gains > 0 && losses > 0) || amount / net >= 1 - TOLERANCE;
  }

  #read(row: Uint8Array): void {
    const buffer = new ByteBuffer();
    buffer.append(row);
    const cells = split(new Frame(buffer, 0, buffer.end), this.#dialect);
    for (let cell = 0; cell < cells.count; cell++) {
      let amount;
      try {
        amount = roughAmount(cells.text(cell).trim(), this.#decimalMark);
      } catch {
        continue; // Bad bytes, which are no amount.
      }
      if (!amount) continue;
      const sum = this.#sums[cell] ??= { gains: 0, losses: 0 };
      sum[amount > 0 ? "gains" : "losses"] += Math.abs(amount);
    }
  }
}
