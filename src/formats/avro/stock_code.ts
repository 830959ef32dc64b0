// Hot code: what is generated at startup for `stock.ts`, before any schema is known.
//
// A copy has source for each way of reading each of its fields. It is given its layout once, which V8 then takes as
// constant, so that it compiles to nearly what would have been generated for that record.
import { GeneratedCode } from "../../kernel/generated_code.ts";
import { charge } from "../../weight.ts";
import type { DatumInput, Read } from "./datum_input.ts";
import {
  callSource,
  CHECK_END,
  GIVE_UP,
  IN_PLACE,
  oneByteInteger,
  PROLOGUE,
  scalarSource,
} from "./in_place.ts";
import { readBoolean, readDouble, readFloat, readInt, readLong, readSafeLong } from "./scalars.ts";

const COPIES = 64;
/** A wider record takes several copies, each of which calls the next. */
export const FIELDS_A_COPY = 10;

// The ways to read a value. Each is spelled out for every field of every copy, so only short source is worth its
// time at startup.
const NO_FIELD = 0;
const CALL = 1;
/** In place if it takes one byte, and otherwise by a call. */
const INTEGER = 2;
/** From here on, a way for each of `FIXED_WIDTH`. */
const FIRST_FIXED = 3;
const FIXED_WIDTH = [readBoolean, readFloat, readDouble];

/** The `valueByte` of a field that is no union. */
const NOT_NULLABLE = -1;

/** How a copy reads a field. */
export interface FieldLayout {
  readonly key: string | number;
  readonly way: number;
  /** For a union of a null and one value: the byte that chooses the value, which is 0 or 2. */
  readonly valueByte?: number;
  readonly valueWeight?: number;
  readonly nullIsAbsent?: boolean;
}

/**
 * Reads a record, or one for each place in `list`, which must not be empty. `reads` has a reader for each field's
 * value. Only a copy passes `record`, to the next.
 */
export type ReadFields = (input: DatumInput, reads: Read[], list?: unknown[], record?: object) => unknown;

/** `fields` start at position `first` in the record. The copy for which that is 0 makes and weighs it. */
export type Copy = (
  Plain: new () => object,
  recordWeight: number,
  first: number,
  fields: FieldLayout[],
  next: ReadFields | null,
) => ReadFields;

export interface Stock {
  readonly copies: Copy[];
  /** Faster forms of the plain readers of scalars, which all copies share. */
  readonly scalars: ReadonlyMap<Read, Read>;
}

/** The way for a value that the plain decoder reads with `read`. */
export function wayOf(read: Read): number {
  if (read === readInt || read === readLong || read === readSafeLong) return INTEGER;
  return FIXED_WIDTH.includes(read) ? FIRST_FIXED + FIXED_WIDTH.indexOf(read) : CALL;
}

/** It is empty where code cannot be generated even at startup. */
export function generateStock(): Stock {
  const code = new GeneratedCode();
  const body = copySource(code);
  const copies = Array.from(
    { length: COPIES },
    (_, n) => code.define(n, "Plain, recordWeight, first, fields, next", () => body),
  );
  const scalars = IN_PLACE.map((read) =>
    `[${code.constant(read)}, ${code.define(read, "input", () => scalarReaderSource(code, read))}]`
  );
  return code.compile<Stock>(`{ copies: [${copies}], scalars: new Map([${scalars}]) }`) ??
    { copies: [], scalars: new Map() };
}

function scalarReaderSource(code: GeneratedCode, read: Read): string {
  return `${PROLOGUE} let value;
    ${scalarSource(code, read, "value")}
    if (weight > 0) ${code.constant(charge)}(weight);
    input.at = i;
    return value;`;
}

function copySource(code: GeneratedCode): string {
  const each = (source: (n: number) => string) =>
    Array.from({ length: FIELDS_A_COPY }, (_, n) => source(n)).join("");
  // V8 takes no `undefined` as constant, hence the defaults, and `null` for no next copy.
  const layoutOf = (n: number) =>
    `const { key: key${n}, way: way${n} = ${NO_FIELD}, valueByte: byte${n} = ${NOT_NULLABLE},
      valueWeight: weight${n}, nullIsAbsent: absent${n} } = fields[${n}] ?? {};`;
  // The record is made last, so that it is allocated and filled in one step.
  return `${each(layoutOf)}
    return (input, reads, list, record) => {
      ${PROLOGUE}
      if (first === 0) { ${CHECK_END} input.enter(); }
      for (let n = 0;;) {
        weight = first === 0 ? recordWeight : 0;
        ${each((n) => `let v${n}; if (way${n} !== ${NO_FIELD}) { ${fieldSource(code, n)} }`)}
        ${code.constant(charge)}(weight);
        if (first === 0) record = new Plain();
        ${each((n) => `if (v${n} !== undefined) record[key${n}] = v${n};`)}
        if (next !== null) { input.at = i; next(input, reads, undefined, record); i = input.at; }
        if (list === undefined) break;
        list[n] = record;
        if (++n === list.length) break;
      }
      if (first === 0) input.depth--;
      input.at = i;
      return record;
    };`;
}

/** Reads field `n` into its variable. */
function fieldSource(code: GeneratedCode, n: number): string {
  const value = `v${n}`;
  const isNullable = `byte${n} !== ${NOT_NULLABLE}`;
  const fixedWays = FIXED_WIDTH.map((read) =>
    `if (way${n} === ${wayOf(read)}) { ${scalarSource(code, read, value)} } else `
  );
  return `if (${isNullable} && (a = bytes[i++]) !== byte${n}) {
      if (a !== 2 - byte${n}) ${GIVE_UP}
      if (!absent${n}) ${value} = null;
    } else {
      if (${isNullable}) weight += weight${n};
      ${fixedWays.join("")}
      ${oneByteInteger(value, `way${n} === ${INTEGER}`)} { ${callSource(`(0, reads[first + ${n}])`, value)} }
    }`;
}
