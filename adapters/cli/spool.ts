import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const CHUNK_BYTES = 1 << 16;

/** Makes chunks that come once readable many times, by keeping them in a temporary file. */
export class Spool implements AsyncIterable<Uint8Array> {
  readonly #source: AsyncIterator<Uint8Array>;
  readonly #file: number;
  #length = 0;
  /** Shared, since a reader that has left may still wait for it. After the end or an error, it stays. */
  #growing?: Promise<boolean>;

  constructor(source: AsyncIterator<Uint8Array>) {
    const path = join(tmpdir(), `decant-${crypto.randomUUID()}`);
    this.#source = source;
    this.#file = openSync(path, "wx+", 0o600);
    // With no name, the file is gone however the process ends.
    unlinkSync(path);
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    for (let at = 0; at < this.#length || await (this.#growing ??= this.#grow());) {
      const chunk = new Uint8Array(Math.min(CHUNK_BYTES, this.#length - at));
      const count = readSync(this.#file, chunk, 0, chunk.length, at);
      at += count;
      yield chunk.subarray(0, count);
    }
  }

  close(): void {
    closeSync(this.#file);
  }

  async #grow(): Promise<boolean> {
    const { done, value } = await this.#source.next();
    if (done) return false;
    writeFileSync(this.#file, value);
    this.#length += value.length;
    this.#growing = undefined;
    return true;
  }
}
