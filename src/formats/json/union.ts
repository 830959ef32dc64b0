import { CLOSE_BRACE, CLOSE_BRACKET, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../../bytes/ascii.ts";
import { skipString } from "../../framing/json_lexer.ts";
import { missingField } from "../../types/composite.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { UnionShape } from "../../types/shape.ts";
import { TypeInformation } from "../../types/type_information.ts";
import { fieldOf } from "../../types/fields.ts";
import type { Cursor, Read } from "./cursor.ts";
import { Keys } from "./keys.ts";
import { scalarReader } from "./scalars.ts";

/** From this depth on, looking ahead through the same bytes at every level would no longer be linear. */
const INDEX_FROM_DEPTH = 8;
const INDEXED_BYTES = 128;

export function tagType({ variants }: UnionShape): TypeInformation {
  return new TypeInformation({ kind: "ENUM", names: Object.keys(variants) });
}

/**
 * Returns what looks through the object for its tag, which may stand anywhere, and then reads it with one of
 * `variants`, which are in the type's order.
 */
export function unionReader(type: TypeInformation): (cursor: Cursor, variants: readonly Read[]) => unknown {
  const shape = type.shape as UnionShape;
  const tagField = fieldOf(shape.tag, tagType(shape));
  const readTag = scalarReader(tagField.type);
  const keys = new Keys([shape.tag]);
  const positions = new Map(Object.keys(shape.variants).map((name, position) => [name, position]));
  return (cursor, variants) => {
    const { at: start, containerEnds } = cursor;
    if (cursor.bytes[start] !== OPEN_BRACE) return cursor.mismatch(type);
    let tag: unknown;
    for (let more = cursor.enter(CLOSE_BRACE); more; more = cursor.next(CLOSE_BRACE)) {
      if (keys.read(cursor, 0) === 0) tag = readTag(cursor);
      else cursor.skipValue();
    }
    if (tag === undefined) return missingField(tagField);
    if (tag instanceof Mismatch) return tag.under(shape.tag);
    if (cursor.depth >= INDEX_FROM_DEPTH) cursor.containerEnds ??= indexContainers(cursor, start, cursor.at);
    cursor.at = start;
    const value = variants[positions.get(tag as string)!](cursor);
    cursor.containerEnds = containerEnds;
    return value;
  };
}

/** Where each large container in a stretch of valid JSON ends. */
function indexContainers({ bytes, view }: Cursor, start: number, end: number): Map<number, number> {
  const ends = new Map<number, number>();
  const open = [];
  for (let i = start; i < end;) {
    const byte = bytes[i++];
    if (byte === QUOTE) i = skipString(bytes, view, i);
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) open.push(i - 1);
    else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
      const from = open.pop()!;
      if (i - from > INDEXED_BYTES) ends.set(from, i);
    }
  }
  return ends;
}
