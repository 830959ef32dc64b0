// Debezium sends a date or time as a count. It becomes its usual text here, and the text parser that all formats
// share then holds it to the column's type.
import { QUOTE } from "../../bytes/ascii.ts";
import { formatDecimal, parseScaled } from "../../text/numbers.ts";
import { textParser } from "../../types/from_text.ts";
import { TRAITS } from "../../types/kinds.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import { EPOCH_DIGITS } from "../../types/times.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import type { Cursor } from "../json/cursor.ts";
import { readerOf } from "../json/plain.ts";
import { startsNumber } from "../json/scalars.ts";
import { type ReadColumn, Unsettled } from "./columns.ts";
import type { ConnectField } from "./connect_schema.ts";

/** The unit of a time that Debezium sends as a number. */
export type TimeUnit = "ms" | "us" | "ns";

/** What is known of a time's encoding: from the message's schema if it has one, or else from the options. */
export interface TimeHint {
  readonly schema?: ConnectField;
  readonly timeUnit?: TimeUnit;
  readonly times?: "isostring";
}

/** A count of days or of some unit, since 1970 or since midnight. */
interface TimeEncoding {
  readonly of: "date" | "time" | "timestamp";
  readonly unit?: TimeUnit;
}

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
const NEEDS_UNIT = "the message does not give the number's unit: set the timeUnit option";

/** PostgreSQL's infinities, as Debezium's versions and decoders count or spell them. */
const INFINITIES = /* @__PURE__ */ new Map([
  ["9223372036854775807", "infinity"],
  ["-9223372036854775808", "-infinity"],
  ["9223372036825200000", "infinity"],
  ["-9223372036832400000", "-infinity"],
  ["9223372036825200 ms", "infinity"],
  ["-9223372036832400 ms", "-infinity"],
  ["2146033979 days", "infinity"],
  ["-2147472692 days", "infinity"],
  ["-2147472691 days", "-infinity"],
  // A snapshot overflows in another way, and the connector's time zone can move that by a day.
  ["-622191234 days", "infinity"],
  ["-622191233 days", "infinity"],
  ["-625821272 days", "-infinity"],
  ["-625821273 days", "-infinity"],
  ["+5877611-06-21", "infinity"],
  ["-5877611-06-21", "infinity"],
  ["-5877611-06-22", "-infinity"],
]);
/** No year of PostgreSQL's is this early, and its last ends before these. */
const INFINITE_TIMESTAMP = /^(\+(294247-01-10T04:00:25\.2|292278994-)|-(290308|29\d{7})-)/;

function infinityAt(count: string, unit: string): string | undefined {
  return INFINITIES.get(count) ?? INFINITIES.get(`${count} ${unit}`);
}

/** The text of an `isostring` value, without its Z. */
function withoutZ(text: string): string {
  const bare = text.replace(/Z$/, "");
  if (INFINITE_TIMESTAMP.test(bare)) return bare[0] === "-" ? "-infinity" : "infinity";
  return INFINITIES.get(bare) ?? bare;
}

function isZonelessText(schema?: ConnectField): boolean {
  return ZONELESS_AS_TEXT.test(schema?.name ?? "");
}

/** If the schema says that the value at the cursor is a time, this reads it and gives its text. */
export function describedTime(cursor: Cursor, schema: ConnectField): string | Mismatch | undefined {
  const first = cursor.bytes[cursor.at];
  const encoding = TIME_ENCODINGS.get(schema.name);
  if (encoding && startsNumber(first)) return timeText(cursor.numberText(), encoding);
  if (first === QUOTE && isZonelessText(schema)) return withoutZ(cursor.string());
}

export function timeReader(type: TypeInformation): ReadColumn<TimeHint> {
  const { shape } = type;
  const { kind } = shape;
  const readJson = readerOf(type);
  const parseIso = textParser(kind === "EPOCH" ? Types.INSTANT : type)!;
  const parse = (text: string) =>
    text.endsWith("infinity")
      ? new Mismatch(String(type), text, "read the column as STRING")
      : parseIso(text);
  const isLocal = TRAITS[kind].time === "local";
  const of = kind === "LOCAL_DATE" ? "date" : kind === "LOCAL_TIME" ? "time" : "timestamp";
  // Debezium counts a timestamp that has no zone as if it were in UTC.
  const parseZoneless = (text: string) => parse(isLocal || !text.includes("T") ? text : `${text}Z`);
  return (cursor, { schema, timeUnit, times }) => {
    const start = cursor.at;
    const first = cursor.bytes[start];
    if (first === QUOTE) {
      const text = cursor.string();
      const isZoneless = DATE_WITH_Z.test(text) || (schema ? isZonelessText(schema) : times);
      if (text.endsWith("Z") && isZoneless) return parseZoneless(withoutZ(text));
      if (text.endsWith("Z") && isLocal && !schema) {
        return new Unsettled(String(type), show(text), MAY_BE_ZONED);
      }
      if (isLocal || (kind === "EPOCH" && text.includes("T"))) return parse(text);
    } else if (startsNumber(first)) {
      const count = cursor.numberText();
      const declared = TIME_ENCODINGS.get(schema?.name);
      if (declared || shape.kind !== "EPOCH") {
        const encoding = declared ?? { of, unit: timeUnit };
        if (!encoding.unit && encoding.of !== "date") return new Unsettled(String(type), count, NEEDS_UNIT);
        const text = timeText(count, encoding);
        return text instanceof Mismatch ? text : parseZoneless(text);
      }
      const infinity = infinityAt(count, shape.unit);
      if (infinity) return parse(infinity);
    }
    cursor.at = start;
    return readJson(cursor);
  };
}

const NANOS_PER_SECOND = 1_000_000_000n;
const NANOS_PER_DAY = 86_400n * NANOS_PER_SECOND;
/** A count that lands past this year is in a finer unit than it was taken for. */
const MAX_YEAR = 10_000;

/** A count as a time in ISO 8601, with no zone. */
function timeText(sent: string, { of, unit }: TimeEncoding): string | Mismatch {
  const infinity = infinityAt(sent, of === "date" ? "days" : unit!);
  if (infinity) return infinity;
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
