// Fills the sets, maps and untyped objects of a message, whose cost in V8 depends on the keys that a sender chose.
import { charge, currentScale, ENTRY, OBJECT, SLOT, STRING } from "../weight.ts";
import { setOwn } from "./composite.ts";
import { chargeSequence, keySequences, mix } from "./hidden_classes.ts";

/** V8 hashes a longer string by its length alone, and a bigint by its low 64 bits. */
const HASHED_LENGTH = 16383;
const HASHED_RANGE = 1n << 64n;
/** Long strings that differ this early are told apart quickly, whatever their hash. */
const QUICK_PREFIX = 256;

/** For each table, how many of its keys are in each group that collides. */
const collisions = /* @__PURE__ */ new WeakMap<object, Map<unknown, number>>();

/** Charges a key for its comparisons with those that collide with it, so that they cannot take quadratic time. */
function chargeCollisions(table: object, key: unknown, isNew: boolean): void {
  let group, cost;
  if (typeof key === "string" && key.length > HASHED_LENGTH) {
    [group, cost] = [key.length + ":" + key.slice(0, QUICK_PREFIX), key.length >> 3];
  } else if (typeof key === "bigint" && (key >= HASHED_RANGE || key <= -HASHED_RANGE)) {
    [group, cost] = [(key < 0n ? -key : key) % HASHED_RANGE, 4];
  } else return;
  const groups = collisions.get(table) ?? new Map<unknown, number>();
  collisions.set(table, groups);
  const count = groups.get(group) ?? 0;
  if (isNew) groups.set(group, count + 1);
  charge(ENTRY + count * cost);
}

export function addToSet(set: Set<unknown>, element: unknown): void {
  charge(ENTRY);
  chargeCollisions(set, element, set.size < set.add(element).size);
}

export function putInMap(map: Map<unknown, unknown>, key: unknown, value: unknown): void {
  charge(ENTRY);
  chargeCollisions(map, key, map.size < map.set(key, value).size);
}

/** An object that is given more keys than this, one by one, becomes a hash table. */
const LAID_OUT_KEYS = 19;
/** What V8 keeps for each sequence of keys that it has not seen before. */
const HIDDEN_CLASS = 256;
const WIDEST_GAP = 1040;
/** Storing an index this high makes an object keep all its indexes in a hash table. */
const SPARSE_INDEX = 1 << 30;

/** Charges for one plain object with any keys, which may be a library's to build. */
export class ObjectKeys {
  #size = 0;
  #sequence = 0;
  #highestIndex = 0;

  constructor() {
    charge(OBJECT + 3 * SLOT);
  }

  add(key: string): void {
    if (key.charCodeAt(0) <= 0x39 && /^(0|[1-9]\d{0,8})$/.test(key)) return this.addIndex(Number(key));
    const size = ++this.#size;
    if (size <= LAID_OUT_KEYS) this.#chargeLaidOut(key);
    else charge((size === LAID_OUT_KEYS + 1 ? size * ENTRY : ENTRY) + STRING + key.length);
    // The names of all objects share one table.
    if (key.length > HASHED_LENGTH) chargeCollisions(currentScale()?.keys ?? this, key, true);
  }

  /** V8 keeps indexes in an array with room to spare, unless one leaves too wide a gap. */
  protected addIndex(index: number): void {
    const gap = index - this.#highestIndex;
    const inArray = gap > 0 && gap < WIDEST_GAP + this.#highestIndex / 2;
    charge((this.#highestIndex ? ENTRY : 3 * ENTRY) + (inArray ? gap * 1.5 * SLOT : 0));
    this.#highestIndex = Math.max(1, inArray ? index : this.#highestIndex);
  }

  #chargeLaidOut(key: string): void {
    const sequences = keySequences(key.length * 4);
    if (!sequences) return charge(SLOT + key.length);
    let hash = Math.imul(this.#sequence ^ sequences.seed, 0x9e3779b1);
    for (let i = 0; i < key.length; i++) hash = mix(hash, key.charCodeAt(i));
    this.#sequence = hash >> 2;
    charge(SLOT);
    chargeSequence(sequences, this.#sequence, HIDDEN_CLASS + key.length);
  }
}

/** Builds a plain object with any keys. */
export class OpenObject extends ObjectKeys {
  readonly fields: Record<string, unknown> = {};
  #sparse = false;

  put(key: string, value: unknown): void {
    this.add(key);
    setOwn(this.fields, key, value);
  }

  /** Left to itself, V8 gives `{"1000": 0}` an array of 1,500 places. */
  protected override addIndex(): void {
    charge(this.#sparse ? ENTRY : 3 * ENTRY);
    if (this.#sparse) return;
    this.#sparse = true;
    this.fields[SPARSE_INDEX] = 0;
    delete this.fields[SPARSE_INDEX];
  }
}
