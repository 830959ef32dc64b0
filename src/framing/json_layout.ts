// Senders often do not say that they send JSON: curl calls a body a form, and fetch calls a string text.
import {
  CLOSE_BRACE,
  CLOSE_BRACKET,
  isSpace,
  LF,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  RS,
} from "../bytes/ascii.ts";
import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Finder } from "./finder.ts";
import type { Frame } from "./frame.ts";
import type { Boundary, Framer, FramerOptions, Framing } from "./framer.ts";
import { json, jsonSeq } from "./json.ts";
import { JsonFramer } from "./json_framer.ts";
import { ValueScanner } from "./json_scanner.ts";
import { lines } from "./lines.ts";
import { BOM } from "./text_start.ts";

/** Input that opens with more white space than this is read as lines, which pass it without holding it. */
const MAX_OPENING_SPACE = 1 << 16;

export interface LayoutOptions {
  /** Whether a record may be an array, so that an array on one line is not known to be a list of records. */
  readonly mayBeArray: () => boolean;
  /** Takes input that opens with neither an object nor an array. The default is lines. */
  readonly otherwise?: Framing;
}

/** JSON in the layout that its beginning proves. With no proof it is lines, which get past any damage. */
export function jsonByLayout(layout: LayoutOptions): Framing {
  return { createFramer: (options) => new LayoutFramer(layout, options) };
}

class LayoutFramer implements Framer {
  readonly enforcesLimit = true;
  readonly #layout: LayoutOptions;
  readonly #options: FramerOptions;
  #finder?: Finder;
  #choice?: Generator<void, Framer | undefined>;
  #chosen?: Framer;
  /** How far the choice has looked, and whether its last step passed a line feed. */
  #at = 0;
  #sawLineFeed = false;

  constructor(layout: LayoutOptions, options: FramerOptions) {
    this.#layout = layout;
    this.#options = options;
  }

  useFinder(finder: Finder): void {
    this.#finder = finder;
  }

  next(input: ByteBuffer, boundary: Boundary): Frame | "end" | undefined {
    return (this.#chosen ?? this.#tryToChoose(input, boundary))?.next(input, boundary);
  }

  #tryToChoose(input: ByteBuffer, boundary: Boundary): Framer | undefined {
    const { done, value } = (this.#choice ??= this.#choose(input)).next();
    if (!done && boundary !== "end") return;
    this.#chosen = value || lines().createFramer(this.#options);
    if (this.#finder) this.#chosen.useFinder?.(this.#finder);
    return this.#chosen;
  }

  /**
   * These beginnings cannot be a record a line: a value that goes on past its line, an array of objects, two
   * objects on one line, and a record separator. It consumes nothing, and yields when it needs more bytes.
   */
  *#choose(input: ByteBuffer): Generator<void, Framer | undefined> {
    const options = this.#options;
    const first = yield* this.#nextByte(input);
    if (first === RS) return jsonSeq().createFramer(options);
    if (first !== OPEN_BRACE && first !== OPEN_BRACKET) return this.#layout.otherwise?.createFramer(options);
    const scanner = new ValueScanner(first, true);
    const start = scanner.length = this.#at++;
    const second = yield* this.#nextByte(input);
    if (this.#sawLineFeed) {
      const goesOn = first === OPEN_BRACKET || second === QUOTE || second === CLOSE_BRACE;
      return goesOn ? json().createFramer(options) : undefined;
    }
    if (first === OPEN_BRACKET) {
      const isList = (second === OPEN_BRACE || second === CLOSE_BRACKET) && !this.#layout.mayBeArray();
      return isList ? this.#sharingLines() : undefined;
    }
    while (scanner.scan(input) === "more" && scanner.length - start <= options.maxMessageBytes) yield;
    this.#at = scanner.length;
    if (!scanner.closed || this.#at - start > options.maxMessageBytes) return;
    if (scanner.lineFeeds) return json().createFramer(options);
    return (yield* this.#nextByte(input, true)) === OPEN_BRACE ? this.#sharingLines() : undefined;
  }

  /** The next byte that is not white space, or with `inLine`, a line feed before it. */
  *#nextByte(input: ByteBuffer, inLine?: boolean): Generator<void, number | undefined> {
    this.#sawLineFeed = false;
    for (const stop = this.#at + MAX_OPENING_SPACE; this.#at < stop; this.#at++) {
      while (this.#at === input.length) yield;
      const byte = input.bytes[input.start + this.#at];
      if (byte === LF ? inLine : !isSpace(byte) && byte !== BOM[this.#at]) return byte;
      this.#sawLineFeed ||= byte === LF;
    }
  }

  /** Documents that share a line may still be NDJSON, in which a bad line must cost only itself. */
  #sharingLines(): Framer {
    return new JsonFramer(this.#options.maxMessageBytes, [], !this.#layout.mayBeArray(), LF);
  }
}
