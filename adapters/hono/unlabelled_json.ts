// Senders often do not say that they send JSON: curl calls a body a form, and fetch calls a string text.
import { CLOSE_BRACKET, isSpace, LF, OPEN_BRACE, OPEN_BRACKET } from "../../src/bytes/ascii.ts";
import type { ByteBuffer } from "../../src/bytes/byte_buffer.ts";
import type { Framer, FramerOptions, Framing } from "../../src/framing/framer.ts";
import { ValueScanner } from "../../src/framing/json_scanner.ts";
import { BOM } from "../../src/framing/text_start.ts";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { unwrap } from "../../src/types/shape.ts";
import { validatorOf } from "../../src/types/wrappers.ts";

const VAGUE_TYPES = /^\s*(text\/plain|application\/(x-www-form-urlencoded|octet-stream))?\s*(;|$)/i;

/**
 * For a JSON schema and a Content-Type that says nothing, a framing that goes by how the body begins. It
 * keeps to lines where it can, since only they find the next record after any damage.
 */
export function unlabelledJsonFraming<T>(
  schema: DeserializationSchema<T>,
  contentType = "",
): Framing | undefined {
  const lines = schema.framing;
  const values = VAGUE_TYPES.test(contentType) && schema.framingFor?.("application/json");
  if (!lines || !values) return;
  const { shape } = unwrap(schema.getProducedType());
  const mayBeArray = schema.recordsAreArrays ||
    (shape.kind === "GENERIC" && !validatorOf(schema.getProducedType()));
  return { createFramer: (options) => choosingFramer({ lines, values }, !mayBeArray, options) };
}

type Layout = "lines" | "values";

function choosingFramer(
  framings: Record<Layout, Framing>,
  unwrapsArrays: boolean,
  options: FramerOptions,
): Framer {
  let choice: Generator<void, Layout> | undefined;
  let chosen: Framer | undefined;
  return {
    get enforcesLimit() {
      return chosen?.enforcesLimit;
    },
    get pendingOffset() {
      return chosen?.pendingOffset;
    },
    next(input, boundary) {
      if (!chosen) {
        const { value: layout } = (choice ??= layoutOf(input, unwrapsArrays)).next();
        if (!layout && boundary !== "end" && input.length <= options.maxMessageBytes) return;
        chosen = framings[layout || "lines"].createFramer(options);
      }
      return chosen.next(input, boundary);
    },
  };
}

/**
 * Three beginnings cannot be a record a line: an array of objects, a brace alone on its line, and two objects
 * on one line. It consumes nothing, and yields when it needs more bytes.
 */
function* layoutOf(input: ByteBuffer, unwrapsArrays: boolean): Generator<void, Layout> {
  let at = 0;
  function* byteAfter(isPassed: (byte: number) => boolean): Generator<void, number> {
    for (;; at++) {
      while (at === input.length) yield;
      const byte = input.bytes[input.start + at];
      if (!isPassed(byte)) return byte;
    }
  }
  const isBlank = (byte: number) => byte !== LF && isSpace(byte);

  const first = yield* byteAfter((byte) => isSpace(byte) || byte === BOM[at]);
  const scanner = new ValueScanner(first, true);
  scanner.length = at++;
  if (first === OPEN_BRACKET && unwrapsArrays) {
    const second = yield* byteAfter(isSpace);
    return second === OPEN_BRACE || second === CLOSE_BRACKET ? "values" : "lines";
  }
  if (first !== OPEN_BRACE) return "lines";
  if ((yield* byteAfter(isBlank)) === LF) return "values";
  while (scanner.scan(input) === "more" && scanner.lineFeeds === 0) yield;
  at = scanner.length;
  return scanner.lineFeeds === 0 && (yield* byteAfter(isBlank)) === OPEN_BRACE ? "values" : "lines";
}
