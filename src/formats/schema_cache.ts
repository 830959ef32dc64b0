const MAX_ENTRIES = 1000;
/** What is built from a schema takes some tens of times its text, and a Worker has 128 MB. */
const MAX_TEXT_LENGTH = 2 << 20;

/** Keeps what was made from schemas, within limits on their number and their text. The oldest goes first. */
export class SchemaCache<Key, Value> {
  readonly #entries = new Map<Key, { value: Value; textLength: number }>();
  #textLength = 0;

  get(key: Key): Value | undefined {
    return this.#entries.get(key)?.value;
  }

  /** The newest entry stays, whatever its size. Returns `value`. */
  set(key: Key, value: Value, textLength: number): Value {
    this.#delete(key);
    this.#textLength += textLength;
    for (const oldest of this.#entries.keys()) {
      if (this.#entries.size < MAX_ENTRIES && this.#textLength <= MAX_TEXT_LENGTH) break;
      this.#delete(oldest);
    }
    this.#entries.set(key, { value, textLength });
    return value;
  }

  #delete(key: Key): void {
    this.#textLength -= this.#entries.get(key)?.textLength ?? 0;
    this.#entries.delete(key);
  }
}
