// Finds which of a node's names the input spells.
import {
  BUCKET_COUNT,
  ENTRY_BYTES,
  ENTRY_LENGTH,
  ENTRY_NEXT,
  ENTRY_SPELLING,
  NODE_BUCKETS,
  NODE_ENTRIES,
} from "../layout.ts";
import { byteAt } from "./tape.ts";

/**
 * Whether the 16 bytes at `i` differ from those of a spelling. The zeros after a spelling match anything. None holds
 * a zero itself, so none matches across the end of the input.
 */
// @inline
export function differs(spelling: i32, i: i32): bool {
  const expected = v128.load(spelling);
  return v128.any_true(i8x16.min_u(v128.xor(v128.load(i), expected), expected));
}

/** Whether the entry's spelling, which has this length, stands at `i`. */
// @inline
function spells(entry: i32, i: i32, length: i32): bool {
  const spelling = load<i32>(entry, ENTRY_SPELLING);
  let at = 0;
  do if (differs(spelling + at, i + at)) return false; while ((at += 16) < length);
  return true;
}

/** The entry whose spelling is all of `start..end`, or 0. The table's writer has the same hash. */
export function findName(node: i32, start: i32, end: i32): i32 {
  const length = end - start;
  const hash = length + 5 * byteAt(start + (length >> 1)) + 11 * byteAt(max(start, end - 2));
  let entry = load<i32>(node + 4 * (hash & (BUCKET_COUNT - 1)), NODE_BUCKETS);
  while (entry && !(load<i32>(entry, ENTRY_LENGTH) == length && spells(entry, start, length))) {
    entry = load<i32>(entry, ENTRY_NEXT);
  }
  return entry;
}

export function positionOf(node: i32, entry: i32): i32 {
  return <u32> (entry - node - NODE_ENTRIES) / ENTRY_BYTES;
}
