// What Debezium sends in place of a large value that the database's log left out.
import { isSpace } from "../../bytes/ascii.ts";
import { optionalOf } from "../../types/composite.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { unwrap } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import type { Envelope } from "../json/envelope.ts";

export const NEEDS_FULL_IDENTITY = "on PostgreSQL, set the table's REPLICA IDENTITY to FULL";

const MARK = "__debezium_unavailable_value";
/** The UUID that Java derives from the mark's bytes. */
const MARK_AS_UUID = "b68a35a7-17ad-35b3-af2a-ae46edb4545a";

/** The mark as JSON, for each kind of column. */
function spellMark(): string[] {
  const codes = Array.from(MARK, (character) => character.charCodeAt(0));
  const asText = [MARK, btoa(MARK), codes.map((code) => code.toString(16)).join("")];
  const asHstore = { [MARK]: MARK };
  const values = [
    ...asText,
    ...[...asText, MARK_AS_UUID].map((text) => [text]),
    asHstore,
    JSON.stringify(asHstore),
    codes,
    codes.map((code) => ({ scale: 0, value: btoa(String.fromCharCode(code)) })),
  ];
  const asFloats = `[${codes.map((code) => code.toFixed(1))}]`;
  return [...values.map((value) => JSON.stringify(value)), asFloats];
}

const SPELLINGS = /* @__PURE__ */ spellMark();

/** Whether the JSON at `at` is `spelling`, in any layout. */
function spells(bytes: Uint8Array, at: number, spelling: string): boolean {
  const isText = spelling[0] === '"';
  for (let i = 0; i < spelling.length; i++) {
    while (!isText && isSpace(bytes[at])) at++;
    if (bytes[at++] !== spelling.charCodeAt(i)) return false;
  }
  return true;
}

/** A placeholder must not pass for the column's value: the column is absent, if its type lets it be. */
export function dropPlaceholders(row: Envelope, type: TypeInformation): void {
  const { shape } = unwrap(type);
  for (const [name, at] of row.members) {
    if (!SPELLINGS.some((spelling) => spells(row.cursor.bytes, at, spelling))) continue;
    row.members.delete(name);
    const field = "fields" in shape && shape.fields.find((each) => each.name === name);
    if (!field) continue;
    const optional = optionalOf(field.type);
    if (optional && optional.fallback === undefined) continue;
    const advice = `${NEEDS_FULL_IDENTITY}, or make the column OPTIONAL with no default`;
    throw row.error(new Mismatch(String(field.type), "the mark of an unchanged value", advice).under(name));
  }
}
