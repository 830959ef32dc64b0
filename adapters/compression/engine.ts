import type { Transform } from "node:stream";
import type { Zlib } from "node:zlib";
import { messageOf } from "../../src/errors.ts";
import type { CompressedInput } from "./input.ts";

const PIECE_BYTES = 64 * 1024;

/**
 * A `node:zlib` stream that fails discards the output it has queued. With a high-water mark of one byte it
 * makes nothing more until the last piece has been taken.
 */
const OPTIONS = { chunkSize: PIECE_BYTES, readableHighWaterMark: 1 };

type CreateStream = (options: typeof OPTIONS) => Transform & Zlib;

/**
 * Runs a `node:zlib` stream a step at a time. The stream is never ended, since the runtimes disagree about
 * what that reports: on Deno, cut brotli and zstd end cleanly. The count of bytes it took is what tells.
 */
export class Engine {
  /** Its compressed stream has ended, and it left the bytes after that unread. */
  finished = false;
  readonly #stream: Transform & Zlib;
  readonly #input: CompressedInput;
  #failure?: Error;
  #wake = (): void => {};

  constructor(create: CreateStream, input: CompressedInput) {
    const stream = create(OPTIONS);
    this.#stream = stream;
    this.#input = input;
    stream.on("readable", () => this.#wake());
    stream.on("end", () => {
      this.finished = true;
      this.#wake();
    });
    stream.on("error", (error) => {
      this.#failure = error;
      this.#wake();
    });
  }

  /** Decompresses the input's next `count` bytes, or fewer if its compressed stream ends first. */
  async *read(count: number): AsyncGenerator<Uint8Array> {
    while (count > 0 && !this.finished) {
      const taken = yield* this.#write((await this.#input.need()).subarray(0, count));
      this.#input.advance(taken);
      count -= taken;
    }
  }

  /** Whether its compressed stream is whole: only then does it refuse one more byte. This uses it up. */
  async isComplete(): Promise<boolean> {
    const probe = await this.#write(new Uint8Array(1)).next().catch(() => undefined);
    return probe?.value === 0;
  }

  close(): void {
    this.#stream.destroy();
  }

  /** Yields what `bytes` hold, and returns how many of them were taken. */
  async *#write(bytes: Uint8Array): AsyncGenerator<Uint8Array, number> {
    const stream = this.#stream;
    const before = stream.bytesWritten;
    let written = false;
    stream.write(bytes, () => {
      written = true;
      this.#wake();
    });
    while (true) {
      for (let piece; (piece = stream.read());) {
        yield new Uint8Array(piece.buffer, piece.byteOffset, piece.length);
      }
      if (this.#failure) throw this.#input.damaged(messageOf(this.#failure), this.#failure);
      // A write that fails may be called back like any other, so a short one waits for `end` or `error`.
      const taken = stream.bytesWritten - before;
      if (this.finished || (written && taken === bytes.length && !stream.destroyed)) return taken;
      await new Promise<void>((resolve) => this.#wake = resolve);
    }
  }
}

/** Decompresses a stream that has no trailer, and must be all that the input holds. `each` sees each chunk's output. */
export async function* readAll(
  create: CreateStream,
  input: CompressedInput,
  each = (pieces: AsyncGenerator<Uint8Array>) => pieces,
): AsyncGenerator<Uint8Array> {
  const engine = new Engine(create, input);
  try {
    for (let bytes; (bytes = await input.peek()).length;) {
      if (engine.finished) throw input.foreign();
      yield* each(engine.read(bytes.length));
    }
    if (!await engine.isComplete()) throw input.truncated();
  } finally {
    engine.close();
  }
}
