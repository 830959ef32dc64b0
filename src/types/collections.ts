import { addToSet } from "./keyed.ts";
import type { CollectionShape } from "./shape.ts";

type TypedArrayClass = { from(values: never[]): unknown; new (length: number): unknown };

/** The class behind each `PRIMITIVE_ARRAY`. Booleans and chars, which have none, go in a plain array. */
export const TYPED_ARRAYS: Readonly<Partial<Record<string, TypedArrayClass>>> = {
  BYTE: Int8Array,
  SHORT: Int16Array,
  INT: Int32Array,
  LONG: BigInt64Array,
  FLOAT: Float32Array,
  DOUBLE: Float64Array,
};

/** Turns decoded elements into the collection that `shape` describes. */
export function collectionOf(shape: CollectionShape, elements: unknown[]): unknown {
  if (shape.kind === "SET") {
    const set = new Set();
    for (const element of elements) addToSet(set, element);
    return set;
  }
  const typed = shape.kind === "PRIMITIVE_ARRAY" && TYPED_ARRAYS[shape.element.shape.kind];
  return typed ? typed.from(elements as never[]) : elements;
}
