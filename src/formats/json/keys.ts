import { BACKSLASH, QUOTE } from "../../bytes/ascii.ts";
import { encodeUtf8 } from "../../bytes/utf8.ts";
import type { Cursor } from "./cursor.ts";
import { skipPlainText, skipString } from "../../framing/json_lexer.ts";
import { spelledAt } from "./scalars.ts";

/** Tells which of a type's fields a key names, without making a string of it. */
export class Keys {
  /** Each name as JSON usually spells it, quotes included. */
  readonly spellings: Uint8Array[];
  readonly #positions: Map<string, number>;
  readonly #byLength: number[][] = [];

  constructor(names: readonly string[]) {
    this.spellings = names.map((name) => encodeUtf8(JSON.stringify(name)));
    this.#positions = new Map(names.map((name, position) => [name, position]));
    this.spellings.forEach(({ length }, position) => (this.#byLength[length] ??= []).push(position));
  }

  /** Reads a key and its colon. Returns its field's position, or -1. `likely` is tried first. */
  read(cursor: Cursor, likely: number): number {
    const { bytes, view, at } = cursor;
    if (likely < this.spellings.length && spelledAt(bytes, at, this.spellings[likely])) {
      cursor.at += this.spellings[likely].length;
      cursor.colon();
      return likely;
    }
    if (bytes[at] !== QUOTE) cursor.moveTo(~at);
    const stop = skipPlainText(view, at + 1);
    cursor.moveTo(bytes[stop] === QUOTE ? stop + 1 : skipString(bytes, view, stop));
    if (bytes[stop] !== QUOTE && bytes.subarray(stop, cursor.at).includes(BACKSLASH)) {
      cursor.at = at;
      return this.#positions.get(cursor.key()) ?? -1;
    }
    const candidates = this.#byLength[cursor.at - at];
    cursor.colon();
    if (candidates) {
      for (const each of candidates) if (spelledAt(bytes, at, this.spellings[each])) return each;
    }
    return -1;
  }
}
