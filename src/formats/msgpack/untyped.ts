// MessagePack that no type describes.
import { OpenObject, putInMap } from "../../types/keyed.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { Types } from "../../types/types.ts";
import {
  ARRAY,
  BIGINT,
  charge,
  FLOAT,
  OBJECT,
  rewind,
  SLOT,
  STRING,
  TABLE,
  TIME,
  weighed,
} from "../../weight.ts";
import { isUsersExtension, readInstant, readUsersExtension } from "./scalars.ts";
import { TIMESTAMP } from "./times.ts";
import type { Read, Unpacker } from "./unpacker.ts";

export function readUntyped(input: Unpacker): unknown {
  switch (input.next()) {
    case "nil":
    case "unused":
      return null;
    case "boolean":
      return input.boolean();
    case "number": {
      const value = input.number();
      // A shorter payload holds only a small integer.
      if (input.payload >= 4) charge(typeof value === "bigint" ? BIGINT : FLOAT);
      return value;
    }
    case "str":
      return input.keptText();
    case "bin":
      return input.keptBytes();
    case "extension":
      return readExtension(input);
    case "array":
      return readElements(input, readUntyped);
    case "map":
      return readMap(input);
  }
}

/** The children of the header that has been read, or the first mismatch among them. */
export function readElements(input: Unpacker, read: Read): unknown[] | Mismatch {
  const count = input.children;
  charge(ARRAY + count * SLOT);
  const elements = new Array(count);
  for (let i = 0; i < count; i++) {
    const element = elements[i] = read(input);
    if (!(element instanceof Mismatch)) continue;
    input.skip(count - i - 1);
    return element.under(i);
  }
  return elements;
}

/** How a path names the entry of a map. */
export function stepTo(key: unknown, position: number): string | number {
  return Object(key) === key ? position : String(key);
}

function readExtension(input: Unpacker): unknown {
  if (isUsersExtension(input)) return readUsersExtension(input);
  const type = input.extensionType();
  charge(type === TIMESTAMP ? TIME : 2 * OBJECT);
  return type === TIMESTAMP ? readInstant(input, Types.INSTANT) : { type, data: input.keptBytes(1) };
}

/** A map whose keys are all text is an object, and any other is a `Map`. */
function readMap(input: Unpacker): unknown {
  const count = input.children;
  let allText = true;
  // The keys and values in turn, held until it is known what they go into. An object shares its keys with others.
  let shared = count * SLOT;
  charge(shared);
  const parts = new Array(count);
  for (let i = 0; i < count; i += 2) {
    const key = parts[i] = readUntyped(input);
    if (typeof key === "string") shared += STRING + key.length;
    else allText = false;
    const value = parts[i + 1] = readUntyped(input);
    const fault = key instanceof Mismatch ? key : value;
    if (!(fault instanceof Mismatch)) continue;
    input.skip(count - i - 2);
    return fault.under(stepTo(key, i / 2));
  }
  if (allText) rewind(weighed() - shared);
  return allText ? objectOf(parts) : mapOf(parts);
}

function objectOf(parts: unknown[]): object {
  const object = new OpenObject();
  for (let i = 0; i < parts.length; i += 2) object.put(parts[i] as string, parts[i + 1]);
  return object.fields;
}

function mapOf(parts: unknown[]): Map<unknown, unknown> {
  charge(TABLE);
  const map = new Map();
  for (let i = 0; i < parts.length; i += 2) putInMap(map, parts[i], parts[i + 1]);
  return map;
}
