import { Mismatch } from "../../types/mismatch.ts";
import type { EpochUnit } from "../../types/shape.ts";
import { EPOCH_DIGITS, isTemporal } from "../../types/times.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { damaged, misfit } from "./faults.ts";
import type { Input } from "./input.ts";
import type { Output } from "./output.ts";
import type { Serializer } from "./slot.ts";

const SECOND = 1_000_000_000n;
const MILLISECOND = 1_000_000n;
/** `Date` and `Temporal.Instant` reach this far on either side of 1970. Java reaches further. */
const MAX_MILLISECONDS = 8_640_000_000_000_000n;
const MAX_NANOSECONDS = MAX_MILLISECONDS * MILLISECOND;
/** Every day of the years within this is in Temporal's range. */
const SAFE_YEARS = 271_820;

// A null is the least number of each part's size.
const LEAST_INT = [0x80, 0, 0, 0];
const LEAST_LONG = [0x80, 0, 0, 0, 0, 0, 0, 0];
const NULL_DATE = [...LEAST_INT, 0x80, 0];
const NULL_TIME = [0x80, 0x80, 0, ...LEAST_INT];

export const DATE: Serializer = {
  nullBytes: LEAST_LONG,
  read(input) {
    const milliseconds = input.long();
    const date = new Date(Number(milliseconds));
    if (Number.isNaN(date.getTime())) throw outOfRange(`${milliseconds} ms from 1970`);
    return date;
  },
  write(output, value) {
    if (!(value instanceof Date) || Number.isNaN(value.getTime())) throw misfit(Types.DATE, value);
    output.long(BigInt(value.getTime()));
  },
};

export const INSTANT: Serializer = {
  nullBytes: [...LEAST_LONG, ...LEAST_INT],
  read: (input) => instantAt(input.long() * SECOND + BigInt(readNanos(input))),
  write: (output, value) => writeInstant(output, value, SECOND),
};

/** The milliseconds are there twice: in the long, and in the nanoseconds of the second. */
export const SQL_TIMESTAMP: Serializer = {
  nullBytes: [...LEAST_LONG, 0, 0, 0, 0],
  read(input) {
    const milliseconds = input.long();
    const nanos = BigInt(readNanos(input));
    const total = milliseconds * MILLISECOND + nanos % MILLISECOND;
    if (remainder(total, SECOND) !== nanos) throw damaged(`the nanoseconds of ${milliseconds} ms`, nanos);
    return instantAt(total);
  },
  write: (output, value) => writeInstant(output, value, MILLISECOND),
};

/** A `LONG` that counts the unit. */
export function epochSerializer(type: TypeInformation, unit: EpochUnit): Serializer {
  const step = 10n ** BigInt(EPOCH_DIGITS[unit]);
  return {
    read: (input) => instantAt(input.long() * step),
    write(output, value) {
      if (!isTemporal(value, "EPOCH")) throw misfit(type, value);
      const { epochNanoseconds } = value as Temporal.Instant;
      const count = BigInt.asIntN(64, epochNanoseconds / step);
      if (count * step !== epochNanoseconds) {
        throw misfit(type, String(value), `a LONG of ${unit} cannot hold it exactly`);
      }
      output.long(count);
    },
  };
}

export const LOCAL_DATE: Serializer = local(Types.LOCAL_DATE, NULL_DATE, readDate, writeDate);

export const LOCAL_TIME: Serializer = local(Types.LOCAL_TIME, NULL_TIME, readTime, writeTime);

export const LOCAL_DATE_TIME: Serializer = local(
  Types.LOCAL_DATE_TIME,
  [...NULL_DATE, ...NULL_TIME],
  readDateTime,
  writeDateTime,
);

function local<T>(
  type: TypeInformation<T>,
  nullBytes: readonly number[],
  read: (input: Input) => T,
  write: (output: Output, value: T) => void,
): Serializer {
  return {
    nullBytes,
    read,
    write(output, value) {
      if (!isTemporal(value, type.shape.kind)) throw misfit(type, value);
      write(output, value as T);
    },
  };
}

function outOfRange(got: string): Mismatch {
  return new Mismatch("a time in the range of Date and Temporal, the years -271821 to 275760", got);
}

/** Never negative, unlike `%`. */
function remainder(value: bigint, divisor: bigint): bigint {
  return (value % divisor + divisor) % divisor;
}

function instantAt(nanoseconds: bigint): Temporal.Instant {
  if (nanoseconds <= MAX_NANOSECONDS && nanoseconds >= -MAX_NANOSECONDS) {
    return new Temporal.Instant(nanoseconds);
  }
  throw outOfRange(`${nanoseconds / SECOND} s from 1970`);
}

/** The whole steps since 1970, and then the nanoseconds of the second. */
function writeInstant(output: Output, value: unknown, step: bigint): void {
  if (!isTemporal(value, "INSTANT")) throw misfit(Types.INSTANT, value);
  const { epochNanoseconds } = value as Temporal.Instant;
  output.long((epochNanoseconds - remainder(epochNanoseconds, step)) / step);
  output.int(Number(remainder(epochNanoseconds, SECOND)));
}

function readNanos(input: Input): number {
  const nanos = input.int();
  if (nanos < 0 || nanos >= 1e9) throw damaged("the nanoseconds of a second", nanos);
  return nanos;
}

function readDate(input: Input): Temporal.PlainDate {
  const [year, month, day] = [input.int(), input.byte(), input.byte()];
  try {
    return new Temporal.PlainDate(year, month, day);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const text = `${year}-${month}-${day}`;
    throw Math.abs(year) > SAFE_YEARS ? outOfRange(text) : damaged("a date", text);
  }
}

function writeDate(output: Output, date: Temporal.PlainDate | Temporal.PlainDateTime): void {
  const { year, month, day } = date.calendarId === "iso8601" ? date : date.withCalendar("iso8601");
  output.int(year);
  output.byte(month);
  output.byte(day);
}

function readTime(input: Input): Temporal.PlainTime {
  const [hour, minute, second, nanos] = [input.byte(), input.byte(), input.byte(), readNanos(input)];
  if (hour > 23 || minute > 59 || second > 59) throw damaged("a time of day", `${hour}:${minute}:${second}`);
  const micros = Math.floor(nanos / 1000);
  return new Temporal.PlainTime(hour, minute, second, Math.floor(micros / 1000), micros % 1000, nanos % 1000);
}

function writeTime(output: Output, time: Temporal.PlainTime | Temporal.PlainDateTime): void {
  output.byte(time.hour);
  output.byte(time.minute);
  output.byte(time.second);
  output.int(time.millisecond * 1e6 + time.microsecond * 1e3 + time.nanosecond);
}

function readDateTime(input: Input): Temporal.PlainDateTime {
  input.demand(NULL_DATE.length + NULL_TIME.length); // Half of a null is no date out of range.
  const [date, time] = [readDate(input), readTime(input)];
  try {
    return date.toPlainDateTime(time);
  } catch {
    throw outOfRange(`${date}T${time}`);
  }
}

function writeDateTime(output: Output, dateTime: Temporal.PlainDateTime): void {
  writeDate(output, dateTime);
  writeTime(output, dateTime);
}
