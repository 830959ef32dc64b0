// A table's row from its columns.
import { absentValue } from "../../types/check.ts";
import { tagOf, variantFor } from "../../types/choices.ts";
import { assembler } from "../../types/composite.ts";
import { restTaker } from "../../types/fields.ts";
import { OpenObject } from "../../types/keyed.ts";
import { isCollection, isComposite, isScalar } from "../../types/kinds.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { perType } from "../../types/per_type.ts";
import type { CompositeShape, Field, Literal, UnionShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { weightOf } from "../../types/weights.ts";
import { charge, ELEMENT, ENTRY, OBJECT, SLOT } from "../../weight.ts";
import type { Envelope } from "../json/envelope.ts";
import { columnReaders, firstThatFits, type ReadColumn, type Spelling } from "./columns.ts";

/** What a message says about one of its rows. */
export interface RowNotes<Hint> {
  /** It is asked about each column that is read. */
  hintFor(column: string): Hint;
  /** What to say of a column that is missing or null, and must not be. */
  readonly advice?: string;
  /** Why a column that is missing must not take its default, if it must not. */
  refuseAbsent?(field: Field): Mismatch | undefined;
}

/** Gives the row's value, or a mismatch. */
type ReadRow<Hint> = (row: Envelope, notes: RowNotes<Hint>) => unknown;
type Columns<Hint> = (type: TypeInformation) => ReadColumn<Hint>;

/** The change that will hold a row. */
const CHANGE = ELEMENT + OBJECT + 5 * SLOT;

/** Returns what reads a row, or throws what is wrong with it. */
export function rowReader<Hint>(type: TypeInformation, spelling: Spelling<Hint>): ReadRow<Hint> {
  const columns = columnReaders(spelling);
  const rows = perType<Envelope, RowNotes<Hint>>((each): ReadRow<Hint> => {
    const { shape } = each;
    if (isScalar(shape) || isCollection(shape)) return noRow(each);
    if (isComposite(shape)) return shape.positional ? noRow(each) : fieldsReader(each, columns);
    switch (shape.kind) {
      case "GENERIC":
        return anyColumnsReader(columns(each));
      case "RECORD":
        return anyColumnsReader(columns(shape.value));
      case "NULLABLE":
        return rows(shape.inner);
      case "UNION":
        return variantReader(shape, columns);
      case "ANY_OF": {
        const options = shape.options.map(rows);
        return (row, notes) =>
          firstThatFits(options, (read) => read(row, notes), () => new Mismatch(String(each), "a row"));
      }
      case "MAP":
      case "EITHER":
        return noRow(each);
    }
  });
  const read = rows(type);
  return (row, notes) => {
    charge(CHANGE);
    const value = read(row, notes);
    if (value instanceof Mismatch) throw row.error(value);
    return value;
  };
}

function noRow(type: TypeInformation): never {
  throw new TypeError(`A table's row needs a type with named fields, such as POJO or ROW_NAMED; got ${type}`);
}

function readColumn<Hint>(
  row: Envelope,
  name: string,
  read: ReadColumn<Hint>,
  notes: RowNotes<Hint>,
): unknown {
  row.cursor.at = row.members.get(name)!;
  return read(row.cursor, notes.hintFor(name));
}

function anyColumnsReader<Hint>(read: ReadColumn<Hint>): ReadRow<Hint> {
  return (row, notes) => {
    const record = new OpenObject();
    for (const name of row.members.keys()) {
      const value = readColumn(row, name, read, notes);
      if (value instanceof Mismatch) return value.under(name);
      record.put(name, value);
    }
    return record.fields;
  };
}

/** A variant's `tag` has been read already. */
function fieldsReader<Hint>(type: TypeInformation, columns: Columns<Hint>, tag?: Literal): ReadRow<Hint> {
  const shape = type.shape as CompositeShape;
  const { fields } = shape;
  const readers = fields.map((field, i) => i === 0 && tag !== undefined ? () => tag : columns(field.type));
  const assemble = assembler(shape);
  const takeRest = shape.rest && restReader(shape, columns(Types.GENERIC));
  const weight = weightOf(type);
  return (row, notes) => {
    charge(weight);
    const values = new Array(fields.length);
    for (let i = 0; i < fields.length; i++) {
      const field = fields[i];
      const name = field.wireName;
      const isThere = row.members.has(name);
      const refusal = !isThere && notes.refuseAbsent?.(field);
      if (refusal) return refusal.under(name);
      const value = values[i] = isThere ? readColumn(row, name, readers[i], notes) : absentValue(field);
      if (!(value instanceof Mismatch)) continue;
      if (!notes.advice || row.seek(name)) return isThere ? value.under(name) : value;
      return new Mismatch(String(field.type), isThere ? "null" : "nothing", notes.advice).under(name);
    }
    const record = assemble(values);
    return takeRest?.(record, row, notes) ?? record;
  };
}

/** Returns what keeps or refuses the columns that a POJO does not name. */
function restReader<Hint>(shape: CompositeShape, read: ReadColumn<Hint>) {
  const named = new Set(shape.fields.map((field) => field.wireName));
  const take = restTaker(shape);
  return (record: unknown, row: Envelope, notes: RowNotes<Hint>): Mismatch | undefined => {
    for (const name of row.members.keys()) {
      if (named.has(name)) continue;
      charge(ENTRY);
      const mismatch = take(
        record,
        name,
        shape.rest === "keep" ? readColumn(row, name, read, notes) : undefined,
      );
      if (mismatch) return mismatch;
    }
  };
}

function variantReader<Hint>(shape: UnionShape, columns: Columns<Hint>): ReadRow<Hint> {
  const { wireTag } = shape;
  const variants = Object.values(shape.variants);
  const readers = new Map(
    variants.map((variant) => [variant, fieldsReader(variant, columns, tagOf(variant))]),
  );
  // A sender may spell a number or a boolean as text, so each tag is tried as the column that it is.
  const tags = [...shape.byTag.keys()].map((tag) => columns(Types.LITERAL(tag)));
  tags.push(columns(Types.GENERIC));
  return (row, notes) => {
    let tag;
    for (const read of row.members.has(wireTag) ? tags : []) {
      tag = readColumn(row, wireTag, read, notes);
      if (!(tag instanceof Mismatch)) break;
    }
    const variant = tag instanceof Mismatch ? tag.under(wireTag) : variantFor(shape, tag);
    return variant instanceof Mismatch ? variant : readers.get(variant)!(row, notes);
  };
}
