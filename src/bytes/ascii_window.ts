// Hot code. A TextDecoder call costs as much as reading a small record, so the buffered bytes are decoded
// once, a character for each byte, and strings are cut from that window.

const WINDOW_BYTES = 80 * 1024;
/** Past this, a call of its own is no slower than cutting and copying. */
const LONG_STRING = 1024;
/** V8 copies a slice shorter than this. A longer one points into its parent and keeps it alive. */
const SHARED_SLICE = 13;
/** Long strings this close together may share a copy, so that is the most that one keeps alive. */
const SHARED_COPY = 512;
/** How many windows are masked after one that was not ASCII, before ASCII is tried again. */
const MASKED_WINDOWS = 64;

const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });
let scratch: Int32Array | undefined;

interface Source {
  readonly bytes: Uint8Array;
  readonly end: number;
}

export class AsciiWindow {
  #from = 0;
  #to = 0;
  #text = "";
  #copy = "";
  #copyFrom = 0;
  #copyTo = 0;
  #toMask = 0;

  clear(): void {
    this.#to = this.#copyTo = 0;
  }

  /** Also lets go of its text. */
  release(): void {
    this.clear();
    this.#text = this.#copy = "";
  }

  read(source: Source, start: number, end: number, shareUntil: number): string {
    if (end - start > LONG_STRING) return decoder.decode(source.bytes.subarray(start, end));
    if (end > this.#to || start < this.#from) this.#moveTo(source, start);
    if (end - start < SHARED_SLICE) return this.#text.slice(start - this.#from, end - this.#from);
    if (end > this.#copyTo || start <= this.#copyFrom) {
      this.#copyTo = Math.max(end, Math.min(shareUntil, start + SHARED_COPY, this.#to));
      this.#copyFrom = start - 1;
      // Slicing a concatenation flattens it into a fresh string, which lets go of the window.
      this.#copy = " " + this.#text.slice(start - this.#from, this.#copyTo - this.#from);
    }
    return this.#copy.slice(start - this.#copyFrom, end - this.#copyFrom);
  }

  #moveTo({ bytes, end }: Source, from: number): void {
    const range = bytes.subarray(this.#from = from, this.#to = Math.min(end, from + WINDOW_BYTES));
    if (this.#toMask === 0 && (this.#text = decoder.decode(range)).length !== range.length) {
      this.#toMask = MASKED_WINDOWS;
    }
    if (this.#toMask > 0) {
      this.#toMask--;
      this.#text = decodeMasked(range);
    }
  }
}

/** With every top bit cleared, one byte is one character, and both runtimes take their fastest path. */
function decodeMasked(range: Uint8Array): string {
  const words = scratch ??= new Int32Array(WINDOW_BYTES / 4);
  const masked = new Uint8Array(words.buffer, 0, range.length);
  masked.set(range);
  for (let i = 0, count = (range.length + 3) >> 2; i < count; i++) words[i] &= 0x7f7f7f7f;
  return decoder.decode(masked);
}
