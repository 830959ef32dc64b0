// An Avro schema as a graph: references are replaced by what they name, so a recursive schema is a cycle.
import { clip } from "../../errors.ts";
import type { Logical } from "./logical.ts";

/** An Avro schema: JSON text, or its parsed form. */
export type AvroSchema = string | object;

export type PrimitiveType = "null" | "boolean" | "int" | "long" | "float" | "double" | "bytes" | "string";

interface Common {
  /** No value takes fewer bytes. Zero means that none takes any. */
  minBytes: number;
  readonly logical?: Logical;
  /** A primitive type as its JSON has it, with the attributes that other tools add. */
  readonly declared?: Readonly<Record<string, unknown>>;
}

export interface Named {
  /** With its namespace. */
  readonly name: string;
  readonly aliases: readonly string[];
}

export interface FieldNode extends Named {
  readonly node: Node;
  /** As JSON spells it. */
  readonly default: unknown;
}

export type RecordNode = Common & Named & { readonly type: "record"; readonly fields: FieldNode[] };
export type EnumNode = Common & Named & {
  readonly type: "enum";
  readonly symbols: readonly string[];
  readonly default: unknown;
};
export type UnionNode = Common & { readonly type: "union"; readonly branches: readonly Node[] };
export type ScalarNode =
  | Common & { readonly type: PrimitiveType }
  | Common & Named & { readonly type: "fixed"; readonly size: number };

export type Node =
  | ScalarNode
  | EnumNode
  | RecordNode
  | UnionNode
  | Common & { readonly type: "array" | "map"; readonly items: Node };

export function isScalarNode(node: Node): node is ScalarNode {
  switch (node.type) {
    case "null":
    case "boolean":
    case "int":
    case "long":
    case "float":
    case "double":
    case "bytes":
    case "string":
    case "fixed":
      return true;
    case "enum":
    case "record":
    case "union":
    case "array":
    case "map":
      return false;
  }
}

export function withoutNamespace(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

/** A schema as an error message names it. */
export function describeNode(node: Node): string {
  if (node.type === "union") return `union [${clip(node.branches.map(describeNode).join(", "))}]`;
  const name = "name" in node ? `${node.type} ${clip(node.name)}` : node.type;
  return node.logical ? `${name} (${node.logical.name})` : name;
}
