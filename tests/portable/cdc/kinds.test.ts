import { assertEquals, assertThrows } from "@std/assert";
import { z } from "zod";
import { DeserializationError, type TypeInformation, Types } from "@decant/streams";
import {
  CanalJsonDeserializationSchema,
  DebeziumJsonDeserializationSchema,
  MaxwellJsonDeserializationSchema,
} from "@decant/streams/cdc";
import { bytes } from "../../support/streams.ts";

const { ANY_OF, CHECKED, ENUM, HEX, INT, LIST, LITERAL, NAMED, NULLABLE, POJO, RECORD, STRING, UNION } =
  Types;
const asText = (value: unknown) =>
  typeof value === "string" || value === null ? value : JSON.stringify(value);

const SENDERS = {
  Debezium: [DebeziumJsonDeserializationSchema, "$.after", (after: object) => ({ op: "c", after })],
  Maxwell: [MaxwellJsonDeserializationSchema, "$.data", (data: object) => ({ type: "insert", data })],
  Canal: [CanalJsonDeserializationSchema, "$.data[0]", (row: object) => ({
    type: "INSERT",
    data: [Object.fromEntries(Object.entries(row).map(([name, value]) => [name, asText(value)]))],
  })],
} as const;

for (const [sender, [Schema, rowPath, insert]] of Object.entries(SENDERS)) {
  const read = (type: TypeInformation, row: object) =>
    new Schema(type).deserialize(bytes(JSON.stringify(insert(row))))!.value;
  const refuses = (type: TypeInformation, row: object, path: string, mentions = "") =>
    assertEquals(assertThrows(() => read(type, row), DeserializationError, mentions).path, rowPath + path);

  Deno.test(`${sender}: columns that are renamed, checked or validated`, () => {
    const Row = POJO({
      userId: NAMED("user_id", CHECKED(INT, (n) => n > 0, "a positive id")),
      mail: z.string().toLowerCase(),
    });
    assertEquals(read(Row, { user_id: 7, mail: "A@B" }), { userId: 7, mail: "a@b" });
    refuses(Row, { user_id: 0, mail: "" }, ".user_id", "a positive id");
    refuses(Row, { userId: 7, mail: "" }, ".user_id");
    refuses(
      CHECKED(POJO({ a: INT, b: INT }), ({ a, b }) => a < b, "a below b"),
      { a: 2, b: 1 },
      "",
      "a below b",
    );
  });

  Deno.test(`${sender}: hex, literals, open enums, choices and records in a column`, () => {
    const Row = POJO({
      hash: HEX,
      version: LITERAL(2),
      live: LITERAL(true),
      state: ENUM(["new", "unknown"], { other: "unknown" }),
      size: NULLABLE(ANY_OF(INT, LIST(INT), STRING)),
      counts: RECORD(INT),
    });
    const sent = { hash: "\\x00ff", version: 2, live: 1, state: "gone", size: 5, counts: '{"a":1}' };
    const row = {
      hash: Uint8Array.of(0, 255),
      version: 2,
      live: true,
      state: "unknown",
      size: 5,
      counts: { a: 1 },
    };
    assertEquals(read(Row, sent), row);
    for (const size of [[1, 2], "x-large", null]) {
      assertEquals(read(Row, { ...sent, size }), { ...row, size });
    }
    refuses(Row, { ...sent, version: 3 }, ".version");
    refuses(Row, { ...sent, live: 0 }, ".live");
    refuses(POJO({ size: ANY_OF(INT, Types.BOOLEAN) }), { size: "x" }, ".size", "ANY_OF");
  });

  Deno.test(`${sender}: the columns that a type does not name`, () => {
    const row = { id: 1, note: "n" };
    assertEquals(read(POJO({ id: INT }, { rest: "keep" }), row), row);
    refuses(POJO({ id: INT }, { rest: "refuse" }), row, ".note");
    assertEquals(read(RECORD(INT), { a: 1, b: 2 }), { a: 1, b: 2 });
    refuses(RECORD(INT), { a: 1, b: "x" }, ".b");
  });

  Deno.test(`${sender}: a row that is one of several types`, () => {
    const variants = { cat: POJO({ lives: INT }), unknown: POJO({}) };
    assertEquals(read(UNION("kind", variants), { lives: 9, kind: "cat" }), { kind: "cat", lives: 9 });
    assertEquals(read(UNION("kind", variants, { other: "unknown" }), { kind: "dog" }), { kind: "unknown" });
    refuses(UNION("kind", variants), { kind: "dog" }, ".kind");
    refuses(UNION("kind", variants), {}, ".kind");
    const Versioned = UNION("v", { one: POJO({ v: LITERAL(1) }), two: POJO({ v: LITERAL(2), n: INT }) });
    assertEquals(read(Versioned, { v: 2, n: 3 }), { v: 2, n: 3 });
    assertEquals(read(ANY_OF(POJO({ a: INT }), POJO({ b: INT })), { b: 1 }), { b: 1 });
    assertThrows(() => new Schema(ANY_OF(POJO({}), STRING)), TypeError, "named fields");
  });
}

Deno.test("Debezium: a renamed column is known by its name in the table, to the options and to the mark", () => {
  const Row = POJO({ at: NAMED("made_at", Types.INSTANT), body: NAMED("long_text", STRING) });
  const schema = new DebeziumJsonDeserializationSchema(Row, { timeUnit: { made_at: "ms" } });
  const read = (long_text: string) =>
    schema.deserialize(bytes(JSON.stringify({ op: "c", after: { made_at: 0, long_text } })));
  assertEquals(String(read("")!.value.at), "1970-01-01T00:00:00Z");
  assertThrows(() => read("__debezium_unavailable_value"), DeserializationError, "unchanged value");
});
