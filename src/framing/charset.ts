import { ByteBuffer } from "../bytes/byte_buffer.ts";
import { encodeUtf8 } from "../bytes/utf8.ts";
import type { Framing } from "./framer.ts";
import { refusal } from "./refusal.ts";
import { BOM } from "./text_start.ts";

/** ASCII is a part of UTF-8, though `TextDecoder` takes its name for windows-1252. */
const UTF_8 = /^(utf-?8(mb4)?|(us-)?ascii)$/i;
/** In these, a line feed or a backslash may be part of another character. */
const REUSES_ASCII = /^(utf-16|iso-2022|shift_jis|gb|big5|euc-kr)/;

/** `framing`, with each message turned into UTF-8. Messages are found first, so positions stay the source's own. */
export function inCharset(framing: Framing, charset = "utf-8"): Framing {
  if (UTF_8.test(charset)) return framing;
  const decoder = decoderFor(charset);
  if (!decoder || REUSES_ASCII.test(decoder.encoding)) {
    return refusal(`the input's charset is ${charset}: send it as UTF-8`);
  }
  return {
    requiresEnd: framing.requiresEnd,
    createFramer(options) {
      const framer = framing.createFramer(options);
      const buffer = new ByteBuffer();
      let marked = false;
      return {
        buffer,
        get enforcesLimit() {
          return framer.enforcesLimit;
        },
        get pendingOffset() {
          return framer.pendingOffset;
        },
        next(input, boundary) {
          // A byte-order mark outranks a label.
          marked ||= input.base + input.start === 0 && input.startsWith(BOM);
          buffer.start = buffer.end;
          const frame = framer.next(input, boundary);
          if (marked || typeof frame !== "object" || frame.error) return frame;
          try {
            buffer.append(encodeUtf8(decoder.decode(frame.copy())));
          } catch {
            return frame.reject("malformed", `the text is not valid ${charset}`);
          }
          return Object.assign(frame, { buffer, start: buffer.start, end: buffer.end });
        },
      };
    },
  };
}

function decoderFor(charset: string): TextDecoder | undefined {
  try {
    return new TextDecoder(charset, { fatal: true });
  } catch {
    // The runtime does not know it.
  }
}
