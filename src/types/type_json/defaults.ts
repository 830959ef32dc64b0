// The default of an `OPTIONAL` as JSON, exactly: a scalar as its text, and a `GENERIC` value with a type of its own.
// No format can do this job: JSON loses a row's kind and a value's subclass, and the codec of `GENERIC` values would
// bring its library into the root entry.
import { toBase64 } from "../../text/base64.ts";
import { toHex } from "../../text/hex.ts";
import { optionOf, subclassOf } from "../check.ts";
import { typeOfClass } from "../class_analysis.ts";
import { collectionOf } from "../collections.ts";
import { assembler, fieldGetters } from "../composite.ts";
import { textParser } from "../from_text.ts";
import { MAX_DEPTH } from "../../limits.ts";
import { Mismatch, orThrow, show } from "../mismatch.ts";
import { formatDecimal } from "../../text/numbers.ts";
import { Row, RowKind } from "../row.ts";
import { variantOf } from "../choices.ts";
import { restGetter, restTaker } from "../fields.ts";
import { isCollection, isComposite, isScalar } from "../kinds.ts";
import type { Class, CompositeShape, Literal, ScalarShape } from "../shape.ts";
import { optionalOf, unwrap } from "../wrappers.ts";
import { EPOCH_DIGITS } from "../times.ts";
import { Tuple } from "../tuple.ts";
import type { TypeInformation } from "../type_information.ts";
import { Types } from "../types.ts";
import { choice, expected, items, members, pairs, text } from "./data.ts";

type Members = Record<string, unknown>;

export function writeDefault(
  root: TypeInformation,
  fallback: unknown,
  writeType: (type: TypeInformation) => unknown,
): unknown {
  function write(type: TypeInformation, value: unknown, depth: number): unknown {
    if (depth > MAX_DEPTH) throw new TypeError("Cannot write the type as JSON: a default holds itself");
    if (value === null) return null;
    const part = (type: TypeInformation, value: unknown) => write(type, value, depth + 1);
    const { shape } = unwrap(type);
    if (isScalar(shape)) return textOf(shape, value);
    if (isCollection(shape)) return Array.from(value as unknown[], (each) => part(shape.element, each));
    if (isComposite(shape)) {
      const subclass = subclassOf(shape, value);
      if (subclass) return { subclass: subclass[0], value: part(subclass[1], value) };
      const fields = fieldGetters(shape).flatMap((get, i) => {
        return get(value) === undefined ? [] : [[i, part(shape.fields[i].type, get(value))]];
      });
      if (shape.rest === "keep") {
        return {
          fields,
          rest: restGetter(shape)(value).map(([key, each]) => [key, part(Types.GENERIC, each)]),
        };
      }
      return value instanceof Row ? { kind: value.kind, fields } : { fields };
    }
    switch (shape.kind) {
      case "MAP":
        return Array.from(
          value as Map<unknown, unknown>,
          ([k, v]) => [part(shape.key, k), part(shape.value, v)],
        );
      case "EITHER": {
        const side = "left" in (value as Members) ? "left" : "right";
        return { [side]: part(shape[side], (value as Members)[side]) };
      }
      case "RECORD":
        return Object.entries(value as Members).map(([key, each]) => [key, part(shape.value, each)]);
      case "UNION":
        return { variant: (value as Members)[shape.tag], value: part(variantOf(shape, value)!, value) };
      case "ANY_OF": {
        const option = optionOf(shape, value);
        return { option: shape.options.indexOf(option), value: part(option, value) };
      }
      case "GENERIC": {
        const own = typeFitting(value);
        return { type: writeType(own), value: part(own, value) };
      }
    }
  }
  return write(root, fallback, 0);
}

/** The text that `textParser` reads back. */
function textOf(shape: ScalarShape, value: unknown): string {
  if (value instanceof Uint8Array) return shape.kind === "HEX" ? toHex(value) : toBase64(value);
  if (value instanceof Date) return value.toISOString();
  if (shape.kind === "EPOCH") {
    return formatDecimal((value as Temporal.Instant).epochNanoseconds, EPOCH_DIGITS[shape.unit]);
  }
  return Object.is(value, -0) ? "-0" : String(value);
}

/** A type for the top level of a value. */
function typeFitting(value: unknown): TypeInformation {
  const { GENERIC } = Types;
  const fieldsNamed = (names: readonly string[]) => Object.fromEntries(names.map((name) => [name, GENERIC]));
  const Class = value === undefined
    ? undefined
    : Object.getPrototypeOf(value)?.constructor as Class | undefined;
  if (typeof value === "bigint") return Types.BIG_INT;
  if (Array.isArray(value)) return Types.LIST(GENERIC);
  if (value instanceof Set) return Types.SET(GENERIC);
  if (value instanceof Map) return Types.MAP(GENERIC, GENERIC);
  if (value instanceof Tuple) return Types.TUPLE(...value.toArray().map(() => GENERIC));
  if (value instanceof Row) return Types.ROW_NAMED(fieldsNamed(value.names));
  if (Class === Object) {
    return Types.POJO(
      fieldsNamed(Object.keys(value as Members).filter((k) => (value as Members)[k] !== undefined)),
    );
  }
  const type = Class && typeof value !== "function" && typeof value !== "symbol"
    ? typeOfClass(Class)
    : GENERIC;
  if (type.shape.kind !== "GENERIC") return type;
  throw new TypeError(
    `Cannot write the type as JSON: a GENERIC default holds ${show(value)}; declare its type`,
  );
}

/** Data that `writeDefault` did not write throws here, or gives a value that `Types.OPTIONAL` refuses. */
export function readDefault(
  root: TypeInformation,
  fallback: unknown,
  readType: (node: unknown) => TypeInformation,
  deeper: <T>(step: () => T) => T,
): unknown {
  const part = (type: TypeInformation, json: unknown) =>
    json === null ? null : deeper(() => read(type, json));

  function read(type: TypeInformation, json: unknown): unknown {
    const { shape } = unwrap(type);
    if (isScalar(shape)) {
      return orThrow(textParser(unwrap(type))?.(text(json)) ?? new Mismatch("null", show(json)));
    }
    if (isCollection(shape)) {
      const elements = items(json).map((each) => part(shape.element, each));
      // A typed array would turn a null into a zero.
      if (shape.kind === "PRIMITIVE_ARRAY" && elements.includes(null)) throw new Error("a primitive is null");
      return collectionOf(shape, elements);
    }
    if (isComposite(shape)) return readComposite(shape, members(json));
    switch (shape.kind) {
      case "MAP":
        return new Map(pairs(json).map(([key, value]) => [part(shape.key, key), part(shape.value, value)]));
      case "EITHER": {
        const side = "left" in members(json) ? "left" : "right";
        return { [side]: part(shape[side], members(json)[side]) };
      }
      case "RECORD":
        return Object.fromEntries(pairs(json).map(([key, value]) => [text(key), part(shape.value, value)]));
      case "UNION":
        return part(
          shape.byTag.get(members(json).variant as Literal) ??
            expected("a declared name", members(json).variant),
          members(json).value,
        );
      case "ANY_OF":
        return part(choice({ ...shape.options } as never, String(members(json).option)), members(json).value);
      case "GENERIC":
        return part(readType(members(json).type), members(json).value);
    }
  }

  function readComposite(shape: CompositeShape, json: Members): unknown {
    if ("subclass" in json) return part(choice(shape.subclasses, json.subclass), json.value);
    const given = new Map(pairs(json.fields));
    const value = assembler(shape)(shape.fields.map(({ name, type }, i) => {
      if (given.has(i)) return part(type, given.get(i));
      // Defaults that were filled in from one another could double in size at every level.
      if (optionalOf(type)?.fallback !== undefined) throw new Error(`a default lacks ${show(name)}`);
    }));
    if (value instanceof Row) value.kind = choice(RowKind, json.kind);
    for (const [key, each] of shape.rest === "keep" ? pairs(json.rest) : []) {
      orThrow(restTaker(shape)(value, text(key), part(Types.GENERIC, each)));
    }
    return value;
  }
  return part(root, fallback);
}
