// Values that hold others, from what the library decoded to what a type asks for. The rules are JSON's.
import { ExtData } from "@msgpack/msgpack";
import { absentValue } from "../../types/check.ts";
import { collectionOf } from "../../types/collections.ts";
import { assembler, missingField, setOwn } from "../../types/composite.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { narrowInteger } from "../../text/numbers.ts";
import { type CompositeShape, perType, type UnionShape } from "../../types/shape.ts";
import type { Tuple } from "../../types/tuple.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { fieldOf } from "../../types/fields.ts";
import { type Convert, instantOf, mismatch, scalarConverter, withExtensions } from "./scalars.ts";
import { epochNanoseconds, TIMESTAMP } from "./times.ts";
import { isMap, type Unpacked } from "./unpacked.ts";

export const converterOf: (type: TypeInformation) => Convert = perType((type) =>
  withExtensions(type, buildConverter(type))
);

function buildConverter(type: TypeInformation): Convert {
  const { shape } = type;
  if (shape.kind === "GENERIC") return convertUntyped;
  if ("inner" in shape) {
    const convert = converterOf(shape.inner);
    return (value, message) => value === null ? null : convert(value, message);
  }
  if ("element" in shape) {
    const convert = converterOf(shape.element);
    return (value, message) => {
      if (!Array.isArray(value)) return mismatch(type, value, message);
      const elements = convertAll(value, convert, message);
      return elements instanceof Mismatch ? elements : collectionOf(shape, elements);
    };
  }
  if ("fields" in shape) return recordConverter(type, shape);
  if (shape.kind === "MAP") return mapConverter(type, shape.key, shape.value);
  if (shape.kind === "UNION") return unionConverter(type, shape);
  if (shape.kind === "EITHER") {
    const sides = { left: converterOf(shape.left), right: converterOf(shape.right) };
    return (value, message) => {
      if (!isMap(value) || "left" in value === "right" in value) return mismatch(type, value, message);
      const side = "left" in value ? "left" : "right";
      const held = sides[side](message.field(value, side), message);
      return held instanceof Mismatch ? held.under(side) : { [side]: held };
    };
  }
  return scalarConverter(type);
}

function convertAll(values: unknown[], convert: Convert, message: Unpacked): unknown[] | Mismatch {
  for (let i = 0; i < values.length; i++) {
    const value = values[i] = convert(values[i], message);
    if (value instanceof Mismatch) return value.under(i);
  }
  return values;
}

function convertEntries(
  entries: [unknown, unknown][],
  convertKey: Convert,
  convertValue: Convert,
  message: Unpacked,
): [unknown, unknown][] | Mismatch {
  for (const [i, entry] of entries.entries()) {
    const key = entry[0] = convertKey(entry[0], message);
    const value = key instanceof Mismatch ? key : entry[1] = convertValue(entry[1], message);
    if (value instanceof Mismatch) return value.under(Object(key) === key ? i : String(key));
  }
  return entries;
}

/** A map whose keys are all text is an object, and any other is a `Map`. */
function convertUntyped(value: unknown, message: Unpacked): unknown {
  if (typeof value !== "object" || value === null) {
    return typeof value === "bigint" ? narrowInteger(value) : value;
  }
  if (value instanceof Uint8Array) return message.isBinary(value) ? value.slice() : message.text(value);
  if (Array.isArray(value)) return convertAll(value, convertUntyped, message);
  if (value instanceof ExtData) {
    const { type } = value;
    const data = (value.data as Uint8Array).slice();
    if (message.extensions[type]) return message.extensions[type](data);
    return type === TIMESTAMP ? instantOf(Types.INSTANT, epochNanoseconds(type, data)) : { type, data };
  }
  const entries = convertEntries(message.entries(value), convertUntyped, convertUntyped, message);
  if (entries instanceof Mismatch) return entries;
  if (entries.some(([key]) => typeof key !== "string")) return new Map(entries);
  const object = {};
  for (const [key, each] of entries) setOwn(object, key as string, each);
  return object;
}

/** Reads a map by its keys. A tuple, or a row without names, may also be an array. */
function recordConverter(type: TypeInformation, shape: CompositeShape): Convert {
  const { fields, positional } = shape;
  const converters = fields.map((field) => converterOf(field.type));
  const assemble = assembler(shape);
  return (value, message) => {
    const isArray = positional && Array.isArray(value);
    if (!isArray && !isMap(value)) return mismatch(type, value, message);
    if (isArray && value.length > fields.length) {
      return new Mismatch(String(type), `${value.length} elements`);
    }
    const values = [];
    for (let i = 0; i < fields.length; i++) {
      const sent = isArray ? value[i] : message.field(value, fields[i].name);
      const converted = sent === undefined ? absentValue(fields[i]) : converters[i](sent, message);
      if (converted instanceof Mismatch) {
        return sent === undefined ? converted : converted.under(isArray ? i : fields[i].name);
      }
      values.push(converted);
    }
    return assemble(values);
  };
}

/** Reads a map, or an array of pairs. */
function mapConverter(type: TypeInformation, key: TypeInformation, value: TypeInformation): Convert {
  const convertKey = converterOf(key);
  const convertValue = converterOf(value);
  const convertPair = converterOf(Types.TUPLE(key, value));
  return (map, message) => {
    if (Array.isArray(map)) {
      const pairs = convertAll(map, convertPair, message);
      return pairs instanceof Mismatch
        ? pairs
        : new Map(pairs.map((pair) => (pair as Tuple<[unknown, unknown]>).toArray()));
    }
    if (!isMap(map)) return mismatch(type, map, message);
    const entries = convertEntries(message.entries(map), convertKey, convertValue, message);
    return entries instanceof Mismatch ? entries : new Map(entries);
  };
}

function unionConverter(type: TypeInformation, { tag, variants }: UnionShape): Convert {
  const tagField = fieldOf(tag, Types.ENUM(Object.keys(variants)));
  const convertTag = converterOf(tagField.type);
  return (value, message) => {
    if (!isMap(value)) return mismatch(type, value, message);
    const sent = message.field(value, tag);
    if (sent === undefined) return missingField(tagField);
    const name = convertTag(sent, message);
    return name instanceof Mismatch ? name.under(tag) : converterOf(variants[name as string])(value, message);
  };
}
