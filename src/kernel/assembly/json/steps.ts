// A sender writes its keys in a few orders, so each order is judged once and then only recognised. The orders that
// a record's keys have come in form a tree. A STEP in it is one key, as it was spelled from the comma to the value,
// whether the type names it or not. No path has a field twice. A spelling is only ever compared, so nothing that
// one stream left here can reach another's records.
//
//   STEPS:  how many bytes the steps take | a root for each node, as a step with no spelling | the steps
//   step:   next | child | slot | length | kind (together its plan) | another | found | the spelling, and zeros
import { ENTRY_CHILD, ENTRY_REQUIRED, NODE_CLOSED, SLOT_BYTES, STEPS, TAPE } from "../../layout.ts";
import { QUOTE, SPACE } from "../ascii.ts";
import { differs, findName, positionOf } from "../names.ts";
import { byteAt, GIVE_UP, isAbsent, UNUSUAL } from "../tape.ts";
import { skipColon } from "./skip.ts";
import { skipSpace } from "./space.ts";
import { hadEscape, skipPlainText, widenString } from "./strings.ts";

/** Another step that has come in this one's place, or 0. */
const STEP_ANOTHER = 8;
/** How many required fields the path has had, with this one. */
export const STEP_FOUND = 12;
const STEP_SPELLING = 16;
const MAX_SPELLING = 255;
/** No more steps than this are tried in one place, so keys that never repeat take linear time. */
const MAX_TRIES = 8;
const FIRST_STEP = STEPS + (STEPS >> 4);

// A plan is read with one load, since V8 checks the bounds of each. Addresses are divided to fit in 16 bits.

/** The step that came after it last, or 0. */
export function nextOf(plan: u64): i32 {
  return <i32> <u16> plan << 4;
}

/** The node of its value. */
export function childOf(plan: u64): i32 {
  return <i32> <u16> (plan >> 16) << 3;
}

/** How far its slot is from the record's first. */
export function slotOf(plan: u64): i32 {
  return <u16> (plan >> 32);
}

export function lengthOf(plan: u64): i32 {
  return <u8> (plan >> 48);
}

/** The kind of its value, or 0 if the type does not name it. */
export function kindOf(plan: u64): i32 {
  return <i32> (plan >> 56);
}

/** Nodes are over 256 bytes long, so each has 16 bytes of its own. */
export function rootOf(node: i32): i32 {
  return STEPS + (node >> 8 << 4);
}

/** Forgets every order once they take half of their room. */
export function makeRoomForSteps(): void {
  if (load<i32>(STEPS) > (TAPE - FIRST_STEP) / 2) memory.fill(STEPS, 0, FIRST_STEP - STEPS);
}

/** Whether the key at `i` is another than the step's, given the byte that would begin its value. */
// @inline
export function misses(step: i32, length: i32, i: i32, first: i32): i32 {
  // One branch on all the causes is quicker than one on each.
  let missed = <i32> differs(step + STEP_SPELLING, i) | <i32> (first <= SPACE);
  if (<u32> (length - 1) >= 16) {
    missed |= <i32> !step;
    for (let at = 16; at < length; at += 16) missed |= <i32> differs(step + STEP_SPELLING + at, i + at);
  }
  return missed;
}

/** Where the value begins whose step `findStep` returned. */
export let valueStart = 0;

/** The step after `last` for the key at `i`; or GIVE_UP or UNUSUAL. The record's slots begin at `fields`. */
export function findStep(last: i32, i: i32, node: i32, fields: i32): i32 {
  // A line break must be counted, and is not allowed in every layout, so it is never part of a spelling.
  if (byteAt(i) < SPACE) i = skipSpace(i);
  for (let step = nextOf(load<u64>(last)), tries = MAX_TRIES; step && tries; tries--) {
    const length = lengthOf(load<u64>(step));
    if (!misses(step, length, i, byteAt(valueStart = i + length))) return step;
    step = load<i32>(step, STEP_ANOTHER);
  }
  return addStep(last, i, node, fields);
}

function addStep(last: i32, i: i32, node: i32, fields: i32): i32 {
  const start = skipSpace(i);
  if (byteAt(start) != QUOTE) return GIVE_UP;
  let end = skipPlainText(start + 1);
  const isPlain = byteAt(end) == QUOTE;
  if (!(end = isPlain ? end + 1 : widenString(end))) return GIVE_UP;
  if (!(valueStart = skipColon(end))) return GIVE_UP;
  const length = valueStart - i;

  let plan = <u64> <u8> length << 48;
  let found = load<i32>(last, STEP_FOUND);
  const entry = findName(node, start, end);
  if (entry) {
    const child = load<i32>(entry, ENTRY_CHILD);
    const slot = positionOf(node, entry) * SLOT_BYTES;
    // The key has come before.
    if (!isAbsent(fields + slot)) return UNUSUAL;
    plan |= <u64> (child >> 3) << 16 | <u64> slot << 32 | <u64> load<i32>(child) << 56;
    found += load<i32>(entry, ENTRY_REQUIRED);
    // A key with an escape may be another spelling of a name.
  } else if (load<i32>(node, NODE_CLOSED) || (!isPlain && hadEscape)) return UNUSUAL;

  const step = FIRST_STEP + load<i32>(STEPS);
  if (step > TAPE - 2 * MAX_SPELLING) return GIVE_UP;
  store<u64>(step, plan);
  store<i32>(step, nextOf(load<u64>(last)), STEP_ANOTHER);
  store<i32>(step, found, STEP_FOUND);
  const spelled = length <= MAX_SPELLING ? copySpelling(i, length, step + STEP_SPELLING) : 0;
  // One with no spelling serves this record only.
  if (spelled) store<u16>(last, step >> 4);
  store<i32>(STEPS, step + STEP_SPELLING + spelled - FIRST_STEP);
  return step;
}

/** Returns how many bytes it wrote, or 0 if one of them is a control character. */
function copySpelling(i: i32, length: i32, to: i32): i32 {
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  let at = 0;
  for (; at < length; at += 16) {
    const within = i8x16.lt_u(lanes, i8x16.splat(<i8> (length - at)));
    const bytes = v128.load(i + at);
    if (v128.any_true(v128.and(i8x16.lt_u(bytes, i8x16.splat(<i8> SPACE)), within))) return 0;
    v128.store(to + at, v128.and(bytes, within));
  }
  return at;
}
