import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  isSpace,
  LF,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
  TAB,
} from "../bytes/ascii.ts";
import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import { skipAnyText } from "./json_lexer.ts";

export function isPunctuation(byte: number): boolean {
  return byte === COMMA || byte === COLON || byte === CLOSE_BRACE || byte === CLOSE_BRACKET;
}

/** Finds where one JSON value ends, across chunks. It follows only quotes and brackets; a decoder does the rest. */
export class ValueScanner {
  /** How many of the unconsumed bytes belong to the value so far. */
  length = 0;
  /** How many line feeds they hold. */
  lineFeeds = 0;
  /** The value is a number or a word, which ends only where something else begins. */
  readonly bare: boolean;
  readonly #topLevel: boolean;
  readonly #separator?: number;
  readonly #junk: boolean;
  #outcome: "done" | "more" | "lost" = "more";
  #depth = 0;
  /** A bit for each of the innermost open containers, set for an object. */
  #objects = 0;
  #inString = false;
  #escaped = false;
  /** The last byte outside a string that was not white space, and whether a line feed came just before this one. */
  #previous = 0;
  #atLineStart = false;

  /** A `separator` ends the value wherever it stands. `junk` is no value, and nothing else ends it. */
  constructor(first: number, topLevel: boolean, separator?: number, junk = false) {
    this.bare = junk || (first !== QUOTE && first !== OPEN_BRACE && first !== OPEN_BRACKET);
    this.#topLevel = topLevel && !separator;
    this.#separator = separator;
    this.#junk = junk;
  }

  /** Whether all that it opened has closed. */
  get closed(): boolean {
    return this.#depth === 0 && !this.#inString;
  }

  /**
   * Reads on. `"lost"` means that a string runs past its line, so nothing after it can be trusted. A broken
   * line among values that stand one to a line ends there instead, and costs only itself.
   */
  scan(input: ByteBuffer): "done" | "more" | "lost" {
    const { bytes, view, start, end } = input;
    let i = start + this.length;
    let outcome = this.#outcome;
    while (i < end && outcome === "more") {
      if (this.#inString) {
        if (!this.#escaped && (i = skipAnyText(view, i, end)) === end) break;
      } else if (this.#depth > 0) {
        const stop = skipFlat(bytes, view, i, end);
        if (stop > i) this.#atLineStart = false;
        let last = stop - 1;
        while (last >= i && bytes[last] <= SPACE) last--;
        if (last >= i) this.#previous = bytes[last];
        if ((i = stop) === end) break;
      }
      const byte = bytes[i];
      if (this.#endsBefore(byte)) outcome = "done";
      else if (this.#inString && byte === LF && !this.#separator) {
        outcome = this.#topLevel && !this.lineFeeds ? "done" : "lost";
      } else {
        i++;
        if (this.bare) this.lineFeeds += +(byte === LF);
        else if (this.#closes(byte)) outcome = "done";
      }
    }
    this.length = i - start;
    return this.#outcome = outcome;
  }

  /**
   * A bare value ends at whatever cannot be part of it. A top-level one is also over, unfinished, when a line
   * opens with a bracket where no value may stand: that line is the next record.
   */
  #endsBefore(byte: number): boolean {
    if (this.#separator && (byte === this.#separator || this.#junk)) return byte === this.#separator;
    const opens = byte === OPEN_BRACE || byte === OPEN_BRACKET;
    if (this.bare) return opens || byte === QUOTE || isSpace(byte) || isPunctuation(byte);
    if (!opens || !this.#atLineStart || !this.#topLevel) return false;
    if (this.#previous === COMMA) return (this.#objects & 1) === 1;
    return this.#previous !== COLON && this.#previous !== OPEN_BRACKET;
  }

  /** Takes a byte, and says whether it was the value's last. */
  #closes(byte: number): boolean {
    if (this.#escaped) return this.#escaped = false;
    if (byte === QUOTE) this.#inString = !this.#inString;
    else if (this.#inString) this.#escaped = byte === BACKSLASH;
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      this.#depth++;
      this.#objects = this.#objects << 1 | +(byte === OPEN_BRACE);
    } else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
      this.#depth--;
      this.#objects >>>= 1;
    }
    if ((this.#atLineStart = byte === LF)) this.lineFeeds++;
    else if (!isSpace(byte)) this.#previous = byte;
    return this.closed;
  }
}

/** Hot code: passes whole plain strings, and all else up to the next bracket, or control character other than a tab. */
function skipFlat(bytes: Uint8Array, view: DataView, i: number, end: number): number {
  for (; i < end; i++) {
    const byte = bytes[i];
    if (byte === QUOTE) {
      const stop = skipAnyText(view, i + 1, end);
      if (stop === end || bytes[stop] !== QUOTE) break;
      i = stop;
    } else if (byte < SPACE ? byte !== TAB : (byte | 0x20) === OPEN_BRACE || (byte | 0x20) === CLOSE_BRACE) {
      break;
    }
  }
  return i;
}
