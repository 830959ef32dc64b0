// A map of the input, with a bit for each stop: a byte that may end a cell, or make it more than plain text. The
// next stop is then one load away, with no loop whose end would be hard to foresee.
//
// The map runs from high bits to low, and so from high addresses to low, because on Arm V8 has `clz` as an
// instruction and `ctz` only as a call.
import { INPUT, SLOT_BYTES } from "../../layout.ts";
import { CR, SPACE } from "../ascii.ts";
import { keepSlots, tapeTop } from "../tape.ts";
import { delimiter, quote, trims } from "./dialect.ts";

/** As many as a slot has bits. */
const BLOCK_BYTES = 64;
/** A call may read far less than its input, so that is mapped only this far ahead. */
const STRIP_BYTES = 4096;
/** A load from the map has the bits of at least this many further bytes. */
const REACH = 56;

/** The bits from the byte at `i` on are in the slot at `origin - i / 8`. */
let origin = 0;
let mapped = 0;

/** Takes room for the map on the empty tape. Until a byte is mapped, it counts as a stop. */
export function clearStops(inputEnd: i32): void {
  // A load for the last block reaches into one more slot.
  const size = ((inputEnd - INPUT) / BLOCK_BYTES + 2) * SLOT_BYTES;
  memory.fill(tapeTop, 0xff, size);
  keepSlots(tapeTop + size);
  origin = tapeTop - SLOT_BYTES + INPUT / 8;
  mapped = INPUT;
}

/** The first stop from `i` on. It may give a plain byte before that, so look at what it gives. */
// @inline
export function nextStop(i: i32): i32 {
  return i + <i32> clz(load<u64>(origin - (i >>> 3)) << (i & 7) | <u64> 1 << (63 - REACH));
}

/** Maps a further strip, if `i` has left the last. Only a scan needs this, since an unmapped byte leads to one. */
// @inline
export function mapAhead(i: i32, inputEnd: i32): void {
  if (i >= mapped) mapStrip(i & -BLOCK_BYTES, min(i + STRIP_BYTES, inputEnd));
}

function mapStrip(i: i32, end: i32): void {
  const delimiters = i8x16.splat(<i8> delimiter);
  const quotes = i8x16.splat(<i8> quote);
  const blanks = i8x16.splat(<i8> (trims ? SPACE : CR));
  for (let to = origin - (i >>> 3); i <= end; i += BLOCK_BYTES, to -= SLOT_BYTES) {
    // This is `bitmask` for four vectors at once. On Arm, that takes many steps for each.
    const first = stopsIn(v128.load(i), delimiters, quotes, blanks);
    const second = stopsIn(v128.load(i, 16), delimiters, quotes, blanks);
    const third = stopsIn(v128.load(i, 32), delimiters, quotes, blanks);
    const fourth = stopsIn(v128.load(i, 48), delimiters, quotes, blanks);
    const fours = weave(weave(first, second, 0b10101010), weave(third, fourth, 0b10101010), 0b11001100);
    const eights = weave(fours, fourth, 0b11110000);
    v128.store64_lane(
      to,
      i8x16.shuffle(eights, eights, 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8),
      0,
    );
  }
  mapped = i;
}

/** The delimiter, the quote, and every byte up to `blanks`. Those above ASCII are negative, and so among them. */
// @inline
function stopsIn(bytes: v128, delimiters: v128, quotes: v128, blanks: v128): v128 {
  return v128.or(v128.or(i8x16.eq(bytes, delimiters), i8x16.eq(bytes, quotes)), i8x16.le_s(bytes, blanks));
}

/** Makes one lane of each two neighbours: `bits` from the earlier, and the other bits from the later. */
// @inline
function weave(a: v128, b: v128, bits: u8): v128 {
  return v128.bitselect(
    i8x16.shuffle(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30),
    i8x16.shuffle(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31),
    i8x16.splat(bits),
  );
}
