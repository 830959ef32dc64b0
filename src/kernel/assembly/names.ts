// Finds which of a node's names the input spells.
import {
  BUCKET_COUNT,
  ENTRY_BYTES,
  ENTRY_LENGTH,
  ENTRY_MASK,
  ENTRY_NEXT,
  ENTRY_SPELLING,
  NODE_BUCKETS,
  NODE_ENTRIES,
} from "../layout.ts";
import { byteAt } from "./tape.ts";

/** Whether the entry's spelling stands at `i`. None holds a zero, so none matches across the end of the input. */
// @inline
export function spells(entry: i32, i: i32): bool {
  return !v128.any_true(v128.and(v128.xor(v128.load(i), v128.load(entry)), v128.load(entry, ENTRY_MASK))) &&
    (load<i32>(entry, ENTRY_LENGTH) <= 16 || spellsRest(entry, i));
}

function spellsRest(entry: i32, i: i32): bool {
  const spelling = load<i32>(entry, ENTRY_SPELLING);
  for (let at = load<i32>(entry, ENTRY_LENGTH) - 16; at > 0; at -= 16) {
    if (v128.any_true(v128.xor(v128.load(i + at), v128.load(spelling + at)))) return false;
  }
  return true;
}

/** The entry whose spelling is all of `start..end`, or 0. The table's writer has the same hash. */
export function findName(node: i32, start: i32, end: i32): i32 {
  const length = end - start;
  const hash = length + 5 * byteAt(start + (length >> 1)) + 11 * byteAt(max(start, end - 2));
  let entry = load<i32>(node + 4 * (hash & (BUCKET_COUNT - 1)), NODE_BUCKETS);
  while (entry && !(load<i32>(entry, ENTRY_LENGTH) == length && spells(entry, start))) {
    entry = load<i32>(entry, ENTRY_NEXT);
  }
  return entry;
}

export function positionOf(node: i32, entry: i32): i32 {
  return <u32> (entry - node - NODE_ENTRIES) / ENTRY_BYTES;
}
