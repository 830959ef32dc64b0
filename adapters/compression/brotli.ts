import zlib from "node:zlib";
import { DeserializationError } from "../../src/errors.ts";
import { isWorkerd } from "../runtime/detect.ts";
import { PIECE_BYTES, readAll } from "./engine.ts";
import type { CompressedInput } from "./input.ts";
import type { Window } from "./window.ts";

/** The first seven bits of "large window" brotli, which may ask for a gigabyte. RFC 7932 stops at 16 MiB. */
const LARGE_WINDOW = 0x11;

export async function* brotli(input: CompressedInput, window: Window): AsyncGenerator<Uint8Array> {
  const [first] = await input.need();
  if ((first & 0x7f) === LARGE_WINDOW) {
    throw new DeserializationError("unsupported", "the brotli data asks for a window of more than 16 MiB");
  }
  const windowBytes = 2 ** (first & 1 ? 17 + (first >> 1 & 7) : 16);
  let made = 0;
  for await (const piece of readAll(createBrotliStream, input)) {
    // The engine fills as much of its window as the input allows before it gives out a first piece.
    if ((made += piece.length) >= PIECE_BYTES) window.holds?.(windowBytes);
    yield piece;
  }
}

/**
 * workerd's brotli, unlike its other engines, answers a write at once. The stream around it then asks again
 * from inside one `read`, until a few bytes have become all the gigabytes they hold. A later answer stops that.
 */
function createBrotliStream(options: zlib.BrotliOptions): zlib.BrotliDecompress {
  const stream = zlib.createBrotliDecompress(options);
  if (!isWorkerd()) return stream;
  const { _handle: handle } = stream as unknown as { _handle: { write(...step: unknown[]): void } };
  const write = handle.write.bind(handle);
  handle.write = (...step) => queueMicrotask(() => stream.destroyed || write(...step));
  return stream;
}
