// devalue's JSON is a flat array of entries that refer to each other by index. This file looks it over before
// anything is built from it, since a few bytes can claim any depth, length or weight.
import { MAX_DEPTH, MAX_DIGITS, tooDeep, tooManyDigits } from "../../limits.ts";
import { ObjectKeys } from "../../types/keyed.ts";
import { ARRAY, BUFFER, charge, ENTRY, FLOAT, SLOT, STRING, TIME } from "../../weight.ts";

/** What devalue puts first in a sparse array, before its length and its pairs of position and reference. */
const SPARSE = -7;
const HOLDS_REFERENCES = /^(Map|Set|Object|null)$/;

/**
 * Parses devalue's JSON, or throws. A value with one of the tags in `carriers` refers to an array of its parts,
 * and so takes two levels, here as on the stack.
 */
export function parseWithinLimits(json: string, carriers: object): number | unknown[] {
  weighFlat(json);
  const entries = JSON.parse(json);
  const seen = new Uint8Array(Array.isArray(entries) ? entries.length : 0);

  function referencesOf(entry: object): unknown[] | undefined {
    if (!Array.isArray(entry)) return Object.values(entry);
    const [tag, first] = entry;
    if (tag === SPARSE) {
      if (!(first >= 0)) throw new Error("a sparse array has no length");
      // Its holes take no memory until someone walks or copies it.
      charge(first * SLOT);
      return entry.filter((_, i) => i > 1 && i % 2 === 1);
    }
    if (tag === "BigInt" && String(first).replace("-", "").length > MAX_DIGITS) throw tooManyDigits();
    if (typeof tag === "string") chargeTagged(tag, entry);
    if (typeof tag !== "string" || HOLDS_REFERENCES.test(tag) || Object.hasOwn(carriers, tag)) return entry;
  }

  function visit(index: unknown, depth: number): void {
    if (typeof index !== "number") return;
    const entry = entries[index];
    if (typeof entry !== "object" || entry === null || seen[index]) return;
    seen[index] = 1;
    const references = referencesOf(entry);
    if (references && depth >= MAX_DEPTH) throw tooDeep();
    for (const reference of references ?? []) visit(reference, depth + 1);
  }

  if (Array.isArray(entries)) visit(0, 0);
  return entries;
}

/** What devalue makes of an entry such as `["Date", text]`, beyond the array that `weighFlat` has counted. */
function chargeTagged(tag: string, entry: unknown[]): void {
  const { length } = String(entry[1]);
  if (tag === "null") {
    const keys = new ObjectKeys();
    for (let i = 1; i < entry.length; i += 2) keys.add(String(entry[i]));
    charge(BUFFER + entry.length * ENTRY);
  } else if (tag === "URLSearchParams") charge(BUFFER * (1 + length));
  else if (tag === "URL" || tag === "RegExp") charge(4 * BUFFER + 3 * length);
  else if (tag === "Date" || tag.startsWith("Temporal.")) charge(TIME - ARRAY);
  else if (tag !== "BigInt") charge(BUFFER + length);
}

/**
 * Charges for the entries, and for the copy that devalue makes of each. The JSON itself is two levels deep, and
 * `JSON.parse` would build any number of levels before we could look.
 */
function weighFlat(json: string): void {
  let keys: ObjectKeys | undefined;
  let [depth, opened, closed] = [0, 0, 0];
  for (let i = 0; i < json.length; i++) {
    const char = json[i];
    if (char === '"') {
      for (opened = i++; i < json.length && json[i] !== '"'; i++) if (json[i] === "\\") i++;
      closed = i;
      if (json[i + 1] !== ":") charge(STRING + closed - opened);
    } else if (char === ":") {
      const key = json.slice(opened + 1, closed);
      keys?.add(key.includes("\\") ? JSON.parse(`"${key}"`) : key);
      opened = closed;
    } else if (char === ",") charge(depth > 1 ? 2 * SLOT : 2 * SLOT + FLOAT);
    else if (char === "]" || char === "}") depth--;
    else if (char === "[" || char === "{") {
      if (++depth > 2) throw new Error("its entries are not flat");
      charge(char === "[" ? 2 * ARRAY : ARRAY);
      keys = char === "{" ? new ObjectKeys() : undefined;
    }
  }
}
