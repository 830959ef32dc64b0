// Awkward values, as SQL and as what Decant must make of them.
import { type TypeInformation, Types } from "@decant/streams";

/** A value that no type holds. The error must name its field. */
export class Refused {
  readonly mention = "$.v";
}

export interface Column {
  readonly type: TypeInformation;
  readonly postgres: string;
  readonly sqlite?: string;
  /** The text that the database takes for each value, or null, and the value. */
  readonly values: readonly (readonly [string | null, unknown])[];
}

const same = (...texts: string[]) => texts.map((text) => [text, text] as const);
const each = (parse: (text: string) => unknown, ...texts: string[]) =>
  texts.map((text) => [text, parse(text)] as const);
const NULL = [null, null] as const;

export const COLUMNS: Record<string, Column> = {
  text: {
    type: Types.STRING,
    postgres: "text",
    sqlite: "text",
    values: [
      NULL,
      ...same(
        "",
        " ",
        " a ",
        "a,b",
        "a;b",
        "a|b",
        "a\tb",
        "a\nb",
        "a\r\nb",
        "\r",
        '"',
        '"a"',
        'say "hi"',
        "it's",
      ),
      ...same(
        "\\",
        "\\N",
        "\\.",
        "a\n\\.\nb",
        "C:\\new",
        "\b\f\v\x01\x1a",
        "NULL",
        "NA",
        "Total",
        "id",
        "#1",
      ),
      ...same("007", "1,234", "+4915112345678", "=1+1", "{a,b}", "é€😀", "a\u2028b", "a\ufeffb"),
    ],
  },
  integer: {
    type: Types.LONG,
    postgres: "bigint",
    sqlite: "integer",
    values: [
      NULL,
      ...each(BigInt, "0", "-1", "9007199254740993", "9223372036854775807", "-9223372036854775808"),
    ],
  },
  // SQLite prints 15 digits, so these have no more.
  float: {
    type: Types.DOUBLE,
    postgres: "double precision",
    sqlite: "real",
    values: [NULL, ...each(Number, "1.234", "2.5", "-0.125", "1000", "1e21", "1e-7", "123456789.012345")],
  },
  "long float": {
    type: Types.DOUBLE,
    postgres: "double precision",
    values: each(
      Number,
      "0.30000000000000004",
      "1.7976931348623157e308",
      "5e-324",
      "-0",
      "NaN",
      "Infinity",
      "-Infinity",
    ),
  },
  decimal: {
    type: Types.BIG_DEC,
    postgres: "numeric",
    values: [NULL, ...same("2.500", "1.234", "-0.10", "123456789012345678901234567890.123456789"), [
      "NaN",
      new Refused(),
    ]],
  },
  boolean: { type: Types.BOOLEAN, postgres: "boolean", values: [NULL, ["true", true], ["false", false]] },
  date: {
    type: Types.LOCAL_DATE,
    postgres: "date",
    sqlite: "text",
    values: [
      NULL,
      ...each((text) => Temporal.PlainDate.from(text), "2026-01-02", "0001-01-01", "9999-12-31"),
      ["infinity", new Refused()],
      ["0044-03-15 BC", new Refused()],
    ],
  },
  time: {
    type: Types.LOCAL_TIME,
    postgres: "time",
    values: [...each((text) => Temporal.PlainTime.from(text), "00:00", "23:59:59.999999"), [
      "24:00",
      new Refused(),
    ]],
  },
  timestamp: {
    type: Types.LOCAL_DATE_TIME,
    postgres: "timestamp",
    sqlite: "text",
    values: each(
      (text) => Temporal.PlainDateTime.from(text),
      "2026-01-02 03:04:05.678901",
      "1969-12-31 23:59:59",
    ),
  },
  instant: {
    type: Types.INSTANT,
    postgres: "timestamptz",
    values: [
      ...each((text) => Temporal.Instant.from(text), "2026-01-02 03:04:05.678901+05:30", "1900-01-01 00:00Z"),
      ["-infinity", new Refused()],
    ],
  },
};

/** These have spellings of their own in each database, so they are only read. */
export const READ_ONLY: Record<string, Column> = {
  hex: {
    type: Types.HEX,
    postgres: "bytea",
    values: [NULL, ["\\x", new Uint8Array()], ["\\x00ff", Uint8Array.of(0, 255)]],
  },
  "hex as base64": { type: Types.BYTES, postgres: "bytea", values: [["\\xdeadbeef", new Refused()]] },
};
