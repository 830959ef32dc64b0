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
import type { Framer, FramerOptions, Framing } from "./framer.ts";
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
  return {
    createFramer(options) {
      let choice: Generator<void, Framing | undefined> | undefined;
      let chosen: Framer | undefined;
      let finder: Finder | undefined;
      return {
        enforcesLimit: true,
        useFinder: (given) => finder = given,
        next(input, boundary) {
          if (!chosen) {
            const { done, value } = (choice ??= layoutOf(input, layout, options)).next();
            if (!done && boundary !== "end") return;
            chosen = (value || lines()).createFramer(options);
            if (finder) chosen.useFinder?.(finder);
          }
          return chosen.next(input, boundary);
        },
      };
    },
  };
}

/**
 * These beginnings cannot be a record a line: a value that goes on past its line, an array of objects, two
 * objects on one line, and a record separator. It consumes nothing, and yields when it needs more bytes.
 */
function* layoutOf(
  input: ByteBuffer,
  { mayBeArray, otherwise }: LayoutOptions,
  { maxMessageBytes }: FramerOptions,
): Generator<void, Framing | undefined> {
  let at = 0;
  let sawLineFeed = false;
  /** The next byte that is not white space, or with `inLine`, a line feed before it. */
  function* nextByte(inLine?: boolean): Generator<void, number | undefined> {
    sawLineFeed = false;
    for (const stop = at + MAX_OPENING_SPACE; at < stop; at++) {
      while (at === input.length) yield;
      const byte = input.bytes[input.start + at];
      if (byte === LF ? inLine : !isSpace(byte) && byte !== BOM[at]) return byte;
      sawLineFeed ||= byte === LF;
    }
  }
  // Documents that share a line may still be NDJSON, in which a bad line must cost only itself.
  const sharingLines: Framing = {
    createFramer: () => new JsonFramer(maxMessageBytes, [], !mayBeArray(), LF),
  };

  const first = yield* nextByte();
  if (first === RS) return jsonSeq();
  if (first !== OPEN_BRACE && first !== OPEN_BRACKET) return otherwise;
  const scanner = new ValueScanner(first, true);
  const start = scanner.length = at++;
  const second = yield* nextByte();
  if (first === OPEN_BRACKET) {
    if (sawLineFeed) return json();
    return (second === OPEN_BRACE || second === CLOSE_BRACKET) && !mayBeArray() ? sharingLines : undefined;
  }
  if (sawLineFeed) return second === QUOTE || second === CLOSE_BRACE ? json() : undefined;
  while (scanner.scan(input) === "more" && scanner.length - start <= maxMessageBytes) yield;
  at = scanner.length;
  if (!scanner.closed || at - start > maxMessageBytes) return;
  if (scanner.lineFeeds) return json();
  return (yield* nextByte(true)) === OPEN_BRACE ? sharingLines : undefined;
}
