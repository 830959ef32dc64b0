// The two ways in which a stream's batches become objects, so that a retry adds none of its records again.
import { createHash } from "node:crypto";
import type { Folder } from "./folder.ts";

/** One attempt to store a stream. It takes a batch at a time, and after a failure may be given it again. */
export interface Landing {
  store(messages: Uint8Array[], folder: Folder): Promise<void>;
}

/** 128 bits, in hex. */
export function digestOf(parts: readonly (Uint8Array | string)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex").slice(0, 32);
}

/**
 * For a stream whose batches are the same on every attempt. The digest is of the messages and not of the file,
 * since no two Avro containers are alike.
 */
export class BatchLanding implements Landing {
  readonly #stream: string;
  #position = 0;

  /** A stream with no name gets one that no other has. */
  constructor(stream: string = crypto.randomUUID().replaceAll("-", "")) {
    this.#stream = stream;
  }

  async store(messages: Uint8Array[], folder: Folder): Promise<void> {
    await folder.put(this.#stream, this.#position, digestOf(messages), messages);
    this.#position += messages.length;
  }
}

/** A mark is 48 bits of a record's hash, in base64. An object's metadata holds 8,192 bytes. */
const MARK_LENGTH = 8;
const MAX_MARKS = 1000;

const markOf = (message: Uint8Array): string =>
  createHash("sha256").update(message).digest("base64").slice(0, MARK_LENGTH);

/**
 * For an upload, whose batches fall as its bytes happen to arrive. Its objects form a chain: each starts where
 * the last one ends, and is only written if that place is free, so not even two attempts at once can overlap.
 * A record whose place is taken is passed over only if the mark there is its own.
 */
export class ChainLanding implements Landing {
  readonly #stream: string;
  #position: number;
  /** The marks that are stored from `#position` to the end of its object. Undefined until they are looked up. */
  #ahead?: string;
  /** Takes over once the sender has used the stream's name for other records. */
  #unnamed?: Landing;

  constructor(stream: string, position: number) {
    this.#stream = stream;
    this.#position = position;
  }

  async store(messages: Uint8Array[], folder: Folder): Promise<void> {
    if (this.#unnamed) return await this.#unnamed.store(messages, folder);
    const marks = messages.map(markOf);
    let ahead = this.#ahead ?? await this.#lookUp(folder);
    for (let done = 0; done < messages.length;) {
      if (ahead === "") {
        const [position, end] = [this.#position + done, done + MAX_MARKS];
        const own = marks.slice(done, end).join("");
        const created = await folder.create(this.#stream, position, own, messages.slice(done, end));
        ahead = created ? own : await folder.marksAt(this.#stream, position);
      }
      if (!ahead.startsWith(marks[done])) {
        const unnamed = new BatchLanding();
        await unnamed.store(messages.slice(done), folder);
        this.#unnamed = unnamed;
        return;
      }
      ahead = ahead.slice(MARK_LENGTH);
      done++;
    }
    this.#position += messages.length;
    this.#ahead = ahead;
  }

  /** A resumed upload may start inside an object that another attempt wrote. */
  async #lookUp(folder: Folder): Promise<string> {
    const start = this.#position > 0 ? await folder.startBefore(this.#stream, this.#position) : undefined;
    if (start === undefined) return "";
    return (await folder.marksAt(this.#stream, start)).slice((this.#position - start) * MARK_LENGTH);
  }
}
