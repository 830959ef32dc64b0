import { CLOSE_BRACE, OPEN_BRACE } from "../../bytes/ascii.ts";
import { describeTags, variantFor } from "../../types/choices.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { UnionShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import type { Read } from "./cursor.ts";
import { Keys } from "./keys.ts";
import { indexContainers } from "./look_ahead.ts";
import { takeLiteral } from "./scalars.ts";

/** Looks through the object for its tag, which may stand anywhere, and then reads it as that variant. */
export function unionReader(type: TypeInformation, readerOf: (type: TypeInformation) => Read): Read {
  const shape = type.shape as UnionShape;
  const keys = new Keys([shape.wireTag]);
  const tags = describeTags(shape);
  return (cursor) => {
    const { at: start, containerEnds } = cursor;
    if (cursor.bytes[start] !== OPEN_BRACE) return cursor.mismatch(type);
    indexContainers(cursor);
    let tag: unknown;
    for (let more = cursor.enter(CLOSE_BRACE); more; more = cursor.next(CLOSE_BRACE)) {
      if (keys.read(cursor, 0) === 0) tag = takeLiteral(cursor) ?? cursor.mismatch(tags).under(shape.wireTag);
      else cursor.skipValue();
    }
    let value: unknown = tag instanceof Mismatch ? tag : variantFor(shape, tag);
    if (!(value instanceof Mismatch)) {
      cursor.at = start;
      value = readerOf(value as TypeInformation)(cursor);
    }
    cursor.containerEnds = containerEnds;
    return value;
  };
}
