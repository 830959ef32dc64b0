// The JSON kernel's entry: finds the messages in a slice, and reads each onto the tape.
import { ALONE, ELEMENTS, EVENTS, LINES, OBJECTS } from "../../../framing/layouts.ts";
import { INPUT, MESSAGE_END, MESSAGE_WORDS, MESSAGES } from "../../layout.ts";
import { COMMA, CR, LF, OPEN_BRACE } from "../ascii.ts";
import { closeEntry, openEntry } from "../entries.ts";
import { byteAt, clearTape, closePools, GIVE_UP } from "../tape.ts";
import { readEvent } from "./events.ts";
import { allowSpaces, ANY_SPACE, BLANKS, countLineFeed, lineFeeds, skipSpace, WITHIN_LINE } from "./space.ts";
import { makeRoomForSteps } from "./steps.ts";
import { readContainer } from "./values.ts";

/** Reads `length` bytes of input, up to `most` messages or the first that it cannot. Returns how many it read. */
export function read(root: i32, length: i32, layout: i32, maxBytes: i32, most: i32): i32 {
  store<u8>(INPUT + length, 0);
  clearTape();
  makeRoomForSteps();
  allowSpaces(layout == LINES ? WITHIN_LINE : layout == EVENTS ? BLANKS : ANY_SPACE);
  let count = 0;
  for (let i = INPUT; count < most && i < INPUT + length; count++) {
    if (layout == ELEMENTS && byteAt((i = skipSpace(i) + 1) - 1) != COMMA) break;
    if (layout >= ELEMENTS) i = skipSpace(i);
    // At the top level, a framer may want to step into an array.
    if (layout == OBJECTS && byteAt(i) != OPEN_BRACE) break;
    const message = MESSAGES + count * 4 * MESSAGE_WORDS;
    openEntry(message, i, i, lineFeeds);
    const next = layout == EVENTS ? readEvent(i, root, message) : readMessage(i, root, message, layout);
    if (!next || next - i > maxBytes || (layout == ALONE && next < INPUT + length)) break;
    closeEntry(message, INPUT + load<i32>(message, 4 * MESSAGE_END), next, lineFeeds);
    i = next;
  }
  closePools();
  return count;
}

function readMessage(start: i32, root: i32, message: i32, layout: i32): i32 {
  let i = readContainer(skipSpace(start), root, message, 0);
  if (i <= GIVE_UP) return GIVE_UP;
  if (layout <= LINES) i = skipSpace(i);
  store<i32>(message, i - INPUT - <i32> (layout == LINES && byteAt(i - 1) == CR), 4 * MESSAGE_END);
  if (layout != LINES) return i;
  if (byteAt(i) != LF) return GIVE_UP;
  countLineFeed(i);
  return i + 1;
}
