// Hot code: finds where each piece of JSON ends, and validates it, without making any value. Each function
// returns the position after its piece or, bitwise inverted, that of the byte at fault. None checks for the
// end of the message: the caller has put a zero there, which is valid nowhere.
import { MAX_DEPTH, MAX_DIGITS, tooDeep, tooManyDigits } from "../limits.ts";
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  DOT,
  isSpace,
  MINUS,
  OPEN_BRACE,
  OPEN_BRACKET,
  PLUS,
  QUOTE,
  SPACE,
  ZERO,
} from "../bytes/ascii.ts";
import { firstFlagged } from "../bytes/byte_buffer.ts";
import type { Frame } from "./frame.ts";

/** The words as little-endian integers; of `false`, the first four letters. */
export const NULL = 0x6c6c756e;
export const TRUE = 0x65757274;
export const FALS = 0x736c6166;
export const LETTER_E = 0x65;
export const LETTER_U = 0x75;
const CAPITAL_I = 0x49;

/** The code unit that each letter after a backslash stands for, or 0. */
export const ESCAPES: Uint8Array = new Uint8Array(256);
for (const letter of '"\\/bfnrt') ESCAPES[letter.charCodeAt(0)] = JSON.parse(`"\\${letter}"`).charCodeAt(0);

export function isDigit(byte: number): boolean {
  return (byte - ZERO) >>> 0 < 10;
}

/** The value of four hex digits, or a negative number. */
export function hexQuad(bytes: Uint8Array, at: number): number {
  let value = 0;
  for (let i = at; i < at + 4; i++) {
    const letter = (bytes[i] | 0x20) - 0x61;
    if (isDigit(bytes[i])) value = value << 4 | bytes[i] - ZERO;
    else if (letter >>> 0 < 6) value = value << 4 | letter + 10;
    else return ~i;
  }
  return value;
}

export function skipSpace(bytes: Uint8Array, i: number): number {
  while (bytes[i] <= SPACE && isSpace(bytes[i])) i++;
  return i;
}

/** Flags the first quote, backslash, control character or byte above ASCII among four bytes. */
function stopsIn(word: number): number {
  // Flipping bit 1 moves the quote just below the space, so one subtraction finds it with the controls.
  return (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & 0x80808080;
}

/** The first quote, backslash, control character or byte above ASCII. */
export function skipPlainText(view: DataView, i: number): number {
  while (true) {
    const flags = stopsIn(view.getInt32(i, true));
    if (flags !== 0) return i + firstFlagged(flags);
    i += 4;
  }
}

/** The first quote, backslash or control character, or else `end`. It needs no zero, and validates nothing. */
export function skipAnyText(view: DataView, i: number, end: number): number {
  for (; i < end; i += 4) {
    const word = view.getInt32(i, true);
    const flags = stopsIn(word) & ~word;
    if (flags !== 0) return Math.min(i + firstFlagged(flags), end);
  }
  return end;
}

/** From inside a string to just past its closing quote. */
export function skipString(bytes: Uint8Array, view: DataView, i: number): number {
  i = skipPlainText(view, i);
  return bytes[i] === QUOTE ? i + 1 : skipRichText(bytes, view, i);
}

function skipRichText(bytes: Uint8Array, view: DataView, i: number): number {
  while (true) {
    const byte = bytes[i];
    if (byte === QUOTE) return i + 1;
    if (byte > 0x7f) {
      if ((i = skipCharacter(bytes, i)) < 0) return i;
    } else if (byte !== BACKSLASH) {
      if (byte < SPACE) return ~i;
      i = skipPlainText(view, i);
    } else if (bytes[i + 1] === LETTER_U) {
      const unit = hexQuad(bytes, i + 2);
      if (unit < 0) return unit;
      i += 6;
    } else {
      if (ESCAPES[bytes[i + 1]] === 0) return ~(i + 1);
      i += 2;
    }
  }
}

/** One character of two to four bytes, by table 3-7 of the Unicode standard. */
function skipCharacter(bytes: Uint8Array, i: number): number {
  const lead = bytes[i];
  const second = bytes[i + 1];
  if (lead < 0xc2 || lead > 0xf4 || (second & 0xc0) !== 0x80) return ~i;
  if (lead < 0xe0) return i + 2;
  if ((bytes[i + 2] & 0xc0) !== 0x80) return ~i;
  if (lead < 0xf0) return (lead === 0xe0 && second < 0xa0) || (lead === 0xed && second > 0x9f) ? ~i : i + 3;
  if ((bytes[i + 3] & 0xc0) !== 0x80) return ~i;
  return (lead === 0xf0 && second < 0x90) || (lead === 0xf4 && second > 0x8f) ? ~i : i + 4;
}

function skipDigits(bytes: Uint8Array, i: number): number {
  if (!isDigit(bytes[i])) return ~i;
  do i++; while (isDigit(bytes[i]));
  return i;
}

export function skipNumber(bytes: Uint8Array, i: number): number {
  if (bytes[i] === MINUS && bytes[++i] === CAPITAL_I) return skipSpelled(bytes, i);
  let start = i;
  i = bytes[i] === ZERO ? i + 1 : skipDigits(bytes, i);
  if (i >= 0 && bytes[i] === DOT) {
    i = skipDigits(bytes, i + 1);
    start++; // The point is no digit.
  }
  if (i >= 0 && i - start <= MAX_DIGITS && (bytes[i] | 0x20) === LETTER_E) {
    start = bytes[i + 1] === PLUS || bytes[i + 1] === MINUS ? i + 2 : i + 1;
    i = skipDigits(bytes, start);
  }
  if (i - start > MAX_DIGITS) throw tooManyDigits();
  return i;
}

function skipWord(bytes: Uint8Array, view: DataView, i: number): number {
  const word = view.getInt32(i, true);
  if (word === NULL || word === TRUE) return i + 4;
  if (word === FALS && bytes[i + 4] === LETTER_E) return i + 5;
  return skipSpelled(bytes, i);
}

/** JSON has no `NaN` or `Infinity`, but Python and DuckDB write them, and they have one reading. */
function skipSpelled(bytes: Uint8Array, i: number): number {
  const meant = ["NaN", "Infinity", "null", "true", "false"].find((each) => each.charCodeAt(0) === bytes[i]);
  if (!meant) return ~i;
  // Point at the first wrong letter, so that a word that was cut off shows as cut off.
  for (const letter of meant) if (bytes[i++] !== letter.charCodeAt(0)) return ~(i - 1);
  return i;
}

/** Any value, inside `depth` containers. */
export function skipValue(bytes: Uint8Array, view: DataView, i: number, depth: number): number {
  const byte = bytes[i];
  if (byte === QUOTE) return skipString(bytes, view, i + 1);
  if (byte === OPEN_BRACE) return skipObject(bytes, view, i, depth + 1);
  if (byte === OPEN_BRACKET) return skipArray(bytes, view, i, depth + 1);
  return byte > COLON ? skipWord(bytes, view, i) : skipNumber(bytes, i);
}

function skipObject(bytes: Uint8Array, view: DataView, i: number, depth: number): number {
  if (depth > MAX_DEPTH) throw tooDeep();
  i = skipSpace(bytes, i + 1);
  if (bytes[i] === CLOSE_BRACE) return i + 1;
  while (true) {
    if (bytes[i] !== QUOTE && bytes[i = skipSpace(bytes, i)] !== QUOTE) return ~i;
    if ((i = skipString(bytes, view, i + 1)) < 0) return i;
    if (bytes[i] !== COLON && bytes[i = skipSpace(bytes, i)] !== COLON) return ~i;
    i = bytes[i + 1] === QUOTE
      ? skipString(bytes, view, i + 2)
      : skipValue(bytes, view, skipSpace(bytes, i + 1), depth);
    if (i < 0) return i;
    if (bytes[i] !== COMMA && bytes[i = skipSpace(bytes, i)] !== COMMA) {
      return bytes[i] === CLOSE_BRACE ? i + 1 : ~i;
    }
    i++;
  }
}

function skipArray(bytes: Uint8Array, view: DataView, i: number, depth: number): number {
  if (depth > MAX_DEPTH) throw tooDeep();
  i = skipSpace(bytes, i + 1);
  if (bytes[i] === CLOSE_BRACKET) return i + 1;
  while (true) {
    if ((i = skipValue(bytes, view, i, depth)) < 0) return i;
    if (bytes[i = skipSpace(bytes, i)] !== COMMA) return bytes[i] === CLOSE_BRACKET ? i + 1 : ~i;
    i = skipSpace(bytes, i + 1);
  }
}

/** Whether the frame holds one valid value and nothing else. Throws if that value is past a limit. */
export function isOneValue({ buffer, start, end }: Frame, depth: number): boolean {
  const { bytes, view } = buffer;
  buffer.raiseFence(end);
  try {
    const after = skipValue(bytes, view, skipSpace(bytes, start), depth);
    return after >= 0 && skipSpace(bytes, after) === end;
  } finally {
    buffer.lowerFence();
  }
}
