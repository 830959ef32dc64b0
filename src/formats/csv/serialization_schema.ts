import type { FrameWriter, Framing } from "../../framing/framer.ts";
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { recordTypeOf } from "../../schema/record_type.ts";
import type { SerializationSchema } from "../../schema/serialization_schema.ts";
import { fieldGetters } from "../../types/composite.ts";
import { restGetter } from "../../types/fields.ts";
import { isComposite } from "../../types/kinds.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import { Row } from "../../types/row.ts";
import { Tuple } from "../../types/tuple.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { Types } from "../../types/types.ts";
import { optionalOf, unwrap, validatorOf } from "../../types/wrappers.ts";
import { reshapes } from "../../validators/transforms.ts";
import { checkToWrite } from "../../validators/writing.ts";
import { CellWriter, refuse } from "./cell_writer.ts";
import { simplify } from "./field_names.ts";
import { checkCsvOptions, type CsvOptions, demand, titleOf } from "./options.ts";
import { formOf, type RecordForm } from "./record_form.ts";
import { isNullable } from "./text_readers.ts";
import { holdsList, withCellTypes } from "./validator_form.ts";

/** Options for {@link CsvSerializationSchema}. */
export interface CsvSerializationOptions extends CsvOptions {
  /**
   * Whether text that a spreadsheet would run as a formula gets a leading apostrophe. The default is true. A
   * function decides for each such text.
   */
  readonly escapeFormulas?: boolean | ((text: string) => boolean);
  /** What ends a row. The default is CRLF, as in RFC 4180. */
  readonly newline?: "\r\n" | "\n";
  /** Whether a byte-order mark comes first, which is how Excel knows UTF-8. The default is false. */
  readonly bom?: boolean;
}

/** A record as cells: in the columns' order, or by name where the columns are not known ahead. */
type Cells = string[] | Map<string, string>;
/** Whether a reader would take a cell for one of the header's. */
type IsTitle = (cell: string) => boolean;

/**
 * Writes each record as one row of CSV, in UTF-8. Its `framing` adds the header and the line ends. Where the
 * type does not say what the columns are, the `columns` option does, or else each stream's first record.
 */
export class CsvSerializationSchema<T> implements SerializationSchema<T> {
  /** The header, and then a row a line. */
  readonly framing: Framing = {
    createFramer() {
      throw new TypeError("This framing only writes: read with a CsvDeserializationSchema and its own");
    },
    createWriter: () => this.#createWriter(),
  };
  readonly #options: CsvSerializationOptions;
  readonly #writer: CellWriter;
  readonly #columns?: readonly string[];
  readonly #header: boolean;
  /** The name in the data of each field that the type knows. */
  readonly #wireNames: ReadonlyMap<string, string>;
  /** What a reader makes of a row of empty cells. Where it is `"text"`, they need quotes to be a record. */
  readonly #emptyRow: "nulls" | "text" | "gap";
  readonly #isTitle: IsTitle;
  readonly #cellsOf: (record: unknown) => Cells;
  /** The cells behind each message that has columns of its own, for a stream to put in its order. */
  readonly #namedCells = new WeakMap<Uint8Array, Map<string, string>>();

  /** Throws a TypeError for a type that CSV cannot hold, such as one with a map or with a list of lists. */
  constructor(type: TypeLike<T>, options: CsvSerializationOptions = {}) {
    checkCsvOptions(options);
    demand(/^\r?\n$/.test(options.newline ?? "\n"), 'newline must be "\\r\\n" or "\\n"');
    const produced = recordTypeOf(type);
    const form = formOf(produced);
    const { shape } = unwrap(produced);
    const known = !form.rest && !(shape.kind === "GENERIC" && reshapes(validatorOf(produced)));
    this.#options = options;
    this.#columns = options.columns ?? (known ? form.fields.map((field) => field.name) : undefined);
    this.#header = options.header ?? (!form.positional || options.columns !== undefined);
    this.#wireNames = new Map(form.fields.map(({ name, wireName }) => [name, wireName]));
    this.#isTitle = this.#titleTest(this.#columns);
    const takesNulls = [...form.fields.map((field) => field.type), form.rest ?? Types.VOID]
      .map((each) => withCellTypes(each)).every((each) => isNullable(each) || optionalOf(each));
    this.#emptyRow = takesNulls ? "nulls" : options.quote === false ? "gap" : "text";
    this.#writer = new CellWriter(options, options.escapeFormulas ?? true, {
      named: this.#header && form.fields.length > 0 && !form.positional,
      oneColumn: this.#columns?.length === 1,
    });
    this.#cellsOf = shape.kind === "GENERIC"
      ? this.#untypedCells(produced, form)
      : this.#typedCells(produced, form);
  }

  /**
   * The record's row, with no line end. Where only the record says what its columns are, a header comes
   * before it. Throws a TypeError if the record does not fit the type.
   */
  serialize(element: T): Uint8Array {
    const cells = this.#cellsOf(element);
    if (Array.isArray(cells)) return encodeUtf8(this.#row(cells, this.#isTitle));
    const columns = [...cells.keys()];
    const message = encodeUtf8(
      this.#headerLine(columns) + this.#row([...cells.values()], this.#titleTest(columns)),
    );
    this.#namedCells.set(message, cells);
    return message;
  }

  #typedCells(type: TypeInformation, { fields, positional, rest, shape }: RecordForm): (r: unknown) => Cells {
    const writeRest = rest && this.#writer.of(rest);
    if (writeRest && positional) {
      return (record) => {
        const cells = Array.from(checkRow(type, record) as unknown[], writeRest);
        return cells.length > 1 || cells[0] ? cells : refuse("a list that is more than a blank line", "");
      };
    }
    const composite = shape && isComposite(shape) ? shape : undefined;
    const getters = composite ? fieldGetters(composite) : [(record: unknown) => record];
    const writers = fields.map((field, i) => {
      const write = this.#writer.of(field.type);
      return (record: unknown) => write(getters[i](record));
    });
    const check = (record: unknown) => shape ? checkRow(type, record) : checkToWrite(type, record);
    const columns = this.#columns;
    const positionOf = (column: string) => {
      const position = fields.findIndex(({ name }) => name === column);
      return position < 0 ? fields.findIndex(({ wireName }) => wireName === column) : position;
    };
    if (writeRest) {
      const getRest = restGetter(composite!);
      const names = columns?.map((column) => fields[positionOf(column)]?.name ?? column);
      return (record) => {
        const checked = check(record);
        const cells = new Map(fields.map(({ name }, i) => [name, writers[i](checked)]));
        for (const [name, value] of getRest(checked)) cells.set(name, writeRest(value));
        return names?.map((name) => cells.get(name) ?? "") ?? cells;
      };
    }
    demand(!positional || columns!.length === fields.length, `columns must name all ${fields.length} fields`);
    const chosen = positional ? writers : columns!.map((column) => {
      demand(positionOf(column) >= 0, `columns names ${column}, which is no field`);
      return writers[positionOf(column)];
    });
    return (record) => {
      const checked = check(record);
      return chosen.map((write) => write(checked));
    };
  }

  #untypedCells(type: TypeInformation, { fields }: RecordForm): (record: unknown) => Cells {
    const writeAny = this.#writer.of(Types.GENERIC);
    const lists = fields.filter(({ type }) => holdsList(type));
    const writeList = this.#writer.of(Types.LIST(Types.GENERIC));
    const listNames = new Set(lists.map((field) => field.name));
    const write = (name: string, value: unknown) =>
      listNames.has(name) && Array.isArray(value) ? writeList(value) : writeAny(value);
    return (record) => {
      const values = namedValues(checkToWrite(type, record));
      if (Array.isArray(values)) return values.map(writeAny);
      if (this.#columns) return this.#columns.map((name) => write(name, values.get(name)));
      return new Map(Array.from(values, ([name, value]) => [name, write(name, value)]));
    };
  }

  /** A row that a reader would pass over, or take for the header again, gets quotes. */
  #row(cells: string[], isTitle: IsTitle): string {
    const writer = this.#writer;
    if (this.#emptyRow !== "nulls" && cells.every((cell) => cell === "")) {
      if (this.#emptyRow === "gap" && this.#header) refuse("a row that is not empty", "", "set quote");
      cells = cells.map((cell) => writer.quoted(cell));
    } else if (cells[0] && isTitle(cells[0])) {
      cells = cells.with(0, writer.quoted(cells[0]));
    }
    return cells.join(writer.delimiter);
  }

  #titleOf(column: string): string {
    return titleOf(column, this.#options, this.#wireNames.get(column));
  }

  #titleTest(columns: Iterable<string> = []): IsTitle {
    const titles = this.#header ? Array.from(columns, (column) => this.#titleOf(column)) : [];
    const initials = new Set(titles.map((title) => title.charCodeAt(0) | 0x20));
    const known = new Set(titles.map(simplify));
    return (cell) => initials.has(cell.charCodeAt(0) | 0x20) && known.has(simplify(cell));
  }

  #headerLine(columns?: readonly string[]): string {
    if (!this.#header || !columns) return "";
    const titles = columns.map((column) => this.#writer.title(this.#titleOf(column), columns.length === 1));
    return titles.join(this.#writer.delimiter) + (this.#options.newline ?? "\r\n");
  }

  #createWriter(): FrameWriter {
    const newline = encodeUtf8(this.#options.newline ?? "\r\n");
    let columns = this.#columns && new Set(this.#columns);
    let isTitle: IsTitle | undefined;
    let opened = false;
    const open = (): Uint8Array[] => {
      if (opened) return [];
      opened = true;
      const text = (this.#options.bom ? "\ufeff" : "") +
        this.#headerLine(this.#columns ?? (columns && [...columns]));
      return text ? [encodeUtf8(text)] : [];
    };
    return {
      write: (message) => {
        const cells = this.#namedCells.get(message);
        if (cells) {
          columns ??= new Set(cells.keys());
          message = encodeUtf8(this.#row(inOrder(cells, columns), isTitle ??= this.#titleTest(columns)));
        }
        return [...open(), message, newline.slice()];
      },
      end: open,
    };
  }
}

function checkRow(type: TypeInformation, record: unknown): unknown {
  if (record === null) throw new Mismatch("a record that a row can hold", "null").toTypeError();
  return checkToWrite(type, record);
}

/** An untyped record's values, by name if they have names. */
function namedValues(record: unknown): unknown[] | Map<string, unknown> {
  if (Array.isArray(record) || record instanceof Tuple || record instanceof Set) return [...record];
  if (record instanceof Map) return new Map(Array.from(record, ([name, value]) => [String(name), value]));
  if (typeof record !== "object" || record === null || record instanceof Uint8Array) return [record];
  const toJson = (record as { toJSON?: () => unknown }).toJSON;
  const plain = record instanceof Row ? record.toObject() : toJson ? toJson.call(record) : record;
  return Object(plain) === plain ? new Map(Object.entries(plain)) : [plain];
}

function inOrder(cells: Map<string, string>, columns: Set<string>): string[] {
  for (const [name, cell] of cells) {
    if (columns.has(name) || cell === "") continue;
    throw new TypeError(
      `Cannot serialize: the first record had no field ${show(name)}, so it has no column; set columns`,
    );
  }
  return Array.from(columns, (name) => cells.get(name) ?? "");
}
