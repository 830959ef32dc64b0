// What Debezium sends in place of a large value that the database's log left out.
import { CLOSE_BRACKET, isSpace, OPEN_BRACKET, QUOTE } from "../../bytes/ascii.ts";
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { toBase64 } from "../../text/base64.ts";
import { toHex } from "../../text/hex.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { Field } from "../../types/shape.ts";
import { optionalOf } from "../../types/wrappers.ts";
import type { Cursor } from "../json/cursor.ts";
import type { Envelope } from "../json/envelope.ts";
import { decimalText } from "./debezium_encodings.ts";

export const NEEDS_FULL_IDENTITY = "on PostgreSQL, set the table's REPLICA IDENTITY to FULL";

const USUAL_MARK = "__debezium_unavailable_value";
/** The UUID that Java derives from the usual mark's bytes. */
const MARK_AS_UUID = "b68a35a7-17ad-35b3-af2a-ae46edb4545a";
/** No number that stands for one of the mark's bytes is spelled longer. */
const MAX_NUMBER_BYTES = 256;

/** Finds the mark, as each kind of column spells it. It must not pass for the column's value. */
export class Placeholders {
  readonly #codes: Uint8Array;
  readonly #spellings: Uint8Array[];

  constructor(mark = USUAL_MARK) {
    const codes = this.#codes = encodeUtf8(mark);
    const asText = [mark, toBase64(codes), toHex(codes)];
    const asHstore = { [mark]: mark };
    this.#spellings = [
      ...asText,
      ...[...asText, MARK_AS_UUID].map((text) => [text]),
      asHstore,
      JSON.stringify(asHstore),
    ]
      .map((value) => encodeUtf8(JSON.stringify(value)));
  }

  /** Takes the marked columns out of the row. Returns what refuses one whose type cannot say that it is absent. */
  dropFrom(row: Envelope): ((field: Field) => Mismatch | undefined) | undefined {
    let dropped: Set<string> | undefined;
    for (const [name, at] of row.members) {
      if (!this.#isAt(row.cursor, at)) continue;
      row.members.delete(name);
      (dropped ??= new Set()).add(name);
    }
    return dropped && (({ wireName, type }) => {
      const optional = optionalOf(type);
      if (!dropped.has(wireName) || (optional && optional.fallback === undefined)) return;
      const advice = `${NEEDS_FULL_IDENTITY}, or make the column OPTIONAL with no default`;
      return new Mismatch(String(type), "the mark of an unchanged value", advice);
    });
  }

  #isAt(cursor: Cursor, at: number): boolean {
    const { bytes } = cursor;
    if (this.#spellings.some((spelling) => spells(bytes, at, spelling))) return true;
    if (bytes[at] !== OPEN_BRACKET) return false;
    // An array of numbers holds the mark's bytes.
    const { depth } = cursor;
    cursor.at = at;
    let count = 0;
    let more = cursor.enter(CLOSE_BRACKET);
    while (more && count < this.#codes.length && takeNumber(cursor, this.#codes[count])) {
      count++;
      more = cursor.next(CLOSE_BRACKET);
    }
    cursor.depth = depth;
    return !more && count === this.#codes.length;
  }
}

/** Whether the JSON at `at` is `spelling`, in any layout. */
function spells(bytes: Uint8Array, at: number, spelling: Uint8Array): boolean {
  const isText = spelling[0] === QUOTE;
  for (let i = 0; i < spelling.length; i++) {
    while (!isText && isSpace(bytes[at]) && !isSpace(spelling[i])) at++;
    if (bytes[at++] !== spelling[i]) return false;
  }
  return true;
}

/** Passes a value, and says whether it is `number` in any of Debezium's spellings, at any scale. */
function takeNumber(cursor: Cursor, number: number): boolean {
  const start = cursor.at;
  cursor.skipValue();
  if (cursor.at - start > MAX_NUMBER_BYTES) return false;
  const text = cursor.buffer.text(start, cursor.at);
  const sent = /"([^"]*)"\s*}?$/.exec(text.replace(/,\s*"scale"\s*:\s*\d+/, ""))?.[1] ?? text;
  const digits = String(number);
  const isNumber = (spelled: unknown) =>
    typeof spelled === "string" && spelled.startsWith(digits) && /^\.?0*$/.test(spelled.slice(digits.length));
  return isNumber(sent) || (sent !== text && isNumber(decimalText(sent, 0)));
}
