// Closures, built once from a type, that read its values straight from the bytes. The rules are JSON's.
import { collectionOf } from "../../types/collections.ts";
import { OpenObject, putInMap } from "../../types/keyed.ts";
import { isCollection, isComposite, isScalar, TRAITS } from "../../types/kinds.ts";
import { oneSide, sidesType } from "../../types/either.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { perType } from "../../types/per_type.ts";
import type { CollectionShape, DataType } from "../../types/shape.ts";
import type { Tuple } from "../../types/tuple.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { weightOf } from "../../types/weights.ts";
import { findWrapper, unwrap } from "../../types/wrappers.ts";
import { charge, SLOT, TABLE } from "../../weight.ts";
import { firstFit } from "../first_fit.ts";
import { recordReader, unionReader } from "./records.ts";
import { mismatch, otherwise, scalarReader } from "./scalars.ts";
import type { Read, Unpacker } from "./unpacker.ts";
import { readElements, readUntyped, stepTo } from "./untyped.ts";

export const readerOf: (type: TypeInformation) => Read = perType<Unpacker, void>(buildReader);

function buildReader(type: DataType): Read {
  const { shape } = type;
  if (isScalar(shape)) return scalarReader(type, shape);
  if (isCollection(shape)) return collectionReader(type, shape);
  if (isComposite(shape)) return recordReader(type, shape, readerOf);
  switch (shape.kind) {
    case "GENERIC":
      return readUntyped;
    case "NULLABLE": {
      const read = readerOf(shape.inner);
      return (input) => input.peek() === "nil" && input.next() ? null : read(input);
    }
    case "MAP":
      return mapReader(type, shape.key, shape.value);
    case "RECORD":
      return objectReader(type, shape.value);
    case "EITHER":
      return eitherReader(type, shape.left, shape.right);
    case "UNION":
      return unionReader(type, shape, readerOf);
    case "ANY_OF":
      return anyOfReader(type, shape.options);
  }
}

function collectionReader(type: TypeInformation, shape: CollectionShape): Read {
  const read = readerOf(shape.element);
  const isList = shape.kind === "LIST" || shape.kind === "OBJECT_ARRAY";
  return (input) => {
    if (input.next() !== "array") return otherwise(input, type);
    if (!isList) charge(weightOf(type) + input.children * SLOT);
    const elements = readElements(input, read);
    return isList || elements instanceof Mismatch ? elements : collectionOf(shape, elements);
  };
}

/** Gives each entry of the map whose header has been read to `put`, up to the first mismatch. */
function readEntries(
  input: Unpacker,
  readKey: Read,
  readValue: Read,
  put: (key: never, value: unknown) => void,
): Mismatch | undefined {
  for (let i = 0, count = input.children / 2; i < count; i++) {
    input.keyStart = input.at;
    const key = readKey(input);
    const value = key instanceof Mismatch ? (input.skip(1), key) : readValue(input);
    if (value instanceof Mismatch) {
      input.skip(2 * (count - i - 1));
      return value.under(stepTo(key, i));
    }
    put(key as never, value);
  }
}

/** Reads a map, or an array of pairs. */
function mapReader(type: TypeInformation, key: TypeInformation, value: TypeInformation): Read {
  const [readKey, readValue, readPair] = [key, value, Types.TUPLE(key, value)].map((each) => readerOf(each));
  return (input) => {
    const family = input.next();
    if (family !== "map" && family !== "array") return otherwise(input, type);
    charge(TABLE);
    const map = new Map();
    if (family === "map") return readEntries(input, readKey, readValue, (k, v) => putInMap(map, k, v)) ?? map;
    const pairs = readElements(input, readPair);
    if (pairs instanceof Mismatch) return pairs;
    for (const pair of pairs as Tuple[]) putInMap(map, pair.getField(0), pair.getField(1));
    return map;
  };
}

function objectReader(type: TypeInformation, value: TypeInformation): Read {
  const readKey: Read = (input) =>
    input.next() === "str" ? input.text() : mismatch(input, "a key that is text");
  const readValue = readerOf(value);
  return (input) => {
    if (input.next() !== "map") return otherwise(input, type);
    const object = new OpenObject();
    return readEntries(input, readKey, readValue, (key, each) => object.put(key, each)) ?? object.fields;
  };
}

function eitherReader(type: TypeInformation, left: TypeInformation, right: TypeInformation): Read {
  const read = readerOf(sidesType(left, right));
  return (input) => {
    if (input.peek() !== "map" && input.next()) return otherwise(input, type);
    return oneSide(type, read(input) as object);
  };
}

/** Text and bytes each pass for the other, so the options that match what was sent go first. */
function anyOfReader(type: TypeInformation, options: readonly TypeInformation[]): Read {
  const isBytes = (option: TypeInformation) =>
    !findWrapper(option, "LAZY") && TRAITS[unwrap(option).shape.kind].bytes;
  const [bytes, others] = [options.filter(isBytes), options.filter((option) => !isBytes(option))];
  const [readBin, readOther] = [[...bytes, ...others], [...others, ...bytes]].map((order) =>
    firstFit<Unpacker>(
      order.map((option) => readerOf(option)),
      (input) => (input.next(), mismatch(input, type)),
    )
  );
  return (input) => input.peek() === "bin" ? readBin(input) : readOther(input);
}
