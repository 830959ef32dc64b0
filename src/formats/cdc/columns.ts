// A column's value, however the sender spells it.
import { OPEN_BRACKET, QUOTE } from "../../bytes/ascii.ts";
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { DeserializationError } from "../../errors.ts";
import { bestMismatch } from "../../types/choices.ts";
import { collectionOf } from "../../types/collections.ts";
import { textParser } from "../../types/from_text.ts";
import { isCollection, isComposite, isScalar, TRAITS } from "../../types/kinds.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import { perType } from "../../types/per_type.ts";
import type { CollectionShape, DataType } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { weightOf, weightOfContent } from "../../types/weights.ts";
import { findWrapper, unwrap } from "../../types/wrappers.ts";
import { ARRAY, charge, rewind, weighed } from "../../weight.ts";
import type { Cursor, Read } from "../json/cursor.ts";
import { readElements, readGeneric } from "../json/generic.ts";
import { readerOf } from "../json/plain.ts";
import { takeNull } from "../json/scalars.ts";
import { JsonDeserializationSchema } from "../json/schema.ts";

/** Reads the value at the cursor, given what the message says about its column. */
export type ReadColumn<Hint> = (cursor: Cursor, hint: Hint) => unknown;

/** How one sender spells its columns. */
export interface Spelling<Hint> {
  /** Returns the reader of a scalar type. `GENERIC` counts as one. */
  scalar(type: DataType): ReadColumn<Hint>;
  /** The JSON that a column's text stands for, where that is not the text itself. */
  document?(text: string, hint: Hint): string | Mismatch;
}

/** A good value with two readings, which an option must settle. Setting such messages aside would lose them all. */
export class Unsettled extends Mismatch {
  override toError(): DeserializationError {
    const { reason, path } = super.toError();
    return new DeserializationError("unsupported", reason, { path });
  }
}

export function columnReaders<Hint>(spelling: Spelling<Hint>): (type: TypeInformation) => ReadColumn<Hint> {
  const readers = perType<Cursor, Hint>((type): ReadColumn<Hint> => {
    const { shape } = type;
    if (isScalar(shape)) return weighing(type, spelling.scalar(type));
    if (isCollection(shape)) return listReader(shape, readers(shape.element), documentReader(type, spelling));
    if (isComposite(shape)) return documentReader(type, spelling);
    switch (shape.kind) {
      case "GENERIC":
        return weighing(type, spelling.scalar(type));
      case "NULLABLE":
        return nullableReader(shape.inner, readers(shape.inner));
      case "ANY_OF":
        return anyOfReader(type, shape.options.map(readers));
      case "MAP":
      case "RECORD":
      case "UNION":
      case "EITHER":
        return documentReader(type, spelling);
    }
  });
  return readers;
}

/** Charges a value that the sender's own reader made. JSON's readers charge by themselves. */
function weighing<Hint>(type: TypeInformation, read: ReadColumn<Hint>): ReadColumn<Hint> {
  const weight = weightOf(type);
  return (cursor, hint) => {
    const before = weighed();
    const value = read(cursor, hint);
    if (weighed() === before) charge(weight + weightOfContent(value));
    return value;
  };
}

function isBoolean({ shape }: DataType): boolean {
  return shape.kind === "BOOLEAN" || (shape.kind === "LITERAL" && typeof shape.value === "boolean");
}

/** The parser of a scalar's text. MySQL's BOOLEAN is a TINYINT, so it comes as 0 or 1. */
export function scalarParser(type: DataType): ((text: string) => unknown) | undefined {
  const parse = textParser(type);
  if (!parse || !isBoolean(type)) return parse;
  return (text) => parse(text === "0" ? "false" : text === "1" ? "true" : text);
}

/** JSON's reader of a scalar, which also takes 0 and 1 for a boolean. */
export function plainReader(type: DataType): Read {
  const read = readerOf(type);
  if (!isBoolean(type)) return read;
  const parse = scalarParser(type)!;
  return (cursor) => {
    const start = cursor.at;
    const sent = readGeneric(cursor);
    if (sent === 0 || sent === "0" || sent === 1 || sent === "1") return parse(String(sent));
    cursor.at = start;
    return read(cursor);
  };
}

const ZERO_DATE = /^0000-00-00( 00:00:00(\.0+)?)?$/;

/** A zero date is MySQL's way of saying that there is none. */
function nullableReader<Hint>(inner: TypeInformation, read: ReadColumn<Hint>): ReadColumn<Hint> {
  // A `LAZY` type stays closed, since it may not be initialised yet.
  const isTime = !findWrapper(inner, "LAZY") && TRAITS[unwrap(inner).shape.kind].time;
  return (cursor, hint) => {
    const start = cursor.at;
    if (takeNull(cursor) || (isTime && cursor.bytes[start] === QUOTE && ZERO_DATE.test(cursor.string()))) {
      return null;
    }
    cursor.at = start;
    return read(cursor, hint);
  };
}

function listReader<Hint>(
  shape: CollectionShape,
  read: ReadColumn<Hint>,
  readOther: ReadColumn<Hint>,
): ReadColumn<Hint> {
  // `readElements` charges the array, which is all there is to a list.
  const weight = weightOf({ shape }) - ARRAY;
  return (cursor, hint) => {
    if (cursor.bytes[cursor.at] !== OPEN_BRACKET) return readOther(cursor, hint);
    charge(weight);
    const elements = readElements(cursor, () => read(cursor, hint));
    return elements instanceof Mismatch ? elements : collectionOf(shape, elements);
  };
}

/** The depth of the elements of an array column. Whatever lies deeper is plain JSON. */
const ELEMENT_DEPTH = 2;

function anyOfReader<Hint>(type: TypeInformation, options: ReadColumn<Hint>[]): ReadColumn<Hint> {
  const readJson = readerOf(type);
  return (cursor, hint) => {
    if (cursor.depth > ELEMENT_DEPTH) return readJson(cursor);
    const start = cursor.at;
    const fromStart = () => (cursor.at = start, cursor);
    return firstThatFits(options, (read) => read(fromStart(), hint), () => fromStart().mismatch(type));
  };
}

/** What `attempt` gives for the first option that fits. A value with two readings fits no later one either. */
export function firstThatFits<Option>(
  options: Option[],
  attempt: (option: Option) => unknown,
  whole: () => Mismatch,
): unknown {
  const before = weighed();
  const mismatches = [];
  for (const option of options) {
    const value = attempt(option);
    if (!(value instanceof Mismatch) || value instanceof Unsettled) return value;
    mismatches.push(value);
    rewind(before);
  }
  return bestMismatch(mismatches, whole);
}

/** Reads a JSON column, which Debezium and Canal send as text. */
function documentReader<Hint>(type: TypeInformation, spelling: Spelling<Hint>): ReadColumn<Hint> {
  const readInline = readerOf(type);
  const schema = new JsonDeserializationSchema(type);
  return (cursor, hint) => {
    if (cursor.bytes[cursor.at] !== QUOTE) return readInline(cursor);
    const sent = cursor.string();
    const text = spelling.document?.(sent, hint) ?? sent;
    if (text instanceof Mismatch) return text;
    let problem;
    try {
      const document = text.isWellFormed() ? schema.deserialize(encodeUtf8(text)) : null;
      if (document !== null) return document;
    } catch (error) {
      const isBad = error instanceof DeserializationError &&
        (error.code === "malformed" || error.code === "invalid");
      if (!isBad) throw error;
      problem = `in that text, ${error.reason}`;
    }
    return new Mismatch(String(type), show(text), problem);
  };
}
