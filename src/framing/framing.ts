import { messages, whole } from "./chunks.ts";
import type { Framing as FramingInterface } from "./framer.ts";
import { json, type JsonFramingOptions, jsonSeq } from "./json.ts";
import { lengthPrefixed, type LengthPrefixedOptions } from "./length_prefixed.ts";
import { lines, type LinesOptions } from "./lines.ts";
import { sse, type SseOptions } from "./sse.ts";

/** A way to find messages in bytes. Implement it to add your own. */
export type Framing = FramingInterface;

/** The built-in framings. */
export const Framing: {
  /** A line each, ended by LF or CRLF. At a clean end, the last line needs no newline. */
  lines(options?: LinesOptions): Framing;
  /** JSON values back to back, in any layout. A top-level array, or the one at `path`, gives its elements. */
  json(options?: JsonFramingOptions): Framing;
  /** A JSON text sequence, as in RFC 7464: each value follows a record separator. */
  jsonSeq(): Framing;
  /** The data of each server-sent event. An event named `error` is a `remote` error unless `events` lists it. */
  sse(options?: SseOptions): Framing;
  /** Each message follows its length. */
  lengthPrefixed(options?: LengthPrefixedOptions): Framing;
  /** Each chunk is one message, as from a WebSocket. */
  messages(): Framing;
  /** The whole input is one message. */
  whole(): Framing;
} = { lines, json, jsonSeq, sse, lengthPrefixed, messages, whole };
