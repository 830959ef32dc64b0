// Writes slots and text. Nothing here outlasts a call, so one that trapped leaves nothing behind.
import { ABSENT, INPUT, NARROW, POOL_ENDS, SLOT_BYTES, TAPE, WIDE } from "../layout.ts";

// A reader returns the address after its value, or one of these.

/** The message is bad, cut off or too much for the kernel. */
export const GIVE_UP = 0;
/** The value may be valid, but is not spelled as its kind usually is. */
export const UNUSUAL = -1;

export const ELEMENT_BYTES = 2 * SLOT_BYTES;
/** Slots are written 16 bytes a step, so it is that much short of the input. */
export const TAPE_END = INPUT - 16;

/** The first free byte of the tape, and of each pool. */
export let tapeTop = TAPE;
export let narrowTop = NARROW;
export let wideTop = WIDE;

export function clearTape(): void {
  tapeTop = TAPE;
  narrowTop = NARROW;
  wideTop = WIDE;
}

export function closePools(): void {
  store<i32>(POOL_ENDS, narrowTop - NARROW);
  store<i32>(POOL_ENDS, (wideTop - WIDE) >> 1, 4);
}

export function byteAt(i: i32): i32 {
  return load<u8>(i);
}

export function setSlot(slot: i32, first: i32, second: i32): void {
  store<i32>(slot, first);
  store<i32>(slot, second, 4);
}

export function isAbsent(slot: i32): bool {
  return load<i32>(slot, 4) == ABSENT;
}

/** The address of `count` new slots, all absent; or GIVE_UP if the tape is full. */
// @inline
export function takeSlots(count: i32): i32 {
  const first = tapeTop;
  const end = first + count * SLOT_BYTES;
  if (end > TAPE_END) return GIVE_UP;
  for (let slot = first; slot < end; slot += 16) v128.store(slot, i32x4.splat(ABSENT));
  tapeTop = end;
  return first;
}

/** The address of two new slots for an element of a list, or GIVE_UP if the tape is full. */
// @inline
export function takeElement(): i32 {
  const first = tapeTop;
  if (first >= TAPE_END) return GIVE_UP;
  tapeTop = first + ELEMENT_BYTES;
  return first;
}

export function keepSlots(end: i32): void {
  tapeTop = end;
}

/** Gives the slot the text that was written from the top of the narrow pool up to `end`. */
export function keepNarrow(slot: i32, end: i32): void {
  setSlot(slot, narrowTop - NARROW, end - NARROW);
  narrowTop = end;
}

export function keepWide(slot: i32, end: i32): void {
  setSlot(slot, ~((wideTop - WIDE) >> 1), (end - WIDE) >> 1);
  wideTop = end;
}
