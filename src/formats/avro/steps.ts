// The plain decoder: closures, built once for a writer's schema and a type. It is the reference, and it writes
// every error.
import { plainObjectClass } from "../../types/composite.ts";
import { OpenObject, putInMap } from "../../types/keyed.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { Refine } from "../../types/refinement.ts";
import { charge, ELEMENT, TABLE, trimmed } from "../../weight.ts";
import { firstFit } from "../first_fit.ts";
import type { DatumInput, Read } from "./datum_input.ts";
import { describeNode, type Node } from "./node.ts";

/** How to read one value. */
export interface Step {
  readonly read: Read;
  /** The fixed weight of a scalar. Whoever calls `read` charges it, which a record does for all its fields at once. */
  readonly weight?: number;
  /** Set when no value that the writer can write will fit. Makes the reason. */
  refusal?: () => Mismatch;
  /** What the step is made of, for generating the same thing as code. */
  readonly parts?: Parts;
}

export type Parts =
  | RecordParts
  | ArrayParts
  | { readonly form: "union"; readonly branches: readonly Step[] }
  | { readonly form: "enum"; readonly symbols: readonly unknown[] }
  | { readonly form: "refined"; readonly inner: Step; readonly refine: Refine };

export interface FieldStep {
  /** Its name or position in the value. */
  readonly key: string | number;
  /** The same in the datum, for a path. */
  readonly wireKey: string | number;
  step: Step;
  /** Its position in the value, or -1 for a field that is skipped. */
  readonly slot: number;
}

export interface RecordParts {
  readonly form: "record";
  /** Of the record itself. */
  readonly weight: number;
  /** The writer's fields in order, and among them those that take a default. */
  readonly fields: readonly FieldStep[];
  /** Whether storing each field under its key makes the value, without `assemble`. */
  readonly plainObject: boolean;
  readonly slots: number;
  readonly assemble: (values: unknown[]) => unknown;
}

export interface ArrayParts {
  readonly form: "array";
  /** Of the empty collection. */
  readonly weight: number;
  readonly item: Step;
  readonly itemBytes: number;
  /** Turns the array into another collection. */
  readonly finish?: (items: unknown[]) => unknown;
}

export const ABSENT_STEP: Step = { read: () => undefined };

export function refuse(expected: string, writer: Node, advice?: string): Step {
  return refusedStep(() => new Mismatch(expected, `Avro ${describeNode(writer)}`, advice));
}

/** It throws when it is reached, which a branch of a union may never be. */
export function refusedStep(refusal: () => Mismatch): Step {
  return {
    refusal,
    read() {
      throw refusal();
    },
  };
}

export function unionStep(branches: readonly Step[]): Step {
  const reads = branches.map((branch) => branch.read);
  const weights = branches.map((branch) => branch.weight ?? 0);
  return {
    read(input): unknown {
      const index = input.index(reads.length, "branch");
      charge(weights[index]);
      return reads[index](input);
    },
    parts: { form: "union", branches },
  };
}

/** `inner`, and then a test or validator. */
export function refinedStep(inner: Step, test: Refine): Step {
  const refine: Refine = (value) => throwMismatch(test(value));
  const { read, weight, refusal } = inner;
  return { read: (input) => refine(read(input)), weight, refusal, parts: { form: "refined", inner, refine } };
}

/** The first of the options that reads the value. */
export function firstFitStep(options: readonly Step[], whole: (input: DatumInput) => Mismatch): Step {
  const attempts = options.map(({ read, weight = 0 }): Read => (input) => {
    const { depth } = input;
    try {
      charge(weight);
      return read(input);
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
      const insideOut = input.path ?? [];
      [input.depth, input.path] = [depth, undefined];
      return underAll(error, insideOut);
    }
  });
  const read = firstFit(attempts, whole);
  return { read: (input) => throwMismatch(read(input)) };
}

export function throwMismatch(value: unknown): unknown {
  if (value instanceof Mismatch) throw value;
  return value;
}

export function underAll(mismatch: Mismatch, insideOut: readonly (string | number)[]): Mismatch {
  return insideOut.reduce<Mismatch>((inner, key) => inner.under(key), mismatch);
}

/** The record's weight with that of its scalars. */
export function recordWeight({ fields, weight }: RecordParts): number {
  return fields.reduce((sum, { step }) => sum + (step.weight ?? 0), weight);
}

export function refusalUnder(key: string | number, { refusal }: Step): Step["refusal"] {
  return refusal && (() => refusal().under(key));
}

/** Whether storing each value as it is read makes the record. */
export function isInOrder({ fields, plainObject }: RecordParts): boolean {
  const kept = fields.filter((field) => field.slot >= 0);
  return plainObject && kept.every((field, i) => i === 0 || field.slot > kept[i - 1].slot);
}

/** The fields' steps may be filled in afterwards, so that a record can hold itself. */
export function recordStep(parts: RecordParts): Step {
  const keys = parts.fields.filter((field) => field.slot >= 0).map((field) => field.key as string);
  return { parts, read: recordReader(parts, isInOrder(parts) ? plainObjectClass(keys) : undefined) };
}

/** With `Plain`, values go straight into the record, which is much faster than assembling it afterwards. */
function recordReader(parts: RecordParts, Plain?: new () => Record<string, unknown>): Read {
  const { fields, slots, assemble } = parts;
  let reads: Read[] | undefined;
  let weight: number | undefined;
  const blank = Array.from<unknown>({ length: slots });
  return (input) => {
    reads ??= fields.map((field) => field.step.read);
    input.enter();
    charge(weight ??= recordWeight(parts));
    const record = Plain && new Plain();
    const values = record ? blank : blank.slice();
    let i = 0;
    try {
      for (; i < fields.length; i++) {
        const field = fields[i];
        const value = reads[i](input);
        // A field that is skipped gives nothing, like one that is absent.
        if (value === undefined) continue;
        if (record) record[field.key] = value;
        else values[field.slot] = value;
      }
    } catch (error) {
      throw input.under(fields[i].wireKey, error);
    }
    input.depth--;
    return record ?? assemble(values);
  };
}

export function arrayStep(parts: ArrayParts): Step {
  const { weight, finish } = parts;
  const readBlocks = blocksReader(parts, parts.item.read);
  const read: Read = (input) => {
    input.enter();
    charge(weight);
    const items = readBlocks(input, []);
    input.depth--;
    return finish ? finish(items) : trimmed(items);
  };
  return { read, parts, refusal: refusalUnder(0, parts.item) };
}

/** What adds all of an array's remaining blocks to `items`. */
export function blocksReader(
  { item: { weight = 0 }, itemBytes }: ArrayParts,
  readItem: Read,
): (input: DatumInput, items: unknown[]) => unknown[] {
  return (input, items) => {
    for (let count; (count = input.count(itemBytes)) > 0;) {
      charge(count * (ELEMENT + weight));
      try {
        while (count-- > 0) items.push(readItem(input));
      } catch (error) {
        throw input.under(items.length, error);
      }
    }
    return items;
  };
}

/** Reads a `Map` with the keys that `keyOf` gives, or without it a plain object. */
export function mapStep(value: Step, valueBytes: number, keyOf?: (text: string) => unknown): Step {
  const { read: readValue, weight = 0 } = value;
  const read: Read = (input) => {
    input.enter();
    const entries = keyOf ? (charge(TABLE), new Map()) : new OpenObject();
    for (let count; (count = input.count(valueBytes + 1)) > 0;) {
      while (count-- > 0) {
        const key = input.string();
        try {
          charge(weight);
          if (entries instanceof Map) putInMap(entries, keyOf!(key), readValue(input));
          else entries.put(key, readValue(input));
        } catch (error) {
          throw input.under(key, error);
        }
      }
    }
    input.depth--;
    return entries instanceof Map ? entries : entries.fields;
  };
  return { read, refusal: refusalUnder("*", value) };
}
