// What the hot loops need of the file's table. V8 checks the bounds of each load from memory, but not of a global.
import {
  ROW_COMMENT,
  ROW_DELIMITER,
  ROW_MARK,
  ROW_NULL_FIRSTS,
  ROW_NULL_LENGTHS,
  ROW_QUOTE,
  ROW_TRIMS,
} from "../../csv_layout.ts";
import { CR, LF, SPACE, TAB } from "../ascii.ts";
import { byteAt } from "../tape.ts";

export let table = 0;
export let delimiter = 0;
export let quote = 0;
export let comment = 0;
export let mark = 0;
export let trims = false;
let nullLengths = 0;
let nullFirsts = 0;

export function useTable(address: i32): void {
  table = address;
  delimiter = load<i32>(table, ROW_DELIMITER);
  quote = load<i32>(table, ROW_QUOTE);
  comment = load<i32>(table, ROW_COMMENT);
  mark = load<i32>(table, ROW_MARK);
  trims = load<bool>(table, ROW_TRIMS);
  nullLengths = load<i32>(table, ROW_NULL_LENGTHS);
  nullFirsts = load<i32>(table, ROW_NULL_FIRSTS);
}

/** Rules out most cells by their first byte, which is easier to foresee than their length. */
// @inline
export function mayBeNull(start: i32, end: i32): bool {
  return ((nullFirsts >> byteAt(start)) & 1) != 0 && ((nullLengths >> (end - start)) & 1) != 0;
}

export function isLineEnd(byte: i32): bool {
  return byte == LF || byte == CR;
}

// @inline
export function endsCell(byte: i32): bool {
  return byte == delimiter || isLineEnd(byte);
}

// @inline
export function isBlank(byte: i32): bool {
  return (byte == SPACE || byte == TAB) && byte != delimiter;
}

export function skipBlanks(i: i32): i32 {
  while (isBlank(byteAt(i))) i++;
  return i;
}
