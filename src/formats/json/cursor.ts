import { COLON, COMMA, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../../bytes/ascii.ts";
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import type { Frame } from "../../framing/frame.ts";
import { decodeLeniently, preview } from "../../bytes/utf8.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { skipNumber, skipPlainText, skipSpace, skipString, skipValue } from "../../framing/json_lexer.ts";
import { charge, STRING } from "../../weight.ts";
import { syntaxError, USE_JSON_FRAMING } from "./syntax_error.ts";

/** Up to this length, V8 joins characters into a flat string, and faster than a TextDecoder call returns. */
const SHORT_TEXT = 12;
const SHORT_KEY = 32;
const RECENT_KEYS = 512;
/** The last short key with each hash. */
const recentKeys: string[] = /* @__PURE__ */ new Array(RECENT_KEYS).fill("");

/**
 * Reads the value at the cursor, whose first byte is no white space. It returns the value or a
 * {@link Mismatch}, and has passed the whole value either way. Bad syntax throws.
 */
export type Read = (cursor: Cursor) => unknown;

type ReadMore = (
  cursor: Cursor,
  type: TypeInformation,
  elements: unknown[],
  lastBytes: number,
) => Mismatch | undefined;

/** A position in one JSON message. Until it is closed, a zero after the message stops the lexer. */
export class Cursor {
  readonly frame: Frame;
  readonly buffer: ByteBuffer;
  readonly bytes: Uint8Array;
  readonly view: DataView;
  at: number;
  depth = 0;
  /** Where containers end, by where they start. Nested unions fill it in, so as to look ahead only once. */
  containerEnds: Map<number, number> | undefined = undefined;
  /** While an `ANY_OF` tries its options, what some readers have made of each place. */
  tried: Map<Read, Map<number, { value: unknown; end: number; weight: number }>> | undefined = undefined;
  /** Set for a message that is too large for the kernel to take whole. */
  readMore: ReadMore | undefined = undefined;

  constructor(frame: Frame) {
    this.frame = frame;
    this.buffer = frame.buffer;
    this.bytes = frame.buffer.bytes;
    this.view = frame.buffer.view;
    this.buffer.raiseFence(frame.end);
    this.at = skipSpace(this.bytes, frame.start);
  }

  /** Gives the buffer back the byte that the fence stands on. */
  close(): void {
    this.buffer.lowerFence();
  }

  /** Moves to a position that the lexer returned, or throws the syntax error that it stands for. */
  moveTo(result: number): void {
    if (result < 0) throw syntaxError(this.frame, ~result);
    this.at = result;
  }

  skipValue(): void {
    this.moveTo(this.containerEnds?.get(this.at) ?? skipValue(this.bytes, this.view, this.at, this.depth));
  }

  /** Passes the value, which is not of the `expected` type. */
  mismatch(expected: TypeInformation | string, advice?: string): Mismatch {
    const start = this.at;
    const first = this.bytes[start];
    this.skipValue();
    if (first === OPEN_BRACKET && this.depth === 0) advice ??= USE_JSON_FRAMING;
    const container = first === OPEN_BRACE ? "an object" : first === OPEN_BRACKET && "an array";
    return new Mismatch(
      String(expected),
      container || preview(this.bytes.subarray(start, this.at), 80),
      advice,
    );
  }

  /** Steps into the container at the cursor. Returns false, having left it again, if it is empty. */
  enter(closer: number): boolean {
    if (this.depth >= MAX_DEPTH) throw tooDeep();
    const at = skipSpace(this.bytes, this.at + 1);
    const empty = this.bytes[at] === closer;
    this.at = empty ? at + 1 : at;
    if (!empty) this.depth++;
    return !empty;
  }

  /** Steps to the container's next item. Returns false, having left the container, if there is none. */
  next(closer: number): boolean {
    const at = skipSpace(this.bytes, this.at);
    if (this.bytes[at] === COMMA) {
      this.at = skipSpace(this.bytes, at + 1);
      return true;
    }
    this.moveTo(this.bytes[at] === closer ? at + 1 : ~at);
    this.depth--;
    return false;
  }

  /** Reads the string whose opening quote is at the cursor. It is charged if the record is to keep it. */
  string(kept = false): string {
    const start = this.at + 1;
    const stop = skipPlainText(this.view, start);
    const plain = this.bytes[stop] === QUOTE;
    this.moveTo(plain ? stop + 1 : skipString(this.bytes, this.view, stop));
    // One character above Latin-1 makes V8 keep two bytes for every character.
    if (kept) charge(STRING + (plain ? 1 : 2) * (this.at - start));
    return plain ? this.#ascii(start, stop) : JSON.parse(decodeLeniently(this.bytes, start - 1, this.at));
  }

  /** Reads a key and its colon. */
  key(): string {
    if (this.bytes[this.at] !== QUOTE) this.moveTo(~this.at);
    const key = this.#shortKey() ?? this.string();
    this.colon();
    return key;
  }

  colon(): void {
    const at = skipSpace(this.bytes, this.at);
    this.moveTo(this.bytes[at] === COLON ? skipSpace(this.bytes, at + 1) : ~at);
  }

  /** Reads a number as it is spelled. */
  numberText(): string {
    const start = this.at;
    this.moveTo(skipNumber(this.bytes, start));
    return this.#ascii(start, this.at);
  }

  /** Keys repeat, and V8 stores under a string that has been a key before several times as fast. */
  #shortKey(): string | undefined {
    const { bytes } = this;
    const start = this.at + 1;
    const stop = skipPlainText(this.view, start);
    if (bytes[stop] !== QUOTE || stop - start > SHORT_KEY) return;
    this.at = stop + 1;
    let hash = 0;
    for (let i = start; i < stop; i++) hash = (hash * 31 + bytes[i]) & (RECENT_KEYS - 1);
    const key = recentKeys[hash];
    let same = key.length === stop - start;
    for (let i = start; same && i < stop; i++) same = key.charCodeAt(i - start) === bytes[i];
    return same ? key : recentKeys[hash] = this.#ascii(start, stop);
  }

  #ascii(start: number, end: number): string {
    if (end - start > SHORT_TEXT) return decodeLeniently(this.bytes, start, end);
    let text = "";
    while (start < end) text += String.fromCharCode(this.bytes[start++]);
    return text;
  }
}
