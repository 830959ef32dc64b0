// JSON that no type describes.
import { CLOSE_BRACE, CLOSE_BRACKET, MINUS, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../../bytes/ascii.ts";
import { decodeLeniently } from "../../bytes/utf8.ts";
import type { Frame } from "../../framing/frame.ts";
import { isOneValue } from "../../framing/json_lexer.ts";
import { OpenObject } from "../../types/keyed.ts";
import { MAX_DEPTH } from "../../limits.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { narrowInteger } from "../../text/numbers.ts";
import { ARRAY, BIGINT, charge, ELEMENT, ENTRY, FLOAT, room, STRING, trimmed } from "../../weight.ts";
import type { Cursor, Read } from "./cursor.ts";
import { takeNumber } from "./numbers.ts";
import { takeBoolean, takeNonFinite, takeNull } from "./scalars.ts";
import { readOnce } from "./look_ahead.ts";

/** With its path and its two texts. */
const MISMATCH = 512;

/** What `JSON.parse` gives, except that a large integer is a bigint and no digits become infinite. */
export function readGeneric(cursor: Cursor): unknown {
  const first = cursor.bytes[cursor.at];
  if (first === QUOTE) return cursor.string(true);
  if (first === OPEN_BRACE || first === OPEN_BRACKET) {
    const read = first === OPEN_BRACE ? readObject : readArray;
    return cursor.containerEnds?.has(cursor.at) ? readOnce(cursor, read) : read(cursor);
  }
  const short = takeNumber(cursor, true);
  if ((short | 0) !== short || short === 0 && first === MINUS) charge(FLOAT);
  if (!Number.isNaN(short)) return short;
  if (takeNull(cursor)) return null;
  return takeBoolean(cursor) ?? takeNonFinite(cursor) ?? readLongNumber(cursor);
}

/** The elements of the array at the cursor, or the first mismatch among them. `read` is `type`'s reader. */
export function readElements(cursor: Cursor, read: Read, type?: TypeInformation): unknown[] | Mismatch {
  charge(ARRAY);
  const elements = [];
  for (let more = cursor.enter(CLOSE_BRACKET); more; more = cursor.next(CLOSE_BRACKET)) {
    charge(ELEMENT);
    const start = cursor.at;
    let element = read(cursor);
    if (!(element instanceof Mismatch)) {
      elements.push(element);
      element = type && cursor.readMore?.(cursor, type, elements, cursor.at - start);
    }
    if (element instanceof Mismatch) return passRest(cursor, element.under(elements.length));
  }
  return trimmed(elements);
}

/** Passes the rest of an array that has a mismatch. */
export function passRest(cursor: Cursor, mismatch: Mismatch): Mismatch {
  while (cursor.next(CLOSE_BRACKET)) cursor.skipValue();
  return mismatch;
}

/** Notes a mismatch that is kept until its object ends, since the last of two equal keys wins. */
export function keepMismatch(value: unknown, key: string): boolean {
  if (!(value instanceof Mismatch)) return false;
  charge(MISMATCH);
  value.under(key);
  return true;
}

function readArray(cursor: Cursor): unknown {
  return readElements(cursor, readGeneric);
}

/** The object at the cursor, whatever its keys, or the first mismatch among its values. */
export function readObject(cursor: Cursor, read: Read = readGeneric): unknown {
  const object = new OpenObject();
  let mismatched = false;
  for (let more = cursor.enter(CLOSE_BRACE); more; more = cursor.next(CLOSE_BRACE)) {
    const key = cursor.key();
    const value = read(cursor);
    if (keepMismatch(value, key)) mismatched = true;
    object.put(key, value);
  }
  const { fields } = object;
  return (mismatched && Object.values(fields).find((value) => value instanceof Mismatch)) || fields;
}

function readLongNumber(cursor: Cursor): unknown {
  const start = cursor.at;
  cursor.skipValue(); // For its error, if this is no number.
  cursor.at = start;
  const text = cursor.numberText();
  charge(BIGINT - FLOAT + (text.length >> 1));
  if (!/[.e]/i.test(text)) return narrowInteger(BigInt(text));
  const value = Number(text);
  if (!Number.isFinite(value)) return new Mismatch("a number that a double can hold", text);
  // An integer may come with a point, as from pandas.
  const whole = /^(.*)\.0+$/.exec(text)?.[1];
  return whole && BigInt(whole) !== BigInt(value) ? BigInt(whole) : value;
}

/** A shorter message has no room to pass the limit on nesting, or that on digits. */
const WITHIN_LIMITS_BYTES = 2 * MAX_DEPTH;
/** The most that `JSON.parse` makes of one byte, as of `{"30":{"30":...}}`. It cannot be stopped midway. */
const HEAVIEST_BYTE = 64;
/** A shorter message has no room for enough colliding keys to matter. */
const NATIVE_BYTES = 1 << 20;

/** The fast path for a whole message: `JSON.parse`, unless it fails or may have rounded something. `isChecked` says that the
 * text is known to be within the limits. */
export function parseNatively(frame: Frame, isChecked = false): unknown {
  const { buffer, start, end } = frame;
  if (end - start > NATIVE_BYTES || (end - start) * HEAVIEST_BYTE > room()) return;
  try {
    if (!isChecked && end - start > WITHIN_LIMITS_BYTES && !isOneValue(frame, 0)) return;
    const text = decodeLeniently(buffer.bytes, start, end);
    if (text.includes("\ufffd")) return;
    const value = JSON.parse(text);
    const weight = weighExact(value, text.includes("\\"));
    if (weight === Infinity) return;
    charge(weight);
    return value;
  } catch {
    // The plain decoder writes the error.
  }
}

/** The value's weight, or `Infinity` if it may not be what the message says. */
function weighExact(value: unknown, hasEscapes: boolean): number {
  if (typeof value === "string") return STRING + value.length;
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? FLOAT : Infinity;
  if (typeof value !== "object" || value === null) return 0;
  let weight = ARRAY;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) weight += ELEMENT + weighExact(value[i], hasEscapes);
    return weight;
  }
  for (const key in value) {
    // V8 13.6 to 15.0 can take an escaped key for one with a backslash that it saw in an earlier object.
    if (hasEscapes && key.includes("\\")) return Infinity;
    // Any key may be a new one, and an index brings an array with it.
    weight += key.charCodeAt(0) > 0x39 ? ENTRY : 4 * ENTRY;
    weight += weighExact((value as Record<string, unknown>)[key], hasEscapes);
  }
  return weight;
}
