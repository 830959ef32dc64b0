// The text of a cell to a value. This is the reference, and writes every error about a cell.
import { absentValue } from "../../types/check.ts";
import { collectionOf } from "../../types/collections.ts";
import { assembler, optionalOf } from "../../types/composite.ts";
import { textParser } from "../../types/from_text.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import { admitsNull, type CompositeShape, unwrap } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { fieldOf } from "../../types/fields.ts";
import type { Column } from "./column.ts";
import type { CsvReadingOptions } from "./options.ts";
import { dateReader } from "./spelled_dates.ts";
import { numberReader } from "./spelled_numbers.ts";

/**
 * Returns the value, `undefined` if it is absent, or a {@link Mismatch}. Text that is `literal` was quoted on
 * purpose, so it does not stand for null.
 */
export type ReadText = (text: string, column: Column, literal: boolean) => unknown;
type ReadValue = (text: string, column: Column) => unknown;

// With the words of people and spreadsheets in German, French, Spanish, Portuguese, Italian and Dutch.
const TRUE = /^(true|t|yes|y|on|1|wahr|vrai|verdadero|verdadeiro|vero|waar|ja|oui|s[iíì]|sim)$/;
const FALSE = /^(false|f|no|n|off|0|falsch|faux|falso|onwaar|nein|non|não|nee)$/;
const NULL_WORD = /^(null|none|nil|#?n\/?a|\\N|-)$/i;

/** Text as it is compared where letter case and the way it was typed do not matter. */
export function fold(text: string): string {
  // Normalizing takes quadratic time in a run of combining marks, and no name is that long.
  return (text.length > 1024 ? text : text.normalize("NFKC")).trim().toLowerCase();
}

export function textReader(type: TypeInformation, options: CsvReadingOptions): ReadText {
  const bare = unwrap(type);
  const { kind } = bare.shape;
  const { nullLiteral } = options;
  const read = valueReader(bare, options);
  const optional = optionalOf(type);
  // GENERIC admits null too, but its cells are text, and so is an empty one.
  const nullable = admitsNull(type) && (optional?.inner ?? type).shape.kind !== "GENERIC";
  const isText = kind === "STRING" || kind === "GENERIC";
  const mayBeEmpty = isText || kind === "BYTES" || "element" in bare.shape ||
    (bare.shape.kind === "ENUM" && bare.shape.names.includes(""));
  const keepsSpaces = mayBeEmpty || kind === "CHAR" || kind === "ENUM" || "fields" in bare.shape;
  const missing = () => nullable ? null : absentValue(fieldOf("", type));

  return (text, column, literal) => {
    const trimmed = isText ? text : text.trim();
    if (nullLiteral && trimmed === nullLiteral && !(literal && keepsSpaces)) {
      if (nullable || (kind === "GENERIC" && !optional)) return null;
      return optional ? missing() : new Mismatch(String(type), "the nullLiteral", "use Types.NULLABLE");
    }
    if (trimmed === "" && !(kind === "CHAR" && text.length === 1)) {
      const meantEmpty = literal || (nullLiteral && nullable);
      if ((nullable || optional) && !(mayBeEmpty && meantEmpty)) return missing();
      if (!mayBeEmpty) return emptyCell(type);
    }
    const value = read(keepsSpaces ? text : trimmed, column);
    if (!(value instanceof Mismatch && NULL_WORD.test(trimmed))) return value;
    return new Mismatch(String(type), show(text), "if that means null, set nullLiteral");
  };
}

function emptyCell(type: TypeInformation): Mismatch {
  return new Mismatch(
    String(type),
    "an empty cell",
    "use Types.NULLABLE or Types.OPTIONAL if it may be empty",
  );
}

function valueReader(type: TypeInformation, options: CsvReadingOptions): ReadValue {
  const { shape } = type;
  const wrong = (text: string) => new Mismatch(String(type), show(text));
  if ("fields" in shape) return nestedReader(type, shape, options);
  if ("element" in shape) {
    const read = textReader(shape.element, options);
    return (text, column) => {
      const elements: unknown[] = [];
      for (const part of text.trim() === "" ? [] : partsOf(text, options)) {
        const element = read(part, column, false);
        if (element instanceof Mismatch) return element.under(elements.length);
        elements.push(element);
      }
      return collectionOf(shape, elements);
    };
  }
  switch (shape.kind) {
    case "STRING":
    case "GENERIC":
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
        return alike?.length === 1 ? alike[0] : wrong(text);
      };
    }
    case "BYTES": {
      const parse = textParser(type)!;
      // Databases export bytes in hex, which may also be valid base64.
      return (text) =>
        /^(0|\\)x[\da-f]{6,}$/i.test(text)
          ? new Mismatch("BYTES", show(text), "it looks like hex, not base64")
          : parse(text);
    }
    case "DATE":
    case "INSTANT":
    case "LOCAL_DATE":
    case "LOCAL_TIME":
    case "LOCAL_DATE_TIME":
      return dateReader(type, options);
    default:
      return numberReader(type, options.decimalMark);
  }
}

function partsOf(text: string, { arrayDelimiter = ";" }: CsvReadingOptions): string[] {
  return text.split(arrayDelimiter);
}

function nestedReader(type: TypeInformation, shape: CompositeShape, options: CsvReadingOptions): ReadValue {
  const readers = shape.fields.map((field) => textReader(field.type, options));
  const assemble = assembler(shape);
  return (text, column) => {
    const parts = partsOf(text, options);
    if (parts.length !== readers.length) {
      return new Mismatch(String(type), show(text), `it needs ${readers.length} parts; see arrayDelimiter`);
    }
    const values = parts.map((part, i) => readers[i](part, column, false));
    const bad = values.findIndex((value) => value instanceof Mismatch);
    if (bad < 0) return assemble(values);
    return (values[bad] as Mismatch).under(shape.positional ? bad : shape.fields[bad].name);
  };
}
