// The plain decoder: closures built once from a type. It is the reference, and it writes every error.
import { CLOSE_BRACE, OPEN_BRACE, OPEN_BRACKET } from "../../bytes/ascii.ts";
import { collectionOf } from "../../types/collections.ts";
import { keyParser, textParser } from "../../types/from_text.ts";
import { oneSide, sidesType } from "../../types/either.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { isCollection, isComposite, isScalar, TRAITS } from "../../types/kinds.ts";
import { perType, refined } from "../../types/per_type.ts";
import type { DataType } from "../../types/shape.ts";
import { unwrap } from "../../types/wrappers.ts";
import type { Tuple } from "../../types/tuple.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { ARRAY, charge, STRING, TIME } from "../../weight.ts";
import { weightOf, weightOfContent } from "../../types/weights.ts";
import { putInMap } from "../../types/keyed.ts";
import type { Cursor, Read } from "./cursor.ts";
import { keepMismatch, readElements, readGeneric, readObject } from "./generic.ts";
import { recordReader } from "./records.ts";
import { scalarReader, takeNull } from "./scalars.ts";
import { unionReader } from "./union.ts";
import { anyOfReader } from "./any_of.ts";
import { readOnce } from "./look_ahead.ts";

/** The plain reader of a type. */
export const readerOf: (type: TypeInformation) => Read = perType<Cursor, void>(
  buildReader,
  (read, wrapper) => wrapper.kind === "LAZY" ? lazyReader(wrapper.resolve) : refined(read, wrapper),
);

/** Only through `LAZY` can a type reach any depth, so this is where an `ANY_OF` is kept from repeating work. */
function lazyReader(resolve: () => TypeInformation): Read {
  let read: Read | undefined;
  return (cursor) => {
    read ??= readerOf(resolve());
    return cursor.tried ? readOnce(cursor, read) : read(cursor);
  };
}

function buildReader(type: DataType): Read {
  const { shape } = type;
  if (shape.kind === "BYTES") return bytesReader(type);
  if (TRAITS[shape.kind].time === "local") return localTimeReader(type);
  if (isScalar(shape)) return scalarReader(type);
  if (isCollection(shape)) return arrayReader(type, shape.element, (all) => collectionOf(shape, all));
  if (isComposite(shape)) return recordReader(type, readerOf);
  switch (shape.kind) {
    case "GENERIC":
      return (shape as { readJson?: Read }).readJson ?? readGeneric;
    case "NULLABLE": {
      const read = readerOf(shape.inner);
      return (cursor) => takeNull(cursor) ? null : read(cursor);
    }
    case "MAP":
      return mapReader(type, shape.key, shape.value);
    case "RECORD": {
      const read = readerOf(shape.value);
      return (cursor) =>
        cursor.bytes[cursor.at] === OPEN_BRACE ? readObject(cursor, read) : cursor.mismatch(type);
    }
    case "EITHER":
      return eitherReader(type, shape.left, shape.right);
    case "UNION":
      return unionReader(type, readerOf);
    case "ANY_OF":
      return anyOfReader(type, readerOf);
  }
}

function arrayReader(
  type: TypeInformation,
  element: TypeInformation,
  finish: (all: unknown[]) => unknown,
): Read {
  const read = readerOf(element);
  // `readElements` charges the array, which is all there is to a list.
  const weight = Math.max(weightOf(type) - ARRAY, 0);
  return (cursor) => {
    charge(weight);
    const elements = cursor.bytes[cursor.at] === OPEN_BRACKET
      ? readElements(cursor, read, element)
      : cursor.mismatch(type);
    return elements instanceof Mismatch ? elements : finish(elements);
  };
}

/** A scalar that is usually text, but may be an array of numbers. */
function textOrNumbers(type: TypeInformation, finish: (numbers: number[]) => unknown): Read {
  const readNumbers = arrayReader(type, Types.INT, finish as (all: unknown[]) => unknown);
  const readText = scalarReader(type);
  return (cursor) => cursor.bytes[cursor.at] === OPEN_BRACKET ? readNumbers(cursor) : readText(cursor);
}

/** Some write bytes as an array of numbers: signed in Java, unsigned elsewhere. */
function bytesReader(type: TypeInformation): Read {
  return textOrNumbers(type, (elements) => {
    const at = elements.findIndex((byte) => byte < -128 || byte > 255);
    return at < 0 ? Uint8Array.from(elements) : new Mismatch("a byte", `${elements[at]}`).under(at);
  });
}

/** Jackson writes these as `[year, month, day, hour, minute, second, nanosecond]`, less the parts they lack. */
function localTimeReader(type: TypeInformation): Read {
  const { kind } = type.shape;
  const parse = textParser(type)!;
  return textOrNumbers(type, (numbers) => {
    const fits = numbers.every((part) => part >= 0 && part < 1e9) &&
      (kind === "LOCAL_TIME" || numbers[0] > 999);
    if (!fits) return new Mismatch(String(type), `[${numbers}]`);
    const parts = numbers.map((part) => String(part).padStart(2, "0"));
    const date = kind === "LOCAL_TIME" ? "" : parts.splice(0, 3).join("-");
    const fraction = parts.length === 4 ? `.${parts.pop()!.padStart(9, "0")}` : "";
    return parse(`${date} ${parts.join(":")}${fraction}`.trim());
  });
}

function mapReader(type: TypeInformation, key: TypeInformation, value: TypeInformation): Read {
  const readPairs = arrayReader(type, Types.TUPLE(key, value), (pairs) => {
    const map = new Map();
    for (const pair of pairs as Tuple<[unknown, unknown]>[]) {
      putInMap(map, pair.getField(0), pair.getField(1));
    }
    return map;
  });
  const parseKey = keyParser(key);
  const keyWeight = key.shape.kind === "LAZY" ? TIME : weightOf(unwrap(key)) || STRING;
  const readValue = readerOf(value);
  return (cursor) => {
    if (!parseKey || cursor.bytes[cursor.at] !== OPEN_BRACE) return readPairs(cursor);
    charge(weightOf(type));
    const map = new Map();
    let mismatched = false;
    for (let more = cursor.enter(CLOSE_BRACE); more; more = cursor.next(CLOSE_BRACE)) {
      const name = cursor.key();
      const parsed = parseKey(name);
      charge(keyWeight + weightOfContent(parsed));
      const read = readValue(cursor);
      const entry = parsed instanceof Mismatch ? parsed : read;
      if (keepMismatch(entry, name)) mismatched = true;
      putInMap(map, parsed, entry);
    }
    return (mismatched && [...map.values()].find((entry) => entry instanceof Mismatch)) || map;
  };
}

function eitherReader(type: TypeInformation, left: TypeInformation, right: TypeInformation): Read {
  const read = readerOf(sidesType(left, right));
  return (cursor) => {
    const sides = cursor.bytes[cursor.at] === OPEN_BRACE ? read(cursor) as object : cursor.mismatch(type);
    return oneSide(type, sides);
  };
}
