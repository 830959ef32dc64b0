// Unions and `ANY_OF` go through the same bytes more than once. What is kept here makes that linear when they nest.
import { CLOSE_BRACE, CLOSE_BRACKET, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../../bytes/ascii.ts";
import { skipString } from "../../framing/json_lexer.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { charge, ENTRY, weighed } from "../../weight.ts";
import type { Cursor, Read } from "./cursor.ts";

/** From this depth on, passing over the same bytes at every level would no longer be linear. */
const INDEX_FROM_DEPTH = 8;
const INDEXED_BYTES = 128;

/** Notes where each large container in the value at the cursor ends. The caller puts `containerEnds` back. */
export function indexContainers(cursor: Cursor): void {
  if (cursor.depth < INDEX_FROM_DEPTH || cursor.containerEnds) return;
  const { bytes, view, at: start } = cursor;
  cursor.skipValue();
  const ends = cursor.containerEnds = new Map<number, number>();
  const open = [];
  for (let i = start; i < cursor.at;) {
    const byte = bytes[i++];
    if (byte === QUOTE) i = skipString(bytes, view, i);
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) open.push(i - 1);
    else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
      const from = open.pop()!;
      if (i - from > INDEXED_BYTES) ends.set(from, i);
    }
  }
  cursor.at = start;
}

/** Inside an `ANY_OF`, runs `read` only once at each place, however many options ask. */
export function readOnce(cursor: Cursor, read: Read): unknown {
  const { tried, at } = cursor;
  if (!tried) return read(cursor);
  if (!tried.has(read)) tried.set(read, new Map());
  let outcome = tried.get(read)!.get(at);
  if (outcome) {
    cursor.at = outcome.end;
    charge(outcome.weight);
  } else {
    const before = weighed();
    charge(2 * ENTRY);
    outcome = { value: read(cursor), end: cursor.at, weight: weighed() - before };
    tried.get(read)!.set(at, outcome);
  }
  return outcome.value instanceof Mismatch ? outcome.value.copy() : outcome.value;
}
