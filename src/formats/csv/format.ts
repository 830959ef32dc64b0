// What one schema knows ahead of any stream.
import { DeserializationError } from "../../errors.ts";
import type { Assemble } from "../../kernel/assembler.ts";
import { fieldOf } from "../../types/fields.ts";
import { isCollection, isComposite } from "../../types/kinds.ts";
import { formatPath, orThrow, show } from "../../types/mismatch.ts";
import type { CompositeShape, Field } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { optionalOf, refinerOf, unwrap } from "../../types/wrappers.ts";
import { partToDecode, typeToDecode } from "../../validators/reading.ts";
import type { Cells } from "./cells.ts";
import { Encoding } from "./encoding.ts";
import { FieldNames } from "./field_names.ts";
import { HeaderAgain } from "./header_again.ts";
import { checkCsvOptions, type CsvReadingOptions, demand } from "./options.ts";
import { formOf, type RecordForm } from "./record_form.ts";
import { cellsAssembler, rowAssembler } from "./row_assembler.ts";
import { FieldReader, listReader, plainReader, type ReadRow } from "./row_reader.ts";
import { type ColumnMap, NO_CELL } from "./table.ts";
import { withCellTypes } from "./validator_form.ts";

/** V8 hashes a string of over 16,383 characters by its length alone, so such keys would take quadratic time. */
const MAX_TITLE_LENGTH = 16_000;
/** The fast path takes a kilobyte for each column, and a sender may name 100,000. */
const MAX_ASSEMBLED_COLUMNS = 2000;

export class CsvFormat {
  readonly options: CsvReadingOptions;
  readonly form: RecordForm;
  readonly names: FieldNames;
  /** The option's, or else UTF-8. */
  readonly encoding: Encoding;
  readonly plain: ReadRow;
  /** What runs a user's tests on a whole record. */
  readonly refine?: (record: unknown) => unknown;
  /** For rows that come in the order of the type, or of the `columns` option. */
  readonly byPosition: ColumnMap;
  readonly #readers: FieldReader[];
  readonly #rest: FieldReader | undefined;
  readonly #assemble?: Assemble;
  /** For the last header whose titles named further fields. The next file most likely has the same. */
  #widest?: { readonly names: string; readonly assemble?: Assemble };

  constructor(type: TypeInformation, options: CsvReadingOptions) {
    checkCsvOptions(options);
    this.options = options;
    this.encoding = encodingOption(options.encoding);
    const form = this.form = withColumns(toDecode(formOf(type)), options.columns);
    const { shape, rest } = form;
    this.names = new FieldNames(form.fields, options);
    const readers = this.#readers = form.fields.map((field) => new FieldReader(field.type, options));
    this.#rest = rest && new FieldReader(rest, options);
    if (shape && isCollection(shape)) {
      this.plain = listReader(shape, readers, this.#rest);
      if (readers.length === 0 && this.#rest) this.#assemble = cellsAssembler(shape, this.#rest);
    } else if (readers.length > 0) {
      this.plain = plainReader(form, readers);
      this.#assemble = rowAssembler(shape, readers);
    } else if (unwrap(type).shape.kind === "GENERIC") {
      // Without a header or `columns`, untyped cells have no names, so they come as a list.
      const list = { kind: "LIST", element: Types.GENERIC } as const;
      this.plain = listReader(list, readers, this.#rest);
      this.#assemble = cellsAssembler(list, this.#rest!);
    } else {
      const problem = `${type} needs a header or columns for its keys`;
      demand(options.header !== false, problem);
      this.plain = () => {
        throw new DeserializationError("invalid", problem);
      };
    }
    const refine = shape && refinerOf(typeToDecode(type));
    this.refine = refine && ((record) => orThrow(refine(record)));
    this.byPosition = this.#layOutByPosition();
  }

  /** For rows under a header, in which the fields are at `positions`. Throws if the type refuses a column. */
  layOutUnder(cells: Cells, positions: readonly number[]): ColumnMap {
    const { form, options } = this;
    const header = cells.trimmedTexts();
    if (header.some((title) => title.length > MAX_TITLE_LENGTH)) {
      throw new DeserializationError(
        "too_large",
        `a title is longer than the limit of ${MAX_TITLE_LENGTH} characters`,
      );
    }
    const least = header.findLastIndex((title) => title !== "") + 1;
    const again = new HeaderAgain(cells, header, this.names);
    const quotesAll = cells.every((cell) => cells.isQuoted(cell) || cells.isBlank(cell)) &&
      header.some((title) => /^[\w ]+$/.test(title));
    const layout = {
      ...this.byPosition,
      positions,
      least,
      most: header.length,
      header,
      again,
      quotesAll,
      advice: "",
    };
    const refuses = form.shape && isComposite(form.shape) && form.shape.rest === "refuse" && !options.columns;
    if (!refuses && (!form.rest || form.positional)) return layout;

    const others = unclaimed(header.slice(0, least), positions, form.fields);
    if (refuses) {
      for (const [name, cell] of others) {
        const reason = `the header has the column ${show(header[cell])}, and the type refuses other fields`;
        throw new DeserializationError("invalid", reason, { path: formatPath([name]) });
      }
      return { ...layout, most: least };
    }
    const wider = withFields(form, [...others.keys()]);
    const readers = wider.fields.map((_, i) => this.#readers[i] ?? this.#rest);
    return {
      ...layout,
      read: plainReader(wider, readers),
      assembler: () => this.#assemblerOfWider(wider, readers),
      readers,
      rest: undefined,
      positions: [...positions, ...others.values()],
      most: least,
      takesNulls: readers.every((reader) => reader.takesNull),
      advice: "; set skipRows if that header is only a title",
    };
  }

  #assemblerOfWider({ fields, shape }: RecordForm, readers: FieldReader[]): Assemble | undefined {
    if (fields.length > MAX_ASSEMBLED_COLUMNS) return;
    const names = JSON.stringify(fields.map((field) => field.name));
    if (this.#widest?.names !== names) {
      this.#widest = { names, assemble: rowAssembler(shape as CompositeShape, readers) };
    }
    return this.#widest.assemble;
  }

  #layOutByPosition(): ColumnMap {
    const { fields, positional, rest } = this.form;
    const columns = positional ? undefined : this.options.columns;
    const positions = fields.map(({ name, wireName, type }, i) => {
      const position = columns ? columns.indexOf(columns.includes(name) ? name : wireName) : i;
      demand(position >= 0 || optionalOf(type), `columns lacks the field ${name}, which is not OPTIONAL`);
      return position < 0 ? NO_CELL : position;
    });
    const isList = rest && (positional || fields.length === 0);
    return {
      read: this.plain,
      assembler: () => this.#assemble,
      readers: this.#readers,
      rest: isList ? this.#rest : undefined,
      takesNulls: !isList && this.#readers.every((reader) => reader.takesNull),
      positions,
      least: columns?.length ?? fields.findLastIndex((field) => !optionalOf(field.type)) + 1,
      most: columns?.length ?? (isList ? NO_CELL : fields.length),
      advice: "; see the columns, delimiter and skipRows options",
    };
  }
}

function encodingOption(label = "utf-8"): Encoding {
  try {
    return new Encoding(label);
  } catch {
    demand(false, `there is no encoding "${label}"`);
  }
}

/** The form with the validators in its cells made ready to read. */
function toDecode(form: RecordForm): RecordForm {
  const ready = (type: TypeInformation) => partToDecode(withCellTypes(type));
  const fields = form.fields.map((field) => ({ ...field, type: ready(field.type) }));
  return { ...form, fields, rest: form.rest && ready(form.rest) };
}

/** A record that keeps every column has a field for each of the `columns`. */
function withColumns(form: RecordForm, columns?: readonly string[]): RecordForm {
  if (!columns || !form.rest || form.positional) return form;
  const taken = new Set(form.fields.flatMap((field) => [field.name, field.wireName]));
  return withFields(form, columns.filter((name) => name !== "" && !taken.has(name)));
}

function withFields(form: RecordForm, names: readonly string[]): RecordForm {
  const fields = [...form.fields, ...names.map((name) => fieldOf(name, form.rest!))];
  return { fields, positional: false, shape: { kind: "POJO", fields } };
}

/** The positions of the columns that no field reads, under names that differ. */
function unclaimed(
  header: readonly string[],
  positions: readonly number[],
  fields: readonly Field[],
): Map<string, number> {
  const others = new Map<string, number>();
  const taken = new Set(fields.map((field) => field.name));
  const titles = new Set(header);
  header.forEach((title, cell) => {
    if (positions.includes(cell)) return;
    let name = title;
    while (name === "" || taken.has(name) || others.has(name) || (name !== title && titles.has(name))) {
      name += `_${cell + 1}`;
    }
    others.set(name, cell);
  });
  return others;
}
