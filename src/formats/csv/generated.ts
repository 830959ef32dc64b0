// Hot code: writes, for one type, a reader that finds a row's cells and reads their values in a single pass.
// It takes only the usual spellings, and learns nothing from them. At anything else it gives up, and the
// scanners and the plain decoder then read the row and write any error.
import { asciiIn } from "../../bytes/quick_text.ts";
import { addDigits, addFourDigits } from "../../kernel/digit_source.ts";
import { GeneratedCode, isPlainObject } from "../../kernel/generated_code.ts";
import { EXACT_DIGITS, POWERS_OF_TEN } from "../../text/numbers.ts";
import { TRAITS } from "../../types/kinds.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { CompositeShape } from "../../types/shape.ts";
import { optionalOf, unwrap } from "../../types/wrappers.ts";
import type { Cells } from "./cells.ts";
import { scanRichCell } from "./quick_scan.ts";
import { longFloating } from "./quick_values.ts";
import { type FieldReader, weightOfRow } from "./row_reader.ts";
import type { Table } from "./table.ts";

/**
 * Reads the row that begins the buffer into `cells.readAhead`, and returns where it ends, or else -1. What it
 * leaves there is the record if `isPlainObject`, and otherwise its values, so that no user's code runs yet.
 */
export type ReadAhead = (cells: Cells, table: Table) => number;

/** V8 does not optimise a function much larger than this many fields make. */
const MAX_FIELDS = 100;
/** Beyond this many names, comparing each in turn is slower than making the string and looking it up. */
const FEW_NAMES = 16;

/** Returns `undefined` where it would not pay, and where code cannot be generated, as on Workers after startup. */
export function generateReader(
  shape: CompositeShape,
  readers: readonly FieldReader[],
): ReadAhead | undefined {
  if (
    readers.length > MAX_FIELDS ||
    !readers.every(({ isText, quick, isRefined }) => (isText || quick) && !isRefined)
  ) return;
  const program = new GeneratedCode();
  const constant = (value: unknown) => program.constant(value);
  const variables = readers.map((_, n) => `f${n}`);
  const rich = constant(scanRichCell);
  const cases = readers.map((reader, n) => `case ${n}: ${readCell(reader, n, rich, constant)} break;`);
  const defaults = readers.map(({ type, finish }, n) => {
    if (optionalOf(type)?.fallback === undefined) return "";
    return `if (f${n} === undefined) f${n} = ${constant(finish)}();`;
  });
  const names = shape.fields.map((field) => field.name);
  const record = isPlainObject(shape) ? program.record(names) : `const record = [${variables}];`;

  const body = `
      const { buffer } = cells, { bytes, view, end } = buffer, { habits, fieldAt } = table, { mark } = habits;
      const { delimiter, quote } = table.dialect;
      let i = buffer.start, count = 0, characters = 0, byte, word, first, point, digit, number, ${variables};
      bytes[end] = 10;
      for (;; i++) {
        if (count === fieldAt.length) return -1;
        const quoted = bytes[i] === quote, start = quoted ? ++i : i, closer = quoted ? quote : delimiter;
        switch (fieldAt[count++]) {
          ${cases.join("\n")}
          default: ${SCAN} if (!(${IS_SIMPLE}) && (i = ${rich}(cells, start, quoted)) < 0) return -1;
        }
        if (quoted && bytes[i++] !== quote) return -1;
        if ((byte = bytes[i]) !== delimiter) break;
      }
      if ((byte !== 10 && byte !== 13) || i === end || count < table.layout.least) return -1;
      ${defaults.join("\n")}
      ${record}
      cells.readAhead = record;
      cells.weight = ${weightOfRow(readers)} + characters;
      return i;`;
  return program.compile(program.define(shape, "cells, table", () => body));
}

/** Moves `i` to the first byte that is the cell's closer, at most CR or above ASCII, four bytes a step. */
const SCAN = `for (const closers = Math.imul(closer & 127, 0x01010101);; i += 4) {
    word = view.getInt32(i, true);
    if ((word = ((word - 0x0e0e0e0e) | ((word ^ closers) - 0x01010101) | word) & 0x80808080) !== 0) break;
  }
  byte = bytes[i += 31 - Math.clz32(word & -word) >> 3];`;
const IS_SIMPLE =
  "quoted ? byte === quote && bytes[i + 1] !== quote : byte === delimiter || byte === 10 || byte === 13";
const WHOLE_PART = `first = i = bytes[i] === 45 && closer !== 45 ? i + 1 : i; number = 0; ${
  addDigits("i")
} point = i;`;

/** Source that reads the cell at `start` into `f<n>`, and leaves `i` just past its text. */
function readCell(
  reader: FieldReader,
  n: number,
  rich: string,
  constant: (value: unknown) => string,
): string {
  const { shape } = unwrap(reader.type);
  const { number, max } = TRAITS[shape.kind];
  const unlessNull = reader.nulls.map((text) =>
    `if (i - start === ${text.length} && bytes[start] === ${text.charCodeAt(0)}) return -1;`
  );
  const unlessEmpty = (read: string) =>
    `if (i === start) { ${readEmpty(reader, n, constant)} }
    else { ${unlessNull.join(" ")} ${read} }`;

  if (number === "float") {
    return `${WHOLE_PART}
      if (bytes[i] === mark && bytes[i] !== closer) { i++; ${addFourDigits("i")} ${addDigits("i")} }
      ${
      unlessEmpty(`if (point === first) return -1;
        if (i - first <= ${EXACT_DIGITS}) {
          if (i > point) number /= ${constant(POWERS_OF_TEN)}[i - point - 1];
          f${n} = first > start ? -number : number;
        } else if ((f${n} = ${constant(longFloating)}(buffer, start, point, i)) === undefined) return -1;`)
    }`;
  }
  if (max !== undefined) {
    return WHOLE_PART +
      unlessEmpty(`if (i === first || i - first > ${EXACT_DIGITS} || number > ${max}) return -1;
      f${n} = first > start ? 0 - number : number;`);
  }

  if (reader.isText) {
    return `${SCAN} if (${IS_SIMPLE}) { ${
      unlessEmpty(`f${n} = ${constant(asciiIn)}(buffer, start, i, end);`)
    } }
      else {
        if ((i = ${rich}(cells, start, quoted)) < 0) return -1;
        f${n} = cells.text(0);
        if (${constant(reader.nulls)}.includes(f${n}) || f${n}.includes("\\ufeff")) return -1;
      }
      characters += i - start;`;
  }
  const quickly = `if ((f${n} = ${
    constant(reader.quick)
  }(buffer, start, i, habits)) === undefined) return -1;`;
  const names = shape.kind === "ENUM" && shape.names.length <= FEW_NAMES ? shape.names : [];
  const byName = names.filter((name) => /^[!-~]+$/.test(name)).map((name) => {
    const letters = Array.from(name, (letter, at) => `bytes[start + ${at}] === ${letter.charCodeAt(0)}`);
    return `if (i - start === ${name.length} && ${letters.join(" && ")}) f${n} = ${constant(name)}; else`;
  });
  return `${SCAN} if (!(${IS_SIMPLE})) return -1; ${unlessEmpty(`${byName.join(" ")} ${quickly}`)}`;
}

function readEmpty(reader: FieldReader, n: number, constant: (value: unknown) => string): string {
  const [bare, quoted] = [false, true].map((quoted) => {
    const value = reader.readEmpty(quoted);
    return value instanceof Mismatch ? "return -1;" : `f${n} = ${constant(value)};`;
  });
  return `if (quoted) { ${quoted} } else { ${bare} }`;
}
