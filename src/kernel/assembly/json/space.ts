// White space, and the count of lines.
import { CR, LF, SPACE, TAB } from "../ascii.ts";
import { byteAt } from "../tape.ts";

// Sets of bytes, with a bit for each.
export const BLANKS: u64 = (<u64> 1 << SPACE) | (1 << TAB);
export const WITHIN_LINE: u64 = BLANKS | (1 << CR);
export const ANY_SPACE: u64 = WITHIN_LINE | (1 << LF);

export let lineFeeds = 0;
/** Some values are read twice, and their line feeds must count once. */
let lastLineFeed = 0;
let allowed: u64 = 0;

/** Begins on new input, in whose messages `spaces` may stand. */
export function allowSpaces(spaces: u64): void {
  allowed = spaces;
  lineFeeds = lastLineFeed = 0;
}

export function countLineFeed(i: i32): void {
  if (i <= lastLineFeed) return;
  lastLineFeed = i;
  lineFeeds++;
}

// @inline
export function skipSpace(i: i32): i32 {
  return byteAt(i) > SPACE ? i : skipSomeSpace(i);
}

function skipSomeSpace(i: i32): i32 {
  for (let byte = byteAt(i); byte <= SPACE && (allowed >> byte) & 1; byte = byteAt(++i)) {
    if (byte == LF) countLineFeed(i);
  }
  return i;
}
