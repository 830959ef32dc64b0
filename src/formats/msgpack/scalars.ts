// Single values, from what the library decoded to what a type asks for.
import { ExtData } from "@msgpack/msgpack";
import { checkerOf } from "../../types/check.ts";
import { textParser } from "../../types/from_text.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import { INTEGER_LIMITS } from "../../text/numbers.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { epochNanoseconds, EVENT_TIME, TIMESTAMP } from "./times.ts";
import type { Unpacked } from "./unpacked.ts";

/** Returns the value as its type would have it, or a {@link Mismatch}. */
export type Convert = (value: unknown, message: Unpacked) => unknown;

export function mismatch(
  type: TypeInformation,
  value: unknown,
  message: Unpacked,
  advice?: string,
): Mismatch {
  return new Mismatch(String(type), describe(value, message), advice);
}

function describe(value: unknown, message: Unpacked): string {
  if (typeof value !== "object" || value === null) return show(value);
  if (value instanceof ExtData) return `extension ${value.type}`;
  if (value instanceof Uint8Array) return message.isBinary(value) ? "bytes" : show(message.text(value));
  return Array.isArray(value) ? "an array" : "a map";
}

/** Lets an extension that the options can read stand wherever its value fits the type. */
export function withExtensions(type: TypeInformation, convert: Convert): Convert {
  return (value, message) => {
    const read = value instanceof ExtData && message.extensions[value.type];
    return read ? checkerOf(type)(read((value.data as Uint8Array).slice()), 0) : convert(value, message);
  };
}

export function scalarConverter(type: TypeInformation): Convert {
  const { kind } = type.shape;
  const parse = textParser(type);
  if (kind === "VOID") return (value, message) => value === null ? null : mismatch(type, value, message);
  if (kind === "BOOLEAN") {
    return (value, message) => typeof value === "boolean" ? value : mismatch(type, value, message);
  }
  // Writers from before MessagePack had `bin` send bytes as `str`, and some send text as `bin`.
  if (kind === "BYTES") {
    return (value, message) => value instanceof Uint8Array ? value.slice() : mismatch(type, value, message);
  }

  const limit = kind === "SAFE_LONG" ? Number.MAX_SAFE_INTEGER : INTEGER_LIMITS[kind] ?? -1;
  const floating = kind === "FLOAT" || kind === "DOUBLE";
  const onlyNumber = floating || kind in INTEGER_LIMITS;
  const numeric = onlyNumber || /LONG|BIG|DECIMAL|EPOCH/.test(kind);
  const isInstant = /^(DATE|INSTANT|EPOCH)$/.test(kind);
  const fractional = floating || /DEC/.test(kind);
  return (value, message) => {
    if (typeof value === "number" && numeric) {
      if (kind === "DOUBLE" || (kind === "FLOAT" && value === 0)) return value;
      if (Number.isInteger(value) && Math.abs(value) <= limit) return value || 0; // An integer has no -0.
      // The shortest spelling of a large float is not the integer that it holds.
      return parse!(String(Number.isInteger(value) && !fractional ? BigInt(value) : value));
    }
    if (typeof value === "bigint" && numeric) return parse!(String(value));
    // A map's key is text already, and stands for a number too, as it does in JSON.
    if (typeof value === "string") return parse!(value);
    if (value instanceof Uint8Array && !onlyNumber) return parse!(message.text(value));
    if (isInstant && value instanceof ExtData && (value.type === TIMESTAMP || value.type === EVENT_TIME)) {
      return instantOf(type, epochNanoseconds(value.type, value.data as Uint8Array));
    }
    const needsUnit = isInstant && (typeof value === "number" || typeof value === "bigint");
    return mismatch(type, value, message, needsUnit ? "a number needs its unit: use Types.EPOCH" : undefined);
  };
}

/** The range of both `Date` and `Temporal.Instant`. */
const MAX_EPOCH_NANOSECONDS = 8_640_000_000_000_000_000_000n;

export function instantOf(type: TypeInformation, nanos: bigint): unknown {
  const refuse = (advice: string) => new Mismatch(String(type), `${nanos} nanoseconds since 1970`, advice);
  if (nanos > MAX_EPOCH_NANOSECONDS || nanos < -MAX_EPOCH_NANOSECONDS) return refuse("that is out of range");
  if (type.shape.kind !== "DATE") return new Temporal.Instant(nanos);
  if (nanos % 1_000_000n) return refuse("a Date holds only milliseconds; use Types.INSTANT");
  return new Date(Number(nanos / 1_000_000n));
}
