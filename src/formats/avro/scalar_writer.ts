// Writes single values. Only a float is ever rounded: any other value that would be is refused.
import { Mismatch, show } from "../../types/mismatch.ts";
import { toHex } from "../../text/hex.ts";
import { TRAITS } from "../../types/kinds.ts";
import { parseDecimal, rescale } from "../../text/numbers.ts";
import type { Shape } from "../../types/shape.ts";
import { isTemporal } from "../../types/times.ts";
import { Encoder } from "./encoder.ts";
import { type DecimalLogical, isTime, type Logical, logicalFor, type TimeLogical } from "./logical.ts";
import { describeNode, type EnumNode, type Node, type ScalarNode } from "./node.ts";

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

export function unfit(node: Node, value: unknown, advice?: string): Mismatch {
  const showsAsText = value instanceof Date || isAnyTemporal(value);
  return new Mismatch(
    `Avro ${describeNode(node)}`,
    showsAsText ? JSON.stringify(value) : show(value),
    advice,
  );
}

/**
 * Writes `value`, which is of the type that `shape` describes: `GENERIC`, if it is null or absent. Throws a
 * `Mismatch` if the schema cannot hold it.
 */
export function writeScalar(out: Encoder, node: ScalarNode | EnumNode, shape: Shape, value: unknown): void {
  const logical = logicalFor(node, shape);
  let raw = value;
  if (logical && typeof value !== "number" && !ArrayBuffer.isView(value)) {
    raw = underlyingValue(node, logical, value);
  } else if (node.type === "string" && shape.kind === "HEX") {
    raw = toHex(value as Uint8Array);
  } else if (node.type === "string" && goesAsText(shape)) {
    raw = value instanceof Date ? value.toISOString() : String(value);
  } else if (node.type === "bytes" && shape.kind === "STRING" && isText(value)) {
    return out.string(value);
  }
  if (!writeRaw(out, node, raw)) throw unfit(node, value);
}

/** Whether Avro has no word for it, or Java writes it as text. */
function goesAsText({ kind }: Shape): boolean {
  const { time, number } = TRAITS[kind];
  return kind === "BIG_INT" || (kind !== "EPOCH" && (time !== undefined || number === "decimal"));
}

export function isAnyTemporal(value: unknown): boolean {
  return Object.prototype.toString.call(value).startsWith("[object Temporal.");
}

/** UTF-8 has no spelling for half of a surrogate pair. */
export function isText(value: unknown): value is string {
  return typeof value === "string" && value.isWellFormed();
}

/** Writes a value of the schema's underlying type. Returns false, having written nothing, if it is none. */
export function writeRaw(out: Encoder, node: ScalarNode | EnumNode, value: unknown): boolean {
  switch (node.type) {
    case "null":
      return value === null || value === undefined;
    case "boolean":
      if (typeof value !== "boolean") return false;
      out.byte(Number(value));
      return true;
    case "int":
    case "long": {
      const limit = node.type === "int" ? 2 ** 31 : 2 ** 63;
      if (typeof value !== "bigint" && !Number.isSafeInteger(value)) return false;
      if ((value as number) >= limit || (value as number) < -limit) return false;
      out.long(value as number);
      return true;
    }
    case "float":
    case "double": {
      if (typeof value !== "number" && typeof value !== "bigint") return false;
      const stored = node.type === "float" ? Math.fround(Number(value)) : Number(value);
      const overflows = !Number.isFinite(stored) && (typeof value === "bigint" || Number.isFinite(value));
      if (overflows || (typeof value === "bigint" && BigInt(stored) !== value)) return false;
      out[node.type](stored);
      return true;
    }
    case "string":
      if (!isText(value)) return false;
      out.string(value);
      return true;
    case "enum": {
      const index = node.symbols.indexOf(value as string);
      if (index >= 0) out.long(index);
      return index >= 0;
    }
    case "bytes":
    case "fixed": {
      const bytes = value instanceof Int8Array ? new Uint8Array(value) : value;
      if (!(bytes instanceof Uint8Array) || (node.type === "fixed" && bytes.length !== node.size)) {
        return false;
      }
      out[node.type](bytes);
      return true;
    }
  }
}

/** The number or bytes that stand for a logical value. Anything else is returned as it is. */
function underlyingValue(node: Node, logical: Logical, value: unknown): unknown {
  if (isTime(logical)) {
    const nanoseconds = nanosecondsOf(logical, value);
    if (nanoseconds === undefined) return value;
    if (nanoseconds % logical.unit === 0n) return nanoseconds / logical.unit;
    throw unfit(node, value, "it is more precise than the schema; round it first");
  }
  if (logical.kind === "BIG_DEC") {
    const spelled = typeof value === "string" || typeof value === "bigint";
    return spelled
      ? decimalBytes(logical, String(value), node.type === "fixed" ? node.size : undefined)
      : value;
  }
  if (logical.kind === "DURATION") return durationBytes(value as Temporal.Duration);
  if (typeof value !== "string" || !UUID.test(value)) return;
  return Uint8Array.from(value.match(/[\da-f]{2}/gi)!, (pair) => parseInt(pair, 16));
}

function nanosecondsOf({ kind }: TimeLogical, value: unknown): bigint | undefined {
  if (value instanceof Date && (kind === "INSTANT" || kind === "LOCAL_DATE")) {
    return Number.isNaN(+value) ? undefined : BigInt(+value) * 1_000_000n;
  }
  if (!isTemporal(value, kind)) return;
  if (kind === "INSTANT") return (value as Temporal.Instant).epochNanoseconds;
  const local = kind === "LOCAL_TIME"
    ? new Temporal.PlainDate(1970, 1, 1).toPlainDateTime(value as Temporal.PlainTime)
    : value as Temporal.PlainDateTime;
  return local.toZonedDateTime("UTC").epochNanoseconds;
}

function decimalBytes({ digits }: DecimalLogical, text: string, size?: number): Uint8Array | undefined {
  const decimal = parseDecimal(text);
  if (!decimal) return;
  if (!digits) {
    const out = new Encoder();
    out.bytes(twosComplement(decimal.unscaled));
    out.long(decimal.scale);
    return out.finish();
  }
  const unscaled = rescale(decimal, digits.scale);
  if (unscaled === undefined || String(unscaled).replace("-", "").length > digits.precision) return;
  return twosComplement(unscaled, size);
}

/** Big-endian, in `size` bytes or else the fewest that keep the sign. */
function twosComplement(value: bigint, size?: number): Uint8Array {
  const bytes = new Uint8Array(size ?? ((value < 0n ? ~value : value).toString(2).length >> 3) + 1);
  for (let i = bytes.length - 1; i >= 0; i--, value >>= 8n) bytes[i] = Number(value & 0xffn);
  return bytes;
}

function durationBytes(duration: Temporal.Duration | null): Uint8Array | undefined {
  if (duration?.[Symbol.toStringTag] !== "Temporal.Duration") return;
  const { years, months, weeks, days } = duration;
  const milliseconds = duration.with({ years: 0, months: 0, weeks: 0, days: 0 }).total("milliseconds");
  const parts = [years * 12 + months, weeks * 7 + days, milliseconds];
  if (parts.some((part) => part >>> 0 !== part)) return;
  const view = new DataView(new ArrayBuffer(12));
  parts.forEach((part, i) => view.setUint32(i * 4, part, true));
  return new Uint8Array(view.buffer);
}
