// Reads a value onto the tape, as its node in the table directs.
import {
  CHOICE,
  ENTRY_BYTES,
  ENTRY_CHILD,
  ENTRY_LENGTH,
  ENTRY_REQUIRED,
  FLAG,
  FLOAT,
  INPUT,
  INTEGER,
  LIST,
  MAX_NESTING,
  NODE_CHILD,
  NODE_CLOSED,
  NODE_COUNT,
  NODE_ENTRIES,
  NODE_REQUIRED,
  NULL,
  RAW,
  RECORD,
  SLOT_BYTES,
  TEXT,
  TUPLE,
  UNION,
} from "../../layout.ts";
import { CLOSE_BRACE, CLOSE_BRACKET, COMMA, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../ascii.ts";
import { findName, positionOf, spells } from "../names.ts";
import { byteAt, GIVE_UP, isAbsent, setSlot, takeSlots, UNUSUAL } from "../tape.ts";
import { readNumber } from "./numbers.ts";
import { isFalse, NULL_WORD, skipColon, skipValue, TRUE_WORD } from "./skip.ts";
import { skipSpace } from "./space.ts";
import { hadEscape, readString, skipPlainText, skipString, widenString } from "./strings.ts";

/** Returns the address after the value, or GIVE_UP. A value of another kind than the node's becomes RAW. */
export function readValue(i: i32, node: i32, slot: i32, depth: i32): i32 {
  const kind = load<i32>(node);
  let end = UNUSUAL;
  if (kind == TEXT) end = readString(i, slot);
  else if (kind >= INTEGER && kind <= FLOAT) end = readNumber(i, node, slot);
  else if (kind == FLAG) end = readFlag(i, slot);
  else if (kind == CHOICE) end = readChoice(i, node, slot);
  else if (depth >= MAX_NESTING) return GIVE_UP;
  else if (byteAt(i) == OPEN_BRACE) {
    if (kind == RECORD) end = readRecord(i, node, slot, depth + 1);
    else if (kind == UNION) end = readUnion(i, node, slot, depth + 1);
  } else if (byteAt(i) == OPEN_BRACKET && (kind == LIST || kind == TUPLE)) {
    end = readArray(i, node, slot, depth + 1);
  }
  if (end != UNUSUAL) return end;
  const isNull = load<i32>(i) == NULL_WORD;
  setSlot(slot, i - INPUT, isNull ? NULL : RAW);
  return isNull ? i + 4 : skipValue(i, depth);
}

function readFlag(i: i32, slot: i32): i32 {
  const isTrue = load<i32>(i) == TRUE_WORD;
  setSlot(slot, <i32> isTrue, 0);
  return isTrue ? i + 4 : isFalse(i) ? i + 5 : UNUSUAL;
}

/** The end of the scalar that `nameAt` last looked at. */
let nameEnd = 0;

/** The entry that the value at `i` spells, or 0. */
function nameAt(i: i32, node: i32): i32 {
  nameEnd = byteAt(i) == QUOTE ? skipString(i + 1) : skipValue(i, MAX_NESTING);
  return nameEnd ? findName(node, i, nameEnd) : 0;
}

function readChoice(i: i32, node: i32, slot: i32): i32 {
  const entry = nameAt(i, node);
  if (!entry) return UNUSUAL;
  setSlot(slot, positionOf(node, entry), 0);
  return nameEnd;
}

function readRecord(i: i32, node: i32, slot: i32, depth: i32): i32 {
  const count = load<i32>(node, NODE_COUNT);
  const fields = takeSlots(count);
  if (!fields) return GIVE_UP;
  setSlot(slot, fields >> 2, 0);
  let missing = load<i32>(node, NODE_REQUIRED);
  if (byteAt(i = skipSpace(i + 1)) == CLOSE_BRACE) return missing ? UNUSUAL : i + 1;
  const first = node + NODE_ENTRIES;
  const last = first + (count - 1) * ENTRY_BYTES;
  // Keys mostly come in the type's order.
  let likely = first;
  while (true) {
    let entry = likely;
    if (spells(entry, i)) i += load<i32>(entry, ENTRY_LENGTH);
    else {
      if (byteAt(i) != QUOTE) return GIVE_UP;
      const start = i;
      const isPlain = byteAt(i = skipPlainText(i + 1)) == QUOTE;
      if (!(i = isPlain ? i + 1 : widenString(i))) return GIVE_UP;
      entry = findName(node, start, i);
      // A key with an escape may be another spelling of a name.
      if (!entry && (load<i32>(node, NODE_CLOSED) || (!isPlain && hadEscape))) return UNUSUAL;
    }
    if (!(i = skipColon(i))) return GIVE_UP;
    if (entry) {
      const field = fields + positionOf(node, entry) * SLOT_BYTES;
      if (!isAbsent(field)) return UNUSUAL;
      i = readValue(i, load<i32>(entry, ENTRY_CHILD), field, depth);
      missing -= load<i32>(entry, ENTRY_REQUIRED);
      likely = entry == last ? first : entry + ENTRY_BYTES;
    } else i = skipValue(i, depth);
    if (!i) return GIVE_UP;
    if (byteAt(i) != COMMA && byteAt(i = skipSpace(i)) != COMMA) {
      return byteAt(i) != CLOSE_BRACE ? GIVE_UP : missing ? UNUSUAL : i + 1;
    }
    i = skipSpace(i + 1);
  }
}

/** Looks ahead for the tag. The variant has it as a field too, and so notices a second one. */
function readUnion(start: i32, node: i32, slot: i32, depth: i32): i32 {
  const tag = load<i32>(node, NODE_CHILD) + NODE_ENTRIES;
  let i = start;
  while (true) {
    const isTag = spells(tag, i = skipSpace(i + 1));
    if (!(byteAt(i) == QUOTE && (i = skipString(i + 1)) && (i = skipColon(i)))) return UNUSUAL;
    if (isTag) break;
    if (!(i = skipValue(i, depth)) || byteAt(i = skipSpace(i)) != COMMA) return UNUSUAL;
  }
  const entry = nameAt(i, node);
  if (!entry) return UNUSUAL;
  const end = readValue(start, load<i32>(entry, ENTRY_CHILD), slot, depth - 1);
  if (load<i32>(slot, 4) != RAW) store<i32>(slot, positionOf(node, entry), 4);
  return end;
}

/** A list, or a tuple that has all of its fields. */
function readArray(i: i32, node: i32, slot: i32, depth: i32): i32 {
  const isList = load<i32>(node) == LIST;
  const fieldCount = load<i32>(node, NODE_COUNT);
  const fields = takeSlots(fieldCount);
  if (!fields) return GIVE_UP;
  setSlot(slot, fields >> 2, 0);
  if (byteAt(i = skipSpace(i + 1)) == CLOSE_BRACKET) return isList ? i + 1 : UNUSUAL;
  let count = 0;
  let link = slot;
  while (true) {
    let child = load<i32>(node, NODE_CHILD);
    let element = fields + count * SLOT_BYTES;
    if (isList) {
      if (!(element = takeSlots(2))) return GIVE_UP;
      store<i32>(link, element >> 2);
      store<i32>(slot, count + 1, 4);
      link = element + SLOT_BYTES;
    } else {
      if (count == fieldCount) return UNUSUAL;
      child = load<i32>(node + count * ENTRY_BYTES, NODE_ENTRIES + ENTRY_CHILD);
    }
    count++;
    if (!(i = readValue(i, child, element, depth))) return GIVE_UP;
    if (byteAt(i = skipSpace(i)) != COMMA) {
      return byteAt(i) != CLOSE_BRACKET ? GIVE_UP : count < fieldCount ? UNUSUAL : i + 1;
    }
    i = skipSpace(i + 1);
  }
}
