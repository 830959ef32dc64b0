// Writes types into the kernel's memory as tables. That needs no permission, so it works at request time too.
import { isCollection, isComposite } from "../types/kinds.ts";
import type { Literal } from "../types/shape.ts";
import type { TypeInformation } from "../types/type_information.ts";
import { Types } from "../types/types.ts";
import { optionalOf, unwrap } from "../types/wrappers.ts";
import {
  BUCKET_COUNT,
  ENTRY_BYTES,
  ENTRY_CHILD,
  ENTRY_LENGTH,
  ENTRY_NEXT,
  ENTRY_REQUIRED,
  ENTRY_SPELLING,
  NODE_BUCKETS,
  NODE_CHILD,
  NODE_CLOSED,
  NODE_COUNT,
  NODE_ENTRIES,
  NODE_LIMIT,
  NODE_REQUIRED,
  PAIRS,
  RECORD,
  STEPS,
  TABLES,
  TAPE,
} from "./layout.ts";
import { bytes, doubles, words } from "./memory.ts";
import { choicesOf, slotOf } from "./slots.ts";

/** A key, or a value that is one of a few, as the format usually writes it. It has no zero character. */
export type Spell = (name: Literal) => string;

/** A name, the type of what follows it, and whether a record must have it. */
type Entry = readonly [name: Literal, child?: TypeInformation, required?: boolean];

/** The address of the node for each type, or for whatever else a format writes its tables from. */
export type Nodes = WeakMap<object, number>;

const encoder = /* @__PURE__ */ new TextEncoder();
let top = TABLES;
/** Those of each format. When the memory is full, all are dropped at once. */
let written = /* @__PURE__ */ new Map<object, Nodes>();

export function dropTables(): void {
  top = TABLES;
  written = new Map();
  bytes.fill(0, STEPS, TAPE);
}

/** The address of the type's table, which lasts until the next call; or 0 if it cannot be written. */
export function tableOf(type: TypeInformation, spell: Spell): number {
  return writeTable(spell, (nodes) => nodeOf(type, spell, nodes));
}

/** The same for any table. `write` is given the nodes that are already there for its `format`. */
export function writeTable(format: object, write: (nodes: Nodes) => number): number {
  for (let tries = 2; tries--; dropTables()) {
    if (!written.has(format)) written.set(format, new WeakMap());
    try {
      return write(written.get(format)!);
    } catch {
      // It is too large or too deep, or a LAZY type names one that is not initialised yet.
    }
  }
  return 0;
}

export function nodeOf(type: TypeInformation, spell: Spell, nodes: Nodes): number {
  return nodes.get(type) ?? writeType(unwrap(type));

  function writeType(bare: TypeInformation): number {
    let node = nodes.get(bare);
    if (node) return nodes.set(type, node), node;
    const { shape } = bare;
    const slot = slotOf(shape);
    const entries: Entry[] = shape.kind === "UNION"
      ? [...shape.byTag]
      : isComposite(shape)
      ? shape.fields.map((field) => [field.wireName, field.type, !optionalOf(field.type)])
      : slot[0] === PAIRS
      ? [["", Types.STRING]]
      : choicesOf(shape).map((name) => [name]);
    node = takeNode(entries.length, ...slot);
    nodes.set(type, node).set(bare, node);
    writeEntries(node, entries);
    if (isComposite(shape) && shape.rest) setWord(node + NODE_CLOSED, 1);
    if (isCollection(shape)) setWord(node + NODE_CHILD, nodeOf(shape.element, spell, nodes));
    if (shape.kind === "RECORD" || shape.kind === "MAP") {
      setWord(node + NODE_CHILD, nodeOf(shape.value, spell, nodes));
    }
    if (shape.kind === "UNION") {
      const tag = takeNode(1, RECORD);
      writeEntries(tag, [[shape.wireTag]]);
      setWord(node + NODE_CHILD, tag);
    }
    return node;
  }

  function writeEntries(node: number, entries: Entry[]): void {
    entries.forEach(([name, child, required], position) => {
      const entry = node + NODE_ENTRIES + position * ENTRY_BYTES;
      const text = spell(name);
      // It is compared 16 bytes a step, and zeros fill the last.
      const start = take(3 * text.length + 16);
      const length = encoder.encodeInto(text, bytes.subarray(start)).written;
      // The same hash as in `findName`.
      const hash = length + 5 * bytes[start + (length >> 1)] + 11 * bytes[start + Math.max(length - 2, 0)];
      const bucket = node + NODE_BUCKETS + 4 * (hash % BUCKET_COUNT);
      setWord(entry + ENTRY_SPELLING, start);
      setWord(entry + ENTRY_LENGTH, length);
      setWord(entry + ENTRY_NEXT, words[bucket / 4]);
      setWord(bucket, entry);
      if (child) setWord(entry + ENTRY_CHILD, nodeOf(child, spell, nodes));
      if (!required) return;
      setWord(entry + ENTRY_REQUIRED, 1);
      words[(node + NODE_REQUIRED) / 4]++;
    });
  }
}

function takeNode(count: number, kind: number, limit = 0): number {
  const node = take(NODE_ENTRIES + count * ENTRY_BYTES);
  setWord(node, kind);
  setWord(node + NODE_COUNT, count);
  doubles[(node + NODE_LIMIT) / 8] = limit;
  return node;
}

/** The address of that many zeros, aligned for a double. */
export function take(length: number): number {
  const start = top;
  if ((top += length + 7 & ~7) > STEPS) throw new RangeError();
  bytes.fill(0, start, top);
  return start;
}

export function setWord(address: number, value: number): void {
  words[address / 4] = value;
}
