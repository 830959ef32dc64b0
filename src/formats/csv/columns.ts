// Writes a file's dialect and columns into the kernel's memory.
import { encodeUtf8 } from "../../bytes/utf8.ts";
import {
  COLUMN_BYTES,
  COLUMN_CHOICES,
  COLUMN_EMPTY,
  COLUMN_LIMIT,
  COLUMN_PROVES,
  COLUMN_SCALE,
  COLUMN_SLOT,
  DECIMAL,
  IN_ANY_SPELLING,
  MARK,
  ORDER,
  ROW_COLUMN_COUNT,
  ROW_COLUMNS,
  ROW_COMMENT,
  ROW_DELIMITER,
  ROW_FIELDS,
  ROW_IS_UTF8,
  ROW_LEAST,
  ROW_MARK,
  ROW_MAY_LACK,
  ROW_MOST,
  ROW_NULL_FIRSTS,
  ROW_NULL_LENGTHS,
  ROW_NULLS,
  ROW_OPENINGS,
  ROW_QUOTE,
  ROW_TRIMS,
  ROW_UNPROVED,
  TIME,
} from "../../kernel/csv_layout.ts";
import { ABSENT, CHOICE, NULL, OPAQUE, RAW, SLOT_BYTES, TEXT } from "../../kernel/layout.ts";
import { doubles, words } from "../../kernel/memory.ts";
import { slotOf } from "../../kernel/slots.ts";
import { nodeOf, type Nodes, setWord, take, writeTable } from "../../kernel/table.ts";
import { isScalar } from "../../types/kinds.ts";
import type { Shape } from "../../types/shape.ts";
import { TypeInformation } from "../../types/type_information.ts";
import { unwrap } from "../../types/wrappers.ts";
import { NONE } from "./dialect.ts";
import type { FieldReader } from "./row_reader.ts";
import { NO_CELL, type Table } from "./table.ts";
import { TOTALS_OPENINGS } from "./totals.ts";

const AS_TEXT: Shape = { kind: "STRING" };
const ALWAYS_RAW: Shape = { kind: "VOID" };
/** A name that the plain decoder takes as it stands, and that the table can spell. */
const PLAIN_NAME = /^[^\s\0\p{Cs}](?:[^\0\ufeff\p{Cs}]*[^\s\0\p{Cs}])?$/u;

/** The shape whose slot the kernel writes for a field's usual cells. */
export function usualShape({ type, isText }: FieldReader): Shape {
  const { shape } = unwrap(type);
  if (isText || shape.kind === "BIG_DEC" || shape.kind === "DECIMAL") return AS_TEXT;
  if (shape.kind === "ENUM") return shape.names.every((name) => PLAIN_NAME.test(name)) ? shape : ALWAYS_RAW;
  return isScalar(shape) && shape.kind !== "LITERAL" ? shape : ALWAYS_RAW;
}

/** Returns what gives the address of the file's table, with its habits as they then are. */
export function columnsOf(table: Table): () => number {
  const { habits } = table;
  const write = (nodes: Nodes) => nodes.get(table) ?? nodes.set(table, writeRow(table, nodes)).get(table)!;
  return () => {
    const row = writeTable(columnsOf, write);
    if (!row) return 0;
    setWord(row + ROW_MARK, habits.mark);
    setWord(row + ROW_UNPROVED, (habits.mark === NONE ? MARK : 0) | (habits.order ? 0 : ORDER));
    return row;
  };
}

function writeRow({ dialect, layout }: Table, nodes: Nodes): number {
  const { least, most, rest } = layout;
  const [readers, positions] = rest ? [[rest], [0]] : [layout.readers, layout.positions];
  const width = positions.reduce((width, cell) => cell === NO_CELL ? width : Math.max(width, cell + 1), 0);
  // A record has a last column that no field reads.
  const count = rest ? 1 : width + 1;
  const row = take(ROW_COLUMNS + count * COLUMN_BYTES);
  const openings = (row + ROW_OPENINGS) / 4;
  if (layout.again) words.set(layout.again.openings, openings);
  for (const pair of TOTALS_OPENINGS) words[openings + pair.charCodeAt(0)] |= 1 << pair.charCodeAt(1);
  setWord(row + ROW_DELIMITER, dialect.delimiter);
  setWord(row + ROW_QUOTE, dialect.quote);
  setWord(row + ROW_COMMENT, dialect.comment);
  setWord(row + ROW_TRIMS, Number(dialect.trim));
  setWord(row + ROW_IS_UTF8, Number(dialect.encoding.name === "utf-8"));
  setWord(row + ROW_LEAST, least);
  setWord(row + ROW_MOST, most);
  setWord(row + ROW_FIELDS, rest ? 0 : readers.length);
  setWord(row + ROW_MAY_LACK, Number(positions.some((cell) => cell === NO_CELL || cell >= least)));
  setWord(row + ROW_COLUMN_COUNT, count);

  // The plain reader judges each cell that matches, so a zero in a null, which matches any byte, does no harm.
  const names = [...new Set(readers.flatMap((reader) => reader.nulls))];
  setWord(row + ROW_NULLS, nodeOf(new TypeInformation({ kind: "ENUM", names }), String, nodes));
  const spellings = names.map((name) => encodeUtf8(name));
  setWord(row + ROW_NULL_LENGTHS, spellings.reduce((bits, { length }) => bits | 1 << length, 0));
  setWord(row + ROW_NULL_FIRSTS, spellings.reduce((bits, [first]) => bits | 1 << first, 0));
  positions.forEach((cell, field) => {
    if (cell !== NO_CELL) writeColumn(row + ROW_COLUMNS + cell * COLUMN_BYTES, readers[field], field, nodes);
  });
  return row;
}

function writeColumn(column: number, reader: FieldReader, field: number, nodes: Nodes): void {
  const type = unwrap(reader.type);
  const { shape } = type;
  const [kind, limit = Infinity] = slotOf(usualShape(reader));
  setWord(column, shape.kind === "DATE" ? TIME : kind === TEXT && !reader.isText ? DECIMAL : kind);
  setWord(column + COLUMN_SLOT, field * SLOT_BYTES);
  doubles[(column + COLUMN_LIMIT) / 8] = shape.kind === "DECIMAL" ? shape.precision - shape.scale : limit;
  setWord(column + COLUMN_SCALE, shape.kind === "DECIMAL" ? shape.scale : -1);
  if (kind === CHOICE) setWord(column + COLUMN_CHOICES, nodeOf(type, String, nodes));

  const proves = (reader.hasNumbers ? MARK : 0) | (reader.hasDates ? ORDER : 0);
  setWord(column + COLUMN_PROVES, isScalar(shape) ? proves : proves | IN_ANY_SPELLING);
  for (const quoted of [0, 1]) {
    // An empty cell of parts may run a user's tests, which must wait for its row.
    const empty = kind === OPAQUE && !isScalar(shape) ? RAW : reader.readEmpty(quoted > 0);
    const marker = empty === null
      ? NULL
      : empty === undefined
      ? ABSENT
      : empty === "" && reader.isText
      ? 0
      : RAW;
    setWord(column + COLUMN_EMPTY + 4 * quoted, marker);
  }
}
