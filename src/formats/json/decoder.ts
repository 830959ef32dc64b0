import type { Frame } from "../../framing/frame.ts";
import { BOM } from "../../framing/text_start.ts";
import type { TapeReader } from "../../kernel/tape_reader.ts";
import { Mismatch, orThrow } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Cursor, type Read } from "./cursor.ts";
import { tapeReaderOf } from "./fast.ts";
import { parseNatively, readGeneric } from "./generic.ts";
import { skipSpace } from "../../framing/json_lexer.ts";
import { rewind, weighed } from "../../weight.ts";
import { readerOf } from "./plain.ts";

/** Decodes whole JSON messages of one type. */
export class JsonDecoder {
  readonly tape?: TapeReader;
  readonly #plain: Read;
  readonly #generic: boolean;
  readonly #isDerived: boolean;

  /** A type that `isDerived` from a validator is only a shortcut: a message that does not fit it is read whole. */
  constructor(type: TypeInformation, isDerived = false) {
    this.#plain = isDerived ? orWhole(readerOf(type)) : readerOf(type);
    this.#generic = type.shape.kind === "GENERIC";
    this.#isDerived = isDerived;
    this.tape = tapeReaderOf(type);
  }

  /** The message's value, or `undefined` if it is blank. Throws what is wrong with it. */
  decode(frame: Frame): unknown {
    const before = weighed();
    const value = this.decodeFast(frame);
    if (value instanceof Mismatch) {
      if (!this.#isDerived) throw value.toError();
    } else if (value !== undefined) return value;
    rewind(before);
    return this.decodePlain(frame);
  }

  /** The value that `decodePlain` gives, or the mismatch that it throws, or `undefined` to give up. */
  decodeFast(frame: Frame): unknown {
    return this.#generic ? parseNatively(frame) : this.tape?.decode(frame);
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
