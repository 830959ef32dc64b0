// A field's default, from its spelling in the schema's JSON to the bytes that a writer would have written.
import { MAX_DEPTH } from "../../limits.ts";
import { isObject } from "../../types/check.ts";
import { show } from "../../types/mismatch.ts";
import { Encoder } from "./encoder.ts";
import { describeNode, type FieldNode, type Node } from "./node.ts";
import { writeRaw } from "./scalar_writer.ts";

/** Throws a TypeError if the default is no value of its field. */
export function encodeDefault(field: FieldNode): Uint8Array {
  const out = new Encoder();
  if (write(out, field.node, field.default, 0)) return out.finish();
  throw new TypeError(
    `The Avro schema is not valid: the default of ${show(field.name)} is no ${describeNode(field.node)}`,
  );
}

function write(out: Encoder, node: Node, json: unknown, depth: number): boolean {
  if (json === undefined || depth > MAX_DEPTH) return false;
  switch (node.type) {
    case "union": {
      const start = out.length;
      return node.branches.some((branch, index) => {
        out.length = start;
        out.long(index);
        return write(out, branch, json, depth);
      });
    }
    case "record":
      return isObject(json) && node.fields.every((field) => {
        const given = Object.getOwnPropertyDescriptor(json, field.name);
        return write(out, field.node, given ? given.value : field.default, depth + 1);
      });
    case "array":
    case "map": {
      if (!(node.type === "map" ? isObject(json) : Array.isArray(json))) return false;
      const entries = Object.entries(json!);
      out.startItems(entries.length);
      for (const [key, item] of entries) {
        if (node.type === "map") out.string(key);
        if (!write(out, node.items, item, depth + 1)) return false;
      }
      out.endItems();
      return true;
    }
    case "bytes":
    case "fixed": {
      // A character stands for each byte.
      const spelled = typeof json === "string" && !/[\u0100-\uffff]/.test(json);
      return spelled && writeRaw(out, node, Uint8Array.from(json, (character) => character.charCodeAt(0)));
    }
    case "float":
    case "double": {
      const spelled = typeof json === "bigint" ||
        (typeof json === "string" && /^(NaN|-?Infinity)$/.test(json));
      return writeRaw(out, node, spelled ? Number(json) : json);
    }
    case "null":
    case "boolean":
    case "int":
    case "long":
    case "string":
    case "enum":
      return writeRaw(out, node, json);
  }
}
