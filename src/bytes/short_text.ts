// Hot code. Most strings are short, and for those a TextDecoder call costs more than a whole record.

export const SHORT_TEXT = 64;
/** Where a string's code units are gathered for `textOfUnits`. */
const units: number[] = [];
/** An array of each length, since `apply` takes a whole one and resizing it is slow. */
const argumentLists: number[][] = [];

const listOf = (length: number): number[] => argumentLists[length] ??= Array.from({ length }, () => 0);

/** The first `count` of `units` as a string. */
function textOfUnits(count: number): string {
  const list = listOf(count);
  for (let i = 0; i < count; i++) list[i] = units[i];
  return String.fromCharCode.apply(null, list);
}

/** The text, or `undefined` if it is not ASCII. */
export function shortAscii(bytes: Uint8Array, start: number, end: number): string | undefined {
  const list = listOf(end - start);
  let bits = 0;
  for (let i = start; i < end; i++) bits |= list[i - start] = bytes[i];
  if (bits < 0x80) return String.fromCharCode.apply(null, list);
}

/** UTF-8 whose characters take up to three bytes. Anything else, valid or not, gives `undefined`. */
export function shortUtf8(bytes: Uint8Array, start: number, end: number): string | undefined {
  let count = 0;
  for (let i = start; i < end;) {
    let unit = bytes[i++];
    if (unit >= 0x80) {
      const second = bytes[i++] ^ 0x80;
      if (unit < 0xc2 || unit > 0xef || second > 0x3f) return;
      if (unit < 0xe0) {
        unit = (unit & 0x1f) << 6 | second;
      } else {
        const third = bytes[i++] ^ 0x80;
        unit = (unit & 0x0f) << 12 | second << 6 | third;
        if (third > 0x3f || unit < 0x800 || (unit & 0xf800) === 0xd800) return;
      }
      if (i > end) return;
    }
    units[count++] = unit;
  }
  return textOfUnits(count);
}
