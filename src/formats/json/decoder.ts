import { SPACE } from "../../bytes/ascii.ts";
import type { Frame } from "../../framing/frame.ts";
import { BOM } from "../../framing/text_start.ts";
import { MAX_INPUT } from "../../kernel/layout.ts";
import type { TapeReader } from "../../kernel/tape_reader.ts";
import type { Rejecter } from "../../schema/rejecter.ts";
import { Mismatch, orThrow } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Cursor, type Read } from "./cursor.ts";
import { tapeReaderOf } from "./fast.ts";
import { parseNatively, readGeneric } from "./generic.ts";
import { isOneValue, skipSpace } from "../../framing/json_lexer.ts";
import { rewind, weighed } from "../../weight.ts";
import { readMoreElements } from "./long_lists.ts";
import { readerOf } from "./plain.ts";

/** Bad lines come in runs. For this many messages after one, checking the syntax first is the quicker way. */
const WARY_MESSAGES = 8;
const NOT_JSON = /* @__PURE__ */ Mismatch.saying("not JSON");

/** Decodes whole JSON messages of one type. */
export class JsonDecoder {
  readonly tape?: TapeReader;
  readonly #plain: Read;
  readonly #generic: boolean;
  readonly #isDerived: boolean;
  #wary = 0;

  /** A type that `isDerived` from a validator is only a shortcut: a message that does not fit it is read whole. */
  constructor(type: TypeInformation, isDerived = false) {
    this.#plain = isDerived ? orWhole(readerOf(type)) : readerOf(type);
    this.#generic = type.shape.kind === "GENERIC" && readerOf(type) === readGeneric;
    this.#isDerived = isDerived;
    this.tape = tapeReaderOf(type);
  }

  /** The message's value, or `undefined` if it is blank. What is wrong with it goes to `rejecter`, or is thrown. */
  decode(frame: Frame, rejecter?: Rejecter): unknown {
    if (this.#wary > 0 && rejecter?.skips && this.#isBroken(frame)) return rejecter.reject(NOT_JSON);
    const before = weighed();
    let value = this.decodeFast(frame);
    if (value !== undefined && !(value instanceof Mismatch)) return value;
    if (value === undefined || this.#isDerived) {
      rewind(before);
      value = this.#read(frame, rejecter);
    }
    return rejecter && value instanceof Mismatch ? rejecter.reject(value) : orThrow(value);
  }

  /** The value that `decodePlain` gives, or the mismatch that it throws, or `undefined` to give up. */
  decodeFast(frame: Frame): unknown {
    return this.#generic ? parseNatively(frame) : this.tape?.decode(frame);
  }

  /** The reference. */
  decodePlain(frame: Frame): unknown {
    return orThrow(this.#read(frame));
  }

  #read(frame: Frame, rejecter?: Rejecter): unknown {
    const cursor = new Cursor(frame);
    if (frame.end - frame.start > MAX_INPUT) cursor.readMore = readMoreElements;
    try {
      // Files joined end to end bring their byte-order marks along.
      if (frame.buffer.startsWith(BOM, cursor.at)) {
        cursor.at = skipSpace(cursor.bytes, cursor.at + BOM.length);
      }
      const value = cursor.at === frame.end ? undefined : this.#plain(cursor);
      const end = skipSpace(cursor.bytes, cursor.at);
      if (end !== frame.end) cursor.moveTo(~end);
      cursor.close();
      return value;
    } catch (error) {
      cursor.close();
      if (!rejecter) throw error;
      this.#wary = WARY_MESSAGES;
      rejecter.reject(error);
    }
  }

  /** The lexer finds bad syntax without a throw. What may be blank, cut or marked is left to the reference. */
  #isBroken(frame: Frame): boolean {
    const first = frame.buffer.bytes[frame.start];
    const isPlain = frame.end > frame.start && first > SPACE && first !== BOM[0] && !frame.unterminated;
    const broken = isPlain && !isOneValue(frame, 0);
    this.#wary = broken ? WARY_MESSAGES : this.#wary - 1;
    return broken;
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
