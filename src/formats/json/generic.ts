// JSON that no type describes.
import { CLOSE_BRACE, CLOSE_BRACKET, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../../bytes/ascii.ts";
import type { Frame } from "../../framing/frame.ts";
import { isOneValue } from "../../framing/json_lexer.ts";
import { setOwn } from "../../types/composite.ts";
import { MAX_DEPTH } from "../../limits.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { narrowInteger } from "../../text/numbers.ts";
import type { Cursor } from "./cursor.ts";
import { takeNumber } from "./numbers.ts";
import { takeBoolean, takeNull } from "./scalars.ts";

/** What `JSON.parse` gives, except that a large integer is a bigint and no number becomes infinite. */
export function readGeneric(cursor: Cursor): unknown {
  const first = cursor.bytes[cursor.at];
  if (first === QUOTE) return cursor.string();
  if (first === OPEN_BRACE) return readObject(cursor);
  if (first === OPEN_BRACKET) return readElements(cursor, readGeneric);
  const short = takeNumber(cursor, true);
  if (!Number.isNaN(short)) return short;
  if (takeNull(cursor)) return null;
  return takeBoolean(cursor) ?? readLongNumber(cursor);
}

/** The elements of the array at the cursor, or the first mismatch among them. */
export function readElements(
  cursor: Cursor,
  read: (cursor: Cursor, position: number) => unknown,
): unknown[] | Mismatch {
  const elements = [];
  for (let more = cursor.enter(CLOSE_BRACKET); more; more = cursor.next(CLOSE_BRACKET)) {
    const element = read(cursor, elements.length);
    if (element instanceof Mismatch) {
      while (cursor.next(CLOSE_BRACKET)) cursor.skipValue();
      return element.under(elements.length);
    }
    elements.push(element);
  }
  return elements;
}

function readObject(cursor: Cursor): unknown {
  const object: Record<string, unknown> = {};
  let mismatched = false;
  for (let more = cursor.enter(CLOSE_BRACE); more; more = cursor.next(CLOSE_BRACE)) {
    const key = cursor.key();
    const value = readGeneric(cursor);
    if (value instanceof Mismatch) {
      value.under(key);
      mismatched = true;
    }
    setOwn(object, key, value);
  }
  return (mismatched && Object.values(object).find((value) => value instanceof Mismatch)) || object;
}

function readLongNumber(cursor: Cursor): unknown {
  const start = cursor.at;
  cursor.skipValue(); // For its error, if this is no number.
  cursor.at = start;
  const text = cursor.numberText();
  if (!/[.e]/i.test(text)) return narrowInteger(BigInt(text));
  const value = Number(text);
  if (!Number.isFinite(value)) return new Mismatch("a number that a double can hold", text);
  // An integer may come with a point, as from pandas.
  const whole = /^(.*)\.0+$/.exec(text)?.[1];
  return whole && BigInt(whole) !== BigInt(value) ? BigInt(whole) : value;
}

/** A shorter message has no room to pass the limit on nesting, or that on digits. */
const WITHIN_LIMITS_BYTES = 2 * MAX_DEPTH;

/** The fast path for a whole message: `JSON.parse`, unless it fails or may have rounded something. */
export function parseNatively(frame: Frame): unknown {
  const { buffer, start, end } = frame;
  try {
    if (end - start > WITHIN_LIMITS_BYTES && !isOneValue(frame, 0)) return;
    const text = buffer.text(start, end);
    const value = JSON.parse(text);
    if (isExact(value, text.includes("\\"))) return value;
  } catch {
    // The plain decoder writes the error.
  }
}

function isExact(value: unknown, hasEscapes: boolean): boolean {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return true;
  if (Array.isArray(value)) return value.every((element) => isExact(element, hasEscapes));
  for (const key in value) {
    // V8 13.6 to 15.0 can take an escaped key for one with a backslash that it saw in an earlier object.
    if (hasEscapes && key.includes("\\")) return false;
    if (!isExact((value as Record<string, unknown>)[key], hasEscapes)) return false;
  }
  return true;
}
