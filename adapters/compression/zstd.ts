// Zstandard (RFC 8878). Its frames and blocks state their lengths, and they are followed here because the
// engines do not tell a cut frame from a whole one, and Deno's drops a frame that shares a chunk with another.
import zlib from "node:zlib";
import { DeserializationError } from "../../src/errors.ts";
import { ZSTD_MAGIC } from "../../src/framing/text_start.ts";
import { BLOCK_HEADER_BYTES, blockLayout, frameLayout } from "../../src/bytes/zstd_layout.ts";
import { Engine } from "./engine.ts";
import { type CompressedInput, littleEndian } from "./input.ts";
import type { Window } from "./window.ts";

export async function* zstd(input: CompressedInput, window: Window): AsyncGenerator<Uint8Array> {
  const params = { [zlib.constants.ZSTD_d_windowLogMax]: 30 };
  const engine = new Engine((options) => zlib.createZstdDecompress({ ...options, params }), input);
  // The engine fills its window only as it makes output, and keeps it from frame to frame.
  let held = 0;
  try {
    do {
      if (await atSkippableFrame(input)) {
        await input.skip(littleEndian((await input.take(8)).subarray(4)));
        continue;
      }
      const header = await peekHeader(input, window.maxBytes);
      let made = 0;
      for await (const piece of readFrame(input, engine, header)) {
        const filled = Math.min(header.windowBytes, made += piece.length);
        if (filled > held) await window.willHold?.(held = filled);
        yield piece;
      }
    } while (!await input.atEnd());
  } finally {
    engine.close();
  }
}

/** Such a frame holds notes for other tools. Its magic is any of 0x184d2a50 to 0x184d2a5f. */
export async function atSkippableFrame(input: CompressedInput): Promise<boolean> {
  const [first] = await input.peek();
  return first >> 4 === 5 && await input.startsWith([first, 0x2a, 0x4d, 0x18]);
}

interface FrameHeader {
  readonly length: number;
  readonly windowBytes: number;
  readonly checksumLength: number;
}

async function* readFrame(
  input: CompressedInput,
  engine: Engine,
  { length, checksumLength }: FrameHeader,
): AsyncGenerator<Uint8Array> {
  yield* engine.read(length);
  for (let last = false; !last;) {
    const header = (await input.need(BLOCK_HEADER_BYTES)).subarray(0, BLOCK_HEADER_BYTES);
    const block = blockLayout(littleEndian(header));
    last = block.isLast;
    yield* engine.read(BLOCK_HEADER_BYTES + block.length);
    if (engine.finished) throw input.damaged("a frame ends before its last block");
  }
  if (checksumLength) yield* engine.read(checksumLength);
}

/** After the magic: a descriptor byte, then a window byte, a dictionary id and a size, each of them optional. */
async function peekHeader(input: CompressedInput, limit: number): Promise<FrameHeader> {
  await input.expect(ZSTD_MAGIC);
  const { windowLength, dictionaryLength, sizeLength, checksumLength } = frameLayout(
    (await input.need(5))[4],
  );
  const dictionaryAt = 5 + windowLength;
  const sizeAt = dictionaryAt + dictionaryLength;
  const length = sizeAt + sizeLength;
  const header = await input.need(length);
  if (littleEndian(header.subarray(dictionaryAt, sizeAt)) !== 0) throw input.needsDictionary();
  const windowBytes = windowLength === 0
    ? littleEndian(header.subarray(sizeAt, length)) + (sizeLength === 2 ? 256 : 0)
    : 2 ** (7 + (header[5] >> 3)) * (8 + (header[5] & 7));
  if (windowBytes > limit) {
    const reason = `the zstd data asks for a window of ${windowBytes} bytes, over maxWindowBytes (${limit})`;
    throw new DeserializationError("too_large", reason);
  }
  return { length, windowBytes, checksumLength };
}
