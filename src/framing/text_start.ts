import { DeserializationError } from "../errors.ts";
import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Boundary } from "./framer.ts";

export const BOM = [0xef, 0xbb, 0xbf];
export const ZSTD_MAGIC = [0x28, 0xb5, 0x2f, 0xfd];
const compressed = (name: string) =>
  `the input is ${name}: send it with Content-Encoding: ${name}, or use decompress()`;
const UTF_16 = "the input is UTF-16, not UTF-8";
const REFUSED: [mark: number[], reason: string][] = [
  [[0x1f, 0x8b], compressed("gzip")],
  [ZSTD_MAGIC, compressed("zstd")],
  [[0xff, 0xfe], UTF_16],
  [[0xfe, 0xff], UTF_16],
];

/**
 * Drops the byte-order mark that may open a text stream. Returns false while the first bytes are too few to
 * tell. What is plainly not UTF-8 is refused here, since `onError` would set all of it aside as bad lines.
 */
export function passTextStart(input: ByteBuffer, boundary: Boundary): boolean {
  for (const [mark, reason] of REFUSED) {
    if (input.startsWith(mark)) throw new DeserializationError("malformed", reason);
  }
  if (input.startsWith(BOM)) {
    input.start += BOM.length;
    return true;
  }
  const begins = (mark: number[]) =>
    input.length < mark.length && input.startsWith(mark.slice(0, input.length));
  return boundary === "end" || !(begins(BOM) || REFUSED.some(([mark]) => begins(mark)));
}
