// From an Avro schema to a type whose values are plain objects.
import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { Frame } from "../../framing/frame.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { DatumDecoder } from "./decoder.ts";
import { encodeDefault } from "./defaults.ts";
import { scalarTypeOf } from "./natural_type.ts";
import { type AvroSchema, type FieldNode, isScalarNode, type Node, type RecordNode } from "./node.ts";
import { parseSchema } from "./parse.ts";

/**
 * The type that holds an Avro schema's values, in any format. A field with a default is `OPTIONAL`, and a union
 * whose branches a type could confuse is `GENERIC`. Throws a TypeError if the schema is not valid.
 */
export function typeFromAvroSchema(schema: AvroSchema): TypeInformation {
  const records = new Map<RecordNode, TypeInformation>();

  function typeOf(node: Node): TypeInformation {
    if (isScalarNode(node)) {
      const digits = node.logical?.kind === "BIG_DEC" && node.logical.digits;
      return digits ? Types.DECIMAL(digits.precision, digits.scale) : scalarTypeOf(node);
    }
    switch (node.type) {
      case "enum":
        return Types.ENUM(node.symbols);
      case "array":
        return Types.LIST(typeOf(node.items));
      case "map":
        return Types.RECORD(typeOf(node.items));
      case "union": {
        const others = node.branches.filter((branch) => branch.type !== "null");
        if (others.length === 0) return Types.VOID;
        if (others.length > 1 && !areDistinct(others)) return Types.GENERIC;
        const type = others.length > 1 ? Types.ANY_OF(...others.map(typeOf)) : typeOf(others[0]);
        return others.length < node.branches.length ? Types.NULLABLE(type) : type;
      }
      case "record":
        if (!records.has(node)) {
          // A field that holds the record itself finds this in its place.
          records.set(node, Types.LAZY(() => records.get(node)!));
          records.set(node, Types.POJO(Object.fromEntries(node.fields.map((f) => [f.name, fieldType(f)]))));
        }
        return records.get(node)!;
    }
  }

  function fieldType(field: FieldNode): TypeInformation {
    const type = typeOf(field.node);
    try {
      return field.default === undefined ? type : Types.OPTIONAL(type, defaultOf(field, type));
    } catch {
      // Java writes files with defaults that are no values of their fields. Such a field has none.
      return type;
    }
  }
  return typeOf(parseSchema(schema));
}

function defaultOf(field: FieldNode, type: TypeInformation): unknown {
  // Most defaults need no look into the type, which may hold a record that is not yet made.
  if (field.default === null) return null;
  if (field.node.type === "array" && Array.isArray(field.default) && field.default.length === 0) return [];
  const buffer = new ByteBuffer();
  buffer.append(encodeDefault(field));
  return new DatumDecoder(field.node, undefined, type).decodePlain(
    new Frame(buffer, buffer.start, buffer.end),
  );
}

/** What a value is in JSON. The types of bytes, decimals and times read several of these. */
const FORMS: Readonly<Partial<Record<Node["type"], string>>> = {
  boolean: "boolean",
  int: "number",
  long: "number",
  float: "number",
  double: "number",
  string: "string",
  enum: "string",
  array: "array",
  map: "object",
  record: "object",
};

function areDistinct(branches: readonly Node[]): boolean {
  const forms = new Set(branches.map((branch) => branch.logical ? undefined : FORMS[branch.type]));
  return forms.size === branches.length && !forms.has(undefined);
}
