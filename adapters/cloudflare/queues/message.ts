// A message is text: a line with the format's version and the records' encoding, and then a line a record.
//
//   decant/1 json
//   {"name":"Fred","age":35}
import { DeserializationError } from "../../../src/errors.ts";
import { encodeUtf8 } from "../../../src/bytes/utf8.ts";
import type { Encoding } from "./encoding.ts";

const VERSION = "1";
const FIRST_LINE = /^decant\/(\d{1,9}) ([^\n]{1,40})\n/;

export function firstLineFor(encoding: Encoding): string {
  return `decant/${VERSION} ${encoding}`;
}

/** The encoding of a message and its records' lines. Throws `unsupported` for one that a later release wrote. */
export function openMessage(body: unknown): { encoding: Encoding; lines: Uint8Array } {
  const match = typeof body === "string" && FIRST_LINE.exec(body);
  if (!match) {
    throw new DeserializationError("malformed", "the queue's message was not written by queueSink", {
      bytes: typeof body === "string" ? encodeUtf8(body) : undefined,
      cause: body,
    });
  }
  const [firstLine, version, encoding] = match;
  if (version !== VERSION || (encoding !== "json" && encoding !== "generic")) {
    const reason = `the queue's message is ${firstLine.trim()}; this release reads version ${VERSION}`;
    throw new DeserializationError("unsupported", reason);
  }
  return { encoding, lines: encodeUtf8(body.slice(firstLine.length)) };
}
