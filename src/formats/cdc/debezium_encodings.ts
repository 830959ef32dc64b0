// Debezium sends a decimal as base64 and a time as a count. Each becomes its usual text here, and the text
// parser that all formats share then holds it to the column's type.
import { OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../../bytes/ascii.ts";
import { fromBase64 } from "../../text/base64.ts";
import { textParser } from "../../types/from_text.ts";
import { MAX_DIGITS, tooManyDigits } from "../../limits.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import { formatDecimal, parseScaled } from "../../text/numbers.ts";
import { EPOCH_DIGITS } from "../../types/times.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import type { Cursor } from "../json/cursor.ts";
import { readElements, readGeneric } from "../json/generic.ts";
import { readerOf } from "../json/plain.ts";
import { startsNumber } from "../json/scalars.ts";
import type { ConnectField } from "./connect_schema.ts";
import type { ReadColumn } from "./rows.ts";

/** The unit of a time that Debezium sends as a number. */
export type TimeUnit = "ms" | "us" | "ns";

/** What is known of a column's encoding: from the message's schema if it has one, or else from the options. */
export interface ColumnHint {
  readonly schema?: ConnectField;
  readonly timeUnit?: TimeUnit;
  readonly decimals?: "precise" | "string";
  readonly times?: "isostring";
}

/** A count of days or of some unit, since 1970 or since midnight. */
interface TimeEncoding {
  readonly of: "date" | "time" | "timestamp";
  readonly unit?: TimeUnit;
}

const CONNECT_DECIMAL = "org.apache.kafka.connect.data.Decimal";
const VARIABLE_DECIMAL = "io.debezium.data.VariableScaleDecimal";
const TIME_ENCODINGS = /* @__PURE__ */ new Map<unknown, TimeEncoding>([
  ["io.debezium.time.Date", { of: "date" }],
  ["io.debezium.time.Time", { of: "time", unit: "ms" }],
  ["io.debezium.time.MicroTime", { of: "time", unit: "us" }],
  ["io.debezium.time.NanoTime", { of: "time", unit: "ns" }],
  ["io.debezium.time.Timestamp", { of: "timestamp", unit: "ms" }],
  ["io.debezium.time.MicroTimestamp", { of: "timestamp", unit: "us" }],
  ["io.debezium.time.NanoTimestamp", { of: "timestamp", unit: "ns" }],
  ["org.apache.kafka.connect.data.Date", { of: "date" }],
  ["org.apache.kafka.connect.data.Time", { of: "time", unit: "ms" }],
  ["org.apache.kafka.connect.data.Timestamp", { of: "timestamp", unit: "ms" }],
]);

/** The `isostring` mode puts a Z after values that have no zone, even after a date. */
const ZONELESS_AS_TEXT = /^io\.debezium\.time\.Iso(Date|Time|Timestamp)$/;
const DATE_WITH_Z = /^[-+\d]+Z$/;
const MAY_BE_ZONED = 'its time zone would be lost; use Types.INSTANT, or set the times option to "isostring"';

/** How Debezium spells the values of a scalar type. */
export function debeziumSpelling(type: TypeInformation): ReadColumn<ColumnHint> {
  const { kind } = type.shape;
  if (/^(BYTE|SHORT|INT|FLOAT|DOUBLE|(SAFE_)?LONG|BIG_.*|DECIMAL)$/.test(kind)) return numberReader(type);
  if (/^(DATE|INSTANT|EPOCH|LOCAL_.*)$/.test(kind)) return timeReader(type);
  if (kind === "GENERIC" || kind === "STRING") return describedReader(type);
  const readJson = readerOf(type);
  return (cursor) => readJson(cursor);
}

/** The schema of the values in a column, which may be an array of them. */
function valueSchema({ schema }: ColumnHint): ConnectField | undefined {
  while (schema?.items) schema = schema.items;
  return schema;
}

function isZonelessText(schema?: ConnectField): boolean {
  return typeof schema?.name === "string" && ZONELESS_AS_TEXT.test(schema.name);
}

/** Where the type asks for no conversion, a decimal or time that the schema names is given as its text. */
function describedReader(type: TypeInformation): ReadColumn<ColumnHint> {
  const readJson = readerOf(type);
  return function read(cursor, hint): unknown {
    const schema = valueSchema(hint);
    const first = cursor.bytes[cursor.at];
    const time = TIME_ENCODINGS.get(schema?.name);
    if (time && startsNumber(first)) return timeText(cursor, time);
    if (first === QUOTE && isZonelessText(schema)) return cursor.string().replace(/Z$/, "");
    if (schema?.name === CONNECT_DECIMAL && (first === QUOTE || startsNumber(first))) {
      return first === QUOTE ? decimalText(cursor.string(), schema.parameters?.scale) : cursor.numberText();
    }
    if (schema?.name === VARIABLE_DECIMAL && first === OPEN_BRACE) return variableDecimalText(cursor);
    const isList = first === OPEN_BRACKET && type.shape.kind === "GENERIC";
    return isList ? readElements(cursor, () => read(cursor, hint)) : readJson(cursor);
  };
}

const BASE64 = /^[A-Za-z0-9+/]+={0,2}$/;

function numberReader(type: TypeInformation): ReadColumn<ColumnHint> {
  const { shape } = type;
  const readJson = readerOf(type);
  const parse = textParser(type)!;
  const fromText = (text: string | Mismatch) => text instanceof Mismatch ? text : parse(text);
  return (cursor, hint) => {
    const first = cursor.bytes[cursor.at];
    if (first === OPEN_BRACE) return fromText(variableDecimalText(cursor));
    if (first !== QUOTE) return readJson(cursor);
    const text = cursor.string();
    const schema = valueSchema(hint);
    if (schema) {
      return fromText(schema.name === CONNECT_DECIMAL ? decimalText(text, schema.parameters?.scale) : text);
    }

    const mayBeBase64 = text.length % 4 === 0 && BASE64.test(text) && text !== "Infinity";
    if (!mayBeBase64 || hint.decimals === "string") return parse(text);
    if (/^\d+$/.test(text) && !hint.decimals) {
      const advice = 'this could be digits or base64: set the decimals option to "string" or "precise"';
      return new Mismatch(String(type), show(text), advice);
    }
    if (shape.kind === "DECIMAL") return fromText(decimalText(text, shape.scale));
    return new Mismatch(String(type), show(text), "base64 needs the column's scale: use Types.DECIMAL");
  };
}

/** A decimal whose column has no fixed scale comes as `{ scale, value }`. */
function variableDecimalText(cursor: Cursor): string | Mismatch {
  const { scale, value } = readGeneric(cursor) as { scale?: unknown; value?: unknown };
  return typeof value === "string" ? decimalText(value, scale) : new Mismatch("a number", "an object");
}

/** `base64` holds the digits as a big-endian integer in two's complement. */
function decimalText(base64: string, givenScale: unknown): string | Mismatch {
  // A schema's parameters are strings.
  const scale =
    typeof givenScale === "number" || (typeof givenScale === "string" && /^-?\d+$/.test(givenScale))
      ? Number(givenScale)
      : NaN;
  if (!Number.isInteger(scale)) return new Mismatch("a decimal's scale", show(givenScale));
  if (base64.length > MAX_DIGITS || Math.abs(scale) > MAX_DIGITS) throw tooManyDigits();
  if (base64.length % 4 || !BASE64.test(base64)) return new Mismatch("a decimal in base64", show(base64));
  const bytes = fromBase64(base64);
  const unsigned = bytes.reduce((sum, byte) => sum << 8n | BigInt(byte), 0n);
  return formatDecimal(BigInt.asIntN(bytes.length * 8, unsigned), scale);
}

function timeReader(type: TypeInformation): ReadColumn<ColumnHint> {
  const { kind } = type.shape;
  const readJson = readerOf(type);
  const parse = textParser(kind === "EPOCH" ? Types.INSTANT : type)!;
  const isLocal = kind.startsWith("LOCAL");
  const of = kind === "LOCAL_DATE" ? "date" : kind === "LOCAL_TIME" ? "time" : "timestamp";
  // Debezium counts a timestamp that has no zone as if it were in UTC.
  const parseZoneless = (text: string) => parse(isLocal || !text.includes("T") ? text : `${text}Z`);
  return (cursor, hint) => {
    const first = cursor.bytes[cursor.at];
    const schema = valueSchema(hint);
    if (first === QUOTE) {
      const start = cursor.at;
      const text = cursor.string();
      const isZoneless = DATE_WITH_Z.test(text) || (schema ? isZonelessText(schema) : hint.times);
      if (text.endsWith("Z") && isZoneless) return parseZoneless(text.slice(0, -1));
      if (text.endsWith("Z") && isLocal && !schema) {
        return new Mismatch(String(type), show(text), MAY_BE_ZONED);
      }
      if (isLocal || (kind === "EPOCH" && text.includes("T"))) return parse(text);
      cursor.at = start;
    }
    if (!startsNumber(first)) return readJson(cursor);
    const declared = TIME_ENCODINGS.get(schema?.name);
    if (!declared && kind === "EPOCH") return readJson(cursor);
    const encoding = declared ?? { of, unit: hint.timeUnit };
    if (!encoding.unit && encoding.of !== "date") {
      return cursor.mismatch(type, "the message does not give the number's unit: set the timeUnit option");
    }
    const text = timeText(cursor, encoding);
    return text instanceof Mismatch ? text : parseZoneless(text);
  };
}

const NANOS_PER_SECOND = 1_000_000_000n;
const NANOS_PER_DAY = 86_400n * NANOS_PER_SECOND;
/** A count that lands past this year is in a finer unit than it was taken for. */
const MAX_YEAR = 10_000;
/** The counts that stand for PostgreSQL's infinite timestamps. */
const INFINITIES = /* @__PURE__ */ new Map([
  ["9223372036825200000", "infinity"],
  ["-9223372036832400000", "-infinity"],
]);

/** Reads a count, and returns the time in ISO 8601, with no zone. */
function timeText(cursor: Cursor, { of, unit }: TimeEncoding): string | Mismatch {
  const sent = cursor.numberText();
  if (INFINITIES.has(sent)) return INFINITIES.get(sent)!;
  const count = parseScaled(sent, of === "date" ? 0 : EPOCH_DIGITS[unit!]);
  if (count === undefined) return new Mismatch(`a ${of} as a whole number`, sent);
  const nanos = of === "date" ? count * NANOS_PER_DAY : count;
  if (of === "time") return clockText(nanos);

  const sinceMidnight = (nanos % NANOS_PER_DAY + NANOS_PER_DAY) % NANOS_PER_DAY;
  const day = new Date(Number((nanos - sinceMidnight) / 1_000_000n));
  if (!(Math.abs(day.getUTCFullYear()) <= MAX_YEAR)) {
    return new Mismatch(`a ${of} in ${unit ?? "days"}`, sent, "that is out of range, so check its unit");
  }
  const [date] = day.toISOString().split("T");
  return of === "date" ? date : `${date}T${clockText(sinceMidnight)}`;
}

/** MySQL's TIME is a duration, so it may be negative or longer than a day. */
function clockText(nanos: bigint): string {
  if (nanos < 0n) return `-${clockText(-nanos)}`;
  const seconds = nanos / NANOS_PER_SECOND;
  const parts = [seconds / 3600n, seconds / 60n % 60n, seconds % 60n];
  const fraction = formatDecimal(nanos % NANOS_PER_SECOND, 9).slice(1).replace(/\.?0*$/, "");
  return parts.map((part) => String(part).padStart(2, "0")).join(":") + fraction;
}
