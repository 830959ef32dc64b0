// What the table and the assembler must agree on: how each type lies in a slot of the tape.
import { isCollection, isComposite, TRAITS } from "../types/kinds.ts";
import type { Literal, Shape } from "../types/shape.ts";
import {
  CHOICE,
  FLAG,
  FLOAT,
  INTEGER,
  LIST,
  OPAQUE,
  PAIRS,
  RECORD,
  TEXT,
  TUPLE,
  UNION,
  WHOLE,
} from "./layout.ts";

/** Each is a little less than the type holds, and what lies between is RAW. */
const MAX_FLOAT = 3.4e38;
/** It also keeps a long from looking like a marker. */
const MAX_LONG = 9.2e18;

/** The kind of slot for a shape with no wrapper, and for a number the greatest that it takes. */
export function slotOf(shape: Shape): [kind: number, limit?: number] {
  const { number, max } = TRAITS[shape.kind];
  switch (shape.kind) {
    case "STRING":
      return [TEXT];
    case "BOOLEAN":
      return [FLAG];
    case "ENUM":
    case "LITERAL":
      return [CHOICE];
    case "UNION":
      return [UNION];
    case "RECORD":
      return [PAIRS];
    case "MAP":
      return [shape.key.shape.kind === "STRING" ? PAIRS : OPAQUE];
    case "SAFE_LONG":
      return [WHOLE, max];
    case "FLOAT":
      return [FLOAT, MAX_FLOAT];
    case "DOUBLE":
      return [FLOAT, Number.MAX_VALUE];
    case "GENERIC":
      // A larger integer would be a bigint.
      return [FLOAT, Number.MAX_SAFE_INTEGER];
  }
  if (number === "integer") return [INTEGER, max ?? MAX_LONG];
  if (isComposite(shape) && shape.fields.length) return [shape.positional ? TUPLE : RECORD];
  return [isCollection(shape) ? LIST : OPAQUE];
}

/** The values that a CHOICE slot picks from. */
export function choicesOf(shape: Shape): readonly Literal[] {
  return shape.kind === "ENUM" ? [...shape.names] : shape.kind === "LITERAL" ? [shape.value] : [];
}
