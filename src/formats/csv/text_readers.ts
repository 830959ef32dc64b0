// The text of a cell to a value. This is the reference, and writes every error about a cell.
import { absentValue } from "../../types/check.ts";
import { bestMismatch } from "../../types/choices.ts";
import { collectionOf } from "../../types/collections.ts";
import { assembler } from "../../types/composite.ts";
import { fieldOf } from "../../types/fields.ts";
import { isCollection, isComposite, isScalar, TRAITS } from "../../types/kinds.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import { refinementOf } from "../../types/refinement.ts";
import type { AnyOfShape, BareType, CollectionShape, CompositeShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { weightOf, weightOfContent } from "../../types/weights.ts";
import { admitsNull, findWrapper, optionalOf, refinerOf, unwrap } from "../../types/wrappers.ts";
import { charge, ELEMENT, rewind, STRING, trimmed, weighed } from "../../weight.ts";
import { Doubt, type Habits } from "./habits.ts";
import { type CsvReadingOptions, nullLiteralsOf, SQL_NULL } from "./options.ts";
import { namesOf, type ReadValue, scalarReader } from "./scalar_readers.ts";
import type { Place } from "./spelled_numbers.ts";

/**
 * Returns the value, `undefined` if it is absent, or a {@link Mismatch}. Text that is `literal` was quoted or
 * escaped, so it does not stand for null.
 */
export type ReadText = (text: string, habits: Habits, literal: boolean) => unknown;

const NULL_WORD = /^(null|none|nil|#?n\/?a|\\N|-)$/i;

/** GENERIC admits null too, but its cells are text, and so is an empty one. */
export function isNullable(type: TypeInformation): boolean {
  return unwrap(type).shape.kind === "GENERIC"
    ? findWrapper(type, "NULLABLE") !== undefined
    : admitsNull(type);
}

/** Whether a cell of this type is its value, whatever it holds. */
export function isText(type: TypeInformation): boolean {
  const { kind } = unwrap(type).shape;
  return kind === "STRING" || kind === "GENERIC";
}

/** Whether the text is a list as PostgreSQL, JSON or Python writes it. */
export function isBracketed(text: string): boolean {
  return /^\s*[[{]/.test(text) && /[\]}]/.test(text.trimEnd().slice(-1));
}

/** Whether `\N` may have been meant as null in a cell of this type, with no `nullLiteral` to say. */
export function suspectsNull(type: TypeInformation, { nullLiteral, escape }: CsvReadingOptions): boolean {
  return nullLiteral === undefined && (isNullable(type) || optionalOf(type) !== undefined || escape === "\\");
}

function hasEmptyValue(type: TypeInformation): boolean {
  const { shape } = unwrap(type);
  if (shape.kind === "ANY_OF") return shape.options.some(hasEmptyValue);
  return isText(type) || TRAITS[shape.kind].bytes || isCollection(shape) || namesOf(shape).includes("");
}

/** Returns what gives an absent value its default, and runs a user's tests on any other. */
export function finisherOf(type: TypeInformation): (value: unknown) => unknown {
  const refine = refinerOf(type);
  const field = fieldOf("", type);
  // A validator that may be absent has its own default.
  const outer = findWrapper(type, "OPTIONAL", "VALIDATED");
  const ask = outer && refinementOf(outer);
  return (value) => {
    if (value === undefined) return ask ? ask(undefined) : absentValue(field);
    return refine === undefined || value instanceof Mismatch ? value : refine(value);
  };
}

/** What it returns is owed {@link finisherOf}. */
export function textReader(type: TypeInformation, options: CsvReadingOptions, place: Place): ReadText {
  const bare = unwrap(type);
  const { kind } = bare.shape;
  const name = String(type);
  const nulls = nullLiteralsOf(options);
  const emptyIsText = nulls.length > 0 && !nulls.includes("");
  const read = valueReader(bare, options, place);
  const optional = optionalOf(type);
  const nullable = isNullable(type);
  const suspicious = suspectsNull(type, options);
  const asItIs = isText(type);
  const mayBeEmpty = hasEmptyValue(type);
  const keepsSpaces = mayBeEmpty || TRAITS[kind].text || namesOf(bare.shape).length > 0 ||
    !isScalar(bare.shape);
  const mayBeNull = (text: string) => new Mismatch(name, show(text), "if that means null, set nullLiteral");

  return (text, habits, literal) => {
    const trimmed = asItIs ? text : text.trim();
    if (trimmed !== "" && nulls.includes(trimmed) && !(literal && keepsSpaces)) {
      if (nullable || (kind === "GENERIC" && !optional)) return null;
      return optional ? undefined : new Mismatch(name, "the nullLiteral", "use Types.NULLABLE");
    }
    if (suspicious && trimmed === SQL_NULL && !literal) return mayBeNull(text);
    if (trimmed === "" && !(kind === "CHAR" && text.length === 1)) {
      const meantEmpty = literal || (emptyIsText && nullable);
      if ((nullable || optional) && !(mayBeEmpty && meantEmpty)) return nullable ? null : undefined;
      if (!mayBeEmpty) {
        return new Mismatch(name, "an empty cell", "use Types.NULLABLE or Types.OPTIONAL if it may be empty");
      }
    }
    const value = read(keepsSpaces ? text : trimmed, habits);
    return value instanceof Mismatch && NULL_WORD.test(trimmed) ? mayBeNull(text) : value;
  };
}

/** For a value within a cell. */
function partReader(type: TypeInformation, options: CsvReadingOptions, place: Place): ReadText {
  const read = textReader(type, options, place);
  const finish = finisherOf(type);
  const weight = ELEMENT + ownWeight(type);
  return (text, habits, literal) => {
    const value = read(text, habits, literal);
    charge(weight + weightOfContent(value));
    return finish(value);
  };
}

/** What a value of a cell weighs, before its characters and its parts. */
export function ownWeight(type: TypeInformation): number {
  return isText(type) ? STRING : weightOf(unwrap(type));
}

function valueReader(type: BareType, options: CsvReadingOptions, place: Place): ReadValue {
  const { shape } = type;
  if (isScalar(shape)) return scalarReader(type, shape, options, place);
  if (isCollection(shape)) return listReader(type, shape, options);
  if (isComposite(shape)) return nestedReader(type, shape, options);
  switch (shape.kind) {
    case "GENERIC":
      return (text) => text;
    case "ANY_OF":
      return anyOfReader(type, shape, options, place);
    case "MAP":
    case "RECORD":
    case "EITHER":
    case "UNION":
      throw new TypeError(`A cell cannot hold ${type}`);
  }
}

function anyOfReader(type: BareType, shape: AnyOfShape, options: CsvReadingOptions, place: Place): ReadValue {
  const readers = shape.options.map((option) => partReader(option, options, place));
  return (text, habits) => {
    const mismatches = [];
    const before = weighed();
    for (const read of readers) {
      const value = read(text, habits, true);
      // A number with two readings is still a number, and no later option may take it.
      if (!(value instanceof Mismatch) || value instanceof Doubt) return value;
      mismatches.push(value);
      rewind(before);
    }
    return bestMismatch(mismatches, () => new Mismatch(String(type), show(text)));
  };
}

function listReader(type: BareType, shape: CollectionShape, options: CsvReadingOptions): ReadValue {
  const { arrayDelimiter = ";" } = options;
  const readEach = partReader(shape.element, options, "element");
  const readOnly = options.arrayDelimiter ? readEach : partReader(shape.element, options, "only element");
  return (text, habits) => {
    if (isBracketed(text)) {
      const advice =
        `a list has no brackets, and "${arrayDelimiter}" between its elements; see arrayDelimiter`;
      return new Mismatch(String(type), show(text), advice);
    }
    const elements: unknown[] = [];
    const read = text.includes(arrayDelimiter) ? readEach : readOnly;
    for (let start = text.trim() === "" ? Infinity : 0; start <= text.length;) {
      const found = text.indexOf(arrayDelimiter, start);
      const end = found < 0 ? text.length : found;
      const element = read(text.slice(start, end), habits, false);
      if (element instanceof Mismatch) return element.under(elements.length);
      elements.push(element);
      start = end + arrayDelimiter.length;
    }
    return collectionOf(shape, trimmed(elements));
  };
}

function nestedReader(type: BareType, shape: CompositeShape, options: CsvReadingOptions): ReadValue {
  const readers = shape.fields.map((field) => partReader(field.type, options, "cell"));
  const assemble = assembler(shape);
  return (text, habits) => {
    const parts = text.split(options.arrayDelimiter ?? ";", readers.length + 1);
    if (parts.length !== readers.length) {
      return new Mismatch(String(type), show(text), `it needs ${readers.length} parts; see arrayDelimiter`);
    }
    const values = parts.map((part, i) => readers[i](part, habits, false));
    const bad = values.findIndex((value) => value instanceof Mismatch);
    if (bad < 0) return assemble(values);
    return (values[bad] as Mismatch).under(shape.positional ? bad : shape.fields[bad].wireName);
  };
}
