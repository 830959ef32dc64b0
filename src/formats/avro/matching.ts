// When a reader's schema matches a writer's, by the specification's section on schema resolution.
import type { CompositeShape } from "../../types/shape.ts";
import { counterparts } from "./names.ts";
import { type FieldNode, type Named, type Node, type RecordNode, withoutNamespace } from "./node.ts";

const PROMOTIONS: Readonly<Partial<Record<Node["type"], readonly string[]>>> = {
  int: ["long", "float", "double"],
  long: ["float", "double"],
  float: ["double"],
  string: ["bytes"],
  bytes: ["string"],
};

/** The part of `reader` that reads `writer`, which is no union: the reader itself, or one of its branches. */
export function matchOf(writer: Node, reader: Node): Node | undefined {
  const candidates = (reader.type === "union" ? reader.branches : [reader]).filter((each) =>
    matches(writer, each)
  );
  // As in Java, a branch of the very same type comes before an earlier one that needs a promotion or an alias.
  const sameType = candidates.filter((each) => each.type === writer.type);
  return sameType.find((each) => nameOf(each) === nameOf(writer)) ?? sameType[0] ?? candidates[0];
}

/** The writer's field for each of the reader's fields that has one. */
export function fieldSources(writer: RecordNode, reader: RecordNode): Map<FieldNode, FieldNode> {
  const unclaimed = new Map(writer.fields.map((field) => [field.name, field]));
  const sources = new Map<FieldNode, FieldNode>();
  function claim(field: FieldNode, name: string): void {
    if (sources.has(field) || !unclaimed.has(name)) return;
    sources.set(field, unclaimed.get(name)!);
    unclaimed.delete(name);
  }
  for (const field of reader.fields) claim(field, field.name);
  for (const field of reader.fields) field.aliases.forEach((alias) => claim(field, alias));
  return sources;
}

/** One field on its way from the writer, through the reader, to a position in the type. */
export interface FieldPlan {
  /** Without it, the field takes a default. */
  readonly source?: FieldNode;
  readonly wanted?: FieldNode;
  /** It is -1 for a field that is skipped. */
  readonly slot: number;
}

/** The writer's fields in order. Those that it lacks take no bytes, so they go where the type has them. */
export function planFields(writer: RecordNode, reader: RecordNode, shape: CompositeShape): FieldPlan[] {
  const sources = fieldSources(writer, reader);
  const endingIn = new Map<FieldNode, FieldPlan[]>();
  let run: FieldPlan[] = [];
  counterparts(shape, reader).forEach((wanted, slot) => {
    const source = wanted && sources.get(wanted);
    run.push({ source, wanted, slot });
    if (!source) return;
    endingIn.set(source, run);
    run = [];
  });
  const skipped = (source: FieldNode) => source.node.minBytes > 0 ? [{ source, slot: -1 }] : [];
  return writer.fields.flatMap((source): FieldPlan[] => endingIn.get(source) ?? skipped(source)).concat(run);
}

function nameOf(node: Node): string | undefined {
  return "name" in node ? node.name : undefined;
}

function matches(writer: Node, reader: Node): boolean {
  if (!logicalsMatch(writer, reader)) return false;
  if (writer.type !== reader.type) return PROMOTIONS[writer.type]?.includes(reader.type) ?? false;
  if (writer.type === "fixed" && writer.minBytes !== reader.minBytes) return false;
  if (!("name" in writer)) return true;
  const { name, aliases } = reader as Named;
  return [name, ...aliases].some((each) => withoutNamespace(each) === withoutNamespace(writer.name));
}

/** A time may change its unit, and a decimal may gain precision, since neither changes the value. */
function logicalsMatch({ logical: written }: Node, { logical: wanted }: Node): boolean {
  if (!written || !wanted) return true;
  if (written.kind !== "BIG_DEC" || wanted.kind !== "BIG_DEC") return written.kind === wanted.kind;
  if (!written.digits || !wanted.digits) return !wanted.digits;
  return written.digits.scale === wanted.digits.scale && written.digits.precision <= wanted.digits.precision;
}
