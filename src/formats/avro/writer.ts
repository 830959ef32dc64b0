// Values to datums. The schema gives the layout, and the type says how to take each value apart.
import { optionOf, subclassOf } from "../../types/check.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { Mismatch, show, under } from "../../types/mismatch.ts";
import { Row } from "../../types/row.ts";
import { variantName, variantOf } from "../../types/choices.ts";
import { isCollection, isComposite, isScalar } from "../../types/kinds.ts";
import { unwrap } from "../../types/wrappers.ts";
import type { Shape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { encodeDefault } from "./defaults.ts";
import type { Encoder } from "./encoder.ts";
import { placementOf } from "./placements.ts";
import { sameName } from "./names.ts";
import { isUsualFor } from "./natural_type.ts";
import { describeNode, isScalarNode, type Node, type RecordNode, type UnionNode } from "./node.ts";
import { isAnyTemporal, isText, unfit, writeScalar } from "./scalar_writer.ts";

/** A value, with its type free of wrappers and choices. */
interface Typed {
  readonly type: TypeInformation;
  readonly value: unknown;
  /** The name of its variant or class, which a record in a union may share. */
  readonly name?: string;
  /** The field that holds the variant's name. A record need not have it. */
  readonly tag?: string;
  /** It is the right of an `EITHER`, which prefers the last branch that fits. */
  readonly right?: boolean;
}

/** Writes one datum. It throws a `Mismatch` for what the schema cannot hold. */
export class DatumWriter {
  readonly #out: Encoder;
  /** The branch that each object took. Without it, trying branches would be exponential in the nesting. */
  #choices?: Map<UnionNode, Map<unknown, number>>;

  constructor(out: Encoder) {
    this.#out = out;
  }

  /** Takes a value that has been checked against `type`. */
  write(node: Node, type: TypeInformation, value: unknown, depth = 0): void {
    this.#write(node, settle(type, value), depth);
  }

  // Each level takes few calls, with no callback among them, so that `MAX_DEPTH` levels fit on the stack.
  #write(node: Node, typed: Typed, depth: number): void {
    if (node.type === "union") {
      const candidates = this.#candidates(node, typed);
      if (candidates.length !== 1) return this.#firstThatFits(node, candidates, typed, depth);
      this.#out.long(candidates[0]);
      node = node.branches[candidates[0]];
    }
    if (node.type === "enum" || isScalarNode(node)) {
      return writeScalar(this.#out, node, typed.type.shape, typed.value);
    }
    if (depth >= MAX_DEPTH) throw tooDeep();
    if (node.type === "record") this.#record(node, typed, depth + 1);
    else if (node.type === "array") this.#array(node, typed, depth + 1);
    else if (node.type === "map") this.#map(node, typed, depth + 1);
  }

  #array(node: Node & { items: Node }, { type: { shape }, value }: Typed, depth: number): void {
    const numbers = ArrayBuffer.isView(value) && "length" in value && !(value instanceof Uint8Array);
    if (!(Array.isArray(value) || value instanceof Set || numbers)) throw unfit(node, value);
    const element = isCollection(shape) ? shape.element : Types.GENERIC;
    const items = Array.from(value as unknown[]);
    this.#out.startItems(items.length);
    for (let i = 0; i < items.length; i++) {
      try {
        this.#write(node.items, settle(element, items[i]), depth);
      } catch (thrown) {
        throw under(thrown, i);
      }
    }
    this.#out.endItems();
  }

  #map(node: Node & { items: Node }, { type: { shape }, value }: Typed, depth: number): void {
    const entries = value instanceof Map ? [...value] : hasAnyKeys(shape) && entriesOf(value);
    if (!entries) throw unfit(node, value);
    const itemType = shape.kind === "MAP" || shape.kind === "RECORD" ? shape.value : Types.GENERIC;
    this.#out.startItems(entries.length);
    for (let i = 0; i < entries.length; i++) {
      const key = keyText(entries[i][0]);
      this.#out.string(key);
      try {
        this.#write(node.items, settle(itemType, entries[i][1]), depth);
      } catch (thrown) {
        throw under(thrown, key);
      }
    }
    this.#out.endItems();
  }

  #record(node: RecordNode, typed: Typed, depth: number): void {
    const { type: { shape }, value } = typed;
    const record = isComposite(shape) ? value : hasAnyKeys(shape) && objectOf(value);
    if (!record) throw unfit(node, value);
    const { members, strayIn } = placementOf(node, isComposite(shape) ? shape : undefined);
    const stray = strayIn(record, typed.tag);
    if (stray !== undefined) {
      throw new Mismatch(`a field of Avro ${describeNode(node)}`, "one that would be lost").under(stray);
    }
    for (let i = 0; i < node.fields.length; i++) {
      const field = node.fields[i];
      const member = members.get(field);
      const held = member?.get(record);
      try {
        if (held === undefined && field.default !== undefined) this.#out.fixed(encodeDefault(field));
        else {this.#write(
            field.node,
            settle(shape.kind === "RECORD" ? shape.value : member?.type ?? Types.GENERIC, held),
            depth,
          );}
      } catch (thrown) {
        throw under(
          thrown,
          isComposite(shape) && !shape.positional ? member?.name ?? field.name : field.name,
        );
      }
    }
  }

  #candidates(node: UnionNode, typed: Typed): number[] {
    const chosen = this.#choices?.get(node)?.get(typed.value);
    return chosen === undefined ? rankBranches(node, typed) : [chosen];
  }

  #firstThatFits(node: UnionNode, candidates: number[], typed: Typed, depth: number): void {
    const out = this.#out;
    const start = out.length;
    let failure: Mismatch | undefined;
    for (let i = 0; i < candidates.length; i++) {
      try {
        out.length = start;
        out.long(candidates[i]);
        this.#write(node.branches[candidates[i]], typed, depth);
        return this.#remember(node, typed.value, candidates[i]);
      } catch (error) {
        if (!(error instanceof Mismatch)) throw error;
        // The branch that got furthest into the value explains best.
        if (!failure || error.path.length > failure.path.length) failure = error;
      }
    }
    if (failure) this.#remember(node, typed.value, candidates[0]);
    throw failure?.path.length ? failure : unfit(node, typed.value);
  }

  #remember(node: UnionNode, value: unknown, index: number): void {
    if (typeof value !== "object") return;
    this.#choices ??= new Map();
    this.#choices.set(node, (this.#choices.get(node) ?? new Map()).set(value, index));
  }
}

function settle(wrapped: TypeInformation, value: unknown): Typed {
  if (value === null || value === undefined) return { type: Types.GENERIC, value };
  const type = unwrap(wrapped);
  const { shape } = type;
  const fields = value as Record<string, unknown>;
  if (isScalar(shape) || isCollection(shape)) return { type, value };
  if (isComposite(shape)) {
    const [name, subclass] = subclassOf(shape, value) ?? [shape.class?.name, type];
    return { type: subclass, value, name };
  }
  switch (shape.kind) {
    case "GENERIC":
    case "MAP":
    case "RECORD":
      return { type, value };
    case "EITHER":
      return "left" in fields
        ? settle(shape.left, fields.left)
        : { ...settle(shape.right, fields.right), right: true };
    case "UNION":
      return {
        type: variantOf(shape, value)!,
        value,
        name: variantName(shape, fields[shape.tag]),
        tag: shape.tag,
      };
    case "ANY_OF":
      return settle(optionOf(shape, value), value);
  }
}

/** The branches that may hold the value, the most faithful first. */
function rankBranches({ branches }: UnionNode, typed: Typed): number[] {
  const isNull = typed.value === null || typed.value === undefined;
  const indexes = [...branches.keys()].filter((i) => (branches[i].type === "null") === isNull);
  if (indexes.length < 2) return indexes;
  const ranks = branches.map((branch) => rank(branch, typed));
  return (typed.right ? indexes.reverse() : indexes).sort((a, b) => ranks[a] - ranks[b]);
}

const BEST = 0;
const EXACT = 1;
const POSSIBLE = 2;
const LAST_RESORT = 3;

function rank(branch: Node, { type, value, name }: Typed): number {
  const { shape } = type;
  if (branch.type === "record") {
    if (name && sameName(branch, name)) return BEST;
    const count = isComposite(shape) && !shape.rest
      ? shape.fields.length
      : Object.keys(objectOf(value) ?? {}).length;
    return count === branch.fields.length ? EXACT : LAST_RESORT;
  }
  if (branch.type === "map" && shape.kind === "RECORD") return BEST;
  if (isUsualFor(branch, shape.kind === "GENERIC" || shape.kind === "LITERAL" ? guessType(value) : type)) {
    return BEST;
  }
  // An untyped number would be read back as the time or decimal that it stands for.
  const isNumber = typeof value === "number" || typeof value === "bigint";
  if (branch.logical && isNumber && shape.kind === "GENERIC") return LAST_RESORT;
  return branch.type === "float" && Math.fround(Number(value)) !== value ? LAST_RESORT : POSSIBLE;
}

function guessType(value: unknown): TypeInformation {
  if (typeof value === "boolean") return Types.BOOLEAN;
  if (typeof value === "number") return Object.is(value, value | 0) ? Types.INT : Types.DOUBLE;
  if (value instanceof Uint8Array) return Types.BYTES;
  return typeof value === "bigint" ? Types.LONG : Types.STRING;
}

function hasAnyKeys({ kind }: Shape): boolean {
  return kind === "GENERIC" || kind === "RECORD";
}

/** An untyped value as an object of fields, if it is one. */
function objectOf(value: unknown): object | undefined {
  if (value instanceof Row) return value.toObject();
  if (Object.prototype.toString.call(value) === "[object Object]") return value as object;
}

function entriesOf(value: unknown): [unknown, unknown][] | undefined {
  const object = objectOf(value);
  return object && Object.entries(object);
}

/** A map's key as the text that reads back as it. */
function keyText(key: unknown): string {
  const isPrimitive = Object(key) !== key && key !== null && key !== undefined;
  const text = key instanceof Date ? key.toISOString() : (isPrimitive || isAnyTemporal(key)) && String(key);
  if (isText(text)) return text;
  throw new Mismatch("a map key that can be written as text", show(key));
}
