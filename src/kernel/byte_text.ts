// A kernel's bytes as a string: each is one printable character, with a tilde before it for every 90 that is left out.
// Most are small, so this compresses to a tenth less than hex does, and to a quarter less than base64.
const RANGE = 90;
const FIRST_CHARACTER = 35;

export function toByteText(bytes: Uint8Array): string {
  const spell = (byte: number) =>
    "~".repeat(byte / RANGE) + String.fromCharCode(FIRST_CHARACTER + byte % RANGE);
  return Array.from(bytes, spell).join("");
}

export function fromByteText(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    if (text[i] === "~") bytes[length] += RANGE;
    else bytes[length++] += text.charCodeAt(i) - FIRST_CHARACTER;
  }
  return bytes.subarray(0, length);
}
