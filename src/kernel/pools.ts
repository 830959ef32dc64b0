// Hot code. A TextDecoder call costs as much as a small record, so each pool is decoded whole, and strings are cut
// from it.
import { NARROW, POOL_ENDS, WIDE } from "./layout.ts";
import { bytes, words } from "./memory.ts";

/** V8 copies a slice shorter than this. A longer one points into its parent and keeps it alive. */
const SHARED_SLICE = 13;
/** Long strings this close together share a copy, so that is the most that one of them keeps alive. */
const SHARED_COPY = 1024;

class Pool {
  #text = "";
  #copy = "";
  #copyFrom = 0;
  #copyTo = 0;
  #decoder?: TextDecoder;
  readonly #address: number;

  constructor(address: number) {
    this.#address = address;
  }

  /** Takes the pool's first `length` bytes. */
  fill(length: number, encoding?: string): void {
    const from = this.#address;
    this.#copy = this.#text = length
      ? (this.#decoder ??= new TextDecoder(encoding, { ignoreBOM: true })).decode(
        bytes.subarray(from, from + length),
      )
      : "";
    this.#copyFrom = 0;
    this.#copyTo = this.#text.length > SHARED_COPY ? 0 : SHARED_COPY;
  }

  cut(start: number, end: number): string {
    if (end - start < SHARED_SLICE) return this.#text.slice(start, end);
    if (end > this.#copyTo || start < this.#copyFrom) this.#copyOut(start, end);
    return this.#copy.slice(start - this.#copyFrom, end - this.#copyFrom);
  }

  #copyOut(start: number, end: number): void {
    // The fields of a record may have come in another order than they are cut in.
    const from = start < this.#copyFrom ? Math.max(start - SHARED_COPY / 2, 0) : start;
    this.#copyTo = Math.max(end, from + SHARED_COPY);
    this.#copyFrom = from;
    // Slicing a concatenation flattens it into a fresh string, which lets go of the pool.
    this.#copy = (" " + this.#text.slice(from, this.#copyTo)).slice(1);
  }
}

const narrow = /* @__PURE__ */ new Pool(NARROW);
const wide = /* @__PURE__ */ new Pool(WIDE);

export function fillPools(): void {
  narrow.fill(words[POOL_ENDS / 4]);
  wide.fill(2 * words[POOL_ENDS / 4 + 1], "utf-16le");
}

export function emptyPools(): void {
  narrow.fill(0);
  wide.fill(0);
}

/** The string for the two words of a TEXT slot. */
export function textOf(start: number, end: number): string {
  return start < 0 ? wide.cut(~start, end) : narrow.cut(start, end);
}
