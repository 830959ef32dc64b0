import { ARRAY, BIGINT, BUFFER, ENTRY, FLOAT, OBJECT, SLOT, STRING, TABLE, TIME } from "../weight.ts";
import { sparseFields } from "./hidden_classes.ts";
import type { Shape } from "./shape.ts";

/**
 * What one value of the type weighs by itself. Its characters, bytes and elements, the values in its fields, and
 * whatever a wrapper or a union stands for are charged as they are read.
 */
export function weightOf({ shape }: { readonly shape: Shape }): number {
  switch (shape.kind) {
    case "FLOAT":
    case "DOUBLE":
    case "SAFE_LONG":
      return FLOAT;
    case "LONG":
    case "BIG_INT":
      return BIGINT;
    case "STRING":
    case "CHAR":
    case "BIG_DEC":
    case "DECIMAL":
      return STRING;
    case "DATE":
    case "INSTANT":
    case "EPOCH":
    case "LOCAL_DATE":
    case "LOCAL_TIME":
    case "LOCAL_DATE_TIME":
      return TIME;
    case "BYTES":
    case "HEX":
    case "PRIMITIVE_ARRAY":
      return BUFFER;
    case "LIST":
    case "OBJECT_ARRAY":
      return ARRAY;
    case "SET":
    case "MAP":
      return TABLE;
    case "ROW":
      return 2 * ARRAY + SLOT * shape.fields.length;
    case "TUPLE":
    case "CASE_CLASS":
    case "POJO":
      // A class may have all of its fields from the start.
      return OBJECT + SLOT * (shape.fields.length - (shape.class ? 0 : sparseFields(shape)));
    case "EITHER":
      return 2 * OBJECT;
    case "BOOLEAN":
    case "VOID":
    case "BYTE":
    case "SHORT":
    case "INT":
    case "ENUM":
    case "LITERAL":
    case "RECORD":
    case "ANY_OF":
    case "NAMED":
    case "CHECKED":
    case "VALIDATED":
    case "NULLABLE":
    case "OPTIONAL":
    case "LAZY":
    case "UNION":
    case "GENERIC":
      return 0;
  }
}

/** What a copy of a value that already exists weighs, such as a field's default. The copy shares its strings. */
export function weightOfValue(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  if (ArrayBuffer.isView(value)) return BUFFER + value.byteLength;
  const isTable = value instanceof Map || value instanceof Set;
  let weight = isTable ? TABLE : value instanceof Date ? TIME : ARRAY;
  for (const part of isTable ? value : Object.values(value)) {
    weight += (isTable ? ENTRY : SLOT) + weightOfValue(part);
  }
  return weight;
}

/** What a scalar's characters, digits or bytes add to `weightOf` its type. An exponent can make them many. */
export function weightOfContent(value: unknown): number {
  if (typeof value === "string" || value instanceof Uint8Array) return value.length;
  return typeof value === "bigint" && value !== BigInt.asIntN(64, value) ? value.toString(16).length >> 1 : 0;
}
