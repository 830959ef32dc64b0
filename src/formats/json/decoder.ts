import type { Frame } from "../../framing/frame.ts";
import { BOM } from "../../framing/text_start.ts";
import { Mismatch, orThrow } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Cursor, type Read } from "./cursor.ts";
import { generateReader } from "./generated.ts";
import { parseNatively, readGeneric } from "./generic.ts";
import { skipSpace } from "../../framing/json_lexer.ts";
import { charge, rewind, weighed } from "../../weight.ts";
import { readerOf } from "./plain.ts";

/** Decodes whole JSON messages of one type. */
export class JsonDecoder {
  readonly #plain: Read;
  readonly #generated?: Read;
  readonly #generic: boolean;

  /** A type that `isDerived` from a validator is only a shortcut: a message that does not fit it is read whole. */
  constructor(type: TypeInformation, isDerived = false) {
    this.#plain = isDerived ? orWhole(readerOf(type)) : readerOf(type);
    this.#generic = type.shape.kind === "GENERIC";
    if (!this.#generic) this.#generated = generateReader(type);
  }

  /** The message's value, or `undefined` if it is blank. Throws what is wrong with it. */
  decode(frame: Frame): unknown {
    const before = weighed();
    const value = this.decodeFast(frame);
    if (value !== undefined) return value;
    rewind(before);
    return this.decodePlain(frame);
  }

  /** The same value as `decodePlain` gives, or `undefined` to give up. */
  decodeFast(frame: Frame): unknown {
    if (!this.#generated) return this.#generic ? parseNatively(frame) : undefined;
    const cursor = new Cursor(frame);
    try {
      // For the characters of its strings.
      charge(frame.end - frame.start);
      const value = this.#generated(cursor);
      return skipSpace(cursor.bytes, cursor.at) === frame.end ? value : undefined;
    } catch {
      return undefined;
    } finally {
      cursor.close();
    }
  }

  /** The reference. */
  decodePlain(frame: Frame): unknown {
    const cursor = new Cursor(frame);
    try {
      // Files joined end to end bring their byte-order marks along.
      if (frame.buffer.startsWith(BOM, cursor.at)) {
        cursor.at = skipSpace(cursor.bytes, cursor.at + BOM.length);
      }
      if (cursor.at === frame.end) return undefined;
      const value = this.#plain(cursor);
      const end = skipSpace(cursor.bytes, cursor.at);
      if (end !== frame.end) cursor.moveTo(~end);
      return orThrow(value);
    } finally {
      cursor.close();
    }
  }
}

function orWhole(read: Read): Read {
  return (cursor) => {
    const [start, before] = [cursor.at, weighed()];
    const value = read(cursor);
    if (!(value instanceof Mismatch)) return value;
    rewind(before);
    cursor.at = start;
    return readGeneric(cursor);
  };
}
