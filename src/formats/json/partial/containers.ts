// The arrays and objects that the text has opened and not yet closed.
import { CLOSE_BRACE, CLOSE_BRACKET } from "../../../bytes/ascii.ts";
import { DeserializationError } from "../../../errors.ts";
import { setOwn } from "../../../types/composite.ts";
import { show } from "../../../types/mismatch.ts";
import { type Guide, HIDDEN, type Members, type Variants } from "./guide.ts";

export interface OpenContainer {
  /** What each member begins with. */
  readonly awaits: "key" | "value";
  readonly closer: number;
  /** The key or position of the member that is being read. */
  readonly step: string | number;
  /** What a copy costs, in array elements. */
  readonly width: number;
  /** The guide to that member. */
  readonly guide: Guide;
  /** Takes that member once it is complete, or `undefined` if it is not shown. Returns whether anything new is. */
  add(value: unknown): boolean;
  /** The members so far, and `last` if the one being read is shown, as a new value. */
  copy(last: unknown): unknown;
  /** The complete value, which is not changed again. */
  close(): unknown;
}

export class OpenArray implements OpenContainer {
  readonly awaits = "value";
  readonly closer = CLOSE_BRACKET;
  step = 0;
  guide: Guide;
  readonly #elements: unknown[] = [];

  constructor(guide: Guide) {
    this.guide = guide;
  }

  get width(): number {
    return this.#elements.length;
  }

  add(value: unknown): boolean {
    this.step++;
    // The elements after one that is not shown would stand in the wrong places.
    if (value === undefined) this.guide = HIDDEN;
    else this.#elements.push(value);
    return value !== undefined;
  }

  copy(last: unknown): unknown {
    if (last === undefined) return this.#elements.slice();
    // Quicker than `concat`.
    this.#elements.push(last);
    const copy = this.#elements.slice();
    this.#elements.pop();
    return copy;
  }

  close(): unknown {
    return this.#elements;
  }
}

/** An object with many keys is a hash table, whose copy costs about this many elements a key. */
const KEY_WIDTH = 64;
const FEW_KEYS = 128;

/** Gives a member's text, to be decoded once the object's tag is known. */
const KEEP_TEXT: Guide = { ...HIDDEN, whole: (text) => text };

export class OpenObject implements OpenContainer {
  readonly awaits = "key";
  readonly closer = CLOSE_BRACE;
  step = "";
  guide = HIDDEN;
  #name = "";
  #count = 0;
  /** The position after the furthest field so far. */
  #next = 0;
  #members?: Members;
  #variants?: Variants;
  /** The members that came before the tag. */
  #waiting?: [key: string, text: string][];
  readonly #fields: Record<string, unknown> = {};

  constructor(members: Members | Variants) {
    if (typeof members === "function") this.#members = members;
    else [this.#variants, this.#waiting] = [members, []];
  }

  get width(): number {
    return this.#count <= FEW_KEYS ? this.#count : this.#count * KEY_WIDTH;
  }

  setKey(key: string): void {
    const member = this.#members?.(key, this.#next);
    // Fields mostly come in the type's order, and then none can have come before.
    if (member?.position !== undefined && member.position >= this.#next) this.#next = member.position + 1;
    else if (member && Object.hasOwn(this.#fields, member.name)) {
      throw new DeserializationError(
        "invalid",
        `the key ${show(key)} comes twice, and its first value was already given`,
      );
    }
    this.step = key;
    this.#name = member?.name ?? "";
    this.guide = this.#waiting ? KEEP_TEXT : member?.guide ?? HIDDEN;
  }

  add(value: unknown): boolean {
    if (this.#waiting) return this.#wait(this.#waiting, value as string);
    if (value === undefined) return false;
    setOwn(this.#fields, this.#name, value);
    this.#count++;
    return true;
  }

  copy(last: unknown): unknown {
    if (!this.#members) return;
    // Adding it to the copy would be much slower. The complete member replaces it.
    if (last !== undefined) setOwn(this.#fields, this.#name, last);
    return { ...this.#fields };
  }

  close(): unknown {
    return this.#members && this.#fields;
  }

  #wait(waiting: [string, string][], text: string): boolean {
    waiting.push([this.step, text]);
    if (this.step !== this.#variants!.tag) return false;
    this.#waiting = undefined;
    this.#members = this.#variants!.choose(text);
    for (const [key, earlier] of waiting) {
      this.setKey(key);
      this.add(this.guide.whole(earlier));
    }
    return this.#members !== undefined;
  }
}
