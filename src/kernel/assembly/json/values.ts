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
  LIST,
  MAX_NESTING,
  NODE_CHILD,
  NODE_CLOSED,
  NODE_COUNT,
  NODE_ENTRIES,
  NODE_REQUIRED,
  NULL,
  OPAQUE,
  PAIRS,
  RAW,
  SLOT_BYTES,
  TEXT,
  TUPLE,
  UNION,
} from "../../layout.ts";
import { COMMA, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../ascii.ts";
import { findName, positionOf, spells } from "../names.ts";
import { byteAt, GIVE_UP, isAbsent, setSlot, takeSlots, UNUSUAL } from "../tape.ts";
import { readNumber } from "./numbers.ts";
import { isFalse, NULL_WORD, skipColon, skipValue, TRUE_WORD } from "./skip.ts";
import { skipSpace } from "./space.ts";
import { hadEscape, readString, skipPlainText, skipString, widenString } from "./strings.ts";

/** Returns the address after the value, or GIVE_UP. A value of another kind than the node's becomes RAW. */
// @inline
function readValue(i: i32, node: i32, slot: i32, depth: i32): i32 {
  const kind = load<i32>(node);
  let end: i32;
  if (kind == TEXT) end = readString(i, slot);
  else if (kind <= FLOAT) end = readNumber(i, node, slot);
  else if (kind == FLAG) end = readFlag(i, slot);
  else if (kind == CHOICE) end = readChoice(i, node, slot);
  else end = readContainer(i, node, slot, depth + 1);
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

/** Reads an object or an array. One loop serves both, so that `readValue` is compiled into it only once. */
export function readContainer(i: i32, node: i32, slot: i32, depth: i32): i32 {
  const kind = load<i32>(node);
  const opener = kind >= TUPLE ? OPEN_BRACKET : OPEN_BRACE;
  if (kind <= OPAQUE || byteAt(i) != opener || depth > MAX_NESTING) return UNUSUAL;
  let variant = 0;
  if (kind == UNION) {
    const entry = findTag(i, node, depth);
    if (!entry) return UNUSUAL;
    variant = positionOf(node, entry);
    node = load<i32>(entry, ENTRY_CHILD);
  }
  const count = load<i32>(node, NODE_COUNT);
  const fields = takeSlots(count);
  if (!fields) return GIVE_UP;
  setSlot(slot, fields >> 2, variant);
  let missing = load<i32>(node, NODE_REQUIRED);
  /** The field that most likely comes next. */
  let position = 0;
  /** Where a list keeps the index of its next element. */
  let link = slot;

  // Each closing bracket is two above its opening one.
  if (byteAt(i = skipSpace(i + 1)) == opener + 2) return missing ? UNUSUAL : i + 1;
  while (true) {
    let child: i32;
    let target: i32;
    if (kind == LIST || kind == PAIRS) {
      if (!(target = takeSlots(2))) return GIVE_UP;
      store<i32>(link, target >> 2);
      store<i32>(slot, ++position, 4);
      link = target + SLOT_BYTES;
      child = load<i32>(node, NODE_CHILD);
      if (kind == PAIRS && position & 1) {
        if (byteAt(i) != QUOTE) return GIVE_UP;
        child = load<i32>(node, NODE_ENTRIES + ENTRY_CHILD);
      }
    } else {
      let entry = node + NODE_ENTRIES + position * ENTRY_BYTES;
      if (kind != TUPLE) {
        if (spells(entry, i)) i += load<i32>(entry, ENTRY_LENGTH);
        else {
          if (byteAt(i) != QUOTE) return GIVE_UP;
          const start = i;
          const isPlain = byteAt(i = skipPlainText(i + 1)) == QUOTE;
          if (!(i = isPlain ? i + 1 : widenString(i))) return GIVE_UP;
          if ((entry = findName(node, start, i))) position = positionOf(node, entry);
          // A key with an escape may be another spelling of a name.
          else if (load<i32>(node, NODE_CLOSED) || (!isPlain && hadEscape)) return UNUSUAL;
        }
        if (!(i = skipColon(i))) return GIVE_UP;
      }
      target = fields + position * SLOT_BYTES;
      child = 0;
      if (entry) {
        // It has come before, or a tuple is too long.
        if (!isAbsent(target)) return UNUSUAL;
        child = load<i32>(entry, ENTRY_CHILD);
        missing -= load<i32>(entry, ENTRY_REQUIRED);
        if (++position == count) position = 0;
      }
    }
    i = child ? readValue(i, child, target, depth) : skipValue(i, depth);
    if (!i) return GIVE_UP;
    if (kind == PAIRS && position & 1) {
      if (!(i = skipColon(i))) return GIVE_UP;
      continue;
    }
    if (byteAt(i) != COMMA && byteAt(i = skipSpace(i)) != COMMA) break;
    i = skipSpace(i + 1);
  }
  return byteAt(i) != opener + 2 ? GIVE_UP : missing ? UNUSUAL : i + 1;
}

/** The entry of the variant that the object's tag names, or 0. The variant notices a second tag. */
function findTag(i: i32, node: i32, depth: i32): i32 {
  const tag = load<i32>(node, NODE_CHILD) + NODE_ENTRIES;
  do {
    const isTag = spells(tag, i = skipSpace(i + 1));
    if (!(byteAt(i) == QUOTE && (i = skipValue(i, depth)) && (i = skipColon(i)))) break;
    if (isTag) return nameAt(i, node);
  } while ((i = skipValue(i, depth)) && byteAt(i = skipSpace(i)) == COMMA);
  return 0;
}
