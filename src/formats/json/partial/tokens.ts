// The two things that a piece of text may end inside of: a string that is decoded as it comes, and a value that is
// only gathered. `read` goes on from `start`, and returns where the token ends in `piece`, or -1 if it goes on.
// `take` gives the text of one that has ended, and makes ready for the next.
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COMMA,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
} from "../../../bytes/ascii.ts";
import { ESCAPES, LETTER_U } from "../../../framing/json_lexer.ts";

const FIRST_SURROGATE = 0xd800;

/** A string after its opening quote. Its `text` grows by whole characters. Bad syntax is a SyntaxError. */
export class GrowingString {
  text = "";
  /** An escape that was cut. */
  #cutEscape = "";
  /** The first half of a surrogate pair. */
  #half = "";

  take(): string {
    const { text } = this;
    this.text = "";
    return text;
  }

  read(piece: string, start: number): number {
    if (this.#cutEscape || this.#half) return this.#readEscapes(piece, start);
    let i = start;
    for (; i < piece.length; i++) {
      const code = piece.charCodeAt(i);
      if (code === QUOTE) break;
      if (code === BACKSLASH || code < SPACE || code >= FIRST_SURROGATE) {
        this.text += piece.slice(start, i);
        return this.#readEscapes(piece, i);
      }
    }
    this.text += piece.slice(start, i);
    return i < piece.length ? i + 1 : -1;
  }

  #readEscapes(piece: string, start: number): number {
    const carried = this.#cutEscape.length;
    const source = carried ? this.#cutEscape + piece : piece;
    let added = this.#half;
    let i = start;
    for (let code; i < source.length && (code = source.charCodeAt(i)) !== QUOTE;) {
      if (code < SPACE) throw new SyntaxError();
      if (code !== BACKSLASH) {
        i++;
        continue;
      }
      if (i + 1 === source.length) break;
      const letter = source.charCodeAt(i + 1);
      const next = i + (letter === LETTER_U ? 6 : 2);
      if (next > source.length) break;
      const escaped = ESCAPES[letter]
        ? String.fromCharCode(ESCAPES[letter])
        : JSON.parse(`"${source.slice(i, next)}"`);
      added += source.slice(start, i) + escaped;
      start = i = next;
    }
    const ended = i < source.length && source.charCodeAt(i) === QUOTE;
    added += source.slice(start, i);
    const halved = !ended && added !== "" &&
      (added.charCodeAt(added.length - 1) & 0xfc00) === FIRST_SURROGATE;
    this.#half = halved ? added.slice(-1) : "";
    this.#cutEscape = ended ? "" : source.slice(i);
    this.text += halved ? added.slice(0, -1) : added;
    return ended ? i + 1 - carried : -1;
  }
}

/** Any value, as it is spelled. Its syntax is left to whoever decodes it. */
export class WholeValue {
  #text = "";
  #depth = 0;
  #inString = false;
  #escaped = false;

  take(): string {
    const text = this.#text;
    this.#text = "";
    return text;
  }

  read(piece: string, start: number): number {
    const end = this.#findEnd(piece, start);
    this.#text += piece.slice(start, end < 0 ? piece.length : end);
    return end;
  }

  #findEnd(piece: string, start: number): number {
    for (let i = start; i < piece.length; i++) {
      const code = piece.charCodeAt(i);
      if (this.#escaped) this.#escaped = false;
      else if (code === QUOTE) {
        this.#inString = !this.#inString;
        if (!this.#inString && this.#depth === 0) return i + 1;
      } else if (this.#inString) this.#escaped = code === BACKSLASH;
      else if (code === OPEN_BRACE || code === OPEN_BRACKET) this.#depth++;
      else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
        if (this.#depth === 0) return i;
        if (--this.#depth === 0) return i + 1;
      } else if (this.#depth === 0 && (code <= SPACE || code === COMMA)) return i;
    }
    return -1;
  }
}
