// Passes values without making them. It checks only what it needs in order to find their end.
import { MAX_DEPTH } from "../../limits.ts";
import type { DatumInput } from "./datum_input.ts";
import type { Node, RecordNode } from "./node.ts";

export type Skip = (input: DatumInput) => void;

const skippers = /* @__PURE__ */ new WeakMap<Node, Skip>();
const skipNothing: Skip = () => {};
const skipInteger: Skip = (input) => void input.long();
const skipBytes: Skip = (input) => void input.take(input.length());

export function skipperOf(node: Node): Skip {
  if (node.minBytes === 0) return skipNothing;
  if (!skippers.has(node)) skippers.set(node, buildSkipper(node));
  return skippers.get(node)!;
}

const partsOfRecords = /* @__PURE__ */ new WeakMap<Node, Node[]>();

/** A record with one such part is replaced by that part, so that skipping takes no more steps than there are bytes. */
function partsWithBytes(record: RecordNode, depth = 0): Node[] {
  if (!partsOfRecords.has(record)) {
    const parts = record.fields.map((field) => field.node).filter((node) => node.minBytes > 0);
    partsOfRecords.set(record, parts);
    parts.forEach((part, i) => {
      const inner = part.type === "record" && depth < MAX_DEPTH ? partsWithBytes(part, depth + 1) : [];
      if (inner.length === 1) parts[i] = inner[0];
    });
  }
  return partsOfRecords.get(record)!;
}

function buildSkipper(node: Node): Skip {
  switch (node.type) {
    case "union": {
      const branches = node.branches.map(skipperOf);
      return (input) => branches[input.index(branches.length, "branch")](input);
    }
    case "record": {
      // Built on first use, since a record may hold itself.
      let fields: Skip[] | undefined;
      return (input) => {
        fields ??= partsWithBytes(node).map(skipperOf);
        input.enter();
        for (let i = 0; i < fields.length; i++) fields[i](input);
        input.depth--;
      };
    }
    case "array":
    case "map": {
      const skipItem = skipperOf(node.items);
      const keyed = node.type === "map";
      const itemBytes = node.items.minBytes + Number(keyed);
      return (input) => {
        input.enter();
        for (let count; (count = input.count(itemBytes)) > 0;) {
          while (itemBytes > 0 && count-- > 0) {
            if (keyed) skipBytes(input);
            skipItem(input);
          }
        }
        input.depth--;
      };
    }
    case "int":
    case "long":
    case "enum":
      return skipInteger;
    case "bytes":
    case "string":
      return skipBytes;
    case "null":
    case "boolean":
    case "float":
    case "double":
    case "fixed": {
      const size = node.minBytes;
      return (input) => void input.take(size);
    }
  }
}
