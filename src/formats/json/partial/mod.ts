import { encodeUtf8 } from "../../../bytes/utf8.ts";
import { DeserializationError } from "../../../errors.ts";
import type { TypeLike } from "../../../types/type_like.ts";
import { DEFAULT_MAX_DECODED_BYTES, ENTRY } from "../../../weight.ts";
import { JsonDeserializationSchema } from "../schema.ts";
import { PartialBuilder } from "./builder.ts";
import { guideOf } from "./type_guide.ts";

/**
 * Each value is a copy of the containers that are still open. Past the first few, a character pays for copying this
 * many elements, so values come less often inside a long array, and the whole stays linear.
 */
const COPIES_A_CHARACTER = 2;
const FREE_COPIES = 256;
/** A string made of many short ones takes several times its length, and is slow to read at the end. */
const PIECES_A_JOIN = 256;

/** One JSON text that arrives in pieces. The builder shows its parts, and the decoder has the last word. */
export class GrowingJson<T> {
  readonly #schema: JsonDeserializationSchema<T>;
  readonly #maxLength: number;
  #builder?: PartialBuilder;
  /** The text so far is this and then the recent pieces. */
  #joined = "";
  readonly #recent: string[] = [];
  #length = 0;
  #paid = FREE_COPIES;

  constructor(type: TypeLike<T>, maxLength: number) {
    this.#schema = new JsonDeserializationSchema(type);
    this.#maxLength = maxLength;
    this.#builder = new PartialBuilder(guideOf(this.#schema.getProducedType()));
  }

  /** Returns the value so far, or `undefined` if there is nothing new to show. */
  add(piece: string): unknown {
    if (typeof piece !== "string") throw new TypeError(`Expected a piece of text, got ${typeof piece}`);
    const builder = this.#builder;
    if (this.#recent.push(piece) === PIECES_A_JOIN) this.#text();
    if (
      (this.#length += piece.length) > this.#maxLength ||
      (builder?.count ?? 0) * ENTRY > DEFAULT_MAX_DECODED_BYTES
    ) {
      throw new DeserializationError("too_large", "the JSON is past the default limits of a message");
    }
    try {
      builder?.push(piece);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      this.#builder = undefined;
      return this.#throwIfMalformed();
    }
    this.#paid += piece.length * COPIES_A_CHARACTER;
    if (!builder?.grown || this.#paid < builder.width) return;
    this.#paid = FREE_COPIES;
    return builder.snapshot();
  }

  /** The whole value, checked. */
  async end(): Promise<T> {
    const text = this.#text();
    this.#builder = undefined;
    // Half a character at the very end is a cut, and anywhere else would be replaced.
    if (!text.isWellFormed() && !text.slice(0, -1).isWellFormed()) {
      throw new DeserializationError("malformed", "the text holds half a character");
    }
    const records: T[] = [];
    try {
      await this.#schema.collect(encodeUtf8(text), { collect: (record) => records.push(record) });
    } catch (error) {
      if (!(error instanceof DeserializationError && error.incomplete)) throw error;
    }
    if (!records.length) throw new DeserializationError("truncated", "the input ended inside the JSON");
    return records[0];
  }

  #text(): string {
    return this.#joined += this.#recent.splice(0).join("");
  }

  /** The decoder says what is wrong with the syntax, unless it needs more of the text for that. */
  #throwIfMalformed(): void {
    try {
      this.#schema.deserialize(encodeUtf8(this.#text()));
    } catch (error) {
      if (error instanceof DeserializationError && error.code === "malformed" && !error.incomplete) {
        throw error;
      }
    }
  }
}
