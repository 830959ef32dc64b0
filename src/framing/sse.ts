import { CR, LF } from "../bytes/ascii.ts";
import type { FrameWriter, Framing } from "./framer.ts";
import { SseFramer } from "./sse_framer.ts";
import { isMarker } from "./sse_line.ts";
import { encodeUtf8 } from "../bytes/utf8.ts";

/** Options for `Framing.sse`. */
export interface SseOptions {
  /** Data that ends the stream, such as `"[DONE]"`. A stream that stops without it is `truncated`. */
  readonly endMarker?: string;
  /** The only event names to keep. An event without a name is called `message`. */
  readonly events?: readonly string[];
}

export function sse({ endMarker, events }: SseOptions = {}): Framing {
  if (/[\r\n]/.test(`${endMarker}${events}`)) {
    throw new TypeError("endMarker and events cannot hold a line break");
  }
  const marker = endMarker === undefined ? undefined : encodeUtf8(endMarker);
  return {
    requiresEnd: marker !== undefined,
    createFramer: (options) => new SseFramer(options, marker, events),
    createWriter: () => sseWriter(marker, events?.includes("message") ? undefined : events?.[0]),
  };
}

/** Events get the first name that the framing keeps, so that it reads back what it writes. */
function sseWriter(marker?: Uint8Array, name?: string): FrameWriter {
  const heading = encodeUtf8(name ? `event: ${name}\n` : "");
  return {
    write(message) {
      const feed = message.indexOf(LF);
      if (
        message.includes(CR) || (marker && isMarker(marker, message, 0, feed < 0 ? message.length : feed))
      ) {
        throw new TypeError("Cannot write a carriage return or the end marker as an event's data");
      }
      return [heading, ...dataLines(message)];
    },
    end: () => marker ? dataLines(marker) : [],
  };
}

/** Each line gets its own `data:`, so that no text can start a field or an event. */
function dataLines(data: Uint8Array): Uint8Array[] {
  const pieces = [encodeUtf8("data: ")];
  let start = 0;
  for (let feed; (feed = data.indexOf(LF, start)) >= 0; start = feed + 1) {
    pieces.push(data.subarray(start, feed + 1), pieces[0]);
  }
  return [...pieces, data.subarray(start), Uint8Array.of(LF, LF)];
}
