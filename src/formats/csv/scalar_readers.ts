// Single values as people and programs spell them.
import { textParser } from "../../types/from_text.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { ScalarShape, Shape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { Doubt, type Habits } from "./habits.ts";
import type { CsvReadingOptions } from "./options.ts";
import { dateReader } from "./spelled_dates.ts";
import { numberReader, type Place } from "./spelled_numbers.ts";

/** Returns the value of some text that is not null, or a {@link Mismatch}. */
export type ReadValue = (text: string, habits: Habits) => unknown;

// With the words of people and spreadsheets in German, French, Spanish, Portuguese, Italian and Dutch.
const TRUE = /^(true|t|yes|y|on|1|wahr|vrai|verdadero|verdadeiro|vero|waar|ja|oui|s[iíì]|sim)$/;
const FALSE = /^(false|f|no|n|off|0|falsch|faux|falso|onwaar|nein|non|não|nee)$/;

/** Text as it is compared where letter case and the way it was typed do not matter. */
export function fold(text: string): string {
  // Normalizing takes quadratic time in a run of combining marks, and no name is that long.
  return (text.length > 1024 ? text : text.normalize("NFKC")).trim().toLowerCase();
}

/** The texts that an `ENUM` or a `LITERAL` is one of. */
export function namesOf(shape: Shape): readonly string[] {
  if (shape.kind === "ENUM") return shape.names;
  return shape.kind === "LITERAL" && typeof shape.value === "string" ? [shape.value] : [];
}

export function scalarReader(
  type: TypeInformation,
  shape: ScalarShape,
  options: CsvReadingOptions,
  place: Place,
): ReadValue {
  const name = String(type);
  const wrong = (text: string) => new Mismatch(name, show(text));
  switch (shape.kind) {
    case "STRING":
      return (text) => text;
    case "VOID":
      return wrong;
    case "CHAR":
      return (text) => text.length === 1 ? text : text.trim().length === 1 ? text.trim() : wrong(text);
    case "BOOLEAN":
      return (text) => TRUE.test(fold(text)) || (FALSE.test(fold(text)) ? false : wrong(text));
    case "ENUM": {
      const exact = new Map(shape.names.map((name) => [name, name]));
      const folded = Map.groupBy(shape.names, fold);
      return (text) => {
        const name = exact.get(text) ?? exact.get(text.trim());
        const alike = name === undefined ? folded.get(fold(text)) : [name];
        return alike?.length === 1 ? alike[0] : shape.other ?? wrong(text);
      };
    }
    case "LITERAL": {
      const { value } = shape;
      const like: TypeInformation = typeof value === "string"
        ? Types.ENUM([value])
        : typeof value === "number"
        ? Types.DOUBLE
        : Types.BOOLEAN;
      const read = scalarReader(like, like.shape as ScalarShape, options, place);
      return (text, habits) => {
        const got = read(text, habits);
        return got === value || got instanceof Doubt ? got : wrong(text);
      };
    }
    case "HEX":
      return textParser(type)!;
    case "BYTES": {
      const parse = textParser(type)!;
      // Databases export bytes in hex, which may also be valid base64.
      return (text) =>
        /^\\x|^0x[\da-f]{6,}$/i.test(text)
          ? new Mismatch(name, show(text), "it looks like hex, not base64; use Types.HEX")
          : parse(text);
    }
    case "DATE":
    case "INSTANT":
    case "LOCAL_DATE":
    case "LOCAL_TIME":
    case "LOCAL_DATE_TIME":
      return dateReader(type, options);
    case "BYTE":
    case "SHORT":
    case "INT":
    case "SAFE_LONG":
    case "LONG":
    case "BIG_INT":
    case "FLOAT":
    case "DOUBLE":
    case "BIG_DEC":
    case "DECIMAL":
    case "EPOCH":
      return numberReader(type, options, place);
  }
}
