/** Takes either letter case, and the `\x` or `0x` that databases put first. */
export function fromHex(text: string): Uint8Array | undefined {
  const digits = text.replace(/^[0\\]x/i, "");
  if (digits.length % 2 || /[^\da-f]/i.test(digits)) return;
  const digit = (i: number) => (digits.charCodeAt(i) & 15) + (digits.charCodeAt(i) >> 6) * 9;
  return new Uint8Array(digits.length / 2).map((_, i) => digit(2 * i) << 4 | digit(2 * i + 1));
}

export function toHex(bytes: Uint8Array): string {
  let text = "";
  for (const byte of bytes) text += byte.toString(16).padStart(2, "0");
  return text;
}
