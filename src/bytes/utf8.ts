import { DeserializationError } from "../errors.ts";

const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const lenient = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = /* @__PURE__ */ new TextEncoder();

/** Bad UTF-8 is a `malformed` error, never a replacement character. */
export function decodeUtf8(bytes: Uint8Array): string {
  try {
    return decoder.decode(bytes);
  } catch (cause) {
    throw new DeserializationError("malformed", NOT_UTF8, { cause, incomplete: stopsInsideCharacter(bytes) });
  }
}

/** Bad UTF-8 becomes U+FFFD. On Deno, a call takes a third of the time that a strict one does. */
export function decodeLeniently(bytes: Uint8Array, start: number, end: number): string {
  return lenient.decode(bytes.subarray(start, end));
}

export const NOT_UTF8 = "the text is not valid UTF-8";

export function encodeUtf8(text: string): Uint8Array {
  return encoder.encode(text);
}

/** The start of some bytes as text, for an error message to quote. */
export function preview(bytes: Uint8Array, length = 300): string {
  const shown = Math.min(bytes.length, length);
  let text = "";
  // A call to the decoder costs more than a short loop, and a stream may have a bad message on every line.
  while (shown <= 40 && text.length < shown && bytes[text.length] < 0x80) {
    text += String.fromCharCode(bytes[text.length]);
  }
  if (text.length < shown) text = lenient.decode(bytes.subarray(0, shown));
  return text.trim() + (bytes.length > length ? "..." : "");
}

export function stopsInsideCharacter(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true });
    return true;
  } catch {
    return false;
  }
}
