// Hot code: the usual spellings of values, straight from the bytes. Each function gives what the text
// readers would, or `undefined` to leave the cell to them.
import { asciiIn } from "../../bytes/quick_text.ts";
import { DOT, MINUS, SPACE, ZERO } from "../../bytes/ascii.ts";
import { nearestDouble } from "../../text/doubles.ts";
import { readIsoTime } from "../../text/iso_times.ts";
import { EXACT_DIGITS, POWERS_OF_TEN } from "../../text/numbers.ts";
import { TRAITS } from "../../types/kinds.ts";
import type { ScalarShape } from "../../types/shape.ts";
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import type { Habits } from "./habits.ts";

/** Reads a cell that is not empty, is ASCII and has no escapes. */
export type QuickValue = (buffer: ByteBuffer, start: number, end: number, habits: Habits) => unknown;

export function quickValue(shape: ScalarShape): QuickValue | undefined {
  switch (shape.kind) {
    case "BOOLEAN":
      return boolean;
    case "BYTE":
    case "SHORT":
    case "INT":
    case "SAFE_LONG": {
      const limit = TRAITS[shape.kind].max!;
      return ({ bytes }, start, end) => integer(bytes, start, end, limit);
    }
    case "LONG":
    case "BIG_INT":
      return ({ bytes }, start, end) => {
        const value = integer(bytes, start, end, Infinity);
        if (value !== undefined) return BigInt(value);
      };
    case "FLOAT":
    case "DOUBLE":
      return floating;
    case "BIG_DEC":
      return decimal();
    case "DECIMAL":
      return decimal(shape.precision - shape.scale, shape.scale);
    case "ENUM": {
      const names = new Map(shape.names.map((name) => [name, name]));
      return (buffer, start, end) =>
        buffer.bytes[start] > SPACE ? names.get(asciiIn(buffer, start, end)) : undefined;
    }
    case "DATE":
    case "INSTANT":
    case "LOCAL_DATE":
    case "LOCAL_DATE_TIME": {
      const form = shape.kind;
      return ({ bytes }, start, end) => readIsoTime(form, bytes, start, end);
    }
    case "STRING":
    case "CHAR":
    case "VOID":
    case "LITERAL":
    case "BYTES":
    case "HEX":
    case "EPOCH":
    case "LOCAL_TIME":
      return undefined;
  }
}

/** `true` or `false`, in any case. */
function boolean({ bytes, view }: ByteBuffer, start: number, end: number): boolean | undefined {
  const word = view.getInt32(start, true) | 0x20202020;
  if (end - start === 4 && word === 0x65757274) return true;
  if (end - start === 5 && word === 0x736c6166 && (bytes[start + 4] | 0x20) === 0x65) return false;
}

/** The value of up to nine digits, or -1 if anything else is there. Small integers multiply fastest. */
function digits(bytes: Uint8Array, start: number, end: number): number {
  let value = 0;
  for (let i = start; i < end; i++) {
    const digit = bytes[i] - ZERO;
    if (digit >>> 0 > 9) return -1;
    value = Math.imul(value, 10) + digit | 0;
  }
  return value;
}

/** The same for up to `EXACT_DIGITS`. */
function manyDigits(bytes: Uint8Array, start: number, end: number): number {
  if (end - start <= 9) return digits(bytes, start, end);
  const high = digits(bytes, start, end - 9);
  const low = digits(bytes, end - 9, end);
  return (high | low) < 0 ? -1 : high * 1e9 + low;
}

function integer(bytes: Uint8Array, start: number, end: number, limit: number): number | undefined {
  const first = bytes[start] === MINUS ? start + 1 : start;
  if (first === end || end - first > EXACT_DIGITS) return;
  const size = manyDigits(bytes, first, end);
  if (size >= 0 && size <= limit) return first > start ? 0 - size : size;
}

function floating(buffer: ByteBuffer, start: number, end: number, habits: Habits): number | undefined {
  const { bytes } = buffer;
  const first = bytes[start] === MINUS ? start + 1 : start;
  let mark = first;
  let whole = 0;
  for (let digit; mark < end && (digit = bytes[mark] - ZERO) >>> 0 <= 9; mark++) {
    whole = Math.imul(whole, 10) + digit | 0;
  }
  if (mark === first || (mark < end && bytes[mark] !== habits.mark)) return;
  if (mark - first > 9 || end - first > EXACT_DIGITS) return longFloating(buffer, start, mark, end);
  let size = whole;
  if (mark < end) {
    const fraction = manyDigits(bytes, mark + 1, end);
    if (fraction < 0) return;
    const scale = POWERS_OF_TEN[end - mark - 1];
    size = (whole * scale + fraction) / scale;
  }
  return first > start ? -size : size;
}

/** A float with more digits than are exact. `mark` is where its whole part ends. */
export function longFloating(
  buffer: ByteBuffer,
  start: number,
  mark: number,
  end: number,
): number | undefined {
  const { bytes } = buffer;
  const first = bytes[start] === MINUS ? start + 1 : start;
  if (mark === end && end - first > EXACT_DIGITS) return; // The text reader decides whether it may be rounded.
  const cut = Math.min(end, first + EXACT_DIGITS + 1);
  if (mark < cut && end - cut <= EXACT_DIGITS) {
    const places = cut - mark - 1;
    const fraction = manyDigits(bytes, mark + 1, cut);
    const tail = manyDigits(bytes, cut, end);
    const head = manyDigits(bytes, first, mark) * POWERS_OF_TEN[places] + fraction;
    const size = nearestDouble(head, tail / POWERS_OF_TEN[end - cut], places);
    if (fraction >= 0 && tail >= 0 && size >= 0) return first > start ? -size : size;
  }
  const text = asciiIn(buffer, start, end);
  // A FLOAT holds any number of this length.
  if (/^-?\d{1,38}(?:[.,]\d{1,38})?$/.test(text)) return Number(text.replace(",", "."));
}

/** A decimal that is already spelled as its value is. */
function decimal(wholeDigits = EXACT_DIGITS, scale?: number): QuickValue {
  return (buffer, start, end, habits) => {
    const { bytes } = buffer;
    const first = bytes[start] === MINUS ? start + 1 : start;
    let point = first;
    while (point < end && bytes[point] !== DOT) point++;
    const places = point < end ? end - point - 1 : 0;
    if (point === first || point - first > wholeDigits || places !== (scale ?? places)) return;
    if (point < end && (places === 0 || habits.mark !== DOT)) return;
    if (point - first > EXACT_DIGITS || places > EXACT_DIGITS) return;
    const whole = manyDigits(bytes, first, point);
    const fraction = manyDigits(bytes, point + 1, end);
    const padded = bytes[first] === ZERO && point - first > 1;
    if (whole >= 0 && fraction >= 0 && whole + fraction > 0 && !padded) return asciiIn(buffer, start, end);
  };
}
