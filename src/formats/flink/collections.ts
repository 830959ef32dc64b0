// A collection is a count and then its elements. The kinds differ in how they mark a null element.
import { TYPED_ARRAYS } from "../../types/collections.ts";
import { Mismatch, show, under } from "../../types/mismatch.ts";
import type { CollectionShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { charge, ELEMENT, SLOT } from "../../weight.ts";
import { hidesContent, isObject } from "../../types/check.ts";
import { addToSet, OpenObject, putInMap } from "../../types/keyed.ts";
import { misfit } from "./faults.ts";
import type { Input } from "./input.ts";
import { NULL_IF_CLEAR, NULL_IF_SET, type NullFlag, type Serializer, type Slot } from "./slot.ts";

export const BYTES: Serializer = {
  read(input) {
    const start = input.take(input.count(1));
    charge(input.at - start);
    return input.bytes.slice(start, input.at);
  },
  write(output, value) {
    if (!(value instanceof Uint8Array)) throw misfit(Types.BYTES, value);
    output.int(value.length);
    output.raw(value);
  },
};

/** A collection that Flink inferred opens with a flag of its own, and this is it for null. */
const NULL_COLLECTION = [1];

function isInferred({ shape }: TypeInformation): boolean {
  return shape.layout?.startsWith("NULLABLE_") ?? false;
}

/** Flink does not put a second flag before an inferred collection, where it would before anything else. */
function flagOnce(slot: Slot): NullFlag | undefined {
  return isInferred(slot.core) ? undefined : NULL_IF_SET;
}

function elementFlag({ shape: { kind, layout } }: TypeInformation, element: Slot): NullFlag | undefined {
  if (kind === "SET") return NULL_IF_SET;
  if (layout === "NULLABLE_LIST") return flagOnce(element);
  if (kind === "OBJECT_ARRAY" && (layout || element.core.shape.kind !== "STRING")) return NULL_IF_CLEAR;
}

function readCount(input: Input, inferred: boolean, leastBytes: number): number {
  if (inferred) input.flag(); // The slot has seen to a 1, and this refuses all but a 0.
  return input.count(leastBytes);
}

/** A longer array grows as it is read, since nested ones could each claim all the bytes that are left. */
const MAX_PRESIZED = 64;

type ArrayClass = { new (length: number): unknown[]; readonly BYTES_PER_ELEMENT?: number };

export function collectionSerializer(type: TypeInformation, element: Slot): Serializer {
  const { kind, element: { shape } } = type.shape as CollectionShape;
  const Typed = kind === "PRIMITIVE_ARRAY" ? TYPED_ARRAYS[shape.kind] as ArrayClass | undefined : undefined;
  const Class = kind === "SET" ? Set : Typed ?? Array;
  const leastBytes = Typed?.BYTES_PER_ELEMENT ?? 1;
  const inferred = isInferred(type);
  const nullFlag = elementFlag(type, element);
  return {
    nullBytes: inferred ? NULL_COLLECTION : undefined,
    read(input) {
      const count = readCount(input, inferred, leastBytes);
      if (Typed) return readTyped(input, Typed, count, element.serializer);
      const grows = count > MAX_PRESIZED;
      if (!grows) charge(count * SLOT);
      const elements = new Array(grows ? 0 : count);
      let i = 0;
      input.enter();
      try {
        for (; i < count; i++) {
          if (grows) charge(ELEMENT);
          elements[i] = element.read(input, nullFlag);
        }
      } catch (thrown) {
        throw under(thrown, i);
      }
      input.leave();
      return kind === "SET" ? setOf(elements) : elements;
    },
    write(output, value) {
      if (!(value instanceof Class)) throw misfit(type, value);
      const elements = value instanceof Set ? Array.from(value) : value;
      const count = elements.length;
      let i = 0;
      if (inferred) output.byte(0);
      output.int(count);
      output.enter();
      try {
        for (; i < count; i++) element.write(output, elements[i], nullFlag);
      } catch (thrown) {
        throw under(thrown, i);
      }
      output.leave();
    },
  };
}

function readTyped(input: Input, Typed: ArrayClass, count: number, { read }: Serializer): unknown[] {
  charge(count * Typed.BYTES_PER_ELEMENT!);
  const elements = new Typed(count);
  for (let i = 0; i < count; i++) elements[i] = read(input);
  return elements;
}

function setOf(elements: unknown[]): Set<unknown> {
  const set = new Set();
  for (const each of elements) {
    if (set.has(each)) throw repeated(each).under(set.size);
    addToSet(set, each);
  }
  return set;
}

export function mapSerializer(type: TypeInformation, keys: Slot, values: Slot): Serializer {
  const inferred = isInferred(type);
  const keyFlag = inferred ? flagOnce(keys) : undefined;
  const step = (key: unknown, position: number) =>
    key === undefined || Object(key) === key ? position : String(key);
  return {
    nullBytes: inferred ? NULL_COLLECTION : undefined,
    read(input) {
      const map = new Map();
      const count = readCount(input, inferred, 2);
      input.enter();
      while (map.size < count) {
        let key;
        try {
          key = keys.read(input, keyFlag);
          if (map.has(key)) throw repeated(key);
          putInMap(map, key, values.read(input, NULL_IF_SET));
        } catch (thrown) {
          throw under(thrown, step(key, map.size));
        }
      }
      input.leave();
      return map;
    },
    write(output, map) {
      if (!(map instanceof Map)) throw misfit(type, map);
      let position = 0;
      if (inferred) output.byte(0);
      output.int(map.size);
      output.enter();
      for (const [key, value] of map) {
        try {
          keys.write(output, key, keyFlag);
          values.write(output, value, NULL_IF_SET);
        } catch (thrown) {
          throw under(thrown, step(key, position));
        }
        position++;
      }
      output.leave();
    },
  };
}

/** A `RECORD` has the bytes of a map whose keys are strings. */
export function recordSerializer(type: TypeInformation, map: Slot): Serializer {
  return {
    read(input) {
      const object = new OpenObject();
      for (const [key, value] of map.serializer.read(input) as Map<string, unknown>) object.put(key, value);
      return object.fields;
    },
    write(output, value) {
      if (!isObject(value) || Symbol.iterator in value || hidesContent(value)) throw misfit(type, value);
      map.serializer.write(output, new Map(Object.entries(value).filter(([, each]) => each !== undefined)));
    },
  };
}

/** Flink would keep the last of the two, and lose the other. */
function repeated(key: unknown): Mismatch {
  return new Mismatch("distinct keys", `${show(key)} a second time`);
}
