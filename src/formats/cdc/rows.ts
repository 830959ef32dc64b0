// A table's row from its columns, however the sender spells each of them.
import { DeserializationError } from "../../errors.ts";
import { OPEN_BRACKET, QUOTE } from "../../bytes/ascii.ts";
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { absentValue } from "../../types/check.ts";
import { collectionOf } from "../../types/collections.ts";
import { assembler, setOwn } from "../../types/composite.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { perType, unwrap } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import type { Cursor, Read } from "../json/cursor.ts";
import { readElements } from "../json/generic.ts";
import { readerOf } from "../json/plain.ts";
import { takeNull } from "../json/scalars.ts";
import { JsonDeserializationSchema } from "../json/schema.ts";
import type { Envelope } from "../json/envelope.ts";

/** Reads the value at the cursor, given what the message says about its column. */
export type ReadColumn<Hint> = (cursor: Cursor, hint: Hint) => unknown;

/** How a sender spells the values of a scalar type. `GENERIC` counts as one. */
export type Spelling<Hint> = (type: TypeInformation) => ReadColumn<Hint>;

/** Reads a row, or throws what is wrong with it. `hintFor` is asked about each column that is read. */
export type ReadRow<Hint> = (row: Envelope, hintFor: (column: string) => Hint, advice?: string) => unknown;

export function rowReader<Hint>(type: TypeInformation, spelling: Spelling<Hint>): ReadRow<Hint> {
  const readers = columnReaders(spelling);
  const readColumn = (row: Envelope, name: string, read: ReadColumn<Hint>, hint: Hint): unknown => {
    row.cursor.at = row.members.get(name)!;
    const value = read(row.cursor, hint);
    return value instanceof Mismatch ? value.under(name) : value;
  };

  const { shape } = unwrap(type);
  if (shape.kind === "GENERIC") {
    const read = readers(Types.GENERIC);
    return (row, hintFor) => {
      const record = {};
      for (const name of row.members.keys()) {
        const value = readColumn(row, name, read, hintFor(name));
        if (value instanceof Mismatch) throw row.error(value);
        setOwn(record, name, value);
      }
      return record;
    };
  }

  if (!("fields" in shape) || shape.positional) {
    throw new TypeError(
      `A table's row needs a type with named fields, such as POJO or ROW_NAMED; got ${type}`,
    );
  }
  const assemble = assembler(shape);
  const columns = shape.fields.map((field) => ({ field, read: readers(field.type) }));
  return (row, hintFor, advice) =>
    assemble(columns.map(({ field, read }) => {
      const { name } = field;
      const value = row.members.has(name) ? readColumn(row, name, read, hintFor(name)) : absentValue(field);
      if (!(value instanceof Mismatch)) return value;
      if (advice && !row.seek(name)) row.lacks(name, String(field.type), advice);
      throw row.error(value);
    }));
}

function columnReaders<Hint>(spelling: Spelling<Hint>): (type: TypeInformation) => ReadColumn<Hint> {
  const readers = perType<Cursor, Hint, unknown>((type): ReadColumn<Hint> => {
    const { shape } = type;
    if (shape.kind === "NULLABLE") {
      const read = readers(shape.inner);
      const holdsDates = /DATE|INSTANT/.test(kindOf(shape.inner));
      return (cursor, hint) =>
        takeNull(cursor) || (holdsDates && takeZeroDate(cursor)) ? null : read(cursor, hint);
    }
    if (shape.kind === "BOOLEAN") return booleanReader(spelling(type));
    if ("element" in shape) {
      const read = readers(shape.element);
      const readOther = documentReader(type);
      return (cursor, hint) => {
        if (cursor.bytes[cursor.at] !== OPEN_BRACKET) return readOther(cursor);
        const elements = readElements(cursor, () => read(cursor, hint));
        return elements instanceof Mismatch ? elements : collectionOf(shape, elements);
      };
    }
    const isDocument = "fields" in shape || /^(MAP|UNION|EITHER)$/.test(shape.kind);
    return isDocument ? documentReader(type) : spelling(type);
  });
  return readers;
}

/** A `LAZY` type stays closed, since it may not be initialised yet. */
function kindOf({ shape }: TypeInformation): string {
  return "inner" in shape ? kindOf(shape.inner) : shape.kind;
}

const ZERO_DATE = /^0000-00-00( 00:00:00(\.0+)?)?$/;

/** Passes MySQL's way of saying that there is no date, if it is next. */
function takeZeroDate(cursor: Cursor): boolean {
  const start = cursor.at;
  if (cursor.bytes[start] === QUOTE && ZERO_DATE.test(cursor.string())) return true;
  cursor.at = start;
  return false;
}

/** MySQL's BOOLEAN is a TINYINT, so it comes as 0 or 1. */
function booleanReader<Hint>(read: ReadColumn<Hint>): ReadColumn<Hint> {
  const readUntyped = readerOf(Types.GENERIC);
  return (cursor, hint) => {
    const start = cursor.at;
    const sent = readUntyped(cursor);
    if (sent === 0 || sent === "0" || sent === 1 || sent === "1") return Number(sent) === 1;
    cursor.at = start;
    return read(cursor, hint);
  };
}

/** Reads a JSON column, which Debezium and Canal send as text. */
function documentReader(type: TypeInformation): Read {
  const readInline = readerOf(type);
  const schema = new JsonDeserializationSchema(type);
  return (cursor) => {
    if (cursor.bytes[cursor.at] !== QUOTE) return readInline(cursor);
    const text = cursor.string();
    let problem;
    try {
      const document = text.isWellFormed() ? schema.deserialize(encodeUtf8(text)) : null;
      if (document !== null) return document;
    } catch (error) {
      if (!(error instanceof DeserializationError) || error.code === "too_large") throw error;
      problem = `in that text, ${error.reason}`;
    }
    return new Mismatch(String(type), JSON.stringify(text), problem);
  };
}
