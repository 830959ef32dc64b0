// The objects in one place. They are kept in groups, by their keys and likely tag, so that a union can be found.
import { type Limits, NAME, type Summary } from "./summary.ts";

/** The names that a tag usually has, the likeliest first. */
const TAG_NAMES = [
  /^[$@_]*(type|typename|kind|tag)$/i,
  /^(event|op|operation|action|method|command)$/i,
  /(_type|_kind|Type|Kind|^event_?[nN]ame)$/,
];
/** A longer key is data, and a thousand of them would take much memory. */
const MAX_KEY_LENGTH = 1000;
const MANY_KEYS = 50;

/** Objects that are summarised together. */
export class Group {
  count = 0;
  readonly fields = new Map<string, { count: number; readonly summary: Summary }>();
  /** What its objects have in common: a likely tag with its value, and then their keys. */
  readonly marks: readonly string[];
  readonly #makePart: () => Summary;

  constructor(makePart: () => Summary, marks: readonly string[] = []) {
    this.#makePart = makePart;
    this.marks = marks;
  }

  /** The summary of a field, which `count` more objects have. */
  field(key: string, count: number): Summary {
    let field = this.fields.get(key);
    if (!field) this.fields.set(key, field = { count: 0, summary: this.#makePart() });
    field.count += count;
    return field.summary;
  }

  absorb(other: Group): this {
    this.count += other.count;
    for (const [key, { count, summary }] of other.fields) this.field(key, count).absorb(summary);
    return this;
  }

  alwaysHas(key: string): boolean {
    return this.fields.get(key)?.count === this.count;
  }
}

export class Objects {
  /** Once they are taken for maps: the values under every key. */
  values?: Summary;
  /** Every key, in the order in which they came. */
  readonly keys = new Set<string>();
  #groups = new Map<string, Group>();
  /** How many of their marks keep groups apart. */
  #detail = 2;
  #likelyTags: string[] = [];
  readonly #limits: Limits;
  readonly #makePart: () => Summary;

  constructor(limits: Limits, makePart: () => Summary) {
    this.#limits = limits;
    this.#makePart = makePart;
  }

  get groups(): Group[] {
    return [...this.#groups.values()];
  }

  /** The keys that are named as tags are, the likeliest first. */
  get likelyTags(): readonly string[] {
    return this.#likelyTags;
  }

  add(object: Record<string, unknown>): void {
    const keys = Object.keys(object);
    this.#addKeys(keys);
    if (this.values) return keys.forEach((key) => this.values!.add(object[key]));
    const tag = this.#likelyTags.find((key) => typeof object[key] === "string" && NAME.test(object[key]));
    const group = this.#groupOf([tag ? `${tag}=${object[tag]}` : "", this.#detail > 1 ? keys.join() : ""]);
    group.count++;
    for (const key of keys) group.field(key, 1).add(object[key]);
    this.#keepWithinLimits();
  }

  absorb(other: Objects): void {
    if (other.values) this.#becomeMaps();
    else this.#addKeys(other.keys);
    if (this.values) return other.parts().forEach((part) => this.values!.absorb(part));
    if (other.#detail < this.#detail) this.#regroup(other.#detail);
    for (const group of other.groups) this.#groupOf(group.marks).absorb(group);
    this.#keepWithinLimits();
  }

  parts(): Summary[] {
    if (this.values) return [this.values];
    return this.groups.flatMap((group) => Array.from(group.fields.values(), (field) => field.summary));
  }

  /** Whether they have many keys between them, none in common, and under a tenth of them each, as maps do. */
  get areSparse(): boolean {
    const { keys, groups } = this;
    if (keys.size < MANY_KEYS) return false;
    const sum = (counts: { count: number }[]) => counts.reduce((all, { count }) => all + count, 0);
    const filled = sum(groups.flatMap((group) => [...group.fields.values()]));
    const isShared = (key: string) => groups.every((group) => group.alwaysHas(key));
    return filled * 10 < sum(groups) * keys.size && ![...keys].some(isShared);
  }

  /** Brings them within limits that have been lowered. */
  trim(): void {
    if (this.keys.size > this.#limits.keys || (this.#limits.isTight && this.areSparse)) this.#becomeMaps();
    if (this.#limits.isTight && this.#detail > 1) this.#regroup(1);
    this.#keepWithinLimits();
  }

  /** The groups as one, which is a copy unless there is only one. */
  merge(groups: Group[]): Group {
    return groups.length === 1
      ? groups[0]
      : groups.reduce((all, each) => all.absorb(each), new Group(this.#makePart));
  }

  /** The values under every key. */
  allValues(): Summary {
    if (this.values) return this.values;
    const values = this.#makePart();
    for (const part of this.parts()) values.absorb(part);
    return values;
  }

  #keepWithinLimits(): void {
    while (this.#groups.size > this.#limits.groups) this.#regroup(this.#detail - 1);
  }

  #addKeys(keys: Iterable<string>): void {
    if (this.values) return;
    for (const key of keys) {
      if (this.keys.has(key)) continue;
      if (this.keys.size >= this.#limits.keys || key.length > MAX_KEY_LENGTH) return this.#becomeMaps();
      this.keys.add(key);
      if (tagRank(key) >= 0) {
        this.#likelyTags = [...this.#likelyTags, key].sort((a, b) => tagRank(a) - tagRank(b));
      }
    }
  }

  #becomeMaps(): void {
    this.values = this.allValues();
    this.#groups.clear();
    this.keys.clear();
  }

  #groupOf(marks: readonly string[]): Group {
    const id = this.#detail === 0 ? "" : this.#detail === 1 ? marks[0] : `${marks[0]}\n${marks[1]}`;
    let group = this.#groups.get(id);
    if (!group) this.#groups.set(id, group = new Group(this.#makePart, marks.slice(0, this.#detail)));
    return group;
  }

  #regroup(detail: number): void {
    const { groups } = this;
    this.#detail = detail;
    this.#groups = new Map();
    for (const group of groups) this.#groupOf(group.marks).absorb(group);
  }
}

function tagRank(key: string): number {
  return TAG_NAMES.findIndex((pattern) => pattern.test(key));
}
