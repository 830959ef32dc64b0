// The usual spellings of the values that models write most, for which a decoder's call would be slow.
import { DOT, MINUS, ZERO } from "../../../bytes/ascii.ts";
import { isDigit } from "../../../framing/json_lexer.ts";
import type { Shape } from "../../../types/shape.ts";

/** Any integer of this many characters fits an INT. */
const INT_LENGTH = 9;
/** So many digits and their power of ten are exact as doubles, so their quotient is rounded rightly. */
const EXACT_LENGTH = 15;
/** Up to this many are compared sooner than a new string is hashed. */
const FEW_SPELLINGS = 8;

/** The reader gives `undefined` for a text that it leaves to the decoder. */
export function quickReader(shape: Shape): (text: string) => unknown {
  if (shape.kind === "INT" || shape.kind === "SAFE_LONG") return shortInteger;
  if (shape.kind === "DOUBLE" || shape.kind === "GENERIC") return shortNumber;
  const values = shape.kind === "ENUM" ? shape.names : shape.kind === "BOOLEAN" ? [true, false] : [];
  const spellings = values.map((value) => JSON.stringify(value));
  const bySpelling = new Map(spellings.map((spelling, i) => [spelling, values[i]]));
  if (values.length > FEW_SPELLINGS) return (text) => bySpelling.get(text);
  return (text) => {
    for (let i = 0; i < spellings.length; i++) if (spellings[i] === text) return values[i];
  };
}

function shortInteger(text: string): number | undefined {
  return text.length <= INT_LENGTH ? shortNumber(text, false) : undefined;
}

function shortNumber(text: string, mayHaveFraction = true): number | undefined {
  if (text.length > EXACT_LENGTH) return;
  const first = text.charCodeAt(0) === MINUS ? 1 : 0;
  let digits = 0;
  /** What the digits are divided by, or 0 before the point. */
  let scale = 0;
  for (let i = first; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (isDigit(code) && (digits || scale || i === first)) {
      digits = digits * 10 + (code - ZERO);
      scale *= 10;
    } else if (code === DOT && mayHaveFraction && !scale && i > first) scale = 1;
    else return;
  }
  if (scale === 1 || (first && !digits)) return;
  return (first ? -digits : digits) / (scale || 1);
}
