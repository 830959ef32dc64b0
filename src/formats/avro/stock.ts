// Hot code: the fast decoder where no more code can be generated, as on Workers after startup. What makes the plain
// one slow is that all records share a function, in which V8 then sees many readers and names. So copies of one
// function are generated at startup, and each is later given to the fields of one record.
import { charge, ELEMENT, trimmed } from "../../weight.ts";
import type { DatumInput, Read } from "./datum_input.ts";
import { NEGATIVE_OR_LONGER } from "./in_place.ts";
import { recordClass } from "./record_class.ts";
import { readNull } from "./scalars.ts";
import {
  ABSENT_STEP,
  type ArrayParts,
  blocksReader,
  isInOrder,
  type RecordParts,
  recordWeight,
  type Step,
  unionStep,
} from "./steps.ts";
import { type FieldLayout, FIELDS_A_COPY, generateStock, type ReadFields, wayOf } from "./stock_code.ts";

/** The layout of a record that has copies is kept for good. */
const MAX_LAYOUT_LENGTH = 32_000;

/** With `list`, which is not empty, it reads a record for each place there. */
type ReadRecords = (input: DatumInput, list?: unknown[]) => unknown;

const stock = /* @__PURE__ */ generateStock();
/** By the record's layout, so that a schema which every request makes anew takes its copies once. */
const taken = /* @__PURE__ */ new Map<string, ReadFields>();

/** Does what `step.read` does, but may throw `null` for any fault. Returns `undefined` if it would gain nothing. */
export function readerFromStock(step: Step): Read | undefined {
  try {
    const read = stockReader(step, new Map());
    return step.parts && read !== step.read ? read : undefined;
  } catch (error) {
    // The stack ran out on a very deep schema.
    if (!(error instanceof RangeError)) throw error;
  }
}

function stockReader(step: Step, records: Map<Step, Read>): Read {
  const { parts } = step;
  switch (parts?.form) {
    case "record":
      return records.get(step) ?? recordReader(step, parts, records);
    case "array":
      return arrayReader(parts, records);
    case "union":
      return unionStep(parts.branches.map((each) => ({ ...each, read: stockReader(each, records) }))).read;
    default:
      return stock.scalars.get(step.read) ?? step.read;
  }
}

function recordReader(step: Step, parts: RecordParts, records: Map<Step, Read>): Read {
  const inOrder = isInOrder(parts);
  const fields = parts.fields.map(({ key, slot, step }) => layOut(inOrder ? key : slot, step));
  const readFields = copiesFor(parts, inOrder, fields.map(({ layout }) => layout));
  if (!readFields) return step.read;
  const reads: Read[] = [];
  const read: ReadRecords = inOrder ? (input, list) => readFields(input, reads, list) : (input) => {
    const values = readFields(input, reads) as unknown[];
    // A user's class must not see values made of what follows the datum.
    if (input.at > input.end) throw null;
    return parts.assemble(values);
  };
  // Before its fields, since a record may hold itself.
  records.set(step, read);
  for (const { value } of fields) reads.push(stockReader(value, records));
  return read;
}

/** `value` is what is left to read once a copy has dealt with any null. */
function layOut(key: string | number, step: Step): { layout: FieldLayout; value: Step } {
  const branches = step.parts?.form === "union" ? step.parts.branches : [];
  const nullAt = branches.findIndex((branch) => branch.read === readNull || branch === ABSENT_STEP);
  if (branches.length !== 2 || nullAt < 0) return { layout: { key, way: wayOf(step.read) }, value: step };
  const value = branches[1 - nullAt];
  const layout = {
    key,
    way: wayOf(value.read),
    // Avro doubles the branch's number.
    valueByte: 2 * (1 - nullAt),
    valueWeight: value.weight ?? 0,
    nullIsAbsent: branches[nullAt] === ABSENT_STEP,
  };
  return { layout, value };
}

/** Gives nothing once the stock has run out. */
function copiesFor(parts: RecordParts, inOrder: boolean, layouts: FieldLayout[]): ReadFields | undefined {
  const { fields, slots } = parts;
  const weight = recordWeight(parts);
  const positions = fields.map(({ slot }) => slot);
  const name = JSON.stringify([inOrder, slots, weight, positions, layouts.map(Object.values)]);
  const count = Math.ceil(fields.length / FIELDS_A_COPY);
  if (!taken.has(name) && count > 0 && count <= stock.copies.length && name.length <= MAX_LAYOUT_LENGTH) {
    const Plain = inOrder ? recordClass(parts) : valuesClass(slots);
    let next: ReadFields | null = null;
    for (let first = (count - 1) * FIELDS_A_COPY; first >= 0; first -= FIELDS_A_COPY) {
      next = stock.copies.pop()!(Plain, weight, first, layouts.slice(first, first + FIELDS_A_COPY), next);
    }
    taken.set(name, next!);
  }
  return taken.get(name);
}

/** Makes the array of a record's values, all absent, for one that must be assembled from them. */
function valuesClass(length: number): new () => object {
  const blank = Array.from({ length });
  return function () {
    return blank.slice();
  } as unknown as new () => object;
}

/** Takes a short first block at its final length, and any other as the plain reader does. */
function arrayReader(parts: ArrayParts, records: Map<Step, Read>): Read {
  const { item, weight, itemBytes, finish } = parts;
  const readItem: ReadRecords = stockReader(item, records);
  const fillsList = item.parts?.form === "record" && isInOrder(item.parts) && readItem !== item.read;
  const readBlocks = blocksReader(parts, readItem);
  const itemWeight = ELEMENT + (item.weight ?? 0);
  return (input) => {
    input.enter();
    const first = input.bytes[input.at];
    const count = first & NEGATIVE_OR_LONGER ? 0 : first >> 1;
    charge(weight + count * itemWeight);
    let items = new Array(count);
    if (count > 0) {
      if (count * itemBytes > input.end - ++input.at) throw null;
      if (fillsList) readItem(input, items);
      else for (let i = 0; i < count; i++) items[i] = readItem(input);
    }
    if (input.bytes[input.at] === 0) input.at++;
    else items = trimmed(readBlocks(input, items));
    input.depth--;
    return finish ? finish(items) : items;
  };
}
