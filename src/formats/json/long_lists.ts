// A message that is too large for the kernel is mostly lists. The plain decoder walks it, and hands their elements
// to the kernel a run at a time.
import { Frame } from "../../framing/frame.ts";
import { ELEMENTS } from "../../framing/layouts.ts";
import {
  MAX_INPUT,
  MAX_MESSAGES,
  MAX_NESTING,
  MESSAGE_NEXT,
  MESSAGE_WORDS,
  MESSAGES,
} from "../../kernel/layout.ts";
import { words } from "../../kernel/memory.ts";
import type { TapeReader } from "../../kernel/tape_reader.ts";
import { MAX_DEPTH } from "../../limits.ts";
import { sparseFields } from "../../types/hidden_classes.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { unwrap } from "../../types/wrappers.ts";
import { charge, ELEMENT, room, weighed } from "../../weight.ts";
import type { Cursor } from "./cursor.ts";
import { tapeReaderOf } from "./fast.ts";

const MIN_WINDOW = 1024;
const readers = /* @__PURE__ */ new WeakMap<TypeInformation, TapeReader | undefined>();

/** After an element of `lastBytes`, adds those that follow for as long as they are usual. Returns the mismatch of the next, if any. */
export function readMoreElements(
  cursor: Cursor,
  type: TypeInformation,
  elements: unknown[],
  lastBytes: number,
): Mismatch | undefined {
  if (!readers.has(type)) readers.set(type, isSparse(type) ? undefined : tapeReaderOf(type));
  const reader = readers.get(type);
  if (!reader || cursor.tried || cursor.depth + MAX_NESTING >= MAX_DEPTH) return;
  const { buffer, frame } = cursor;
  // The kernel's weights are rougher than the plain decoder's, which therefore takes over well before the limit.
  while (weighed() < room()) {
    const start = cursor.at;
    // A run may take a few times what the last one did, so a list that soon ends or is unusual wastes little.
    const end = Math.min(frame.end, start + Math.min(MIN_WINDOW + 4 * lastBytes, MAX_INPUT));
    const count = reader.open(buffer, start, end, ELEMENTS, MAX_INPUT, MAX_MESSAGES);
    if (!count) return;
    // A buffer has one fence, and the readers of RAW values need it.
    cursor.close();
    try {
      const run = new Frame(buffer, start, end);
      for (let n = 0, entry = MESSAGES / 4; n < count; n++, entry += MESSAGE_WORDS) {
        reader.offer(run, entry);
        const element = reader.decode(run);
        if (element === undefined) return;
        cursor.at = start + words[entry + MESSAGE_NEXT];
        if (element instanceof Mismatch) return element;
        charge(ELEMENT);
        elements.push(element);
      }
    } finally {
      reader.close();
      buffer.raiseFence(frame.end);
    }
    lastBytes = cursor.at - start;
  }
}

/** The kernel weighs absent fields too, which would make a long list of such records many times too heavy. */
function isSparse(type: TypeInformation): boolean {
  const { shape } = unwrap(type);
  return shape.kind === "POJO" && sparseFields(shape) > 0;
}
