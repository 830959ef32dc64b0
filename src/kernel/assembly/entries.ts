// Writes a message's entry, and counts what its values took.
import {
  INPUT,
  MESSAGE_END,
  MESSAGE_LINE,
  MESSAGE_MAX_WEIGHT,
  MESSAGE_NEXT,
  MESSAGE_NEXT_LINE,
  MESSAGE_OFFSET,
  MESSAGE_START,
  MESSAGE_WEIGHT,
  SLOT_BYTES,
} from "../layout.ts";
import { narrowTop, tapeTop, wideTop } from "./tape.ts";

/** What one slot of the tape usually becomes, and the most that it can, in bytes. */
const SLOT_WEIGHT = 32;
const MAX_SLOT_WEIGHT = 512;

let tapeBefore = 0;
let textBefore = 0;

// @inline
export function openEntry(message: i32, offset: i32, start: i32, line: i32): void {
  tapeBefore = tapeTop;
  textBefore = narrowTop + wideTop;
  store<i32>(message, offset - INPUT, 4 * MESSAGE_OFFSET);
  store<i32>(message, start - INPUT, 4 * MESSAGE_START);
  store<i32>(message, line, 4 * MESSAGE_LINE);
}

// @inline
export function closeEntry(message: i32, end: i32, next: i32, nextLine: i32): void {
  store<i32>(message, end - INPUT, 4 * MESSAGE_END);
  store<i32>(message, next - INPUT, 4 * MESSAGE_NEXT);
  store<i32>(message, nextLine, 4 * MESSAGE_NEXT_LINE);
  const slots = <u32> (tapeTop - tapeBefore) / SLOT_BYTES + 1;
  const length = end - INPUT - load<i32>(message, 4 * MESSAGE_START);
  store<i32>(message, slots * SLOT_WEIGHT + narrowTop + wideTop - textBefore, 4 * MESSAGE_WEIGHT);
  store<i32>(message, slots * MAX_SLOT_WEIGHT + 2 * length, 4 * MESSAGE_MAX_WEIGHT);
}
