// The readers of Avro's logical types. None rounds a value, and none knows of a time zone.
import { MAX_DIGITS, tooManyDigits } from "../../limits.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { toHex } from "../../text/hex.ts";
import { formatDecimal, rescale } from "../../text/numbers.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { charge } from "../../weight.ts";
import { weightOfContent } from "../../types/weights.ts";
import { type DatumInput, malformed, type Read } from "./datum_input.ts";
import { type DecimalLogical, logicalFor, NANOSECONDS_A_DAY, type TimeLogical } from "./logical.ts";
import type { ScalarNode } from "./node.ts";

const MILLISECONDS_A_DAY = 86_400_000;
const UUID_LENGTH = 36;
const MAX_DECIMAL_BYTES = /* @__PURE__ */ Math.ceil(MAX_DIGITS / Math.log10(256)) + 1;

/** Returns `undefined` where `type` is not one for the logical value, though it may be for the underlying one. */
export function logicalReader(writer: ScalarNode, type: TypeInformation): Read | undefined {
  const { shape } = type;
  const logical = logicalFor(writer, shape);
  if (!logical) return;
  switch (logical.kind) {
    case "INSTANT":
    case "LOCAL_DATE":
    case "LOCAL_TIME":
    case "LOCAL_DATE_TIME":
      return timeReader(logical, type);
    case "BIG_DEC":
      return decimalReader(logical, writer.type === "fixed" ? writer.size : undefined, type);
    case "UUID":
      return shape.kind === "STRING" ? readUuid : undefined;
    case "DURATION":
      return shape.kind === "GENERIC" ? readDuration : undefined;
  }
}

function timeReader(logical: TimeLogical, type: TypeInformation): Read | undefined {
  const convert = timeConverter(logical, type.shape.kind);
  return convert && ((input) => {
    const count = input.long();
    let value;
    try {
      value = convert(count);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
    if (value) return value;
    const advice = "that type cannot hold it; Types.LONG reads the number itself";
    throw new Mismatch(String(type), `${count} (${logical.name})`, advice);
  });
}

type Convert = (count: number | bigint) => object | undefined;

function timeConverter({ kind, unit }: TimeLogical, target: string): Convert | undefined {
  if (target === "DATE" && (kind === "INSTANT" || kind === "LOCAL_DATE")) {
    return (count) => {
      const nanoseconds = BigInt(count) * unit;
      const date = new Date(Number(nanoseconds / 1_000_000n));
      return nanoseconds % 1_000_000n === 0n && !Number.isNaN(+date) ? date : undefined;
    };
  }
  if (kind !== (target === "EPOCH" ? "INSTANT" : target)) return;
  switch (kind) {
    case "INSTANT":
      return (count) => new Temporal.Instant(BigInt(count) * unit);
    case "LOCAL_DATE_TIME":
      return (count) => new Temporal.ZonedDateTime(BigInt(count) * unit, "UTC").toPlainDateTime();
    case "LOCAL_DATE":
      return (days) => {
        const date = new Date(Number(days) * MILLISECONDS_A_DAY);
        return new Temporal.PlainDate(date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate());
      };
    case "LOCAL_TIME":
      return (count) => {
        const nanoseconds = BigInt(count) * unit;
        if (nanoseconds < 0n || nanoseconds >= NANOSECONDS_A_DAY) return;
        return new Temporal.PlainTime().add({ nanoseconds: Number(nanoseconds) });
      };
  }
}

function decimalReader(
  { digits }: DecimalLogical,
  size: number | undefined,
  type: TypeInformation,
): Read | undefined {
  const convert = decimalConverter(type);
  return convert && ((input) => {
    const length = size ?? input.length();
    const end = input.at + length;
    const unscaled = readUnscaled(input, digits ? length : input.length());
    const scale = digits ? digits.scale : input.int();
    if (input.at !== end) throw malformed("a big-decimal does not fill its bytes");
    if (Math.abs(scale) > MAX_DIGITS) throw tooManyDigits();
    const value = convert(unscaled, scale);
    if (value === undefined) throw new Mismatch(String(type), formatDecimal(unscaled, scale));
    charge(weightOfContent(value));
    return value;
  });
}

function decimalConverter(
  { shape }: TypeInformation,
): ((unscaled: bigint, scale: number) => unknown) | undefined {
  if (shape.kind === "BIG_DEC" || shape.kind === "STRING") return formatDecimal;
  if (shape.kind === "BIG_INT") return (unscaled, scale) => rescale({ unscaled, scale }, 0);
  if (shape.kind !== "DECIMAL") return;
  const limit = 10n ** BigInt(shape.precision);
  return (unscaled, scale) => {
    const digits = rescale({ unscaled, scale }, shape.scale);
    if (digits !== undefined && digits < limit && digits > -limit) return formatDecimal(digits, shape.scale);
  };
}

/** Big-endian two's complement. */
function readUnscaled(input: DatumInput, length: number): bigint {
  const { bytes, buffer } = input;
  let at = input.take(length);
  if (length === 0) throw malformed("a decimal has no bytes");
  if (length > MAX_DECIMAL_BYTES) throw tooManyDigits();
  let leading = buffer.view.getInt8(at++);
  while ((input.at - at) % 4 !== 0) leading = leading << 8 | bytes[at++];
  let value = BigInt(leading);
  for (; at < input.at; at += 4) value = value << 32n | BigInt(buffer.view.getUint32(at));
  return value;
}

function readUuid(input: DatumInput): string {
  charge(UUID_LENGTH);
  const digits = toHex(input.bytes.subarray(input.take(16), input.at));
  return /(.{8})(.{4})(.{4})(.{4})(.*)/.exec(digits)!.slice(1).join("-");
}

function readDuration(input: DatumInput): Temporal.Duration {
  const part = () => input.buffer.view.getUint32(input.take(4), true);
  return Temporal.Duration.from({ months: part(), days: part(), milliseconds: part() });
}
