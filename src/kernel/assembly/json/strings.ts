// Strings, 16 bytes a step. A step may read and copy past the string, but only what is before its end is kept.
import {
  BACKSLASH,
  BACKSPACE,
  CR,
  FORM_FEED,
  isDigit,
  LETTER_A,
  LETTER_B,
  LETTER_F,
  LETTER_N,
  LETTER_R,
  LETTER_T,
  LETTER_U,
  LF,
  LOWER_CASE,
  QUOTE,
  SLASH,
  SPACE,
  TAB,
  ZERO,
} from "../ascii.ts";
import { byteAt, GIVE_UP, keepNarrow, keepWide, narrowTop, UNUSUAL, wideTop } from "../tape.ts";
import { widenCharacters, widened } from "../utf8.ts";

/** Whether the last string that was not plain ASCII had an escape. */
export let hadEscape = false;
/** Whether it had half a surrogate pair, which TextDecoder would replace. */
let hadLoneSurrogate = false;
let richEnd = 0;

/** Sets the lanes that hold a quote, a backslash, a control character or a byte above ASCII. */
// @inline
function stopsOf(bytes: v128): v128 {
  // Flipping bit 1 moves the quote just below the space, so one signed comparison finds all but the backslash.
  const low = i8x16.lt_s(v128.xor(bytes, i8x16.splat(2)), i8x16.splat(<i8> (SPACE + 1)));
  return v128.or(low, i8x16.eq(bytes, i8x16.splat(<i8> BACKSLASH)));
}

/** How many of the bytes come before the first stop. */
// @inline
function plainLength(bytes: v128): i32 {
  const stops = stopsOf(bytes);
  // `bitmask` and `ctz` would be plainer, but on Arm the one takes many steps and V8 calls a function for the other.
  const reversed = i8x16.shuffle(stops, stops, 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8);
  const half = i64x2.extract_lane(reversed, 0);
  if (half) return <i32> clz(half) >> 3;
  const rest = i64x2.extract_lane(reversed, 1);
  return rest ? 8 + (<i32> clz(rest) >> 3) : 16;
}

// @inline
export function skipPlainText(i: i32): i32 {
  let length: i32;
  do i += length = plainLength(v128.load(i)); while (length == 16);
  return i;
}

/** From inside a string to just past its closing quote. */
// @inline
export function skipString(i: i32): i32 {
  i = skipPlainText(i);
  return byteAt(i) == QUOTE ? i + 1 : widenString(i);
}

/** Copies plain text from `i` to `to`, and returns its length. */
// @inline
function copyPlainText(i: i32, to: i32): i32 {
  let copied = 0;
  let length: i32;
  do {
    const bytes = v128.load(i + copied);
    v128.store(to + copied, bytes);
    copied += length = plainLength(bytes);
  } while (length == 16);
  return copied;
}

/** From just past the opening quote. */
// @inline
export function readString(start: i32, slot: i32): i32 {
  const length = copyPlainText(start, narrowTop);
  if (byteAt(start + length) != QUOTE) return readRichString(start, start + length, slot);
  keepNarrow(slot, narrowTop + length);
  return start + length + 1;
}

/** Goes on from `i`, where the plain text has ended. It stays in the narrow pool if it is all ASCII. */
function readRichString(start: i32, i: i32, slot: i32): i32 {
  let toPool = narrowTop - start;
  // The stops are found in fixed blocks, so that no search waits for the escape before it.
  let block = i;
  let stops = i8x16.bitmask(stopsOf(v128.load(block)));
  while (true) {
    v128.store(i + toPool, v128.load(i));
    if (!(stops &= -1 << (i - block))) {
      i = max(i, block += 16);
      stops = i8x16.bitmask(stopsOf(v128.load(block)));
      continue;
    }
    const pair = load<u16>(i = block + 31 - clz(stops & -stops));
    if (<u8> pair != BACKSLASH) break;
    const short = shortEscape(pair >> 8);
    if (short) {
      store<u8>(i + toPool--, short);
      i += 2;
    } else {
      const unit = longEscape(i);
      if (<u32> unit > 0x7f) break;
      store<u8>(i + toPool, unit);
      toPool -= 5;
      i += 6;
    }
  }
  if (byteAt(i) == QUOTE) {
    keepNarrow(slot, i + toPool);
    return i + 1;
  }
  i = widenString(start);
  if (i == GIVE_UP || hadLoneSurrogate) return UNUSUAL;
  keepWide(slot, richEnd);
  return i;
}

/** Checks the rest of a string, and writes it above the top of the wide pool. */
export function widenString(i: i32): i32 {
  let to = wideTop;
  /** Where the low half of a surrogate pair is due, or 0. */
  let lowHalfAt = 0;
  hadEscape = hadLoneSurrogate = false;
  for (let byte = byteAt(i); byte != QUOTE; byte = byteAt(i)) {
    if (byte > 0x7f) {
      if (!(i = widenCharacters(i, to))) return GIVE_UP;
      to = widened;
    } else if (byte == BACKSLASH) {
      const short = shortEscape(byteAt(i + 1));
      const unit = short ? short : longEscape(i);
      if (unit < 0) return GIVE_UP;
      if ((unit & 0xfc00) == 0xdc00 ? i != lowHalfAt : lowHalfAt != 0) hadLoneSurrogate = true;
      i += short ? 2 : 6;
      lowHalfAt = (unit & 0xfc00) == 0xd800 ? i : 0;
      hadEscape = true;
      store<u16>(to, unit);
      to += 2;
    } else {
      if (byte < SPACE) return GIVE_UP;
      const bytes = v128.load(i);
      const length = plainLength(bytes);
      v128.store(to, i16x8.extend_low_i8x16_u(bytes));
      v128.store(to, i16x8.extend_high_i8x16_u(bytes), 16);
      i += length;
      to += length << 1;
    }
  }
  if (lowHalfAt) hadLoneSurrogate = true;
  richEnd = to;
  return i + 1;
}

/** What a letter after a backslash stands for, or 0. */
// @inline
function shortEscape(letter: i32): i32 {
  if (letter == LETTER_N) return LF;
  if (letter == QUOTE || letter == BACKSLASH || letter == SLASH) return letter;
  return letter == LETTER_T
    ? TAB
    : letter == LETTER_R
    ? CR
    : letter == LETTER_B
    ? BACKSPACE
    : letter == LETTER_F
    ? FORM_FEED
    : 0;
}

/** What the `\uXXXX` at `i` stands for, or -1. */
function longEscape(i: i32): i32 {
  if (byteAt(i + 1) != LETTER_U) return -1;
  let unit = 0;
  for (let at = i + 2; at < i + 6; at++) {
    const byte = byteAt(at);
    const above = (byte | LOWER_CASE) - LETTER_A;
    if (!isDigit(byte) && <u32> above > 5) return -1;
    unit = unit << 4 | (isDigit(byte) ? byte - ZERO : above + 10);
  }
  return unit;
}
