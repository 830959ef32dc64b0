// The plain decoder: a row's cells to a record.
import { COMMA, DOT, ZERO } from "../../bytes/ascii.ts";
import { collectionOf } from "../../types/collections.ts";
import { assembler } from "../../types/composite.ts";
import { isComposite, isScalar, TRAITS } from "../../types/kinds.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { CollectionShape, Shape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { weightOfContent } from "../../types/weights.ts";
import { optionalOf, refinerOf, unwrap } from "../../types/wrappers.ts";
import { ARRAY, charge, ELEMENT, ENTRY, OBJECT, SLOT, trimmed } from "../../weight.ts";
import { type Cells, ESCAPED, NOT_ASCII, QUOTED, SPAN } from "./cells.ts";
import type { Habits } from "./habits.ts";
import { type CsvReadingOptions, nullLiteralsOf, SQL_NULL } from "./options.ts";
import { type RecordForm, singlesIn } from "./record_form.ts";
import type { Table } from "./table.ts";
import {
  finisherOf,
  isNullable,
  isText,
  ownWeight,
  type ReadText,
  suspectsNull,
  textReader,
} from "./text_readers.ts";

/** Returns the record, or throws what is wrong with a cell. */
export type ReadRow = (cells: Cells, table: Table) => unknown;

/** A record of more fields than this is a hash table in V8. */
const MAX_LAID_OUT_FIELDS = 128;

/** Reads the cells of one field. */
export class FieldReader {
  readonly type: TypeInformation;
  readonly isText: boolean;
  /** Whether it is nullable or optional. */
  readonly takesNull: boolean;
  /** Whether a user's test or validator must see its values. */
  readonly isRefined: boolean;
  /** Whether its cells may show the decimal mark. */
  readonly hasNumbers: boolean;
  /** Whether they may show the order of a date. */
  readonly hasDates: boolean;
  readonly weight: number;
  /** The texts that are null or may have been meant so, and that the kernel therefore leaves. */
  readonly nulls: readonly string[];
  /** Gives what `readBare` has read its default, or its tests. */
  readonly finish: (value: unknown) => unknown;
  readonly #isScalar: boolean;
  readonly #readText: ReadText;

  constructor(type: TypeInformation, options: CsvReadingOptions) {
    const { shape } = unwrap(type);
    const singles = singlesIn(type)!.map((single) => single.shape);
    this.type = type;
    this.isText = isText(type);
    this.takesNull = isNullable(type) || optionalOf(type) !== undefined;
    this.isRefined = refinerOf(type) !== undefined;
    this.hasNumbers = singles.some(isNumber);
    this.hasDates = singles.some((single) => TRAITS[single.kind].time && !isNumber(single));
    this.weight = ownWeight(type);
    this.nulls = suspectsNull(type, options) ? [SQL_NULL] : nullLiteralsOf(options).filter(Boolean);
    this.finish = finisherOf(type);
    this.#isScalar = isScalar(shape);
    this.#readText = textReader(type, options, "cell");
  }

  /** Returns the value, `undefined` if it is absent, or a {@link Mismatch}. */
  read(cells: Cells, cell: number, habits: Habits): unknown {
    const value = this.readBare(cells, cell, habits);
    return value === undefined || this.isRefined ? this.finish(value) : value;
  }

  readBare(cells: Cells, cell: number, habits: Habits): unknown {
    if (cell >= cells.count) return;
    const { spans } = cells;
    if (this.isText) charge(spans[cell * SPAN + 1] - spans[cell * SPAN]);
    const value = this.#readCell(cells, cell, spans[cell * SPAN + 2], habits);
    if (!this.isText) charge(weightOfContent(value));
    return value;
  }

  /** What an empty cell gives, with quotes or without. The file's habits have no say in that. */
  readEmpty(quoted: boolean): unknown {
    return this.#readText("", undefined!, quoted);
  }

  /** Rules out the cells that cannot show a decimal mark or an order: whole numbers and ISO dates. */
  mayProve({ spans, buffer: { bytes } }: Cells, cell: number, marks: boolean, orders: boolean): boolean {
    marks &&= this.hasNumbers;
    orders &&= this.hasDates;
    const start = spans[cell * SPAN];
    const end = spans[cell * SPAN + 1];
    if (!(marks || orders) || start === end) return false;
    if (!this.#isScalar || spans[cell * SPAN + 2] & NOT_ASCII) return true;
    let i = start;
    if (marks) {
      while (i < end && bytes[i] !== DOT && bytes[i] !== COMMA) i++;
      return i < end;
    }
    while (i < end && (bytes[i] - ZERO) >>> 0 <= 9) i++;
    return i - start !== 4;
  }

  #readCell(cells: Cells, cell: number, flags: number, habits: Habits): unknown {
    const quoted = (flags & QUOTED) !== 0;
    const escaped = (flags & ESCAPED) !== 0;
    // With escapes, `\N` is null before it is an escaped N, and `\\N` is text.
    if (escaped && !quoted && this.nulls.includes(cells.rawText(cell))) {
      return this.#readText(cells.rawText(cell), habits, false);
    }
    const text = cells.text(cell);
    if (flags & NOT_ASCII && !quoted && !escaped && text.includes("\ufeff")) {
      const advice = "it holds a byte-order mark, as where files were joined with no line break";
      return new Mismatch(String(this.type), show(text), advice);
    }
    return this.#readText(text, habits, quoted || escaped);
  }
}

function isNumber(shape: Shape): boolean {
  return shape.kind === "LITERAL" ? typeof shape.value === "number" : TRAITS[shape.kind].number !== undefined;
}

/** What a record of these fields weighs, before the characters and the parts of its values. */
function weightOfRow(readers: readonly FieldReader[]): number {
  const place = readers.length > MAX_LAID_OUT_FIELDS ? ENTRY : SLOT;
  return readers.reduce((sum, reader) => sum + place + reader.weight, OBJECT);
}

export function plainReader(
  { fields, positional, shape }: RecordForm,
  readers: readonly FieldReader[],
): ReadRow {
  const assemble = shape && isComposite(shape) ? assembler(shape) : ([value]: unknown[]) => value;
  const weight = weightOfRow(readers);
  return (cells, table) => {
    const { habits, layout: { positions } } = table;
    charge(weight);
    const values = new Array(readers.length);
    for (let i = 0; i < readers.length; i++) {
      const value = values[i] = readers[i].read(cells, positions[i], habits);
      if (typeof value === "object" && value instanceof Mismatch) {
        table.refuse(shape ? value.under(positional ? i : fields[i].wireName) : value);
      }
    }
    return assemble(values);
  };
}

/** For a record that is a list of all the cells. `rest` reads those that no field does. */
export function listReader(
  shape: CollectionShape,
  readers: readonly FieldReader[],
  rest?: FieldReader,
): ReadRow {
  return (cells, table) => {
    const values = [];
    const count = rest ? cells.count : Math.min(cells.count, readers.length);
    charge(ARRAY + count * (ELEMENT + (rest?.weight ?? 0)));
    for (let i = 0; i < count; i++) {
      const value = (readers[i] ?? rest).read(cells, i, table.habits);
      if (typeof value === "object" && value instanceof Mismatch) table.refuse(value.under(i));
      values.push(value);
    }
    return collectionOf(shape, trimmed(values));
  };
}
