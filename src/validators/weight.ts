// A validator reports every fault that it finds, and each report is far heavier than the value at fault.
import { charge, OBJECT, rewind, SLOT, weighed } from "../weight.ts";

/** Zod, Valibot and ArkType take 280 to 490 bytes for an issue. */
const ISSUE = 512;
/** A lighter message has too few values for their issues to matter. */
const LIGHT_MESSAGE = 1 << 14;
/** A collection with more members than this is no part of an ordinary record, but a list of them. */
const FEW_MEMBERS = 64;

/**
 * Refuses a value as `too_large` if there is no room for the issues that a validator could find in it: one for each
 * member of a long collection. For a value that is known not to fit, pass `widest`, the most fields that any of the
 * validator's objects has. Every member then counts, and every object as if it lacked them all.
 */
export function checkRoomToValidate(value: unknown, widest?: number): void {
  const before = weighed();
  if (before < LIGHT_MESSAGE) return;
  for (const pending = [value]; pending.length > 0;) {
    const next = pending.pop();
    if (typeof next !== "object" || next === null || ArrayBuffer.isView(next)) continue;
    const isList = Array.isArray(next) || next instanceof Set || next instanceof Map;
    const members: unknown[] = Array.isArray(next) ? next : isList ? [...next.values()] : Object.values(next);
    if (widest !== undefined) charge(ISSUE * (members.length + (isList ? 0 : widest)));
    else charge(members.length > FEW_MEMBERS ? ISSUE * members.length : OBJECT + SLOT * members.length);
    for (const member of members) if (typeof member === "object") pending.push(member);
  }
  rewind(before);
}
