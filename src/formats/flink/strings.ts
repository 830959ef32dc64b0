// A string is its length plus one, and then each UTF-16 unit, all as varints. Only ASCII looks like UTF-8.
import { asciiIn } from "../../bytes/quick_text.ts";
import { SHORT_TEXT, shortAscii } from "../../bytes/short_text.ts";
import { Types } from "../../types/types.ts";
import { charge } from "../../weight.ts";
import { damaged, misfit } from "./faults.ts";
import type { Input } from "./input.ts";
import type { Output } from "./output.ts";
import type { Serializer } from "./slot.ts";

const LENGTH_BYTES = 5;
const UNIT_BYTES = 3;
/** `String.fromCharCode` takes its units on the stack. */
const UNITS_A_CALL = 4096;

export const STRING: Serializer = {
  nullBytes: [0],
  read: readString,
  write(output, value) {
    if (typeof value !== "string") throw misfit(Types.STRING, value);
    writeString(output, value);
  },
};

export function readString(input: Input): string {
  const length = readVarint(input, LENGTH_BYTES) - 1;
  if (length < 0) throw damaged("a string", "null");
  input.demand(length);
  charge(length);
  const text = length <= SHORT_TEXT
    ? shortAscii(input.bytes, input.at, input.at + length)
    : longAscii(input, length);
  if (text === undefined) return readUnits(input, length);
  input.at += length;
  return text;
}

function longAscii({ buffer, bytes, at }: Input, length: number): string | undefined {
  let bits = 0;
  for (let i = 0; i < length; i++) bits |= bytes[at + i];
  if (bits <= 0x7f) return asciiIn(buffer, at, at + length);
}

function readUnits(input: Input, length: number): string {
  // V8 keeps two bytes for each unit, if any is above Latin-1.
  charge(length);
  let text = "";
  while (text.length < length) {
    const units = new Array<number>(Math.min(length - text.length, UNITS_A_CALL));
    for (let i = 0; i < units.length; i++) {
      units[i] = readVarint(input, UNIT_BYTES);
      if (units[i] > 0xffff) throw damaged("a UTF-16 unit", units[i]);
    }
    text += String.fromCharCode.apply(null, units);
  }
  return text;
}

function readVarint(input: Input, mostBytes: number): number {
  let byte = input.byte();
  let value = byte & 0x7f;
  for (let count = 1, weight = 0x80; byte > 0x7f; count++, weight *= 0x80) {
    byte = input.byte();
    if (byte === 0 || count === mostBytes) throw damaged("a varint", "an overlong one");
    value += (byte & 0x7f) * weight;
  }
  return value;
}

export function writeString(output: Output, text: string): void {
  let at = output.reserve(LENGTH_BYTES + text.length * UNIT_BYTES);
  const { bytes } = output;
  at = putVarint(bytes, at, text.length + 1);
  for (let i = 0; i < text.length; i++) at = putVarint(bytes, at, text.charCodeAt(i));
  output.at = at;
}

function putVarint(bytes: Uint8Array, at: number, value: number): number {
  for (; value > 0x7f; value >>>= 7) bytes[at++] = value | 0x80;
  bytes[at] = value;
  return at + 1;
}
