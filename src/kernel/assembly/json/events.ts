// Server-sent events of the usual form: one line of data, with perhaps a name and an id.
import { ABSENT, INPUT, MESSAGE_END, MESSAGE_EVENT, MESSAGE_ID, MESSAGE_START } from "../../layout.ts";
import { COLON, CR, LF, SPACE } from "../ascii.ts";
import { byteAt, GIVE_UP, isAbsent, keepNarrow, narrowTop, setSlot } from "../tape.ts";
import { countLineFeed, skipSpace } from "./space.ts";
import { readContainer } from "./values.ts";

// As little-endian integers.
const DATA = 0x61746164;
const EVENT_AND_COLON: u64 = 0x3a746e657665;
const ID_AND_COLON = 0x3a6469;

/** Returns the address after the event's blank line, or GIVE_UP. */
export function readEvent(i: i32, root: i32, message: i32): i32 {
  setSlot(message, 0, ABSENT);
  setSlot(message + 4 * MESSAGE_EVENT, 0, ABSENT);
  setSlot(message + 4 * MESSAGE_ID, 0, ABSENT);
  while (true) {
    if (load<i32>(i) == DATA && byteAt(i + 4) == COLON && isAbsent(message)) {
      store<i32>(message, (i = valueStart(i + 5)) - INPUT, 4 * MESSAGE_START);
      if ((i = readContainer(skipSpace(i), root, message, 0)) <= GIVE_UP) return GIVE_UP;
      store<i32>(message, (i = skipSpace(i)) - INPUT, 4 * MESSAGE_END);
    } else if ((load<u64>(i) & 0xffffffffffff) == EVENT_AND_COLON) {
      i = readField(i + 6, message + 4 * MESSAGE_EVENT);
    } else if ((load<i32>(i) & 0xffffff) == ID_AND_COLON) {
      i = readField(i + 3, message + 4 * MESSAGE_ID);
    } else return isAbsent(message) ? GIVE_UP : skipLineEnd(i);
    if (!(i = skipLineEnd(i))) return GIVE_UP;
  }
}

function valueStart(i: i32): i32 {
  return i + <i32> (byteAt(i) == SPACE);
}

/** Reads as far as the value is printable ASCII. */
function readField(i: i32, slot: i32): i32 {
  let to = narrowTop;
  for (i = valueStart(i); load<i8>(i) >= SPACE; i++) store<u8>(to++, byteAt(i));
  keepNarrow(slot, to);
  return i;
}

function skipLineEnd(i: i32): i32 {
  if (byteAt(i += <i32> (byteAt(i) == CR)) != LF) return GIVE_UP;
  countLineFeed(i);
  return i + 1;
}
