// How far a MessagePack value reaches, from its first bytes alone.
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";

/** The sort of value that a first byte begins. One byte, 0xc1, is unused. */
export type Family = "nil" | "boolean" | "number" | "str" | "bin" | "extension" | "array" | "map" | "unused";

export const NOT_MESSAGE_PACK = "the byte 0xc1 begins no MessagePack value";

/** For each first byte from 0xc0 to 0xdf: the bytes that hold a length, and the bytes of fixed size after them. */
// deno-fmt-ignore
const LENGTH_BYTES = [0, 0, 0, 0, 1, 2, 4, 1, 2, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,  0, 1, 2, 4, 2, 4, 2, 4];
// deno-fmt-ignore
const FIXED_BYTES =  [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 2, 3, 5, 9, 17, 0, 0, 0, 0, 0, 0, 0];

/** Each family, with the last first byte of each of its runs. */
// deno-fmt-ignore
const RUNS: readonly [number, Family][] = [
  [0x7f, "number"], [0x8f, "map"], [0x9f, "array"], [0xbf, "str"], [0xc0, "nil"], [0xc1, "unused"], [0xc3, "boolean"],
  [0xc6, "bin"], [0xc9, "extension"], [0xd3, "number"], [0xd8, "extension"], [0xdb, "str"], [0xdd, "array"],
  [0xdf, "map"], [0xff, "number"],
];
const FAMILIES = /* @__PURE__ */ Array.from(
  { length: 256 },
  (_, byte) => RUNS.find(([last]) => byte <= last)![1],
);

/** The start of one value. A scan reuses a single one. */
export class Header {
  /** The size of the first byte and the length after it. */
  size = 0;
  /** The bytes that follow the header, apart from any children. */
  payload = 0;
  /** The values that follow: an array's elements, or a map's keys and values. */
  children = 0;
  family: Family = "nil";

  /** Reads the header at `at`. Returns false if it does not end by `end`. */
  read({ bytes, view }: ByteBuffer, at: number, end: number): boolean {
    if (at >= end) return false;
    const first = bytes[at];
    const isLong = first >= 0xc0 && first <= 0xdf;
    const width = isLong ? LENGTH_BYTES[first - 0xc0] : 0;
    if (at + 1 + width > end) return false;

    let length = 0;
    if (width) {
      length = width === 1 ? bytes[at + 1] : width === 2 ? view.getUint16(at + 1) : view.getUint32(at + 1);
    } else if (first >= 0x80 && first < 0xc0) length = first & (first < 0xa0 ? 0x0f : 0x1f);
    const family = this.family = FAMILIES[first];
    const isContainer = family === "map" || family === "array";
    this.size = 1 + width;
    this.children = isContainer ? length * (family === "map" ? 2 : 1) : 0;
    this.payload = isContainer ? 0 : length + (isLong ? FIXED_BYTES[first - 0xc0] : 0);
    return true;
  }
}
