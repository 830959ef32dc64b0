// V8 keeps a hidden class for each sequence of keys that it has not seen before, and a sender can vary them.
import { charge, currentScale, ENTRY, SLOT, weighed } from "../weight.ts";
import type { CompositeShape } from "./shape.ts";
import { findWrapper } from "./wrappers.ts";

/** A lighter message has too few keys for their sequences to matter. */
const LIGHT_MESSAGE = 1 << 16;
/** A type with no more optional fields than this has too few choices of them to matter. */
const FEW_FIELDS = 14;
const MOST_NEW_CLASSES = 24;

/** The sequences of keys that a message has shown, as hashes. The seed keeps a sender from making two alike. */
interface KeySequences {
  readonly seed: number;
  /** What the message weighed once it had paid for each. */
  readonly paidAt: Map<number, number>;
}

/** Those of the message that is being decoded, unless it is light even with `more`. */
export function keySequences(more = 0): KeySequences | undefined {
  const scale = weighed() + more >= LIGHT_MESSAGE ? currentScale() : undefined;
  return scale && (scale.keys ??= { seed: Math.random() * 2 ** 30 | 0, paidAt: new Map() }) as KeySequences;
}

/** Charges for a sequence once, and again if that was taken back, as when a value is read a second time. */
export function chargeSequence({ paidAt }: KeySequences, hash: number, cost: number): void {
  if (paidAt.get(hash)! <= weighed()) return;
  charge(cost);
  paidAt.set(hash, weighed());
}

export function mix(hash: number, part: number): number {
  return Math.imul(hash ^ hash >>> 15 ^ part, 0x85ebca6b);
}

/** How many of a record's fields may be absent, beyond a few. LAZY cannot be looked into yet, and counts as present. */
export function sparseFields({ kind, fields }: CompositeShape): number {
  const optional = fields.filter(({ type }) => {
    const wrapper = findWrapper(type, "OPTIONAL", "LAZY");
    return wrapper?.kind === "OPTIONAL" && wrapper.fallback === undefined;
  });
  return kind === "POJO" ? Math.max(0, optional.length - FEW_FIELDS) : 0;
}

let types = 0;

/** For a type with sparse fields: what charges a record for those that it has, and for a choice that is new. */
export function choiceCharger(shape: CompositeShape): ((record: object) => void) | undefined {
  const sparse = sparseFields(shape);
  if (!sparse) return;
  const type = ++types;
  const positions = new Map(shape.fields.map(({ name }, position) => [name, position + 1]));
  return (record) => {
    const sequences = keySequences();
    if (!sequences) return;
    let hash = mix(sequences.seed, type);
    let uncharged = sparse - positions.size;
    for (const name in record) {
      hash = mix(hash, positions.get(name) ?? 0);
      uncharged++;
    }
    charge(SLOT * Math.max(0, uncharged));
    chargeSequence(sequences, hash >> 2, ENTRY * (1 + Math.min(sparse, MOST_NEW_CLASSES)));
  };
}
