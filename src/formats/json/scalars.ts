// The readers of single values. Each takes the usual spelling straight from the bytes, and leaves every
// other one to the exact text parser that all formats share.
import { MINUS, QUOTE } from "../../bytes/ascii.ts";
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { readIsoTime, type TimeForm } from "../../text/iso_times.ts";
import { textParser } from "../../types/from_text.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { TRAITS } from "../../types/kinds.ts";
import type { Literal, ScalarShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import type { Cursor, Read } from "./cursor.ts";
import { FALS, isDigit, LETTER_E, NULL, skipPlainText, TRUE } from "../../framing/json_lexer.ts";
import { BIGINT, charge, FLOAT, TIME } from "../../weight.ts";
import { weightOf, weightOfContent } from "../../types/weights.ts";
import { takeNumber } from "./numbers.ts";

export function startsNumber(byte: number): boolean {
  return byte === MINUS || isDigit(byte);
}

/** Passes `null` if it is next. */
export function takeNull(cursor: Cursor): boolean {
  if (cursor.view.getInt32(cursor.at, true) !== NULL) return false;
  cursor.at += 4;
  return true;
}

export function takeBoolean(cursor: Cursor): boolean | undefined {
  const word = cursor.view.getInt32(cursor.at, true);
  if (word !== TRUE && (word !== FALS || cursor.bytes[cursor.at + 4] !== LETTER_E)) return;
  cursor.at += word === TRUE ? 4 : 5;
  return word === TRUE;
}

/** Reads a bare `NaN`, `Infinity` or `-Infinity`. */
export function takeNonFinite(cursor: Cursor): number | undefined {
  for (const value of [NaN, Infinity, -Infinity]) {
    const spelling = String(value);
    let length = 0;
    while (cursor.bytes[cursor.at + length] === spelling.charCodeAt(length)) length++;
    if (length < spelling.length) continue;
    cursor.at += length;
    return value;
  }
}

/** Reads a string, number or boolean, if one is next. */
export function takeLiteral(cursor: Cursor): Literal | undefined {
  const first = cursor.bytes[cursor.at];
  if (first === QUOTE) return cursor.string();
  return takeBoolean(cursor) ?? takeNonFinite(cursor) ??
    (startsNumber(first) ? +cursor.numberText() : undefined);
}

function takeIsoTime(cursor: Cursor, form: TimeForm): object | undefined {
  const { bytes, view, at } = cursor;
  if (bytes[at] !== QUOTE) return;
  const end = skipPlainText(view, at + 1);
  const time = bytes[end] === QUOTE ? readIsoTime(form, bytes, at + 1, end) : undefined;
  if (!time) return;
  charge(TIME);
  cursor.at = end + 1;
  return time;
}

export function scalarReader(type: TypeInformation): Read {
  const shape = type.shape as ScalarShape;
  const { kind } = shape;
  const readText = textReader(type);
  switch (kind) {
    case "STRING":
      return (cursor) => cursor.bytes[cursor.at] === QUOTE ? cursor.string(true) : cursor.mismatch(type);
    case "BOOLEAN":
      return (cursor) => takeBoolean(cursor) ?? cursor.mismatch(type);
    case "VOID":
      return (cursor) => takeNull(cursor) ? null : cursor.mismatch(type);
    case "ENUM":
      return enumReader(shape.names, readText);
    case "LITERAL":
      return (cursor) => {
        const start = cursor.at;
        const sent = takeLiteral(cursor);
        if (sent === shape.value || (shape.open && sent !== undefined)) return shape.value;
        cursor.at = start;
        return cursor.mismatch(type);
      };
    case "LONG":
    case "BIG_INT":
      return (cursor) => {
        const value = takeNumber(cursor, false);
        if (Number.isNaN(value)) return readText(cursor);
        charge(BIGINT);
        return BigInt(value);
      };
    case "FLOAT":
    case "DOUBLE":
      return (cursor) => {
        const value = takeNumber(cursor, true);
        charge(FLOAT);
        return Number.isNaN(value) ? takeNonFinite(cursor) ?? readText(cursor) : value;
      };
    case "DATE":
    case "INSTANT":
    case "LOCAL_DATE":
    case "LOCAL_DATE_TIME":
      return (cursor) => takeIsoTime(cursor, kind) ?? readText(cursor);
    case "BYTE":
    case "SHORT":
    case "INT":
    case "SAFE_LONG": {
      const limit = TRAITS[kind].max!;
      const weight = weightOf(type);
      return (cursor) => {
        charge(weight);
        const start = cursor.at;
        const value = takeNumber(cursor, false);
        if (value <= limit && value >= -limit) return value;
        cursor.at = start;
        return readText(cursor);
      };
    }
    case "CHAR":
    case "BIG_DEC":
    case "DECIMAL":
    case "EPOCH":
    case "BYTES":
    case "HEX":
    case "LOCAL_TIME":
      return readText;
  }
}

/** Reads a scalar from a string or a number, whichever its type may come as. */
function textReader(type: TypeInformation): Read {
  const { number, max = Infinity, time } = TRAITS[type.shape.kind];
  const parse = textParser(type)!;
  const floating = number === "float";
  // Senders put in quotes only the integers that a double may not hold.
  const onlyNumber = max < 2 ** 32 || type.shape.unquoted;
  const weight = floating ? 0 : weightOf(type);
  return (cursor) => {
    const start = cursor.at;
    const first = cursor.bytes[start];
    let advice;
    if (first === QUOTE && !onlyNumber) {
      const value = parse(cursor.string());
      charge(weight && weight + weightOfContent(value));
      // Strict JSON has no spelling for NaN and the infinities, so only they may be floats in quotes.
      if (!floating || !Number.isFinite(value)) return value;
    } else if (startsNumber(first) && number) {
      const value = parse(cursor.numberText());
      charge(weight && weight + weightOfContent(value));
      if (!(value instanceof Mismatch)) return value;
    } else if (startsNumber(first) && time) {
      advice = "a number needs its unit: use Types.EPOCH";
    }
    cursor.at = start;
    return cursor.mismatch(type, advice);
  };
}

/** Beyond this many names, comparing each in turn is slower than making the string and looking it up. */
export const FEW_NAMES = 16;

function enumReader(names: readonly string[], readText: Read): Read {
  if (names.length > FEW_NAMES) return readText;
  const spellings = names.map((name) => encodeUtf8(JSON.stringify(name)));
  return (cursor) => {
    const { bytes, at } = cursor;
    for (let n = 0; n < spellings.length; n++) {
      if (!spelledAt(bytes, at, spellings[n])) continue;
      cursor.at += spellings[n].length;
      return names[n];
    }
    return readText(cursor);
  };
}

/** Whether `spelling` stands at `at`. It holds no zero, so the comparison stops at the fence. */
export function spelledAt(bytes: Uint8Array, at: number, spelling: Uint8Array): boolean {
  for (let i = 0; i < spelling.length; i++) if (bytes[at + i] !== spelling[i]) return false;
  return true;
}
