// Hot code for the text formats: a time in full ISO 8601, straight from its bytes. It gives what `parseTime`
// would, or `undefined` to leave the text to that.
import { COLON, DOT, MINUS, PLUS, SPACE, ZERO } from "../bytes/ascii.ts";

const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
/** What the sum in `daysSince1970` comes to on 1 January 1970. */
const DAYS_TO_1970 = 719_528;
const LETTER_T = 0x54;
const LETTER_Z = 0x5a;

/** What a time is read as: a `Date`, or the `Temporal` value of that meaning. */
export type TimeForm = "DATE" | "INSTANT" | "LOCAL_DATE" | "LOCAL_TIME" | "LOCAL_DATE_TIME";

/** Reads `YYYY-MM-DD`, alone or followed by `THH:MM:SS`, a fraction and a zone, in that form. */
export function readIsoTime(
  form: TimeForm,
  bytes: Uint8Array,
  start: number,
  end: number,
): object | undefined {
  const year = pairAt(bytes, start, 99) * 100 + pairAt(bytes, start + 2, 99);
  const month = pairAfter(MINUS, bytes, start + 4, 12);
  const day = pairAfter(MINUS, bytes, start + 7, 31);
  // `parseTime` knows which years have a 29 February.
  if (!(year > 0 && day > 0 && day <= DAYS_BEFORE_MONTH[month] - DAYS_BEFORE_MONTH[month - 1])) return;
  const days = daysSince1970(year, month, day);
  if (end === start + 10) {
    if (form === "DATE") return new Date(days * 86_400_000);
    return form === "LOCAL_DATE" ? new Temporal.PlainDate(year, month, day) : undefined;
  }

  const hour = pairAfter(bytes[start + 10] === SPACE ? SPACE : LETTER_T, bytes, start + 10, 23);
  const minute = pairAfter(COLON, bytes, start + 13, 59);
  const second = pairAfter(COLON, bytes, start + 16, 59);
  let i = start + 19;
  let nanos = 0;
  if (i < end && bytes[i] === DOT) {
    for (
      let worth = 1e8, digit;
      ++i < end && worth >= 1 && (digit = bytes[i] - ZERO) >>> 0 < 10;
      worth /= 10
    ) {
      nanos += digit * worth;
    }
    if (i === start + 20) return;
  }
  const local = ((days * 24 + hour) * 60 + minute) * 60 + second;
  if (form === "LOCAL_DATE_TIME" && i === end && !Number.isNaN(local)) {
    return new Temporal.PlainDateTime(
      year,
      month,
      day,
      hour,
      minute,
      second,
      nanos / 1e6,
      nanos / 1e3 % 1e3,
      nanos % 1e3,
    );
  }
  const seconds = local - offsetMinutes(bytes, i, end) * 60;
  if (Number.isNaN(seconds)) return;
  if (form === "INSTANT") return new Temporal.Instant(BigInt(seconds) * 1_000_000_000n + BigInt(nanos));
  if (form === "DATE" && nanos % 1e6 === 0) return new Date(seconds * 1000 + nanos / 1e6);
}

/** Two digits, or NaN if they are none or above `most`. */
function pairAt(bytes: Uint8Array, at: number, most: number): number {
  const tens = bytes[at] - ZERO;
  const ones = bytes[at + 1] - ZERO;
  return tens >= 0 && ones >>> 0 < 10 && tens * 10 + ones <= most ? tens * 10 + ones : NaN;
}

function pairAfter(mark: number, bytes: Uint8Array, at: number, most: number): number {
  return bytes[at] === mark ? pairAt(bytes, at + 1, most) : NaN;
}

/** Of `Z` or `+HH:MM`, or else NaN. */
function offsetMinutes(bytes: Uint8Array, at: number, end: number): number {
  if (end === at + 1 && bytes[at] === LETTER_Z) return 0;
  const sign = bytes[at] === MINUS ? MINUS : PLUS;
  const minutes = pairAfter(sign, bytes, at, 23) * 60 + pairAfter(COLON, bytes, at + 3, 59);
  return end !== at + 6 ? NaN : sign === MINUS ? -minutes : minutes;
}

/** `Date.UTC` takes longer than all the rest. */
function daysSince1970(year: number, month: number, day: number): number {
  const last = month > 2 ? year : year - 1;
  const leapDays = (last >> 2) - (last / 100 | 0) + (last / 400 | 0);
  return year * 365 + leapDays + DAYS_BEFORE_MONTH[month - 1] + day - DAYS_TO_1970;
}
