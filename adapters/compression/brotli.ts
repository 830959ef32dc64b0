import zlib from "node:zlib";
import { DeserializationError } from "../../src/errors.ts";
import { isWorkerd } from "../runtime/detect.ts";
import { readAll } from "./engine.ts";
import type { CompressedInput } from "./input.ts";

/** The first seven bits of "large window" brotli, which may ask for a gigabyte. RFC 7932 stops at 16 MiB. */
const LARGE_WINDOW = 0x11;

export async function* brotli(input: CompressedInput): AsyncGenerator<Uint8Array> {
  if (((await input.need())[0] & 0x7f) === LARGE_WINDOW) {
    throw new DeserializationError("unsupported", "the brotli data asks for a window of more than 16 MiB");
  }
  yield* readAll(createBrotliStream, input);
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
