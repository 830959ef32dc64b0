// Joins the JSON kernel to the plain readers.
import { OPAQUE } from "../../kernel/layout.ts";
import { compileKernel } from "../../kernel/memory.ts";
import { slotOf } from "../../kernel/slots.ts";
import type { Spell } from "../../kernel/table.ts";
import { kernelFormat, TapeReader } from "../../kernel/tape_reader.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { findWrapper, unwrap } from "../../types/wrappers.ts";
import { Cursor } from "./cursor.ts";
import { KERNEL_BYTES } from "./kernel_bytes.ts";
import { readerOf } from "./plain.ts";

export const spell: Spell = (name) => JSON.stringify(name);

const format = /* @__PURE__ */ kernelFormat(
  /* @__PURE__ */ compileKernel(KERNEL_BYTES),
  spell,
  (type) => {
    const read = readerOf(type);
    return (frame, at) => {
      const cursor = new Cursor(frame);
      cursor.at = at;
      // It lies inside something, and the kernel has seen that it is far from the limit on nesting.
      cursor.depth = 1;
      try {
        return read(cursor);
      } finally {
        cursor.close();
      }
    };
  },
);

/** Returns `undefined` where Wasm is refused, and for a type that the kernel would leave whole to the plain decoder. */
export function tapeReaderOf(type: TypeInformation): TapeReader | undefined {
  const shape = findWrapper(type, "LAZY") ? undefined : unwrap(type).shape;
  if (format.kernel && (!shape || slotOf(shape)[0] > OPAQUE)) return new TapeReader(format, type);
}
