// The readers of values that have fields.
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { absentValue, NOT_SENT } from "../../types/check.ts";
import { variantFor } from "../../types/choices.ts";
import { assembler } from "../../types/composite.ts";
import { restTaker } from "../../types/fields.ts";
import { ObjectKeys, putInMap } from "../../types/keyed.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { CompositeShape, UnionShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { weightOf } from "../../types/weights.ts";
import { charge } from "../../weight.ts";
import { literalAt, mismatch, otherwise } from "./scalars.ts";
import type { Read, Unpacker } from "./unpacker.ts";
import { readUntyped } from "./untyped.ts";

type ReaderOf = (type: TypeInformation) => Read;

/** Reads a map by its keys. A tuple, or a row without names, may also be an array. */
export function recordReader(type: TypeInformation, shape: CompositeShape, readerOf: ReaderOf): Read {
  const { fields, positional, rest } = shape;
  const readers = fields.map((field) => readerOf(field.type));
  const spellings = fields.map((field) => encodeUtf8(field.wireName));
  const byLength = Map.groupBy(spellings.keys(), (position) => spellings[position].length);
  const noValues: unknown[] = fields.map(() => NOT_SENT);
  const assemble = assembler(shape);
  const takeRest = restTaker(shape);
  const weight = weightOf(type);

  /** Of the field that the last header's key names, or -1. */
  function positionOf(input: Unpacker, likely: number): number {
    if (input.family !== "str") return -1;
    if (likely < fields.length && input.spells(spellings[likely])) return likely;
    return byLength.get(input.payload)?.find((position) => input.spells(spellings[position])) ?? -1;
  }

  function readMap(input: Unpacker): unknown {
    const values = noValues.slice();
    const unnamed = rest && new UnnamedFields(rest);
    for (let left = input.children, likely = 0; left > 0; left -= 2) {
      input.next();
      const position = positionOf(input, likely);
      if (position >= 0) {
        values[position] = readers[position](input);
        likely = position + 1;
      } else if (unnamed) unnamed.read(input);
      else input.skip(input.children + 1);
    }
    // Mismatches wait until now, since the last of two equal keys wins.
    const record = finish(values, false);
    return record instanceof Mismatch || !unnamed ? record : unnamed.addTo(record, takeRest);
  }

  function readArray(input: Unpacker): unknown {
    const count = input.children;
    if (count > fields.length) {
      input.skip(count);
      return new Mismatch(String(type), `${count} elements`);
    }
    const values = noValues.slice();
    for (let i = 0; i < count; i++) values[i] = readers[i](input);
    return finish(values, true);
  }

  function finish(values: unknown[], byPosition: boolean): unknown {
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (value instanceof Mismatch) return value.under(byPosition ? i : fields[i].wireName);
      if (value === NOT_SENT && (values[i] = absentValue(fields[i])) instanceof Mismatch) return values[i];
    }
    return assemble(values);
  }

  return (input) => {
    const family = input.next();
    charge(weight);
    if (family === "map") return readMap(input);
    return family === "array" && positional ? readArray(input) : otherwise(input, type);
  };
}

/** The fields of one map that a POJO with `rest` does not name. */
class UnnamedFields {
  readonly #keep: boolean;
  readonly #values = new Map<unknown, unknown>();
  #keys?: ObjectKeys;
  #fault?: Mismatch;
  /** No later field can change the outcome. */
  #settled = false;

  constructor(rest: "keep" | "refuse") {
    this.#keep = rest === "keep";
  }

  /** Takes the field whose key's header has been read. */
  read(input: Unpacker): void {
    if (this.#settled) return input.skip(input.children + 1);
    if (input.family !== "str") {
      this.#fault = mismatch(input, "a key that is text");
      this.#settled = true;
      return input.skip(1);
    }
    const key = input.text();
    (this.#keys ??= new ObjectKeys()).add(key);
    const value = this.#keep ? readUntyped(input) : input.skip(1);
    putInMap(this.#values, key, value);
    this.#settled = !this.#keep || value instanceof Mismatch;
  }

  addTo(record: unknown, take: ReturnType<typeof restTaker>): unknown {
    for (const [key, value] of this.#values) this.#fault ??= take(record, key as string, value);
    return this.#fault ?? record;
  }
}

/** Looks through the map for its tag, which may stand anywhere, and then reads it as that variant. */
export function unionReader(type: TypeInformation, shape: UnionShape, readerOf: ReaderOf): Read {
  const spelling = encodeUtf8(shape.wireTag);
  const readers = new Map(Array.from(shape.byTag.values(), (variant) => [variant, readerOf(variant)]));
  return (input) => {
    if (input.next() !== "map") return otherwise(input, type);
    const { start } = input;
    let tag: unknown;
    for (let left = input.children; left > 0; left -= 2) {
      const isTag = input.next() === "str" && input.spells(spelling);
      for (let parts = input.children; parts > 0; parts--) input.lookPast();
      const valueStart = input.at;
      if (isTag) {
        input.next();
        const sent = literalAt(input) ?? null;
        tag = typeof sent === "bigint" ? Number(sent) : sent;
        input.at = valueStart;
      }
      input.lookPast();
    }
    const variant = variantFor(shape, tag);
    if (variant instanceof Mismatch) return variant;
    input.at = start;
    return readers.get(variant)!(input);
  };
}
