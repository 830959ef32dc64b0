// For JSON that wraps a record. Its parts come in any order, and some say how to read others, so it is
// indexed first, and each part is then read where it lies.
import { CLOSE_BRACE, CLOSE_BRACKET, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../../bytes/ascii.ts";
import { skipSpace } from "../../framing/json_lexer.ts";
import { BOM } from "../../framing/text_start.ts";
import { OpenObject, putInMap } from "../../types/keyed.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { charge, ELEMENT, STRING, TABLE } from "../../weight.ts";
import type { Cursor } from "./cursor.ts";
import { readGeneric } from "./generic.ts";
import { takeNull } from "./scalars.ts";

type Path = readonly (string | number)[];

/** A JSON object whose members have been found but not read. It is valid while its cursor is open. */
export class Envelope {
  readonly cursor: Cursor;
  /** Where each member's value begins. */
  readonly members: Map<string, number> = new Map();
  readonly #path: Path;

  /** Indexes the object at the cursor, and passes it. */
  private constructor(cursor: Cursor, path: Path) {
    this.cursor = cursor;
    this.#path = path;
    if (cursor.bytes[cursor.at] !== OPEN_BRACE) throw this.error(cursor.mismatch("an object"));
    charge(2 * TABLE);
    for (let more = cursor.enter(CLOSE_BRACE); more; more = cursor.next(CLOSE_BRACE)) {
      const key = cursor.key();
      charge(STRING + key.length);
      putInMap(this.members, key, cursor.at);
      cursor.skipValue();
    }
  }

  /** The whole message, with its syntax checked; `undefined` if it is blank or null, as a tombstone is. */
  static of(cursor: Cursor): Envelope | undefined {
    const { bytes, buffer, frame } = cursor;
    if (buffer.startsWith(BOM, cursor.at, frame.end)) cursor.at = skipSpace(bytes, cursor.at + BOM.length);
    const message = cursor.at === frame.end || takeNull(cursor) ? undefined : new Envelope(cursor, []);
    const end = skipSpace(bytes, cursor.at);
    if (end !== frame.end) cursor.moveTo(~end);
    cursor.depth = 1;
    return message;
  }

  /** Moves the cursor to a member's value. Returns false if the member is missing or null. */
  seek(name: string): boolean {
    const at = this.members.get(name);
    if (at === undefined) return false;
    this.cursor.at = at;
    return !takeNull(this.cursor);
  }

  /** A member as untyped JSON; `undefined` if it is missing or null. */
  value(name: string): unknown {
    if (!this.seek(name)) return;
    const value = readGeneric(this.cursor);
    if (value instanceof Mismatch) throw this.error(value.under(name));
    return value;
  }

  /** A member that must be a string; `undefined` if it is missing or null. */
  text(name: string): string | undefined {
    if (!this.seek(name)) return;
    const { cursor } = this;
    if (cursor.bytes[cursor.at] !== QUOTE) throw this.error(cursor.mismatch("a string").under(name));
    return cursor.string(true);
  }

  /** The other members as untyped JSON. */
  without(...names: string[]): Record<string, unknown> {
    const rest = new OpenObject();
    for (const name of this.members.keys()) {
      if (!names.includes(name)) rest.put(name, this.value(name) ?? null);
    }
    return rest.fields;
  }

  object(name: string): Envelope | undefined {
    if (this.seek(name)) return new Envelope(this.cursor, [...this.#path, name]);
  }

  /** An array of objects or nulls. Each is indexed only when it is asked for, since an index outweighs its object. */
  objects(name: string): { length: number; at(i: number): Envelope | undefined } | undefined {
    if (!this.seek(name)) return;
    const { cursor } = this;
    if (cursor.bytes[cursor.at] !== OPEN_BRACKET) throw this.error(cursor.mismatch("an array").under(name));
    const starts: number[] = [];
    for (let more = cursor.enter(CLOSE_BRACKET); more; more = cursor.next(CLOSE_BRACKET)) {
      charge(ELEMENT);
      starts.push(cursor.at);
      cursor.skipValue();
    }
    const at = (i: number) => {
      if (i >= starts.length) return;
      cursor.at = starts[i];
      return takeNull(cursor) ? undefined : new Envelope(cursor, [...this.#path, name, i]);
    };
    return { length: starts.length, at };
  }

  /** Adds the members of `other` that this object lacks, in the order of `other`. */
  fillFrom(other: Envelope): this {
    const merged = new Map([...other.members, ...this.members]);
    this.members.clear();
    for (const [name, at] of merged) this.members.set(name, at);
    return this;
  }

  /** Throws the error for a member that is missing or null. */
  lacks(name: string, expected: string, advice?: string): never {
    throw this.error(new Mismatch(expected, this.members.has(name) ? "null" : "nothing", advice).under(name));
  }

  /** The error for a mismatch in this object, with its path in the message. */
  error(mismatch: Mismatch): Error {
    return this.#path.reduceRight<Mismatch>((inner, key) => inner.under(key), mismatch).toError();
  }
}
