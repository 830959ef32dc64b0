// A sender writes its keys in a few orders, so each order is judged once and then only recognised. The orders that
// a record's keys have come in form a tree. A STEP in it is one key, whether the type names it or not, as it was
// spelled up to its value. No path has a field twice. A key that is not in the tree is read all the same, so what
// one stream leaves here changes only another's speed.
//
//   STEPS:  how many bytes the steps take | a passing step for each depth | a root for each node | the steps
//   step:   next | child | slot | length | kind (together its plan) | another | found | the spelling, and zeros
//
// Passing steps and roots have no spelling. Address 0 holds zeros, and so reads as a step of no length.
import {
  ENTRY_CHILD,
  ENTRY_REQUIRED,
  MAX_NESTING,
  NODE_CLOSED,
  SLOT_BYTES,
  STEPS,
  TABLES,
  TAPE,
} from "../../layout.ts";
import { QUOTE, SPACE, TAB } from "../ascii.ts";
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
const BARE_STEP_BYTES = STEP_SPELLING;
const MAX_SPELLING = 255;
/** No more steps than this are tried in one place, so keys that never repeat take linear time. */
const MAX_TRIES = 8;
const SPACE_AND_QUOTE = QUOTE << 8 | SPACE;
const FIRST_ROOT = STEPS + (TABLES >> 4);
const FIRST_STEP = STEPS + (STEPS >> 4);

// A plan is read with one load, since V8 checks the bounds of each. Addresses are divided to fit in 16 bits.

/** The step that followed it most recently, or 0. */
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
  // It is long, or it is step 0.
  if (<u32> (length - 1) >= 16) {
    missed |= <i32> !step;
    for (let at = 16; at < length; at += 16) missed |= <i32> differs(step + STEP_SPELLING + at, i + at);
  }
  return missed;
}

/** Where the value begins whose step `findStep` returned. */
export let valueStart = 0;

/** The step after `last` for the key at `i`; or GIVE_UP or UNUSUAL. The record's slots begin at `fields`. */
export function findStep(last: i32, i: i32, node: i32, fields: i32, depth: i32): i32 {
  // A line break must be counted, and is not allowed in every layout, so a spelling begins after any.
  if (load<u16>(i) != SPACE_AND_QUOTE) i = skipSpace(i);
  let before = 0;
  for (let step = nextOf(load<u64>(last)), tries = MAX_TRIES; step && tries; tries--) {
    const length = lengthOf(load<u64>(step));
    const another = load<i32>(step, STEP_ANOTHER);
    if (!misses(step, length, i, byteAt(valueStart = i + length))) {
      if (before) {
        store<i32>(before, another, STEP_ANOTHER);
        putFirst(step, last);
      }
      return step;
    }
    before = step;
    step = another;
  }
  return judgeKey(last, i, node, fields, passingStepAt(depth));
}

function passingStepAt(depth: i32): i32 {
  if (STEPS + BARE_STEP_BYTES * (MAX_NESTING + 3) > FIRST_ROOT) ERROR("The passing steps overlap the roots");
  return STEPS + BARE_STEP_BYTES * (depth + 1);
}

/**
 * Fills in the `passing` step, which nothing follows. So a record adds one step at most to the tree, and orders that
 * never come again cost little.
 */
function judgeKey(last: i32, i: i32, node: i32, fields: i32, passing: i32): i32 {
  const start = i + <i32> (byteAt(i) == SPACE);
  if (byteAt(start) != QUOTE) return GIVE_UP;
  let end = skipPlainText(start + 1);
  const isPlain = byteAt(end) == QUOTE;
  if (!(end = isPlain ? end + 1 : widenString(end))) return GIVE_UP;
  if (!(valueStart = skipColon(end))) return GIVE_UP;

  let plan: u64 = 0;
  let found = load<i32>(last, STEP_FOUND);
  const entry = findName(node, start, end);
  if (entry) {
    const child = load<i32>(entry, ENTRY_CHILD);
    const slot = positionOf(node, entry) * SLOT_BYTES;
    const isRepeated = !isAbsent(fields + slot);
    if (isRepeated) return UNUSUAL;
    plan = <u64> (child >> 3) << 16 | <u64> slot << 32 | <u64> load<i32>(child) << 56;
    found += load<i32>(entry, ENTRY_REQUIRED);
  } else {
    // A key with an escape may be another spelling of a name.
    if (load<i32>(node, NODE_CLOSED) || (!isPlain && hadEscape)) return UNUSUAL;
  }
  if (last >= FIRST_ROOT) addStep(last, i, plan, found);
  store<u64>(passing, plan);
  store<i32>(passing, found, STEP_FOUND);
  return passing;
}

/** Adds the key from `i` to `valueStart`, unless it is too long, has a line break or finds no room. */
function addStep(last: i32, i: i32, plan: u64, found: i32): void {
  const step = FIRST_STEP + load<i32>(STEPS);
  const length = valueStart - i;
  if (length > MAX_SPELLING || step > TAPE - 2 * MAX_SPELLING) return;
  let to = step + STEP_SPELLING;
  for (; i < valueStart; i++) {
    if (byteAt(i) < SPACE && byteAt(i) != TAB) return;
    store<u8>(to++, byteAt(i));
  }
  v128.store(to, i8x16.splat(0));
  store<u64>(step, plan | <u64> length << 48);
  store<i32>(step, found, STEP_FOUND);
  putFirst(step, last);
  store<i32>(STEPS, (to + 15 & ~15) - FIRST_STEP);
}

/** Makes `step` the first that is tried after `last`. */
function putFirst(step: i32, last: i32): void {
  store<i32>(step, nextOf(load<u64>(last)), STEP_ANOTHER);
  store<u16>(last, step >> 4);
}
