import { type TypeInformation, Types } from "../../../mod.ts";
import { assertSame } from "../oracles.ts";
import { scalar } from "../subjects.ts";
import { TIMES } from "../words.ts";

const WORDS = [...TIMES, ..." -.0123456789"];

/** Where Temporal reads the text too, it must find the same time. */
function time(type: TypeInformation, reference: (text: string) => unknown, ...seeds: string[]) {
  return scalar(type, seeds, WORDS, (text, value) => {
    let expected = value;
    try {
      expected = reference(text);
    } catch {
      // It takes only ISO 8601.
    }
    assertSame("Temporal gives another value", value, expected);
  });
}

const ZONED = [
  "2026-01-31T10:00:00.5+01:00",
  "Sat, 31 Jan 2026 10:00:00 GMT",
  "31/Jan/2026:10:00:00 -0700",
  "20260131T100000Z",
  "Sat Jan 31 10:00:00 +0000 2026",
  "2026-01-31 10:00:00 +0100 CET",
];

export default [
  time(Types.DATE, (text) => new Date(Temporal.Instant.from(text).epochMilliseconds), ...ZONED, "2024-02-29"),
  time(Types.INSTANT, Temporal.Instant.from, ...ZONED, "-000001-12-31 23:59:59,123456789Z"),
  time(
    Types.LOCAL_DATE,
    Temporal.PlainDate.from,
    "2024-02-29",
    "20260131",
    "March 1st, 2026",
    "13.01.2026 0:00",
  ),
  time(Types.LOCAL_TIME, Temporal.PlainTime.from, "23:59:59.000001", "1:05 PM"),
  time(Types.LOCAL_DATE_TIME, Temporal.PlainDateTime.from, "2026-01-31T10:00", "1/13/2026, 12:00:01 am"),
];
