// The plain decoder: closures built once from a type. It is the reference, and it writes every error.
import { CLOSE_BRACE, OPEN_BRACE, OPEN_BRACKET } from "../../bytes/ascii.ts";
import { collectionOf } from "../../types/collections.ts";
import { textParser } from "../../types/from_text.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { perType, unwrap } from "../../types/shape.ts";
import type { Tuple } from "../../types/tuple.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { ARRAY, charge, STRING, TIME } from "../../weight.ts";
import { weightOf, weightOfContent } from "../../types/weights.ts";
import { putInMap } from "../../types/keyed.ts";
import type { Cursor, Read } from "./cursor.ts";
import { keepMismatch, readElements, readGeneric } from "./generic.ts";
import { recordReader } from "./records.ts";
import { scalarReader, takeNull } from "./scalars.ts";
import { unionReader } from "./union.ts";

/** The plain reader of a type. */
export const readerOf: (type: TypeInformation) => Read = perType<Cursor, void, unknown>(buildReader);

function buildReader(type: TypeInformation): Read {
  const { shape } = type;
  switch (shape.kind) {
    case "GENERIC":
      return readGeneric;
    case "NULLABLE": {
      const read = readerOf(shape.inner);
      return (cursor) => takeNull(cursor) ? null : read(cursor);
    }
    case "LIST":
    case "OBJECT_ARRAY":
    case "PRIMITIVE_ARRAY":
    case "SET":
      return arrayReader(type, shape.element, (elements) => collectionOf(shape, elements));
    case "BYTES": {
      // Some write bytes as an array of numbers: signed in Java, unsigned elsewhere.
      return textOrNumbers(type, (elements) => {
        const at = elements.findIndex((byte) => byte < -128 || byte > 255);
        return at < 0 ? Uint8Array.from(elements) : new Mismatch("a byte", `${elements[at]}`).under(at);
      });
    }
    case "LOCAL_DATE":
    case "LOCAL_TIME":
    case "LOCAL_DATE_TIME":
      return localTimeReader(type);
    case "MAP":
      return mapReader(type, shape.key, shape.value);
    case "EITHER":
      return eitherReader(type, shape.left, shape.right);
    case "UNION": {
      const read = unionReader(type);
      const variants = Object.values(shape.variants).map((variant) => readerOf(variant));
      return (cursor) => read(cursor, variants);
    }
    case "TUPLE":
    case "ROW":
    case "POJO":
    case "CASE_CLASS":
      return recordReader(type, readerOf);
    default:
      return scalarReader(type);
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
      ? readElements(cursor, read)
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

/** What reads a map's keys from an object's. A map whose keys have no text form is an array of pairs. */
export function keyParser(key: TypeInformation): ((text: string) => unknown) | undefined {
  if (key.shape.kind === "GENERIC") return (text) => text;
  return textParser(key.shape.kind === "LAZY" ? key : unwrap(key));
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
  const read = readerOf(Types.POJO({ left: Types.OPTIONAL(left), right: Types.OPTIONAL(right) }));
  return (cursor) => {
    const sides = cursor.bytes[cursor.at] === OPEN_BRACE ? read(cursor) as object : cursor.mismatch(type);
    if (sides instanceof Mismatch || "left" in sides !== "right" in sides) return sides;
    return new Mismatch(String(type), "left" in sides ? "both left and right" : "neither left nor right");
  };
}
