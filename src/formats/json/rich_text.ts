// Hot code: the text of a valid JSON string that has escapes or characters above ASCII.
import { BACKSLASH } from "../../bytes/ascii.ts";
import { ESCAPES, hexQuad, LETTER_U } from "../../framing/json_lexer.ts";
import { textOfUnits, units } from "../../bytes/short_text.ts";

/** Up to this length, decoding by hand beats the fixed cost of calling TextDecoder and JSON.parse. */
const SHORT_BYTES = 128;
const decoder = /* @__PURE__ */ new TextDecoder();

/** `bytes[start..end)` is the string without its quotes. */
export function richText(bytes: Uint8Array, start: number, end: number): string {
  if (end - start > SHORT_BYTES) return JSON.parse(decoder.decode(bytes.subarray(start - 1, end + 1)));
  let count = 0;
  for (let i = start; i < end;) {
    let unit = bytes[i++];
    if (unit === BACKSLASH) {
      const letter = bytes[i++];
      unit = letter === LETTER_U ? hexQuad(bytes, (i += 4) - 4) : ESCAPES[letter];
    } else if (unit >= 0xf0) {
      const point = (unit & 0x07) << 18 | (bytes[i++] & 0x3f) << 12 | (bytes[i++] & 0x3f) << 6 |
        bytes[i++] & 0x3f;
      units[count++] = 0xd7c0 + (point >> 10);
      unit = 0xdc00 | point & 0x3ff;
    } else if (unit >= 0xe0) {
      unit = (unit & 0x0f) << 12 | (bytes[i++] & 0x3f) << 6 | bytes[i++] & 0x3f;
    } else if (unit >= 0x80) {
      unit = (unit & 0x1f) << 6 | bytes[i++] & 0x3f;
    }
    units[count++] = unit;
  }
  return textOfUnits(count);
}
