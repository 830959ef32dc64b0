// Joins the JSON kernel to the plain readers.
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
import { KERNEL_BYTES } from "./kernel_bytes.ts";
import { readerOf } from "./plain.ts";

export const spell: Spell = (name) => JSON.stringify(name);

const LAYOUTS = 1 << ALONE | 1 << LINES | 1 << EVENTS | 1 << ELEMENTS | 1 << OBJECTS;
const kernel = /* @__PURE__ */ compileKernel(KERNEL_BYTES);
const assemblerOf = /* @__PURE__ */ assemblers((type) => {
  const read = readerOf(type);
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
