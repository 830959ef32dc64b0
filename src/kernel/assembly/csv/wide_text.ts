// Text above ASCII whose end is known.
import { byteAt, GIVE_UP, wideTop } from "../tape.ts";
import { widenCharacters, widened } from "../utf8.ts";

/**
 * Writes `i..end` above the top of the wide pool, with one of each two `doubled` bytes. Returns where that ends,
 * or GIVE_UP if it is not UTF-8.
 */
export function widenText(i: i32, end: i32, doubled: i32): i32 {
  let to = wideTop;
  // What follows the text must not pass for more of it.
  const after = byteAt(end);
  store<u8>(end, 0);
  while (i && i < end) {
    const byte = byteAt(i);
    if (byte > 0x7f) {
      i = widenCharacters(i, to);
      to = widened;
    } else {
      store<u16>(to, byte);
      to += 2;
      i += 1 + <i32> (byte == doubled);
    }
  }
  store<u8>(end, after);
  return i ? to : GIVE_UP;
}
