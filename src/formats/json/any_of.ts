import { OPEN_BRACE, OPEN_BRACKET } from "../../bytes/ascii.ts";
import { DeserializationError } from "../../errors.ts";
import { bestMismatch } from "../../types/choices.ts";
import { isCollection, isComposite, isScalar, TRAITS } from "../../types/kinds.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { AnyOfShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { admitsNull, unwrap } from "../../types/wrappers.ts";
import { rewind, weighed } from "../../weight.ts";
import type { Cursor, Read } from "./cursor.ts";
import { indexContainers } from "./look_ahead.ts";

/** Stands for the first byte of anything but an object or an array. */
const SINGLE = 0;

/** Reads the first option that fits, of those that the value's first byte leaves. */
export function anyOfReader(type: TypeInformation, readerOf: (type: TypeInformation) => Read): Read {
  const { options } = type.shape as AnyOfShape;
  // Filled in on first use, when every `LAZY` can be resolved.
  const byOpener: Read[][] = [];
  const readersFor = (opener: number) => options.filter((option) => mayOpen(option, opener)).map(readerOf);
  return (cursor) => {
    const first = cursor.bytes[cursor.at];
    const opener = first === OPEN_BRACE || first === OPEN_BRACKET ? first : SINGLE;
    const readers = byOpener[opener] ??= readersFor(opener);
    if (opener === SINGLE) return firstSingle(cursor, readers, type);
    return readers.length === 1 ? readers[0](cursor) : firstContainer(cursor, readers, type);
  };
}

function firstContainer(cursor: Cursor, readers: Read[], type: TypeInformation): unknown {
  const { at: start, tried, containerEnds } = cursor;
  cursor.tried ??= new Map();
  indexContainers(cursor);
  const before = weighed();
  const mismatches: Mismatch[] = [];
  let value;
  while (mismatches.length < readers.length) {
    if (!((value = readers[mismatches.length](cursor)) instanceof Mismatch)) break;
    mismatches.push(value);
    cursor.at = start;
    rewind(before);
  }
  if (mismatches.length === readers.length) {
    const whole = cursor.mismatch(type);
    value = bestMismatch(mismatches, () => whole);
  }
  cursor.tried = tried;
  cursor.containerEnds = containerEnds;
  return value;
}

function firstSingle(cursor: Cursor, readers: Read[], type: TypeInformation): unknown {
  const [start, before] = [cursor.at, weighed()];
  for (let i = 0; i < readers.length; i++) {
    try {
      const value = readers[i](cursor);
      if (!(value instanceof Mismatch)) return value;
    } catch (error) {
      // The text "12e4567" is past the limits of a number, but a later option may take it.
      const tooLarge = error instanceof DeserializationError && error.code === "too_large";
      if (!tooLarge || i === readers.length - 1) throw error;
    }
    cursor.at = start;
    rewind(before);
  }
  return cursor.mismatch(type);
}

function mayOpen(type: TypeInformation, opener: number): boolean {
  const { shape } = unwrap(type);
  if (opener === SINGLE && admitsNull(type)) return true;
  if (isScalar(shape)) {
    const mayBeNumbers = shape.kind === "BYTES" || TRAITS[shape.kind].time === "local";
    return opener === SINGLE || (opener === OPEN_BRACKET && mayBeNumbers);
  }
  if (isCollection(shape)) return opener === OPEN_BRACKET;
  if (isComposite(shape)) return opener === OPEN_BRACE || (opener === OPEN_BRACKET && !!shape.positional);
  switch (shape.kind) {
    case "GENERIC":
    case "ANY_OF":
      return true;
    case "MAP":
      return opener !== SINGLE;
    case "RECORD":
    case "EITHER":
    case "UNION":
      return opener === OPEN_BRACE;
  }
}
