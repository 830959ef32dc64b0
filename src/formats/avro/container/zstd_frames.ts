// Where the frames of Zstandard data lie (RFC 8878). Deno's zlib inflates only the first frame that it is
// given, and takes a cut one for a whole one.
import { BLOCK_HEADER_BYTES, blockLayout, frameLayout } from "../../../bytes/zstd_layout.ts";

const MAGIC = 0xfd2fb528;
/** With any last four bits, it opens a frame of notes for other tools. */
const SKIPPABLE_MAGIC = 0x184d2a50;

/** A view of each frame that holds data. Throws if the bytes are anything but whole frames. */
export function* zstdFrames(bytes: Uint8Array): Generator<Uint8Array> {
  let at = 0;

  function skip(length: number): void {
    if ((at += length) > bytes.length) throw new Error("a frame stops short");
  }

  function littleEndian(length: number): number {
    skip(length);
    return bytes.subarray(at - length, at).reduceRight((value, byte) => value * 256 + byte, 0);
  }

  function skipFrame(): void {
    const { windowLength, dictionaryLength, sizeLength, checksumLength } = frameLayout(littleEndian(1));
    skip(windowLength + dictionaryLength + sizeLength);
    for (let last = false; !last;) {
      const block = blockLayout(littleEndian(BLOCK_HEADER_BYTES));
      last = block.isLast;
      skip(block.length);
    }
    skip(checksumLength);
  }

  while (at < bytes.length) {
    const start = at;
    const magic = littleEndian(4);
    if (magic === MAGIC) {
      skipFrame();
      yield bytes.subarray(start, at);
    } else if ((magic & ~0xf) === SKIPPABLE_MAGIC) {
      skip(littleEndian(4));
    } else {
      throw new Error("a frame does not start with Zstandard's magic number");
    }
  }
}
