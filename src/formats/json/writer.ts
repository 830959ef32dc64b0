// Values to JSON text, in the spellings that the decoder reads back exactly.
import { viewOf } from "../../bytes/view.ts";
import { hidesContent, optionOf } from "../../types/check.ts";
import { fieldGetters } from "../../types/composite.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { show } from "../../types/mismatch.ts";
import { formatDecimal } from "../../text/numbers.ts";
import { isRawJson } from "../../text/raw_json.ts";
import { Row } from "../../types/row.ts";
import { variantOf } from "../../types/choices.ts";
import { restGetter } from "../../types/fields.ts";
import { keyParser } from "../../types/from_text.ts";
import { isCollection, isComposite, isScalar } from "../../types/kinds.ts";
import type { CompositeShape, DataType, ScalarShape } from "../../types/shape.ts";
import { unwrap } from "../../types/wrappers.ts";
import { toHex } from "../../text/hex.ts";
import { EPOCH_DIGITS } from "../../types/times.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { perTypeToWrite } from "../../types/per_type.ts";
import { toBase64 } from "../../text/base64.ts";

/** Writes a value that has been checked against its type. */
export type Write = (value: unknown, depth: number) => string;

export const writerOf: (type: TypeInformation) => Write = perTypeToWrite(buildWriter);

function buildWriter({ shape }: DataType): Write {
  if (isScalar(shape)) return scalarWriter(shape);
  if (isComposite(shape)) return recordWriter(shape);
  if (isCollection(shape)) {
    const write = writerOf(shape.element);
    return (value, depth) => {
      let elements = "";
      for (const element of value as unknown[]) elements += (elements && ",") + write(element, depth + 1);
      return `[${elements}]`;
    };
  }
  switch (shape.kind) {
    case "GENERIC":
      return writeUntyped;
    case "NULLABLE":
      return (value, depth) => value === null ? "null" : writerOf(shape.inner)(value, depth);
    case "MAP":
      return mapWriter(shape.key, writerOf(shape.value));
    case "RECORD":
      return (value, depth) =>
        `{${writeMembers(Object.entries(value as object), writerOf(shape.value), depth)}}`;
    case "EITHER":
      return (value, depth) => {
        const [[side, held]] = Object.entries(value as object) as [["left" | "right", unknown]];
        return `{"${side}":${writerOf(shape[side])(held, depth + 1)}}`;
      };
    case "UNION":
      return (value, depth) => writerOf(variantOf(shape, value)!)(value, depth);
    case "ANY_OF":
      return (value, depth) => writerOf(optionOf(shape, value))(value, depth);
  }
}

function scalarWriter(shape: ScalarShape): Write {
  switch (shape.kind) {
    case "BIG_DEC":
    case "DECIMAL":
      return String;
    case "HEX":
      return (value) => `"${toHex(value as Uint8Array)}"`;
    case "EPOCH":
      return (value) => {
        const { epochNanoseconds } = value as Temporal.Instant;
        const text = formatDecimal(epochNanoseconds, EPOCH_DIGITS[shape.unit]);
        return shape.unit === "ns" ? text : text.replace(/\.?0*$/, "");
      };
    case "STRING":
    case "CHAR":
    case "ENUM":
    case "LITERAL":
    case "BOOLEAN":
    case "VOID":
    case "BYTE":
    case "SHORT":
    case "INT":
    case "SAFE_LONG":
    case "LONG":
    case "BIG_INT":
    case "FLOAT":
    case "DOUBLE":
    case "BYTES":
    case "DATE":
    case "INSTANT":
    case "LOCAL_DATE":
    case "LOCAL_TIME":
    case "LOCAL_DATE_TIME":
      return writeUntyped;
  }
}

function writeMembers(entries: [string, unknown][], write: Write, depth: number): string {
  let members = "";
  for (const [key, each] of entries) {
    members += `${members && ","}${JSON.stringify(key)}:${write(each, depth + 1)}`;
  }
  return members;
}

function recordWriter(shape: CompositeShape): Write {
  const getters = fieldGetters(shape);
  const writers = shape.fields.map((field) => writerOf(field.type));
  const keys = shape.fields.map((field) => `${JSON.stringify(field.wireName)}:`);
  const getRest = shape.rest === "keep" && restGetter(shape);
  return (record, depth) => {
    const values = getters.map((get) => get(record));
    // An array cannot show which of its fields is absent.
    if (shape.positional && !values.includes(undefined)) {
      return `[${values.map((value, i) => writers[i](value, depth + 1))}]`;
    }
    let members = "";
    for (let i = 0; i < values.length; i++) {
      if (values[i] !== undefined) members += (members && ",") + keys[i] + writers[i](values[i], depth + 1);
    }
    const others = getRest ? writeMembers(getRest(record), writeUntyped, depth) : "";
    return `{${members}${members && others && ","}${others}}`;
  };
}

function mapWriter(key: TypeInformation, writeValue: Write): Write {
  const writeKey = writerOf(key);
  const hasText = keyParser(key) !== undefined;
  const untyped = unwrap(key).shape.kind === "GENERIC";
  return (map, depth) => {
    const entries = [...map as Map<unknown, unknown>];
    const asObject = hasText && entries.every(([each]) => untyped ? typeof each === "string" : each !== null);
    const members = entries.map(([each, value]) => {
      const name = writeKey(each, depth + 1);
      if (!asObject) return `[${name},${writeValue(value, depth + 2)}]`;
      return `${name.startsWith('"') ? name : `"${name}"`}:${writeValue(value, depth + 1)}`;
    });
    return asObject ? `{${members}}` : `[${members}]`;
  };
}

/** What `JSON.stringify` does, but exact for what that would refuse, empty or turn into null. */
function writeUntyped(value: unknown, depth: number): string {
  if (typeof value === "string" || typeof value === "boolean" || value === null) return JSON.stringify(value);
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return `"${value}"`;
    // Without an exponent, a large number would be read back as an exact integer that it never was.
    return Object.is(value, -0)
      ? "-0"
      : Math.abs(value) > Number.MAX_SAFE_INTEGER
      ? value.toExponential()
      : `${value}`;
  }
  if (typeof value !== "object") throw new TypeError(`Cannot serialize: JSON cannot hold a ${typeof value}`);
  if (isRawJson(value)) return value.rawJSON;
  if (depth >= MAX_DEPTH) throw new TypeError(`Cannot serialize: ${tooDeep().reason}`);
  if (value instanceof Date && Number.isNaN(+value)) throw new TypeError("Cannot serialize an invalid Date");
  if (value instanceof Uint8Array) return `"${toBase64(value)}"`;
  if (value instanceof ArrayBuffer || value instanceof DataView) return writeUntyped(viewOf(value), depth);
  if (value instanceof Row) return writeUntyped(value.toObject(), depth);
  if ("toJSON" in value && typeof value.toJSON === "function") return writeUntyped(value.toJSON(), depth + 1);
  const isObject = value instanceof Map
    ? [...value.keys()].every((key) => typeof key === "string")
    : !(Symbol.iterator in value);
  if (!isObject) {
    return `[${Array.from(value as unknown[], (each) => writeUntyped(each ?? null, depth + 1))}]`;
  }
  const entries = (value instanceof Map ? [...value] : Object.entries(value)).filter(([, each]) =>
    each !== undefined
  );
  if (!(value instanceof Map) && hidesContent(value)) {
    throw new TypeError(`Cannot serialize: JSON cannot hold a ${show(value)}`);
  }
  return `{${writeMembers(entries, writeUntyped, depth)}}`;
}
