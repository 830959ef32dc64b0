// The types that hold an Avro schema's values without loss.
import type { Field, Kind } from "../../types/shape.ts";
import { unwrap } from "../../types/wrappers.ts";
import { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { fieldOf } from "../../types/fields.ts";
import { describeNode, isScalarNode, type Node, type RecordNode, type ScalarNode } from "./node.ts";

/** `GENERIC` stands for a duration, which has no type of its own. */
export function scalarTypeOf({ type, logical }: ScalarNode): TypeInformation {
  if (logical) {
    const { kind } = logical;
    return kind === "UUID" ? Types.STRING : kind === "DURATION" ? Types.GENERIC : Types[kind];
  }
  if (type === "null") return Types.VOID;
  return type === "fixed" ? Types.BYTES : Types[type.toUpperCase() as Uppercase<typeof type>];
}

const SAME_VALUES: Readonly<Partial<Record<Kind, Kind>>> = {
  CHAR: "STRING",
  HEX: "BYTES",
  BYTE: "INT",
  SHORT: "INT",
  SAFE_LONG: "LONG",
  BIG_INT: "LONG",
  DECIMAL: "BIG_DEC",
  DATE: "INSTANT",
  EPOCH: "INSTANT",
};

/** Whether a scalar or enum is the usual way to write `type`. It settles which branch of a union to take. */
export function isUsualFor(node: Node, type: TypeInformation): boolean {
  const { kind } = unwrap(type).shape;
  if (node.type === "enum") return kind === "ENUM";
  return isScalarNode(node) && scalarTypeOf(node).shape.kind === (SAME_VALUES[kind] ?? kind);
}

/** A record schema as a row, by Flink's mapping. */
export function rowTypeOf(schema: Node): TypeInformation {
  if (schema.type !== "record") throw new TypeError(`A row needs a record, got Avro ${describeNode(schema)}`);
  const rows = new Map<RecordNode, TypeInformation>();

  function typeOf(node: Node): TypeInformation {
    if (isScalarNode(node)) return scalarTypeOf(node);
    switch (node.type) {
      case "enum":
        return Types.STRING;
      case "array":
        return Types.OBJECT_ARRAY(typeOf(node.items));
      case "map":
        return Types.MAP(Types.STRING, typeOf(node.items));
      case "union": {
        const others = node.branches.filter((branch) => branch.type !== "null");
        if (others.length > 1) return Types.GENERIC;
        if (others.length === 0) return Types.VOID;
        return node.branches.length > 1 ? Types.NULLABLE(typeOf(others[0])) : typeOf(others[0]);
      }
      case "record":
        if (!rows.has(node)) {
          // A field that holds the record itself finds this in its place.
          rows.set(node, Types.LAZY(() => rows.get(node)!));
          const fields = node.fields.map((field): Field => fieldOf(field.name, typeOf(field.node)));
          rows.set(node, new TypeInformation({ kind: "ROW", fields }));
        }
        return rows.get(node)!;
    }
  }
  return typeOf(schema);
}
