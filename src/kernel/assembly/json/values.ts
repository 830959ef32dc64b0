// Reads a value onto the tape, as its node in the table directs.
import {
  CHOICE,
  ENTRY_BYTES,
  ENTRY_CHILD,
  FLAG,
  FLOAT,
  INPUT,
  LIST,
  MAX_NESTING,
  NODE_CHILD,
  NODE_COUNT,
  NODE_ENTRIES,
  NODE_LIMIT,
  NODE_REQUIRED,
  NULL,
  OPAQUE,
  PAIRS,
  RAW,
  RECORD,
  SLOT_BYTES,
  TEXT,
  TUPLE,
  UNION,
} from "../../layout.ts";
import { CLOSE_BRACE, CLOSE_BRACKET, COLON, COMMA, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../ascii.ts";
import { findName, positionOf } from "../names.ts";
import {
  byteAt,
  ELEMENT_BYTES,
  GIVE_UP,
  setSlot,
  takeElement,
  takeSlots,
  tapeTop,
  UNUSUAL,
} from "../tape.ts";
import { lastFloat, readFloats } from "./floats.ts";
import { readInteger } from "./integers.ts";
import { isFalse, NULL_WORD, skipColon, skipValue, TRUE_WORD } from "./skip.ts";
import { skipSpace } from "./space.ts";
import {
  childOf,
  findStep,
  kindOf,
  lengthOf,
  misses,
  nextOf,
  rootOf,
  slotOf,
  STEP_FOUND,
  valueStart,
} from "./steps.ts";
import { readString, skipString } from "./strings.ts";

/** Returns the address after the value, or GIVE_UP. A value of another kind than the node's becomes RAW. */
// @inline
function readValue(i: i32, word: u64, node: i32, kind: i32, slot: i32, depth: i32): i32 {
  let end: i32;
  if (kind == TEXT) end = <u8> word == QUOTE ? readString(i + 1, slot) : UNUSUAL;
  else if (kind < FLOAT) end = readInteger(i, word, kind, load<f64>(node, NODE_LIMIT), slot);
  else if (kind == FLOAT) end = readFloats(i, load<u64>(node, NODE_LIMIT), slot, false);
  else if (kind == FLAG) end = readFlag(i, word, slot);
  else if (kind == CHOICE) end = readChoice(i, node, slot);
  else end = readContainer(i, node, slot, depth + 1);
  return end != UNUSUAL ? end : leaveRaw(i, slot, depth);
}

function leaveRaw(i: i32, slot: i32, depth: i32): i32 {
  const isNull = load<i32>(i) == NULL_WORD;
  setSlot(slot, i - INPUT, isNull ? NULL : RAW);
  return isNull ? i + 4 : skipValue(i, depth);
}

// @inline
function readFlag(i: i32, word: u64, slot: i32): i32 {
  const isTrue = <i32> (<i32> word == TRUE_WORD);
  store<u64>(slot, isTrue);
  return isTrue | <i32> isFalse(word) ? i + 5 - isTrue : UNUSUAL;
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

/** Reads an object or an array. */
export function readContainer(i: i32, node: i32, slot: i32, depth: i32): i32 {
  const kind = load<i32>(node);
  if (kind <= OPAQUE || byteAt(i) != (kind >= TUPLE ? OPEN_BRACKET : OPEN_BRACE) || depth > MAX_NESTING) {
    return UNUSUAL;
  }
  if (kind == RECORD) return readRecord(i, node, slot, 0, depth);
  return kind == UNION ? readUnion(i, node, slot, depth) : readSequence(i, node, kind, slot, depth);
}

function readRecord(i: i32, node: i32, slot: i32, variant: i32, depth: i32): i32 {
  const fields = takeSlots(load<i32>(node, NODE_COUNT));
  if (!fields) return GIVE_UP;
  setSlot(slot, fields >> 2, variant);
  let step = rootOf(node);
  let plan = load<u64>(step);
  if (byteAt(skipSpace(i + 1)) == CLOSE_BRACE) i = skipSpace(i + 1);
  else {
    do {
      const last = step;
      step = nextOf(plan);
      plan = load<u64>(step);
      const key = i + 1;
      let word = load<u64>(i = key + lengthOf(plan));
      if (misses(step, lengthOf(plan), key, <u8> word)) {
        if ((step = findStep(last, key, node, fields, depth)) <= GIVE_UP) return step;
        plan = load<u64>(step);
        word = load<u64>(i = valueStart);
      }
      if (kindOf(plan)) i = readValue(i, word, childOf(plan), kindOf(plan), fields + slotOf(plan), depth);
      else i = <u8> word == QUOTE ? skipString(i + 1) : skipValue(i, depth);
      if (!i) return GIVE_UP;
    } while (byteAt(i) == COMMA || byteAt(i = skipSpace(i)) == COMMA);
    if (byteAt(i) != CLOSE_BRACE) return GIVE_UP;
  }
  return load<i32>(step, STEP_FOUND) == load<i32>(node, NODE_REQUIRED) ? i + 1 : UNUSUAL;
}

/** Reads a LIST, a TUPLE or PAIRS. One loop serves all, so that `readValue` is compiled into it only once. */
function readSequence(i: i32, node: i32, kind: i32, slot: i32, depth: i32): i32 {
  const closer = kind == PAIRS ? CLOSE_BRACE : CLOSE_BRACKET;
  const fields = kind == TUPLE ? load<i32>(node, NODE_COUNT) : 0;
  let target = takeSlots(fields);
  if (!target) return GIVE_UP;
  setSlot(slot, target >> 2, 0);
  let count = 0;
  const element = load<i32>(node, NODE_CHILD);
  if (byteAt(i = skipSpace(i + 1)) != closer) {
    let link = slot;
    const ofFloats = kind == LIST && load<i32>(element) == FLOAT;
    for (;; i = skipSpace(i + 1)) {
      let child = element;
      if (kind == TUPLE) {
        if (count == fields) return UNUSUAL;
        child = load<i32>(node + count * ENTRY_BYTES, NODE_ENTRIES + ENTRY_CHILD);
        if (count) target += SLOT_BYTES;
      } else {
        if (!(target = takeElement())) return GIVE_UP;
        store<i32>(link, target >> 2);
        link = target + SLOT_BYTES;
      }
      const isKey = kind == PAIRS && !(count & 1);
      if (isKey) {
        if (byteAt(i) != QUOTE) return GIVE_UP;
        child = load<i32>(node, NODE_ENTRIES + ENTRY_CHILD);
      }
      if (ofFloats) {
        i = readFloats(i, load<u64>(element, NODE_LIMIT), target, true);
        count += (tapeTop - target) / ELEMENT_BYTES - 1;
        link = tapeTop - SLOT_BYTES;
        if (i == UNUSUAL) i = leaveRaw(lastFloat, link - SLOT_BYTES, depth);
      } else i = readValue(i, load<u64>(i), child, load<i32>(child), target, depth);
      if (!i) return GIVE_UP;
      count++;
      const separator = isKey ? COLON : COMMA;
      if (byteAt(i) != separator && byteAt(i = skipSpace(i)) != separator) {
        if (isKey || byteAt(i) != closer) return GIVE_UP;
        break;
      }
    }
  }
  if (kind != TUPLE) store<i32>(slot, count, 4);
  return count < fields ? UNUSUAL : i + 1;
}

function readUnion(i: i32, node: i32, slot: i32, depth: i32): i32 {
  const entry = findTag(i, node, depth);
  return entry ? readRecord(i, load<i32>(entry, ENTRY_CHILD), slot, positionOf(node, entry), depth) : UNUSUAL;
}

/** The entry of the variant that the object's tag names, or 0. The variant notices a second tag. */
function findTag(i: i32, node: i32, depth: i32): i32 {
  do {
    if (byteAt(i = skipSpace(i + 1)) != QUOTE) break;
    const isTag = nameAt(i, load<i32>(node, NODE_CHILD));
    if (!(nameEnd && (i = skipColon(nameEnd)))) break;
    if (isTag) return nameAt(i, node);
  } while ((i = skipValue(i, depth)) && byteAt(i = skipSpace(i)) == COMMA);
  return 0;
}
