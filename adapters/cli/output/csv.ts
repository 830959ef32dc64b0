import {
  type CsvSerializationOptions,
  CsvSerializationSchema,
  type TypeInformation,
  Types,
} from "../../../mod.ts";
import { isRawJson } from "../../../src/text/raw_json.ts";
import { isComposite } from "../../../src/types/kinds.ts";
import { unwrap } from "../../../src/types/wrappers.ts";
import { asUsage } from "../arguments.ts";
import type { Source } from "../source.ts";
import { plural } from "../terminal.ts";
import { isPlainObject } from "../values.ts";
import { type Adapt, type Target, throughJson, type Writing } from "./target.ts";

const APOSTROPHE = 0x27;
/** Such as `@timestamp` or `- item`, which can call no function and reach no other file, so it stays as it is. */
const SIGN_AND_WORDS = /^[+\-@][\p{L}\p{M}\p{N} .,:'?_@-]*$/u;
/** As many as Excel has. */
const MAX_COLUMNS = 16_384;

export const csv: Target = {
  options: [
    "delimiter",
    "quote",
    "escape",
    "header",
    "columns",
    "titles",
    "nullLiteral",
    "arrayDelimiter",
    "decimalMark",
    "escapeFormulas",
    "newline",
    "bom",
  ] satisfies (keyof CsvSerializationOptions)[],

  async prepare(source, options: CsvSerializationOptions) {
    const { recordType } = source;
    if (hasOwnColumns(recordType)) return writing(recordType, options);
    // An untyped row holds anything, with what is nested as JSON.
    const untype: Adapt = recordType.shape.kind === "GENERIC" ? (record) => record : throughJson(recordType);
    const isTable = source.format === "csv" || source.format === "tsv";
    const columns = options.columns ??
      (source.input.isFile && !isTable ? await keysOf(source, untype) : undefined);
    let named = columns && !options.columns ? true : undefined;
    const adapt: Adapt = (record) => {
      const value = untype(record);
      if (isPlainObject(value) !== (named ??= isPlainObject(value))) {
        throw new Error("CSV cannot hold objects and other records in one table");
      }
      if (!columns && named && Object.keys(value as object).length === 0) {
        throw new Error("CSV cannot hold a record with no field");
      }
      return isRawJson(value) ? [value] : value;
    };
    return { ...writing(Types.GENERIC, { ...options, columns }), adapt };
  },

  hintFor: (message) => /\bset \w+$/.test(message) ? " (here: --to-option NAME=VALUE)" : undefined,
};

function hasOwnColumns(type: TypeInformation): boolean {
  const { shape } = unwrap(type);
  if (shape.kind === "GENERIC" || shape.kind === "RECORD" || shape.kind === "ANY_OF") return false;
  try {
    new CsvSerializationSchema(type);
    return !isComposite(shape) || shape.rest !== "keep";
  } catch {
    return false;
  }
}

/** Every field that a record has, so that one which the first lacks has a column too. */
async function keysOf(source: Source, adapt: Adapt): Promise<string[] | undefined> {
  const keys = new Set<string>();
  for await (const batch of source.batches("survey")) {
    for (const record of batch.map(adapt).filter(isPlainObject)) for (const key in record) keys.add(key);
    if (keys.size > MAX_COLUMNS) {
      throw new Error(`the records have over ${plural(MAX_COLUMNS, "field")}, too many for CSV`);
    }
  }
  return keys.size > 0 ? [...keys] : undefined;
}

/** It counts the rows whose text was changed so that a spreadsheet will not run it. */
function writing(type: TypeInformation, options: CsvSerializationOptions): Writing {
  const escapeFormulas = (text: string) => !SIGN_AND_WORDS.test(text);
  const schema = asUsage(() => new CsvSerializationSchema(type, { escapeFormulas, ...options }));
  if (options.escapeFormulas !== undefined) return { schema };
  const unescaped = new CsvSerializationSchema(type, { ...options, escapeFormulas: false });
  let changed = 0;
  return {
    schema: {
      framing: schema.framing,
      serialize(record) {
        const row = schema.serialize(record);
        if (row.includes(APOSTROPHE) && row.length !== unescaped.serialize(record).length) changed++;
        return row;
      },
    },
    notes: () =>
      changed === 0 ? [] : [
        `in ${plural(changed, "row")}, text that a spreadsheet would run got a leading apostrophe; ` +
        "--to-option escapeFormulas=false leaves it as it is",
      ],
  };
}
