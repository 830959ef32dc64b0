// What the values in one place of the records have in common. Summaries can be merged, which is how they stay small.
import { isRawJson } from "../../../src/text/raw_json.ts";
import type { Kind } from "../../../src/types/shape.ts";
import { temporalKindOf } from "../../../src/types/times.ts";
import { isPlainObject } from "../values.ts";
import { Numbers } from "./numbers.ts";
import { Objects } from "./objects.ts";
import { Times } from "./times.ts";

/** How much detail a summary keeps. Past a limit it says less, and what it says stays true. */
export interface Limits {
  /** Only a likely tag keeps groups apart, and objects that look like maps are taken for them at once. */
  isTight: boolean;
  /** How many groups the objects in one place are kept apart in. */
  groups: number;
  /** How many keys they may have between them before they are taken for maps. */
  keys: number;
  /** From this depth on, one summary stands for all levels. */
  depth: number;
  /** How many summaries have been made. */
  made: number;
}

/** What a union's tag may be. */
export const NAME = /^[\w.:#/$ -]{1,64}$/;

export class Summary {
  hasNull = false;
  hasBoolean = false;
  numbers?: Numbers;
  texts?: Times;
  /** The text, while it is always the same and could be a tag, and `null` from then on. */
  name?: string | null;
  /** The types of values that JSON does not have. */
  others?: Set<Kind>;
  hasFineInstant = false;
  /** The elements of all lists. */
  items?: Summary;
  objects?: Objects;
  /** It stands for whatever lists and objects hold too, at any depth. */
  isFolded = false;
  readonly #limits: Limits;
  readonly #depth: number;

  constructor(limits: Limits, depth: number) {
    this.#limits = limits;
    this.#depth = depth;
    limits.made++;
  }

  add(value: unknown): void {
    if (typeof value === "string") {
      (this.texts ??= new Times()).add(value);
      this.#addName(value);
    } else if (typeof value === "number" || typeof value === "bigint") {
      (this.numbers ??= new Numbers()).add(spell(value));
    } else if (typeof value === "boolean") this.hasBoolean = true;
    else if (value === null || value === undefined) this.hasNull = true;
    else if (Array.isArray(value) || (isPlainObject(value) && !isExtension(value))) this.#addContainer(value);
    else if (isRawJson(value)) (this.numbers ??= new Numbers()).add(value.rawJSON);
    else this.#addOther(value);
  }

  /** Takes in what `other` has seen, and leaves that as it is. */
  absorb(other: Summary): void {
    this.hasNull ||= other.hasNull;
    this.hasBoolean ||= other.hasBoolean;
    this.hasFineInstant ||= other.hasFineInstant;
    if (other.numbers) (this.numbers ??= new Numbers()).absorb(other.numbers);
    if (other.texts) (this.texts ??= new Times()).absorb(other.texts);
    if (other.name !== undefined) this.#addName(other.name);
    other.others?.forEach((kind) => (this.others ??= new Set()).add(kind));
    if (other.isFolded) this.#fold();
    if (this.isFolded) return other.parts().forEach((part) => this.absorb(part));
    if (other.items) (this.items ??= this.#part()).absorb(other.items);
    if (other.objects) this.#objects().absorb(other.objects);
  }

  /** The summaries one level down. */
  parts(): Summary[] {
    return [...this.items ? [this.items] : [], ...this.objects?.parts() ?? []];
  }

  /** Brings it within limits that have been lowered, and returns how many summaries it then has. */
  trim(): number {
    if (this.#depth >= this.#limits.depth && (this.items || this.objects)) this.#fold();
    this.objects?.trim();
    return this.parts().reduce((sum, part) => sum + part.trim(), 1);
  }

  get hasNanoseconds(): boolean {
    return this.hasFineInstant || this.texts?.hasNanoseconds ||
      this.parts().some((part) => part.hasNanoseconds);
  }

  #addContainer(value: unknown[] | Record<string, unknown>): void {
    if (this.#depth >= this.#limits.depth) this.#fold();
    if (!this.isFolded && !Array.isArray(value)) return this.#objects().add(value);
    const items = this.isFolded ? this : this.items ??= this.#part();
    for (const item of Array.isArray(value) ? value : Object.values(value)) items.add(item);
  }

  #addName(text: string | null): void {
    if (text !== this.name) {
      this.name = this.name === undefined && text !== null && NAME.test(text) ? text : null;
    }
  }

  #addOther(value: unknown): void {
    const kind = value instanceof Uint8Array ? "BYTES" : temporalKindOf(value) ?? "GENERIC";
    (this.others ??= new Set()).add(kind);
    if (kind === "INSTANT") {
      this.hasFineInstant ||= (value as Temporal.Instant).epochNanoseconds % 1000n !== 0n;
    }
    if (kind === "LOCAL_DATE_TIME" || kind === "LOCAL_TIME") {
      this.hasFineInstant ||= (value as Temporal.PlainTime).nanosecond !== 0;
    }
  }

  #fold(): void {
    if (this.isFolded) return;
    const parts = this.parts();
    this.items = this.objects = undefined;
    this.isFolded = true;
    for (const part of parts) this.absorb(part);
  }

  #objects(): Objects {
    return this.objects ??= new Objects(this.#limits, () => this.#part());
  }

  #part(): Summary {
    return new Summary(this.#limits, this.#depth + 1);
  }
}

/** A number past 2^53 is a float, and must not pass for an integer. */
function spell(value: number | bigint): string {
  if (Object.is(value, -0)) return "-0";
  return typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER
    ? value.toExponential()
    : `${value}`;
}

/** MessagePack's extensions look like objects, but no `POJO` reads them. */
function isExtension({ type, data }: Record<string, unknown>): boolean {
  return typeof type === "number" && data instanceof Uint8Array;
}
