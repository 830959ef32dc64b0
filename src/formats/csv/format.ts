// What one schema knows ahead of any stream.
import { isPlainObject } from "../../kernel/generated_code.ts";
import { assembler, optionalOf } from "../../types/composite.ts";
import type { Field } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { fieldOf } from "../../types/fields.ts";
import { Encoding } from "./encoding.ts";
import { FieldNames } from "./field_names.ts";
import { generateReader, type ReadAhead } from "./generated.ts";
import { checkCsvOptions, type CsvReadingOptions, demand } from "./options.ts";
import { formOf, type RecordForm } from "./record_form.ts";
import { FieldReader, listReader, plainReader, type ReadRow } from "./row_reader.ts";
import { type Layout, NO_CELL } from "./table.ts";

export class CsvFormat {
  readonly options: CsvReadingOptions;
  readonly form: RecordForm;
  readonly names: FieldNames;
  /** The option's, or else UTF-8. */
  readonly encoding: Encoding;
  readonly plain: ReadRow;
  readonly generated?: ReadAhead;
  /** What makes the record, where the generated reader gives only its values. */
  readonly assemble?: (values: unknown[]) => unknown;
  /** For rows that come in the order of the type, or of the `columns` option. */
  readonly byPosition: Layout;
  readonly #readers: FieldReader[];

  constructor(type: TypeInformation, options: CsvReadingOptions) {
    checkCsvOptions(options);
    this.options = options;
    this.encoding = encodingOption(options.encoding);
    const form = this.form = withColumns(formOf(type), options.columns);
    this.names = new FieldNames(form.fields, options);
    const readers = this.#readers = form.fields.map((field) => new FieldReader(field, options));
    const { shape, rest } = form;
    if (shape && ("element" in shape || readers.length === 0)) {
      // Without a header or `columns`, untyped cells have no names, so they come as a list.
      const list = "element" in shape ? shape : { kind: "LIST", element: Types.GENERIC } as const;
      this.plain = listReader(list, readers, rest && new FieldReader(fieldOf("", rest), options));
    } else {
      this.plain = plainReader(form, readers);
      this.generated = shape && generateReader(shape, readers);
      if (shape && !isPlainObject(shape)) this.assemble = assembler(shape);
    }
    this.byPosition = this.#layOutByPosition();
  }

  /** For rows under a header, in which the fields are at `positions`. */
  layOutUnder(header: readonly string[], positions: readonly number[], quotesAll: boolean): Layout {
    const { form, options } = this;
    const least = header.findLastIndex((title) => title !== "") + 1;
    const { read } = this.byPosition;
    if (!form.rest || form.positional) {
      return { read, positions, least, most: header.length, header, quotesAll };
    }
    const others = unclaimed(header.slice(0, least), positions, form.fields);
    const fields = [...form.fields, ...Array.from(others.keys(), (name) => fieldOf(name, form.rest!))];
    const readers = fields.map((field, i) => this.#readers[i] ?? new FieldReader(field, options));
    return {
      read: plainReader({ fields, positional: false, shape: { kind: "POJO", fields } }, readers),
      positions: [...positions, ...others.values()],
      least,
      most: least,
      header,
      quotesAll,
      advice: "; set skipRows if that header is only a title",
    };
  }

  #layOutByPosition(): Layout {
    const { fields, positional, rest } = this.form;
    const columns = positional ? undefined : this.options.columns;
    const positions = fields.map(({ name, type }, i) => {
      const position = columns ? columns.indexOf(name) : i;
      demand(position >= 0 || optionalOf(type), `columns lacks the field ${name}, which is not OPTIONAL`);
      return position < 0 ? NO_CELL : position;
    });
    const isList = rest && (positional || fields.length === 0);
    return {
      read: this.plain,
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

/** A record that keeps every column has a field for each of the `columns`. */
function withColumns(form: RecordForm, columns?: readonly string[]): RecordForm {
  if (!columns || !form.rest || form.positional) return form;
  const others = columns.filter((name) => name !== "" && !form.fields.some((field) => field.name === name));
  const fields = [...form.fields, ...others.map((name) => fieldOf(name, form.rest!))];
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
    while (name === "" || taken.has(name) || (name !== title && titles.has(name))) name += `_${cell + 1}`;
    taken.add(name);
    others.set(name, cell);
  });
  return others;
}
