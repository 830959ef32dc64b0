// Hot code: source text that reads the usual spelling of a scalar at `i` without a call, which makes small
// records a third faster. Each shortcut ends in `else`, and the plain reader follows it.
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { addDigits, addFourDigits } from "../../kernel/digit_source.ts";
import type { GeneratedCode } from "../../kernel/generated_code.ts";
import { EXACT_DIGITS, INTEGER_LIMITS, POWERS_OF_TEN } from "../../text/numbers.ts";
import type { Shape } from "../../types/shape.ts";
import { skipPlainText } from "../../framing/json_lexer.ts";
import { takeTail } from "./numbers.ts";
import { FEW_NAMES } from "./scalars.ts";

/** The variables that shortcuts work in. */
export const SCRATCH = "j, first, point, digit, number";

const WHOLE_PART = `first = j = bytes[i] === 45 ? i + 1 : i; number = 0; ${addDigits("j")} point = j;`;
const HAS_WHOLE_PART = "point > first && (bytes[first] !== 48 || point === first + 1)";
// `digit` is the next byte less 48: -2 for a point, and 21 or 53 for an exponent.
const IS_SHORT = `${HAS_WHOLE_PART} && j - first <= ${EXACT_DIGITS} && digit !== -2 && (digit | 32) !== 53`;

export function shortcut(shape: Shape, target: string, program: GeneratedCode): string {
  const oneOf = (values: readonly unknown[]) =>
    values.map((value) => {
      const spelling = encodeUtf8(JSON.stringify(value));
      return `if (${spelledAt(spelling)}) { ${target} = ${
        program.constant(value)
      }; i += ${spelling.length}; } else`;
    }).join(" ");
  const { kind } = shape;
  if (kind === "BOOLEAN") return oneOf([true, false]);
  if (kind === "ENUM") return shape.names.length > FEW_NAMES ? "" : oneOf(shape.names);
  if (kind === "STRING") {
    return `if (bytes[i] === 34 && bytes[j = ${program.constant(skipPlainText)}(view, i + 1)] === 34) {
      ${target} = buffer.ascii(i + 1, j); i = j + 1; } else`;
  }
  if (kind === "DOUBLE" || kind === "FLOAT") return floatShortcut(target, program);
  if (!(kind in INTEGER_LIMITS || kind === "SAFE_LONG" || kind === "LONG")) return "";
  return `${WHOLE_PART} if (${IS_SHORT} && number <= ${INTEGER_LIMITS[kind] ?? Infinity}) {
    ${target} = ${kind === "LONG" ? "BigInt" : ""}(first > i ? 0 - number : number); i = j; } else`;
}

/** It reads as many digits as are exact, and calls for the rest of a longer fraction. */
function floatShortcut(target: string, program: GeneratedCode): string {
  const roomFor = (digits: number) => `j - first <= ${EXACT_DIGITS - digits}`;
  const store = `${target} = first > i ? -number : number;`;
  const tail = `${program.constant(takeTail)}(cursor, j, number, j - point - 1)`;
  return `${WHOLE_PART}
    if (digit === -2) { j++; ${addFourDigits("j", roomFor(4))} ${addDigits("j", roomFor(1))} }
    if (${IS_SHORT} && j !== point + 1 && digit >>> 0 > 9) {
      if (j > point) number /= ${program.constant(POWERS_OF_TEN)}[j - point - 1];
      ${store} i = j;
    } else if (${HAS_WHOLE_PART} && j > point + 1 && (number = ${tail}) >= 0) { ${store} i = cursor.at; } else`;
}

/** A test for these bytes at `i`, a word at a time. It stops at the first that differs, so at the fence. */
export function spelledAt(spelling: Uint8Array): string {
  const view = new DataView(spelling.buffer, spelling.byteOffset, spelling.length);
  if (spelling.length < 4) {
    return Array.from(spelling, (byte, n) => `bytes[i + ${n}] === ${byte}`).join(" && ");
  }
  return Array.from({ length: Math.ceil(spelling.length / 4) }, (_, n) => {
    const at = Math.min(n * 4, spelling.length - 4);
    return `view.getInt32(i + ${at}, true) === ${view.getInt32(at, true)}`;
  }).join(" && ");
}
