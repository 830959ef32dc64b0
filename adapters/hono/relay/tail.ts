import { joinBytes } from "../../../src/bytes/join.ts";

/** More than a report of an error takes. */
const TAIL_BYTES = 16 * 1024;

/** The last bytes of a stream, which tell a server that gave up from one that was cut. */
export class Tail {
  readonly #chunks: Uint8Array[] = [];
  #length = 0;

  get lastByte(): number | undefined {
    return this.#chunks.at(-1)?.at(-1);
  }

  add(chunk: Uint8Array): void {
    if (chunk.length) this.#chunks.push(chunk);
    this.#length += chunk.length;
    while (this.#length - (this.#chunks[0]?.length ?? 0) >= TAIL_BYTES) {
      this.#length -= this.#chunks.shift()!.length;
    }
  }

  /** The last line's JSON, if it has the `error` member by which model APIs report one. */
  reportedError(): unknown {
    const line = new TextDecoder().decode(joinBytes(this.#chunks)).trimEnd().split("\n").at(-1)!;
    try {
      const message = JSON.parse(line.replace(/^data:/, ""));
      return message.error ? message : undefined;
    } catch {
      return undefined;
    }
  }
}
