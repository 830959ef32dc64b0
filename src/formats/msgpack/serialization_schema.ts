import { encode, encodeTimeSpecToTimestamp, ExtData } from "@msgpack/msgpack";
import type { Framing } from "../../framing/framer.ts";
import { recordTypeOf } from "../../schema/record_type.ts";
import type { SerializationSchema } from "../../schema/serialization_schema.ts";
import { hidesContent, optionOf } from "../../types/check.ts";
import { checkToWrite } from "../../validators/writing.ts";
import { fieldGetters } from "../../types/composite.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { asWriteError, Mismatch, show, under } from "../../types/mismatch.ts";
import { Row } from "../../types/row.ts";
import { variantOf } from "../../types/choices.ts";
import { restGetter } from "../../types/fields.ts";
import { isCollection, isComposite, isScalar } from "../../types/kinds.ts";
import { perTypeToWrite } from "../../types/per_type.ts";
import type { CompositeShape } from "../../types/shape.ts";
import { isTemporal } from "../../types/times.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { Types } from "../../types/types.ts";
import { backToBack } from "./framing.ts";
import { TIMESTAMP } from "./times.ts";
import { stepTo } from "./untyped.ts";

/** Writes each record as one MessagePack value, with only the fields that the type names. */
export class MessagePackSerializationSchema<T> implements SerializationSchema<T> {
  /** Values back to back. */
  readonly framing: Framing = backToBack();
  readonly #type: TypeInformation<T>;

  /** Takes a `TypeInformation`, class, `TypeHint` or Standard Schema. */
  constructor(type: TypeLike<T>) {
    this.#type = recordTypeOf(type);
  }

  /** Throws a TypeError, which names the field, if the record does not fit the type. */
  serialize(element: T): Uint8Array {
    try {
      const packable = pack(this.#type, checkToWrite(this.#type, element), 0);
      return encode(packable, { useBigInt64: true, ignoreUndefined: true, maxDepth: 2 * MAX_DEPTH }).slice();
    } catch (error) {
      throw asWriteError(error);
    }
  }
}

/** Turns a checked value into one that the library writes exactly. Throws a `Mismatch` if there is none. */
function pack(type: TypeInformation, value: unknown, depth: number): unknown {
  return value === null || value === undefined ? value : packerOf(type)(value, depth);
}

/** Packs what a container at `depth` holds under `key`. */
function packChild(type: TypeInformation, value: unknown, key: string | number, depth: number): unknown {
  try {
    return pack(type, value, depth + 1);
  } catch (thrown) {
    throw under(thrown, key);
  }
}

type Pack = (value: unknown, depth: number) => unknown;

const packerOf: (type: TypeInformation) => Pack = perTypeToWrite(({ shape }): Pack => {
  if (shape.kind === "BIG_INT") {
    return (value) => fitsWord(value as bigint) ? packUntyped(value, 0) : String(value);
  }
  if (isScalar(shape)) return packUntyped;
  if (isCollection(shape)) return (value, depth) => packArray(shape.element, value as unknown[], depth);
  if (isComposite(shape)) return recordPacker(shape);
  switch (shape.kind) {
    case "GENERIC":
      return packUntyped;
    case "NULLABLE":
      return packerOf(shape.inner);
    case "MAP":
      return (map, depth) => packMap(shape.key, shape.value, map as Map<unknown, unknown>, depth);
    case "RECORD":
      return (object, depth) => packMap(Types.STRING, shape.value, Object.entries(object as object), depth);
    case "EITHER":
      return (value, depth) => {
        const [[side, held]] = Object.entries(value as object) as [["left" | "right", unknown]];
        return { [side]: packChild(shape[side], held, side, depth) };
      };
    case "UNION":
      return (value, depth) => pack(variantOf(shape, value)!, value, depth);
    case "ANY_OF":
      return (value, depth) => pack(optionOf(shape, value), value, depth);
  }
});

function recordPacker(shape: CompositeShape): Pack {
  const { fields, positional } = shape;
  const getters = fieldGetters(shape);
  const getRest = shape.rest === "keep" ? restGetter(shape) : undefined;
  return (record, depth) => {
    const values: unknown[] = [];
    for (const [i, { name, type }] of fields.entries()) {
      values.push(packChild(type, getters[i](record), positional ? i : name, depth));
    }
    // An array cannot show which of its fields is absent.
    if (positional && !values.includes(undefined)) return values;
    const named = Object.fromEntries(fields.map((field, i) => [field.wireName, values[i]]));
    return getRest ? { ...named, ...packMap(Types.STRING, Types.GENERIC, getRest(record), depth) } : named;
  };
}

function packArray(type: TypeInformation, elements: Iterable<unknown>, depth: number): unknown[] {
  const packed: unknown[] = [];
  for (const each of elements) packed.push(packChild(type, each, packed.length, depth));
  return packed;
}

/** The library writes only objects as maps, so one whose keys are not all text goes as an array of pairs. */
function packMap(
  keyType: TypeInformation,
  valueType: TypeInformation,
  entries: Iterable<[unknown, unknown]>,
  depth: number,
): object {
  const pairs: [unknown, unknown][] = [];
  for (const [key, value] of entries) {
    const step = stepTo(key, pairs.length);
    pairs.push([packChild(keyType, key, step, depth), packChild(valueType, value, step, depth)]);
  }
  const keys = pairs.map(([key]) => key);
  if (!keys.every((key) => typeof key === "string")) return pairs;
  const object = Object.fromEntries(pairs);
  // Only a proxy can list such keys in the map's order.
  return keys.some(mayBeIndex) ? new Proxy(object, { ownKeys: () => [...new Set(keys)] }) : object;
}

/** An object lists the keys that look like an array's indexes first, and in ascending order. */
const mayBeIndex = (key: string): boolean => key[0] >= "0" && key[0] <= "9";

const fitsWord = (value: bigint): boolean => value >= -(2n ** 63n) && value < 2n ** 64n;

function packUntyped(value: unknown, depth: number): unknown {
  if (typeof value === "bigint" ? fitsWord(value) : Number.isSafeInteger(value)) {
    // The library writes a bigint in nine bytes however small, and a number past 32 bits as a float.
    const integer = value as number | bigint;
    return integer >= -(2 ** 31) && integer < 2 ** 32 ? Number(integer) : BigInt(integer);
  }
  if (typeof value === "string" ? value.isWellFormed() : /^(number|boolean|undefined)$/.test(typeof value)) {
    return value;
  }
  if (typeof value !== "object") throw new Mismatch("a value that MessagePack can hold", show(value));
  if (value instanceof Date && Number.isNaN(value.getTime())) throw new Mismatch("a time", "an invalid Date");
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (value === null || value instanceof Date || value instanceof ExtData) return value;
  if (value instanceof Uint8Array || value instanceof DataView) return value;
  if (isTemporal(value, "INSTANT")) return packInstant(value as Temporal.Instant);
  if (depth >= MAX_DEPTH) throw tooDeep();
  if (value instanceof Row) return packUntyped(value.toObject(), depth);
  const { GENERIC } = Types;
  if (value instanceof Map) return packMap(GENERIC, GENERIC, value, depth);
  if ("toJSON" in value && typeof value.toJSON === "function") return packUntyped(value.toJSON(), depth + 1);
  if (Symbol.iterator in value) return packArray(GENERIC, value as unknown[], depth);
  if (hidesContent(value)) throw new Mismatch("a value that MessagePack can hold", show(value));
  return packMap(GENERIC, GENERIC, Object.entries(value), depth);
}

function packInstant({ epochMilliseconds, epochNanoseconds }: Temporal.Instant): ExtData {
  const sec = Math.floor(epochMilliseconds / 1000);
  const nsec = Number(epochNanoseconds - BigInt(sec) * 1_000_000_000n);
  return new ExtData(TIMESTAMP, encodeTimeSpecToTimestamp({ sec, nsec }));
}
