import zlib from "node:zlib";
import { DeserializationError } from "../../src/errors.ts";
import { isWorkerd } from "../runtime/detect.ts";
import { readAll } from "./engine.ts";
import type { CompressedInput } from "./input.ts";
import type { Window } from "./window.ts";

/** The first seven bits of "large window" brotli, which may ask for a gigabyte. RFC 7932 stops at 16 MiB. */
const LARGE_WINDOW = 0x11;
const SMALL_OUTPUT_BYTES = 512 * 1024;

export async function* brotli(input: CompressedInput, window: Window): AsyncGenerator<Uint8Array> {
  const [first] = await input.need();
  if ((first & 0x7f) === LARGE_WINDOW) {
    throw new DeserializationError("unsupported", "the brotli data asks for a window of more than 16 MiB");
  }
  const windowBytes = 2 ** (first & 1 ? 17 + (first >> 1 & 7) : 16);
  let made = 0;
  // The engine fills as much of its window as a chunk allows before it gives out a first piece. So only taking all
  // of that chunk's output shows that it has filled little.
  yield* readAll(createBrotliStream, input, async function* (pieces) {
    const taken = [];
    try {
      for await (const piece of pieces) {
        taken.push(piece);
        if ((made += piece.length) <= SMALL_OUTPUT_BYTES) continue;
        window.holds?.(windowBytes);
        yield* taken.splice(0);
      }
    } catch (error) {
      // A refused window must be freed at once, but damage comes after the good bytes.
      if (made <= SMALL_OUTPUT_BYTES) yield* taken;
      throw error;
    }
    if (made <= SMALL_OUTPUT_BYTES) window.holds?.(made);
    yield* taken;
  });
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
