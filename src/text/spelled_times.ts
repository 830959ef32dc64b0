// Dates and times from their text. Temporal's own parsers drop a time, a zone or a leap second that does not
// fit the class asked for, and Date's guesses, so the text is taken apart here first.
import type { TimeForm } from "./iso_times.ts";

/** How `03/04/2026` is read: day first or month first. */
export type DateOrder = "dmy" | "mdy";

/** Why some text is no value of its type. */
export class Advice {
  readonly text: string;
  constructor(text: string) {
    this.text = text;
  }
}

/** Longer than any date, so that no pattern here meets long text. */
const MAX_LENGTH = 100;
// A colon stands before the time only in an access log's `10/Oct/2026:13:55:36`.
const TIME =
  /(?:^|T|,? +|(?<=[a-z]\/\d{4}):)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9})0*)?)?\s?(?:([AP])M)?\s?(Z|UTC|GMT)?(?:([+-]\d\d)(?::?(\d\d))?)?$/i;
/** Java, Temporal, JavaScript, Go and mail name the zone after its offset, which alone settles the instant. */
const ZONE_NAME =
  /(?<=:\d\d.*(?:[Zz]|([+-]\d\d):?\d\d))(?:\[[\w/+:-]+\]| \(.+\)| [A-Z]{3,5}| (?=[+-])\1\d*)$/;
/** As from C, Java, git and Twitter: `Mar 14 15:09:26 +0000 2026`. */
const YEAR_AFTER_TIME = /(?<=[a-z] +\d\d?)( \d\d:.+)( \d{4})\b/i;
/** `10:00-11:00` is a time and its offset in ISO 8601, and elsewhere a meeting's start and end. */
const SPAN = /(?<!^\d{4}-\d\d-\d\d) \d\d?:\d\d-\d\d:| \d\d:\d\d-\d\d:\d\d /;
/** Where ISO 8601's basic form, `20260314T150926Z`, leaves out a colon. */
const BASIC_TIME = /(?<=^\d{8}T(?:\d\d){1,2})(?=\d\d)/gi;
const WEEKDAY = /^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?,? /i;
const ORDINAL = /(?<=\b\d\d?)(?:st|nd|rd|th)\b/i;
const DATE = /^([+-]\d{6}|\d{4}|\d\d?|[a-z]+)[-/., ]+(\d\d?|[a-z]+)[-/., ]+(\d{4}|\d\d?)$/i;
const MONTHS = "january february march april may june july august september october november december";

const twoDigits = (value: number | string): string => String(value).padStart(2, "0");

function monthNumber(text: string): number {
  const name = text.toLowerCase();
  return Number(text) ||
    MONTHS.split(" ").findIndex((month) => name.length > 2 && month.startsWith(name)) + 1;
}

/** Any spelling of a date that has one reading, as `YYYY-MM-DD`. */
function isoDate(text: string, order?: DateOrder): string | Advice | undefined {
  const bare = text.replace(WEEKDAY, "").replace(ORDINAL, "");
  const [, first, second, third] = DATE.exec(bare) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text) ?? [];
  if (!first) return;
  let [year, month, day] = [first, second, third];
  if (!/^(\d{4}|[+-]\d{6})$/.test(first)) {
    if (third.length !== 4) return new Advice("a year needs four digits");
    const numeric = Number(first) && Number(second);
    if (numeric && !order && +first <= 12 && +second <= 12 && +first !== +second) {
      return new Advice("the day or the month could come first");
    }
    const monthFirst = numeric && order ? order === "mdy" : !Number(first) || +second > 12;
    [year, month, day] = monthFirst ? [third, first, second] : [third, second, first];
  }
  const iso = `${year}-${twoDigits(monthNumber(month))}-${twoDigits(day)}`;
  return new Date(iso).getUTCDate() === Number(day) ? iso : new Advice("there is no such day");
}

/** Reads a date or time in any of its usual spellings. */
export function parseTime(form: TimeForm, spelled: string, order?: DateOrder): object | Advice | undefined {
  if (spelled.length > MAX_LENGTH) return;
  if (SPAN.test(spelled)) return new Advice("that may be a span of time");
  const text = spelled.replace(ZONE_NAME, "").replace(YEAR_AFTER_TIME, "$2$1").replace(BASIC_TIME, ":");
  const match = TIME.exec(text);
  const [, hour = "0", minute = "00", second = "00", fraction = "0", half, utc, zoneHour, zoneMinute = "00"] =
    match ?? [];
  if (
    +hour > (half ? 12 : 23) || +minute > 59 || +second > 59 || Math.abs(+zoneHour) > 23 || +zoneMinute > 59
  ) {
    return new Advice("there is no such time");
  }
  const hours = half ? +hour % 12 + (/p/i.test(half) ? 12 : 0) : hour;
  const time = `${twoDigits(hours)}:${minute}:${second}.${fraction}`;
  const zone = zoneHour ? `${zoneHour}:${zoneMinute}` : utc && "Z";
  const local = form !== "DATE" && form !== "INSTANT";
  if (local && zone) return new Advice("its time zone would be lost; use Types.INSTANT");
  if (form === "LOCAL_TIME") return match?.index === 0 ? Temporal.PlainTime.from(time) : undefined;

  const date = isoDate(text.slice(0, match?.index), order);
  if (typeof date !== "string") return date;
  if (form === "LOCAL_DATE") {
    return /[1-9]/.test(time) ? new Advice("its time of day would be lost") : Temporal.PlainDate.from(date);
  }
  if (local) return Temporal.PlainDateTime.from(`${date}T${time}`);
  // A date alone is midnight UTC to `Date`, by the language's own rule.
  if (!zone && (match || form !== "DATE")) {
    return new Advice("it has no time zone; use Types.LOCAL_DATE_TIME");
  }
  if (form === "DATE" && /[1-9]/.test(fraction.slice(3))) {
    return new Advice("a Date holds only milliseconds; use Types.INSTANT");
  }
  const iso = `${date}T${time}${zone ?? "Z"}`;
  if (form !== "DATE") return Temporal.Instant.from(iso);
  const value = new Date(iso);
  return Number.isNaN(+value) ? undefined : value;
}
