import { DeserializationError } from "../errors.ts";

const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const encoder = /* @__PURE__ */ new TextEncoder();

/** Bad UTF-8 is a `malformed` error, never a replacement character. */
export function decodeUtf8(bytes: Uint8Array): string {
  try {
    return decoder.decode(bytes);
  } catch (cause) {
    throw new DeserializationError("malformed", NOT_UTF8, { cause, incomplete: stopsInsideCharacter(bytes) });
  }
}

export const NOT_UTF8 = "the text is not valid UTF-8";

export function encodeUtf8(text: string): Uint8Array {
  return encoder.encode(text);
}

/** The start of some bytes as text, for an error message to quote. */
export function preview(bytes: Uint8Array, length = 300): string {
  return new TextDecoder().decode(bytes.subarray(0, length)).trim() + (bytes.length > length ? "..." : "");
}

export function stopsInsideCharacter(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true });
    return true;
  } catch {
    return false;
  }
}
