// How the names in a type find their like in a schema, for reading and for writing.
import type { CompositeShape } from "../../types/shape.ts";
import { type FieldNode, type Named, type RecordNode, withoutNamespace } from "./node.ts";

/** The record's field for each of the type's. Tuples go by position, unless the record has `f0`, `f1`... */
export function counterparts(shape: CompositeShape, record: RecordNode): (FieldNode | undefined)[] {
  const byName = new Map(record.fields.map((field) => [field.name, field]));
  const byPosition = shape.positional && !byName.has("f0");
  return shape.fields.map((field, i) => byPosition ? record.fields[i] : byName.get(field.wireName));
}

/** The variant or subclass that stands for this schema. Its full name comes before a likeness. */
export function namesake(named: Named, names: readonly string[]): string | undefined {
  return names.includes(named.name) ? named.name : names.find((name) => sameName(named, name));
}

/** Whether a variant or class called `name` stands for this schema. Avro's names tend to be capitalised. */
export function sameName(named: Named, name: string): boolean {
  return named.name === name || withoutNamespace(named.name).toLowerCase() === name.toLowerCase();
}
