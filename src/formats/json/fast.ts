// Joins the JSON kernel to the plain readers.
import { OPEN_BRACE, OPEN_BRACKET } from "../../bytes/ascii.ts";
import { Frame } from "../../framing/frame.ts";
import { skipValue } from "../../framing/json_lexer.ts";
import { ALONE, ELEMENTS, EVENTS, LINES, OBJECTS } from "../../framing/layouts.ts";
import { assemblers } from "../../kernel/assembler.ts";
import { OPAQUE } from "../../kernel/layout.ts";
import { compileKernel } from "../../kernel/memory.ts";
import { slotOf } from "../../kernel/slots.ts";
import { type Spell, tableOf } from "../../kernel/table.ts";
import { frameOnTape, inBuffer, TapeReader } from "../../kernel/tape_reader.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { findWrapper, unwrap } from "../../types/wrappers.ts";
import { Cursor } from "./cursor.ts";
import { parseNatively, readGeneric } from "./generic.ts";
import { KERNEL_BYTES } from "./kernel_bytes.ts";
import { readerOf } from "./plain.ts";

export const spell: Spell = (name) => JSON.stringify(name);

const LAYOUTS = 1 << ALONE | 1 << LINES | 1 << EVENTS | 1 << ELEMENTS | 1 << OBJECTS;
const kernel = /* @__PURE__ */ compileKernel(KERNEL_BYTES);
const assemblerOf = /* @__PURE__ */ assemblers((type) => {
  const read = type.shape.kind === "GENERIC" ? readUntyped : readerOf(type);
  return (position) => {
    const cursor = new Cursor(frameOnTape());
    cursor.at = inBuffer(position);
    // It lies inside something, and the kernel has seen that it is far from the limit on nesting.
    cursor.depth = 1;
    try {
      return read(cursor);
    } finally {
      cursor.close();
    }
  };
});

/** A container goes to `JSON.parse`, as a whole untyped message does. */
function readUntyped(cursor: Cursor): unknown {
  const { buffer, bytes, view, at } = cursor;
  const isContainer = bytes[at] === OPEN_BRACE || bytes[at] === OPEN_BRACKET;
  return isContainer && parseNatively(new Frame(buffer, at, skipValue(bytes, view, at, 0)), true) ||
    readGeneric(cursor);
}

/** Returns `undefined` where Wasm is refused, and for a type that the kernel would leave whole to the plain decoder. */
export function tapeReaderOf(type: TypeInformation): TapeReader | undefined {
  const shape = findWrapper(type, "LAZY") ? undefined : unwrap(type).shape;
  if (!kernel || (shape && slotOf(shape)[0] <= OPAQUE)) return;
  return new TapeReader({
    kernel,
    layouts: LAYOUTS,
    table: () => tableOf(type, spell),
    assemble: assemblerOf(type),
  });
}
