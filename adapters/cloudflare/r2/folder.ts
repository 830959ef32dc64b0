import type { WritableBucket } from "./bucket.ts";
import type { FileFormat } from "./file_format.ts";

/** Keys sort as the records came. */
const POSITION_DIGITS = 12;
/** Its value is a mark for each of the object's records. */
const MARKS = "decant-marks-1";

/** The objects under one prefix. Each is named for its stream, and for the position of its first record. */
export class Folder {
  readonly #bucket: WritableBucket;
  readonly #prefix: string;
  readonly #format: FileFormat;

  constructor(bucket: WritableBucket, prefix: string, format: FileFormat) {
    this.#bucket = bucket;
    this.#prefix = prefix;
    this.#format = format;
  }

  /** Writes an object whose name has a digest of its records, so that it can replace only its equal. */
  async put(stream: string, position: number, digest: string, messages: Uint8Array[]): Promise<void> {
    await this.#write(this.#keyOf(stream, position, `-${digest}`), messages);
  }

  /** Writes an object unless there is one at this position, and says whether it did. */
  async create(stream: string, position: number, marks: string, messages: Uint8Array[]): Promise<boolean> {
    const options = { customMetadata: { [MARKS]: marks }, onlyIf: { etagDoesNotMatch: "*" } };
    return await this.#write(this.#keyOf(stream, position), messages, options) !== null;
  }

  /** The marks that an object was created with. Empty if it is gone. */
  async marksAt(stream: string, position: number): Promise<string> {
    return (await this.#bucket.head(this.#keyOf(stream, position)))?.customMetadata?.[MARKS] ?? "";
  }

  /** Where the last of the stream's objects starts, of those that start before `position`. */
  async startBefore(stream: string, position: number): Promise<number | undefined> {
    const prefix = `${this.#prefix}${stream}-`;
    let found;
    let cursor: string | undefined;
    do {
      const page = await this.#bucket.list({ prefix, cursor });
      for (const { key } of page.objects) {
        const start = parseInt(key.slice(prefix.length));
        if (start >= position) return found;
        found = start;
      }
      cursor = page.truncated ? page.cursor : undefined;
    } while (cursor);
    return found;
  }

  #keyOf(stream: string, position: number, tail = ""): string {
    const padded = String(position).padStart(POSITION_DIGITS, "0");
    return `${this.#prefix}${stream}-${padded}${tail}${this.#format.suffix}`;
  }

  #write(key: string, messages: Uint8Array[], options = {}): Promise<unknown> {
    const { contentType, write } = this.#format;
    return this.#bucket.put(key, write(messages), { ...options, httpMetadata: { contentType } });
  }
}
