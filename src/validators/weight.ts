// A validator reports every fault that it finds, and each report is far heavier than the value at fault.
import { validateAtOnce } from "../types/refinement.ts";
import { charge, rewind, room, weighed } from "../weight.ts";
import { definitionOf } from "./inspect.ts";
import { containersFor, hasType, type Outline } from "./outline.ts";

/** Zod, Valibot and ArkType take 280 to 490 bytes for an issue. */
const ISSUE = 512;
/** A lighter message has too few values for their issues to matter. */
const LIGHT_MESSAGE = 1 << 14;
/** A value with no more members than this, at any depth, can be validated on its own in little memory. */
const FEW_MEMBERS = 256;

/**
 * Refuses a value as `too_large` if there is no room for the validator's copy of it and its issues. Where there is
 * none for the worst case, the real issues are counted, by validating a small part at a time.
 */
export function checkRoomToValidate(value: unknown, outline: Outline): void {
  const before = weighed();
  if (before < LIGHT_MESSAGE) return;
  const most = (room() - before) / ISSUE;
  // ArkType can tell a good value without making issues.
  const { allows } = outline.schema as { allows?: (value: unknown) => boolean };
  if (countIssues(value, outline, most, false) <= most || allows?.call(outline.schema, value)) return;
  charge(before + ISSUE * countIssues(value, outline, most, true));
  rewind(before);
}

/** It stops once it is past `most`. */
function countIssues(value: unknown, outline: Outline, most: number, real: boolean): number {
  const { schema } = outline;
  if (real && schema && membersLeft(value, FEW_MEMBERS) >= 0) {
    const result = validateAtOnce(schema, value);
    return "then" in result ? 1 : result.issues?.length ?? 0;
  }
  if (Object(value) !== value || most < 0) return 1;
  if (schema && !definitionOf(schema) && hasType(outline.forms(), "anything")) return listed(value);
  const members = value as Record<string, unknown>;
  let count = 1;
  for (const { parts, rest } of containersFor(members, outline.forms())) {
    for (const [name, part] of parts) count += countIssues(members[name], part, most - count, real);
    for (const name of Array.isArray(value) ? value.keys() : Object.keys(members)) {
      if (count > most) return count;
      if (!parts.has(`${name}`)) {
        count += rest ? countIssues(members[name], rest, most - count, real) : +!schema;
      }
    }
  }
  return count;
}

/** For a validator that shows nothing of itself: an issue for each member of a long collection. */
function listed(value: unknown): number {
  const members = Object(value) === value && !ArrayBuffer.isView(value) ? Object.values(value!) : [];
  return members.reduce<number>(
    (sum, each) => sum + listed(each),
    members.length > FEW_MEMBERS ? members.length : 0,
  );
}

function membersLeft(value: unknown, left: number): number {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return left;
  for (const member of Array.isArray(value) ? value : Object.values(value)) {
    if ((left = left > 0 ? membersLeft(member, left - 1) : -1) < 0) break;
  }
  return left;
}
