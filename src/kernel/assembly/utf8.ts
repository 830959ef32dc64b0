// UTF-8 to UTF-16, by table 3-7 of the Unicode standard.
import { GIVE_UP } from "./tape.ts";

/** Where the units that `widenCharacters` wrote end. */
export let widened = 0;

/** Converts the characters above ASCII from `i` on, writing at `to`. Returns where they end, or GIVE_UP. */
export function widenCharacters(i: i32, to: i32): i32 {
  for (let word = load<u32>(i); word & 0x80; word = load<u32>(i), to += 2) {
    let unit: u32;
    if ((word & 0xc0c0f0) == 0x8080e0) {
      unit = (word & 0x0f) << 12 | (word & 0x3f00) >> 2 | (word >> 16) & 0x3f;
      if (unit < 0x800 || (unit & 0xf800) == 0xd800) return GIVE_UP;
      i += 3;
    } else if ((word & 0xc0e0) == 0x80c0) {
      unit = (word & 0x1f) << 6 | (word >> 8) & 0x3f;
      if (unit < 0x80) return GIVE_UP;
      i += 2;
    } else {
      const point = (word & 7) << 18 | (word & 0x3f00) << 4 | (word & 0x3f0000) >> 10 | (word >> 24) & 0x3f;
      if ((word & 0xc0c0c0f8) != 0x808080f0 || point - 0x10000 > 0xfffff) return GIVE_UP;
      store<u16>(to, 0xd7c0 + (point >> 10));
      unit = 0xdc00 | point & 0x3ff;
      to += 2;
      i += 4;
    }
    store<u16>(to, unit);
  }
  widened = to;
  return i;
}
