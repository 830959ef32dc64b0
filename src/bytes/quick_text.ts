// Hot code: text without a TextDecoder call for each string. JSON has the kernel for that, and does without this.
import { AsciiWindow } from "./ascii_window.ts";
import type { ByteBuffer } from "./byte_buffer.ts";
import { SHORT_TEXT, shortAscii, shortUtf8 } from "./short_text.ts";

/** The same as `buffer.text(start, end)`. */
export function textIn(buffer: ByteBuffer, start: number, end: number): string {
  const { bytes, view } = buffer;
  if (end - start <= SHORT_TEXT) {
    return shortAscii(bytes, start, end) ?? shortUtf8(bytes, start, end) ?? buffer.text(start, end);
  }
  let bits = 0;
  let i = start;
  for (; i + 4 <= end; i += 4) bits |= view.getInt32(i, true);
  for (; i < end; i++) bits |= bytes[i];
  return (bits & 0x80808080) === 0 ? asciiIn(buffer, start, end) : buffer.text(start, end);
}

/**
 * The text of bytes that are known to be ASCII. The string may share a small copy with later ones that end by
 * `shareUntil`, and keeps nothing else alive.
 */
export function asciiIn(buffer: ByteBuffer, start: number, end: number, shareUntil = end): string {
  return (buffer.window ??= new AsciiWindow()).read(buffer, start, end, shareUntil);
}
