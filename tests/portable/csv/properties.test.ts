import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import {
  CsvDeserializationSchema,
  type CsvOptions,
  CsvSerializationSchema,
  SerializationStream,
  Types,
} from "../../../mod.ts";
import { concat, cut, read, summary } from "../../support/streams.ts";
import { utf16 } from "./reading.ts";

const { STRING, INT, DOUBLE, POJO, NULLABLE, OPTIONAL, LIST } = Types;
const seeded = (numRuns: number) => ({ seed: 4180, numRuns });
const textOf = (pieces: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((chosen) => chosen.join(""));

/** What does not depend on the encoding. */
function essence({ records, contexts, rejected, error }: Awaited<ReturnType<typeof read>>) {
  const faults = [...rejected, error].map((each) => each && [each.code, each.reason, each.line]);
  return { records, lines: contexts.map((context) => context.line), faults };
}

const kinds = [
  STRING,
  NULLABLE(STRING),
  INT,
  Types.BYTE,
  Types.LONG,
  Types.SAFE_LONG,
  DOUBLE,
  Types.FLOAT,
  Types.BIG_DEC,
  Types.DECIMAL(5, 2),
  Types.BOOLEAN,
  Types.ENUM(["true", "1", " 1"]),
  Types.DATE,
  Types.LOCAL_DATE,
  OPTIONAL(INT, 7),
];
// Made at module level, where workerd too generates code.
const subjects = kinds.map((kind) => {
  const type = POJO({ a: kind, b: OPTIONAL(DOUBLE) });
  return {
    fast: new CsvDeserializationSchema(type),
    // The kernel reads no UTF-16, so this takes the text readers alone.
    reference: new CsvDeserializationSchema(type, { encoding: "utf-16le" }),
  };
});

const pad = (value: number, length = 2) => String(value).padStart(length, "0");
const date = fc.tuple(fc.nat(9999), fc.nat(13), fc.nat(32)).map(([y, m, d]) =>
  `${pad(y, 4)}-${pad(m)}-${pad(d)}`
);
const cell = fc.oneof(
  textOf([..."0123456789012345.,-"], 5),
  textOf([..."01234567890123456789012345678901234567899."], 20),
  date,
  fc.tuple(date, fc.nat(24), fc.nat(60), fc.constantFrom("", ".123", ".1x3")).map(([day, h, m, rest]) =>
    `${day}T${pad(h)}:${pad(m)}:${pad(m)}${rest}Z`
  ),
  fc.constantFrom(
    "",
    " ",
    " 1",
    "true",
    "FALSE",
    "truE1",
    "-0",
    "-0.00",
    "1.50",
    "127",
    "-128",
    "128",
    "é€",
    "1.234",
    "1,234",
    '""',
    '"12"',
    '"1,5"',
    '"-2.50"',
    '"true"',
    '"a""b"',
    '"1"2',
    "Total",
  ),
);

Deno.test("CSV's kernel agrees with the text readers", async () => {
  for (const { fast, reference } of subjects) {
    const rows = fc.array(fc.tuple(cell, cell), { maxLength: 40, size: "max" });
    await fc.assert(
      fc.asyncProperty(rows, fc.constantFrom(";", "\t", ","), async (rows, delimiter) => {
        const input = [["a", "b"], ...rows.map(([a, b], i) => [a, i % 4 ? "" : b])].map((row) =>
          `${row.join(delimiter)}\n`
        ).join("");
        const expected = essence(await read([utf16(input)], reference, { setAside: true }));
        assertEquals(essence(await read([input], fast, { setAside: true })), expected);
      }),
      seeded(25),
    );
  }
});

Deno.test("Any text gives one outcome in CSV, however it is cut and whichever scanner reads it", async () => {
  const noise = textOf([...',,,;;""\n\n\r ab1\t#\\é', '""', "\r\n", "abcdefghijklmnop"], 40);
  const types = [POJO({ a: NULLABLE(STRING), b: STRING }), Types.GENERIC, LIST(STRING)];
  const options = fc.constantFrom<CsvOptions>({}, { delimiter: "," }, { quote: false }, {
    escape: "\\",
    comment: "#",
  });
  const sizes = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom("", "a,b\n", "a,b\n"),
      noise,
      fc.constantFrom(...types),
      options,
      sizes,
      fc.integer({ min: 4, max: 60 }),
      async (header, body, type, options, sizes, maxMessageBytes) => {
        const input = header + body;
        const schema = new CsvDeserializationSchema<unknown>(type, options);
        const limited = { setAside: true, maxMessageBytes };
        assertEquals(
          summary(await read(cut(input, ...sizes), schema, limited)),
          summary(await read([input], schema, limited)),
        );
        const wide = new CsvDeserializationSchema<unknown>(type, { ...options, encoding: "utf-16le" });
        assertEquals(
          essence(await read(cut(utf16(input), ...sizes), wide, { setAside: true })),
          essence(await read([input], schema, { setAside: true })),
        );
      },
    ),
    seeded(500),
  );
});

Deno.test("CSV reads long texts exactly, beside other characters and across chunks", async () => {
  const piece = fc.oneof(textOf([..."abc"], 40), textOf([..."abé€"], 20), textOf(["0123456789"], 70));
  const column = (await fc.sample(piece, seeded(600))).map((text) => `<${text}>`);
  const schema = new CsvDeserializationSchema(Types.TUPLE(STRING));
  for (const size of [97, 65_536]) {
    const { records } = await read(cut(column.join("\n"), size), schema);
    assertEquals(records.map((record) => record.f0), column);
  }
});

Deno.test("What CsvSerializationSchema writes reads back the same", async () => {
  const type = POJO({
    text: NULLABLE(STRING),
    long: Types.LONG,
    double: DOUBLE,
    decimal: NULLABLE(Types.DECIMAL(9, 3)),
    date: Types.DATE,
    epoch: Types.EPOCH("ms"),
    bytes: Types.BYTES,
    list: LIST(INT),
  });
  const record = fc.record({
    text: fc.option(textOf([...",;\"'\n\r #\\=é😀\t", "NA", "\\N", "sep="], 4)),
    long: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    double: fc.double(),
    decimal: fc.constantFrom(null, "1.234", "-0.500", "123456.000"),
    date: fc.date({ noInvalidDate: true }),
    epoch: fc.bigInt(-(10n ** 18n), 10n ** 18n).map((nanoseconds) => new Temporal.Instant(nanoseconds)),
    bytes: fc.uint8Array(),
    list: fc.array(fc.integer()),
  }, { noNullPrototype: true });
  const options = fc.constantFrom<CsvOptions>(
    {},
    { delimiter: ";", decimalMark: "," },
    { delimiter: "\t", nullLiteral: "NA", header: false },
    { quote: "'", escape: "\\", comment: "#", nullLiteral: "\\N" },
  );
  await fc.assert(
    fc.asyncProperty(fc.array(record), options, async (records, options) => {
      const writer = new SerializationStream(
        new CsvSerializationSchema(type, { ...options, escapeFormulas: false }),
      );
      const written = concat(...await Array.fromAsync(ReadableStream.from(records).pipeThrough(writer)));
      const outcome = await read([written], new CsvDeserializationSchema(type, options));
      assertEquals([outcome.error, outcome.records], [undefined, records]);
    }),
    seeded(100),
  );
});
