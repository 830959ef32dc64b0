// The parts of a multipart body, as they arrive. The parser keeps no part's bytes, and 16 KiB of its headers.
import type { MultipartError, PartInfo } from "multipasta";
import { joinBytes } from "../../../src/bytes/join.ts";
import { encodeUtf8 } from "../../../src/bytes/utf8.ts";
import { DeserializationError } from "../../../src/errors.ts";
import type { ByteSource } from "../../../src/stream/source.ts";

/** A part's headers, then its bytes in any number of pieces, then null. */
export type PartEvent = PartInfo | Uint8Array | null;

/** RFC 2046 allows 70 characters. The parser's search cannot take 252. */
const BOUNDARY = /;\s*boundary=(?:"([ !#-[\]-~]{1,128})"|([!#-:<-[\]-~]{1,128}))\s*(?:;|$)/i;
const SLICE_BYTES = 64 * 1024;
const DASH = 0x2d;

/** Reads `body` only as fast as its events are taken. A fault is thrown after every event before it. */
export async function* partsOf(body: ByteSource): AsyncGenerator<PartEvent, undefined> {
  const boundary = BOUNDARY.exec(body.contentType ?? "")?.slice(1).join("");
  if (!boundary) throw damaged("its Content-Type names no boundary of up to 128 characters");
  const events: PartEvent[] = [];
  let outcome: "closed" | DeserializationError | undefined;
  const emit = (event: PartEvent) => void (outcome || events.push(event));
  // Loaded here, so that an app that takes no forms runs without it.
  const parser = (await import("multipasta")).make({
    headers: { "content-type": `multipart/form-data; boundary="${boundary}"` },
    // It would gather a text field in memory.
    isFile: () => true,
    onField() {},
    onFile: (part) => (emit(part), emit),
    onError: (error) => void (outcome ??= errorOf(error)),
    onDone: () => void (outcome ??= "closed"),
  });
  const parse = (step: () => void) => {
    try {
      step();
    } catch (cause) {
      outcome ??= damaged("a part's headers cannot be read", cause);
    }
  };

  let stop: { error: unknown } | undefined;
  try {
    for await (const slice of slicesOf(body)) {
      if (!outcome) parse(() => parser.write(slice));
      yield* events.splice(0);
      if (outcome instanceof Error) throw outcome;
    }
  } catch (error) {
    if (outcome) throw error;
    stop = { error };
  }
  if (outcome) return;
  // The parser still holds the last few bytes.
  parse(parser.end);
  const delimiter = encodeUtf8(`\r\n--${boundary}`);
  for (const event of events) {
    if (event instanceof Uint8Array) yield* beforeStartOf(delimiter, event);
    else yield event;
  }
  if (stop) throw stop.error;
  if (outcome !== "closed") throw cut();
}

/**
 * Copies of the body's bytes, since the parser keeps views of them. It misses the two dashes that close a form
 * if they come apart, so a slice's last dashes wait for the next.
 */
async function* slicesOf(body: ByteSource): AsyncGenerator<Uint8Array> {
  let dashes: Uint8Array = new Uint8Array();
  try {
    for (let chunk; (chunk = await body.read());) {
      for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
        const slice = joinBytes([dashes, chunk.subarray(at, at + SLICE_BYTES)]);
        const end = slice.length - (slice.at(-1) !== DASH ? 0 : slice.at(-2) !== DASH ? 1 : 2);
        dashes = slice.slice(end);
        yield slice.subarray(0, end);
      }
    }
  } catch (error) {
    yield dashes;
    throw error;
  }
  yield dashes;
}

/** The bytes of a cut body, less those at the end that may have begun a delimiter. */
function beforeStartOf(delimiter: Uint8Array, bytes: Uint8Array): Uint8Array[] {
  const start = bytes.lastIndexOf(delimiter[0]);
  const begins = start >= 0 && bytes.subarray(start).every((byte, i) => byte === delimiter[i]);
  return !begins ? [bytes] : start > 0 ? [bytes.subarray(0, start)] : [];
}

function errorOf(error: MultipartError): DeserializationError {
  if (error._tag === "EndNotReached") return cut();
  if (error._tag === "BadHeaders" && /^(HeaderTooLarge|TooManyHeaders)$/.test(error.error.reason)) {
    return new DeserializationError(
      "too_large",
      "a part of the form has over 16 KiB or 100 lines of headers",
    );
  }
  return damaged("a part's headers cannot be read");
}

function cut(): DeserializationError {
  return new DeserializationError("truncated", "the form ended before its closing boundary");
}

export function damaged(detail: string, cause?: unknown): DeserializationError {
  return new DeserializationError("malformed", `the form is damaged: ${detail}`, { cause });
}
