import { DeserializationError } from "../../errors.ts";
import { CR, LF } from "../../bytes/ascii.ts";
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { Frame } from "../../framing/frame.ts";
import type { Boundary } from "../../framing/framer.ts";
import { BOM, passTextStart } from "../../framing/text_start.ts";
import { Cells } from "./cells.ts";
import type { Dialect } from "./dialect.ts";
import { type Encoding, SET_ENCODING } from "./encoding.ts";
import type { RowFinder } from "./fast.ts";
import { RowScanner } from "./scanner.ts";

const BYTE_ORDER_MARK = 0xfeff;

/** Cuts a buffer into rows, blank ones too, and counts lines. It drops comments and byte-order marks. */
export class RowFramer {
  /** The cells of the row that was returned last. */
  readonly cells: Cells;
  line = 1;
  readonly #input: ByteBuffer;
  readonly #limit: number;
  readonly #onComment: (() => void) | undefined;
  #finder: RowFinder | undefined = undefined;
  #started = false;
  /** The offset just past the last byte-order mark that began a row. */
  #markEnd = -1;
  /** A row is handed over at its CR, since no LF may ever come. One that does is no row of its own. */
  #afterCr = false;
  /** The row that has not ended yet. */
  #scanner: RowScanner | undefined = undefined;
  /** How many bytes of that row have been dropped, since it is too large. */
  #dropped = 0;

  constructor(input: ByteBuffer, dialect: Dialect, limit: number, onComment?: () => void) {
    this.#onComment = onComment;
    this.#input = input;
    this.#limit = limit;
    this.cells = new Cells(input, dialect);
  }

  /** For the rows from the next one on. */
  useDialect(dialect: Dialect, finder?: RowFinder): void {
    this.#finder = finder;
    this.cells.dialect = dialect;
  }

  /** Makes the row that was returned last the next one again. */
  putBack(row: Frame): void {
    this.#input.start = row.start;
    this.line = row.line;
    this.#afterCr = false;
  }

  /** Another framer in the same dialect, for the same buffer from the start of any row on. */
  fork(): RowFramer {
    const fork = new RowFramer(this.#input, this.cells.dialect, this.#limit);
    fork.#started = true;
    return fork;
  }

  /** Whether a byte-order mark stood before the row, so that a further file begins with it. */
  followsMark(row: Frame): boolean {
    return row.offset === this.#markEnd;
  }

  next(boundary: Boundary): Frame | undefined {
    const input = this.#input;
    this.cells.isOnTape = false;
    if (!(this.#started ||= this.#passStart(boundary))) return;
    while ((!this.#afterCr || this.#passLineFeed()) && input.start < input.end) {
      if (!this.#scanner && input.bytes[input.start] >= BOM[0]) {
        const passed = this.#passMark(boundary);
        if (passed === undefined) return;
        if (passed) continue;
      }
      const found = this.#find();
      if (found) return found;
      const frame = this.#dropped ? this.#drop() : this.#scan(boundary);
      if (frame !== "nothing") return frame;
    }
  }

  #find(): Frame | undefined {
    const input = this.#input;
    // A row that comes in many small pieces must not be parsed again for each.
    const waits = this.#scanner !== undefined &&
      (this.#dropped > 0 || 2 * this.#scanner.length >= input.length);
    if (waits || input.base + input.start === this.#markEnd) return;
    const frame = this.#finder?.take(input, this);
    if (!frame) return;
    this.#scanner = undefined;
    this.cells.isOnTape = true;
    return frame;
  }

  #passStart(boundary: Boundary): boolean {
    const input = this.#input;
    const { encoding } = this.cells.dialect;
    const { start } = input;
    if (input.length < 2) return boundary === "end";
    if (encoding.unitAt(input, start) === BYTE_ORDER_MARK) {
      input.start += 2;
      return true;
    }
    if (isUtf16Start(input.bytes[start], input.bytes[start + 1], encoding.step)) {
      throw wrongEncoding(encoding);
    }
    if (!passTextStart(input, boundary)) return false;
    if (input.start > start && encoding.name !== "utf-8") throw wrongEncoding(encoding);
    return true;
  }

  /** Returns whether the row began with a byte-order mark, or nothing if the bytes are too few to tell. */
  #passMark(boundary: Boundary): boolean | undefined {
    const input = this.#input;
    const { encoding } = this.cells.dialect;
    const wide = encoding.step === 2;
    if (!wide && encoding.name !== "utf-8") return false;
    const length = wide ? 2 : BOM.length;
    if (input.length < length) {
      return boundary !== "end" && (wide || input.startsWith(BOM.slice(0, input.length))) ? undefined : false;
    }
    if (wide ? encoding.unitAt(input, input.start) !== BYTE_ORDER_MARK : !input.startsWith(BOM)) return false;
    input.start += length;
    this.#markEnd = input.base + input.start;
    return true;
  }

  #passLineFeed(): boolean {
    const input = this.#input;
    const { encoding } = this.cells.dialect;
    if (input.length < encoding.step) return false;
    if (encoding.unitAt(input, input.start) === LF) input.start += encoding.step;
    this.#afterCr = false;
    return true;
  }

  #scan(boundary: Boundary): Frame | "nothing" | undefined {
    const { start, end } = this.#input;
    const { step } = this.cells.dialect.encoding;
    const scanner = this.#scanner ??= new RowScanner(this.cells);
    // Never past the limit, so that what is known of a large row does not depend on the chunks.
    const ended = scanner.scan(start, Math.min(end, start + this.#limit + step));
    if (scanner.length > this.#limit) {
      this.#dropped = scanner.length;
      return this.#tooLarge(scanner, start + scanner.length);
    }
    // The stream itself reports an input that ends with half a code unit.
    if (!ended && (boundary !== "end" || start + scanner.length < end)) return;
    scanner.finish(start);
    this.#scanner = undefined;
    const frame = this.#take(start + scanner.length, scanner.breaks);
    if (!scanner.isComment) return frame;
    this.#onComment?.();
    return "nothing";
  }

  /** Passes the rest of a row that was too large. */
  #drop(): Frame | "nothing" | undefined {
    const input = this.#input;
    const scanner = this.#scanner!;
    const { step } = this.cells.dialect.encoding;
    const start = input.start - this.#dropped;
    let ended = false;
    // A unit at a time, to stop at the first line break that does not end the row.
    while (!ended && start + scanner.length + step <= input.end) {
      ended = scanner.scan(start, start + scanner.length + step);
      if (scanner.breaks > 0) {
        input.start = start + scanner.length;
        return this.#tooLarge(scanner, input.start);
      }
    }
    input.start = start + (this.#dropped = scanner.length);
    if (!ended) return;
    this.#take(input.start, scanner.breaks);
    this.#scanner = undefined;
    this.#dropped = 0;
    return "nothing";
  }

  #tooLarge(scanner: RowScanner, end: number): Frame {
    const frame = Frame.take(this.#input, this.#input.start, end).rejectTooLarge(this.#limit);
    frame.line = this.line;
    // A quote that has run over a line may never close, and would swallow every later row unseen.
    if (scanner.breaks === 0) return frame;
    return frame.fail("too_large", `${frame.error!.reason}; is a quote never closed?`);
  }

  /** The row up to `end`, where its line end or the input's end is. */
  #take(end: number, breaks: number): Frame {
    const input = this.#input;
    const { encoding } = this.cells.dialect;
    const unterminated = end + encoding.step > input.end;
    const frame = Frame.take(input, input.start, end, unterminated ? end : end + encoding.step);
    frame.line = this.line;
    frame.unterminated = unterminated;
    this.line += breaks + 1;
    this.#afterCr = !unterminated && encoding.unitAt(input, end) === CR;
    return frame;
  }
}

function wrongEncoding({ name }: Encoding): DeserializationError {
  return new DeserializationError("malformed", `the text is not ${name.toUpperCase()}: ${SET_ENCODING}`);
}

/** Whether two bytes are a byte-order mark, or an ASCII character, of a UTF-16 that is not being read. */
function isUtf16Start(first: number, second: number, step: number): boolean {
  const isMark = first >= 0xfe && second === (first ^ 1);
  return isMark || (step === 1 && (first === 0) !== (second === 0));
}
