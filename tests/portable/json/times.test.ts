import { assert, assertEquals } from "@std/assert";
import { Types } from "../../../mod.ts";
import { readIsoTime } from "../../../src/text/iso_times.ts";
import { parseTime } from "../../../src/text/spelled_times.ts";
import { bytes } from "../../support/streams.ts";
import { type Cases, exactly, testType } from "./decoding.ts";

const all = (value: unknown, ...texts: string[]): NonNullable<Cases["reads"]> =>
  texts.map((text) => [`"${text}"`, value]);
const none = (advice: string, ...texts: string[]): NonNullable<Cases["refuses"]> =>
  texts.map((text) => [`"${text}"`, "$", advice]);

const MOMENT = "2026-03-14T15:09:26Z";
const SAME_MOMENT = [
  MOMENT,
  "2026-03-14t15:09:26.000000z",
  "2026-03-14T20:39:26+05:30",
  "2026-03-14T10:09:26-0500",
  "2026-03-14 16:09:26+01",
  "2026-03-14 15:09:26 UTC",
  "2026-03-15T00:09:26+09:00",
  "Sat, 14 Mar 2026 15:09:26 GMT",
  "14/Mar/2026:08:09:26 -0700",
  "20260314T150926Z",
  "20260314T160926.000+0100",
  "2026-03-14T20:39:26+05:30[Asia/Kolkata]",
  "Sat Mar 14 2026 16:09:26 GMT+0100 (Central European Standard Time)",
  "Sat, 14 Mar 2026 15:09:26 +0000 (UTC)",
  "2026-03-14 16:09:26 +0100 CET",
  "2026-03-14 12:09:26 -0300 -03",
  "Sat Mar 14 15:09:26 +0000 2026",
  "Sat Mar 14 15:09:26 UTC 2026",
  "Sat Mar 14 16:09:26 2026 +0100",
  "Sat Mar 14 03:09:26 PM UTC 2026",
  "Sat Mar 14 15:09:26.000 UTC 2026",
  "2026-03-14T15:09:26Z[UTC]",
];
const NO_MOMENT = [
  ...none("no time zone", "2026-03-14T15:09:26", "20260314T150926", "Sat Mar 14 15:09:26 2026"),
  ...none("", "Sat Mar 14 15:09:26 EST 2026", "2026-03-14 15:09:26 (UTC)", "20260314T15092Z"),
  ...none("", "2026-03-14 15:09:26Z +01", "2026-03-14 15:09:26 +0100 +02", "2026-03-14T15:09:26Z 1"),
  ...none("", "2026-03-14T15:09:26[Asia/Kolkata]", "2026-03-14T15:09:26+05:"),
  ...none("span", "2026-03-14 10:00-11:00 CET", "Mar 14, 2026 10:00-11:30 (Room 4)", "3/14/2026 9:00-10:00"),
  ...none("no such day", "2026-02-30T00:00:00Z"),
  ...none("no such time", "2026-03-14T24:00:00Z", "2016-12-31T23:59:60Z", "2026-03-14T15:09:26+25:00"),
  ...none("", "", "now", "1773500966", "15:09:26Z", "2026-03-14T15:09:26 EST", "2026-03-14T15:09:26.Z"),
  ["1773500966", "$", "Types.EPOCH"] as [string, string, string],
  "null",
];

testType("DATE", Types.DATE, {
  reads: [
    ...all(new Date(MOMENT), ...SAME_MOMENT),
    ...all(new Date(Date.UTC(2026, 2, 14)), "2026-03-14"),
    ...all(new Date(-900), "1969-12-31T23:59:59.1Z"),
    ...all(new Date(8.64e15), "+275760-09-13T00:00:00Z"),
  ],
  refuses: [
    ...NO_MOMENT,
    ...none("Types.INSTANT", "2026-03-14T15:09:26.1234Z"),
    ...none("", "+275760-09-13T00:00:01Z"),
  ],
});

testType("INSTANT", Types.INSTANT, {
  reads: [
    ...all(Temporal.Instant.from(MOMENT), ...SAME_MOMENT),
    ...all(
      Temporal.Instant.from("2026-03-14T14:00Z"),
      ...["2026-03-14 10:00-04:00", "2026-03-14T10:00-04:00[America/New_York]", "3/14/2026 10:00 -04:00"],
    ),
    ...all(
      new Temporal.Instant(123456789n),
      "1970-01-01T00:00:00.123456789Z",
      "1970-01-01T00:00:00,1234567890Z",
    ),
  ],
  refuses: [...NO_MOMENT, ...none("", "2026-03-14", "1970-01-01T00:00:00.1234567891Z")],
});

testType("LOCAL_DATE", Types.LOCAL_DATE, {
  reads: [
    ...all(
      new Temporal.PlainDate(2026, 3, 14),
      ...[
        "2026-03-14",
        "2026/3/14",
        "20260314",
        "14.03.2026",
        "3/14/2026",
        "14 March 2026",
        "Mar 14th, 2026",
      ],
      ...["Saturday, March 14, 2026", "2026-03-14T00:00:00"],
    ),
    ...all(new Temporal.PlainDate(2024, 2, 29), "2024-02-29"),
    ...all(new Temporal.PlainDate(2026, 4, 4), "04/04/2026"),
    ...all(new Temporal.PlainDate(45, 1, 2), "0045-01-02"),
    ...all(new Temporal.PlainDate(-1, 1, 2), "-000001-01-02"),
  ],
  refuses: [
    ...none("day or the month", "03/04/2026"),
    ...none("four digits", "14/03/26"),
    ...none("no such day", "2026-02-29", "2026-13-01", "2026-01-00"),
    ...none("time of day", "2026-03-14T00:00:01"),
    ...none("time zone", "2026-03-14T00:00:00Z"),
    ...none("", "2026-03", "14 Smarch 2026"),
    "20260314",
  ],
});

testType("other words around a date are not dropped", Types.LOCAL_DATE_TIME, {
  refuses: none("", "before 2026-01-02", "Feb 3 March 2026", "2026th-1-2", "2026-01 02:03:04:05"),
});

testType("LOCAL_TIME", Types.LOCAL_TIME, {
  reads: [
    ...all(new Temporal.PlainTime(15, 9), "15:09", "15:09:00.000", "3:09 PM"),
    ...all(new Temporal.PlainTime(0, 30), "00:30", "12:30 am"),
    ...all(new Temporal.PlainTime(12, 30), "12:30PM"),
    ...all(new Temporal.PlainTime(23, 59, 59, 999, 999, 999), "23:59:59.999999999"),
  ],
  refuses: [
    ...none("no such time", "24:00", "12:60", "23:59:60", "13:00 PM"),
    ...none("time zone", "15:09Z", "15:09+01:00"),
    ...none("", "15", "2026-03-14T15:09", "2026-03-14"),
  ],
});

testType("LOCAL_DATE_TIME", Types.LOCAL_DATE_TIME, {
  reads: [
    ...all(
      new Temporal.PlainDateTime(2026, 3, 14, 15, 9),
      ...["2026-03-14T15:09", "2026-03-14 15:09:00", "3/14/2026, 3:09 PM", "20260314T1509"],
    ),
    ...all(new Temporal.PlainDateTime(2026, 3, 14), "2026-03-14"),
    ...all(new Temporal.PlainDateTime(2026, 3, 4, 15, 9), "Wed Mar  4 15:09:00 2026"),
  ],
  refuses: [
    ...none("zone would be lost", MOMENT, "2026-03-14T15:09+01:00"),
    ...none("zone would be lost", "2026-03-14T15:09:26+05:30[Asia/Kolkata]", `${MOMENT}[UTC]`),
    ...none("", "15:09", "2026-03-14T15:09:26[Asia/Kolkata]"),
  ],
});

for (
  const [unit, text] of [
    ["s", "1773500966.123456789"],
    ["ms", "1773500966123.456789"],
    ["us", "1773500966123456.789"],
    ["ns", "1773500966123456789"],
  ] as const
) {
  const instant = new Temporal.Instant(1773500966123456789n);
  testType(`EPOCH in ${unit}`, Types.EPOCH(unit), {
    reads: [[text, instant], ...all(instant, text), [
      `-${text}`,
      new Temporal.Instant(-1773500966123456789n),
    ]],
    refuses: ["0.0000000001", "1e30", `"${MOMENT}"`, "null"],
  });
}

Deno.test("the ISO shortcut agrees with the full parser on each day of a year and each edge of the clock", () => {
  const two = (n: number) => String(n).padStart(2, "0");
  const days = ["0000", "0001", "1900", "2024", "2026"].flatMap((year) =>
    Array.from({ length: 14 * 33 }, (_, i) => `${year}-${two(Math.floor(i / 33))}-${two(i % 33)}`)
  );
  const clocks = [
    "00:00:00",
    "23:59:59.999",
    "01:02:03.1",
    "01:02:03.1234",
    "01:02:03.123456789",
    "01:02:03.1234567891",
    "24:00:00",
    "00:60:00",
    "23:59:60",
    "01:02:03.",
    "01:02:0",
    "01:02",
  ];
  const zones = ["", "Z", "-00:00", "+23:59", "-23:59", "+24:00", "+00:60", "+01:0", "+01"];
  const texts = [
    ...days.flatMap((day) => [day, `${day}T01:02:03`, `${day}T01:02:03Z`]),
    ...["", "2026-03-14T", "2026-03-14 "].flatMap((day) =>
      clocks.flatMap((clock) => zones.map((zone) => day + clock + zone))
    ),
  ];
  for (const kind of ["DATE", "INSTANT", "LOCAL_DATE", "LOCAL_DATE_TIME"]) {
    // What follows the text would complete much that is cut.
    const parse = (text: string) => readIsoTime(kind, bytes(`${text}0Z`), 0, text.length);
    const taken = texts.filter((text) => parse(text));
    assert(taken.length >= 5, kind);
    for (const text of taken) {
      assertEquals(exactly(parse(text)), exactly(parseTime(kind, text)), `${kind} ${text}`);
    }
  }
});
