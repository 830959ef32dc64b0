// The parts of one line of an event stream, which begins at `input.start`.
import { COLON, CR, isSpace, LF, SPACE } from "../bytes/ascii.ts";
import { type ByteBuffer, firstFlagged } from "../bytes/byte_buffer.ts";
import { encodeUtf8 } from "../bytes/utf8.ts";

/** The standard's fields, and the one in which llama.cpp and its kin report a failure. */
const NAMES = ["data", "event", "id", "retry", "error"] as const;
const FIELDS = NAMES.map((name) => ({ name, bytes: encodeUtf8(name) }));

export type FieldName = (typeof NAMES)[number];

/** The first CR or LF from `from` on, or the end of the input. */
export function findLineEnd({ bytes, view, end }: ByteBuffer, from: number): number {
  for (let i = from; i < end;) {
    const word = view.getInt32(i, true);
    // One test of four bytes for any that is 0x0d (CR) or less. A tab passes it too.
    const candidates = (word - 0x0e0e0e0e) & ~word & 0x80808080;
    if (candidates === 0) i += 4;
    else {
      i += firstFlagged(candidates);
      if (bytes[i] === LF || bytes[i] === CR) return Math.min(i, end);
      i++;
    }
  }
  return end;
}

/** The field that the line sets, if it is a known one. */
export function fieldOf(input: ByteBuffer, end: number): FieldName | undefined {
  for (const { name, bytes } of FIELDS) {
    const after = input.start + bytes.length;
    if (input.startsWith(bytes, input.start, end) && (after === end || input.bytes[after] === COLON)) {
      return name;
    }
  }
}

/** Where the field's value begins: past the colon and one space, either of which may be missing. */
export function valueStart(input: ByteBuffer, field: FieldName, end: number): number {
  const afterColon = input.start + field.length + 1;
  return Math.min(input.bytes[afterColon] === SPACE ? afterColon + 1 : afterColon, end);
}

/** Whether `bytes[start..end)` is the marker, with any spaces around it. */
export function isMarker(marker: Uint8Array, bytes: Uint8Array, start: number, end: number): boolean {
  const { length } = marker;
  while (end - start > length && isSpace(bytes[end - 1])) end--;
  while (end - start > length && isSpace(bytes[start])) start++;
  return end - start === length && marker.every((byte, i) => byte === bytes[start + i]);
}

/** Whether a document that stands in the place of events is the sender's report of a failure. */
export function reportsError(text: string): boolean {
  return /"errors?"/i.test(text);
}

/** Whether a line that begins with `byte` is the start of JSON or HTML, and so of no event. */
export function opensDocument(byte: number): boolean {
  return "{[<".includes(String.fromCharCode(byte));
}
