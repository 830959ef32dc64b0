// Hot code: the fast decoder where no more code can be generated, as on Workers after startup. What makes the plain
// one slow is that all records share a function, in which V8 then sees many readers and names. So copies of one
// function are generated at startup, and each is later given to the fields of one record.
import { GeneratedCode } from "../../kernel/generated_code.ts";
import { MAX_DEPTH } from "../../limits.ts";
import { plainObjectClass } from "../../types/composite.ts";
import { charge, SLOT } from "../../weight.ts";
import type { DatumInput, Read } from "./datum_input.ts";
import { readBoolean, readDouble, readFloat, readInt } from "./scalars.ts";
import { type ArrayParts, arrayStep, isInOrder, type RecordParts, recordWeight, type Step } from "./steps.ts";

const COPIES = 64;
/** A wider record takes several copies, each of which calls the next. */
const FIELDS_A_COPY = 10;
/** A claimed count allocates no more than this ahead of its items. */
const MAX_PRESIZED = 63;
const MAX_UNCHARGED = 4096;
/** The names of a record that has copies are kept for good. */
const MAX_NAMES_LENGTH = 16_000;

type Plain = new () => object;
type ReadFields = (input: DatumInput, record?: object) => unknown;
/** Only a record's first copy has `Plain`, and makes the record. */
type Copy = (reads: Read[], keys: unknown[], next?: ReadFields, Plain?: Plain, weight?: number) => ReadFields;

interface Copies {
  readonly Plain: Plain;
  readonly copies: Copy[];
}

const spare = /* @__PURE__ */ generateCopies();
/** By the fields' names, so that a schema which every request makes anew takes its copies once. */
const taken = /* @__PURE__ */ new Map<string, Copies>();

/** Short enough for V8 to put many in one function. As generated code does, they may read past the datum's end. */
const SHORT_READERS = /* @__PURE__ */ new Map<Read, Read>([
  [readFloat, (input) => input.view.getFloat32((input.at += 4) - 4, true)],
  [readDouble, (input) => input.view.getFloat64((input.at += 8) - 8, true)],
  [readBoolean, (input) => {
    const byte = input.bytes[input.at++];
    if (byte > 1) throw null;
    return byte === 1;
  }],
  [readInt, (input) => {
    const byte = input.bytes[input.at];
    if (byte > 0x7f) return input.int();
    input.at++;
    return (byte >> 1) ^ -(byte & 1);
  }],
]);

function generateCopies(): Copy[] {
  const code = new GeneratedCode();
  const fields = Array.from({ length: FIELDS_A_COPY }, (_, n) => n);
  const body = `const ${fields.map((n) => `r${n} = reads[${n}], n${n} = keys[${n}]`)};
    return (input, record) => {
      let value;
      if (Plain !== undefined) {
        if (++input.depth > ${MAX_DEPTH}) throw null;
        if ((input.uncharged += weight) > ${MAX_UNCHARGED}) ${code.constant(settle)}(input);
        record = new Plain();
      }
      ${
    fields.map((n) =>
      `if (r${n} !== undefined && (value = r${n}(input)) !== undefined) record[n${n}] = value;`
    ).join("")
  }
      if (next !== undefined) next(input, record);
      if (Plain !== undefined) input.depth--;
      return record;
    };`;
  const names = Array.from(
    { length: COPIES },
    (_, n) => code.define(n, "reads, keys, next, Plain, weight", () => body),
  );
  return code.compile<Copy[]>(`[${names}]`) ?? [];
}

/** Does what `step.read` does, but says nothing of where a fault lies. Returns `undefined` if it would gain nothing. */
export function readerFromStock(step: Step): Read | undefined {
  let read: Read;
  try {
    read = stockReader(step, new Map());
  } catch (error) {
    // The stack ran out on a very deep schema.
    if (error instanceof RangeError) return;
    throw error;
  }
  if (!step.parts || read === step.read) return;
  return (input) => {
    const value = read(input);
    settle(input);
    return value;
  };
}

function settle(input: DatumInput): void {
  charge(input.uncharged);
  input.uncharged = 0;
}

function stockReader(step: Step, records: Map<Step, Read>): Read {
  const { parts } = step;
  switch (parts?.form) {
    case "record":
      return records.get(step) ?? recordReader(step, parts, records);
    case "array":
      return arrayReader(parts, stockReader(parts.item, records));
    case "union":
      return parts.branches.length === 2 ? optionReader(step, parts.branches, records) : step.read;
    default:
      return SHORT_READERS.get(step.read) ?? step.read;
  }
}

function recordReader(step: Step, parts: RecordParts, records: Map<Step, Read>): Read {
  const { fields, assemble } = parts;
  const inOrder = isInOrder(parts);
  const stock = copiesFor(parts, inOrder);
  if (!stock) return step.read;
  let readFields: ReadFields | undefined;
  // A record may hold itself.
  const read: Read = inOrder
    ? (input) => readFields!(input)
    : (input) => assemble(readFields!(input) as unknown[]);
  records.set(step, read);
  const reads = fields.map((field) => stockReader(field.step, records));
  const keys = fields.map(({ key, slot }) => inOrder ? key : slot);
  for (let n = stock.copies.length - 1; n >= 0; n--) {
    const share = <T>(all: T[]) => all.slice(n * FIELDS_A_COPY, (n + 1) * FIELDS_A_COPY);
    readFields = stock.copies[n](
      share(reads),
      share(keys),
      readFields,
      n === 0 ? stock.Plain : undefined,
      recordWeight(parts),
    );
  }
  if (inOrder) records.set(step, readFields!);
  return records.get(step)!;
}

/** Gives nothing once the stock has run out. */
function copiesFor({ fields, slots }: RecordParts, inOrder: boolean): Copies | undefined {
  const name = JSON.stringify([inOrder, slots, fields.map(({ key, slot }) => [key, slot])]);
  const count = Math.ceil(fields.length / FIELDS_A_COPY);
  if (!taken.has(name) && count > 0 && count <= spare.length && name.length <= MAX_NAMES_LENGTH) {
    const names = fields.filter(({ slot }) => slot >= 0).map(({ key }) => key as string);
    taken.set(name, {
      Plain: inOrder ? plainObjectClass(names) : valuesClass(slots),
      copies: spare.splice(-count),
    });
  }
  return taken.get(name);
}

/** Makes the array of a record's values, all absent, for one that must be assembled from them. */
function valuesClass(length: number): Plain {
  const blank = Array.from({ length });
  return function () {
    return blank.slice();
  } as unknown as Plain;
}

/** Takes a short list in one block at its final length, and leaves any other to the plain reader. */
function arrayReader(parts: ArrayParts, readItem: Read): Read {
  const { item, weight, itemBytes, finish } = parts;
  const plain = arrayStep({ ...parts, item: { ...item, read: readItem } });
  if (finish) return plain.read;
  const itemWeight = SLOT + (item.weight ?? 0);
  return (input) => {
    const first = input.bytes[input.at];
    if (first & 1 || first > 2 * MAX_PRESIZED) return plain.read(input);
    const count = first >> 1;
    if (count * itemBytes > input.end - ++input.at) throw null;
    input.enter();
    if ((input.uncharged += weight + count * itemWeight) > MAX_UNCHARGED) settle(input);
    const items = new Array(count);
    for (let i = 0; i < count; i++) items[i] = readItem(input);
    // Writers put so few items in one block. Any further one is for the plain decoder.
    if (count > 0 && input.bytes[input.at++] !== 0) throw null;
    input.depth--;
    return items;
  };
}

function optionReader({ read }: Step, branches: readonly Step[], records: Map<Step, Read>): Read {
  const [readFirst, readSecond] = branches.map((branch) => stockReader(branch, records));
  const [firstWeight, secondWeight] = branches.map((branch) => branch.weight ?? 0);
  return (input) => {
    // Avro doubles the branch's number.
    const byte = input.bytes[input.at];
    if (byte !== 0 && byte !== 2) return read(input);
    input.at++;
    if ((input.uncharged += byte === 0 ? firstWeight : secondWeight) > MAX_UNCHARGED) settle(input);
    return byte === 0 ? readFirst(input) : readSecond(input);
  };
}
