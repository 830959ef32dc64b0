// Messages, subclasses and validators.
import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { type as ark } from "arktype";
import * as v from "valibot";
import * as z from "zod";
import {
  CsvDeserializationSchema,
  decode,
  DeserializationError,
  Framing,
  type MessageContext,
  Types,
} from "../../../mod.ts";
import { bytes, cut, drain, read, readAnyCut, text } from "../../support/streams.ts";
import { assertFault, readCsv, recordsOf, writeCsv } from "./reading.ts";

const Entry = Types.POJO({ k: Types.STRING, v: Types.DOUBLE });
type Entry = { k: string; v: number };
const schema = new CsvDeserializationSchema(Entry);
const messages = { framing: Framing.messages(), setAside: true };

Deno.test("A CSV message is one row, in the order of the fields or of columns", () => {
  assertEquals(schema.deserialize(bytes('"a\nb",1\r\n')), { k: "a\nb", v: 1 });
  assertEquals(schema.deserialize(bytes("")), null);
  assertThrows(() => schema.deserialize(bytes("a")), DeserializationError, "expected 2 cells");
  const options = { columns: ["v", "k"], delimiter: ";" };
  assertEquals(new CsvDeserializationSchema(Entry, options).deserialize(bytes("1,5;a")), { k: "a", v: 1.5 });
  const untyped = new CsvDeserializationSchema(Types.GENERIC);
  assertEquals(untyped.deserialize(bytes("a,1\n\n")), ["a", "1"]);
  assertEquals(untyped.deserialize(bytes("k;v\na;1")), { k: "a", v: "1" });
});

Deno.test("A CSV message of several rows gives all of them or none", async () => {
  const { records, rejected } = await read(["a,1\nb,2", "V;K\n3;c\n4;d\n", "e,5\nf,x"], schema, messages);
  assertEquals(records.map(({ k, v }) => k + v), ["a1", "b2", "c3", "d4"]);
  assertStringIncludes(rejected[0].message, "line 2 of the message");
});

Deno.test("A CSV header in a message of its own is passed over, unless it would misplace later values", async () => {
  assertEquals((await read(["k,v", "a,1"], schema, messages)).records, [{ k: "a", v: 1 }]);
  assertEquals((await readAnyCut("k,v\na,1\n", schema, { framing: Framing.lines() })).records, [{
    k: "a",
    v: 1,
  }]);
  const { records, error } = await read(["v,k", "1,2"], schema, messages);
  assertEquals([records, error?.code], [[], "unsupported"]);
  assertStringIncludes(error!.message, "set columns");
});

Deno.test("One CSV schema serves concurrent streams that differ", async () => {
  const inputs = ["k;v\na;2,5\nb;1,234\n", 'v,k\n2.5,a\n"1,234",b\n'];
  const outcomes = await Promise.all(inputs.map((input) => drain(decode(cut(input, 1), schema))));
  assertEquals(outcomes.map(({ records }) => records.map((record) => record.v)), [[2.5, 1.234], [2.5, 1234]]);
});

Deno.test("A subclass's deserialize keeps the stream's header and what its columns have learnt", async () => {
  class WithoutEuros extends CsvDeserializationSchema<Entry> {
    override deserialize(message: Uint8Array, context?: MessageContext): Entry | null {
      return super.deserialize(bytes(text(message).replace("€", "")), context);
    }
  }
  const stopsAtEnd = new WithoutEuros(Entry, { isEndOfStream: ({ k }) => k === "end" });
  const { records } = await readAnyCut("v;k\n2,5€;a\n1,234€;b\n0;end\n1;c\n", stopsAtEnd);
  assertEquals(records, [{ k: "a", v: 2.5 }, { k: "b", v: 1.234 }]);
});

Deno.test("CSV makes instances of a class", async () => {
  class Point {
    x = 0;
    label = "";
  }
  assertEquals(await recordsOf("label,x\na,1.5\n", Point), [
    Object.assign(new Point(), { x: 1.5, label: "a" }),
  ]);
});

const validators = {
  Zod: z.object({
    id: z.int(),
    price: z.number().positive(),
    paid: z.boolean(),
    size: z.enum(["S", "L"]),
    count: z.coerce.number().nullable(),
    note: z.string().optional(),
    tags: z.array(z.string()).default(["none"]),
    code: z.string().transform((code) => code.length),
  }),
  Valibot: v.object({
    id: v.pipe(v.number(), v.integer()),
    price: v.pipe(v.number(), v.gtValue(0)),
    paid: v.boolean(),
    size: v.picklist(["S", "L"]),
    count: v.nullable(v.number()),
    note: v.optional(v.string()),
    tags: v.optional(v.array(v.string()), ["none"]),
    code: v.pipe(v.string(), v.transform((code) => code.length)),
  }),
};

for (const [name, validator] of Object.entries(validators)) {
  Deno.test(`CSV gives a ${name} schema the values that it asks for`, async () => {
    const input = "Orders\nID;Price;Paid;Size;Count;Tags;Code;Other\n1;2,5;FALSE;s;;;007;x\n" +
      '2;-1;true;L;3;;1;x\n3;4;yes;L;3;"a;b";;x\n';
    const { records, rejected } = await readCsv<unknown>(input, validator);
    assertEquals(records, [
      { id: 1, price: 2.5, paid: false, size: "S", count: null, tags: ["none"], code: 3 },
      { id: 3, price: 4, paid: true, size: "L", count: 3, tags: ["a", "b"], code: 0 },
    ]);
    assertEquals(rejected.map(({ code, path, line }) => [code, path, line]), [["invalid", "$.price", 4]]);
  });
}

Deno.test("CSV never lets a validator coerce an empty cell to 0", async () => {
  const { records, rejected } = await readCsv("a,n\nx,\n", z.object({ n: z.coerce.number() }));
  assertEquals([records, rejected[0].path], [[], "$.n"]);
});

Deno.test("CSV reads loose objects, records, tuples and transformed objects of validators", async () => {
  for (const loose of [z.looseObject({ n: z.number() }), v.looseObject({ n: v.number() })]) {
    assertEquals(await recordsOf("x,N\na,1\n", loose), [{ n: 1, x: "a" }]);
  }
  assertEquals(await recordsOf("a,b\n1,2\n", z.record(z.string(), z.number())), [{ a: 1, b: 2 }]);
  assertEquals(await recordsOf("a,1\n", v.tuple([v.string(), v.bigint()])), [["a", 1n]]);
  const time = z.object({ at: z.date() }).transform(({ at }) => at.getTime());
  assertEquals(await recordsOf("at\n2 Jan 1970\n", time), [86_400_000]);
});

Deno.test("CSV gives text to any other validator, and waits for an asynchronous one", async () => {
  const echo = {
    "~standard": { version: 1, vendor: "test", validate: (value: unknown) => Promise.resolve({ value }) },
  } as const;
  const expected = [{ a: "1", b: "" }, { a: "2", b: "x" }];
  assertEquals(await recordsOf("a,b\n1,\n2,x\n", echo), expected);
  assertEquals(
    (await read(["a,b\n1,\n2,x\n"], new CsvDeserializationSchema(echo), messages)).records,
    expected,
  );
});

Deno.test("CSV reads and writes for an ArkType schema", async () => {
  const Named = ark({ name: "string", age: "number" });
  assertEquals(await recordsOf(await writeCsv(Named, [{ name: "Ann", age: 3 }]), Named), [{
    name: "Ann",
    age: 3,
  }]);
});

Deno.test("CSV gives a validator inside a type the values that it asks for", async () => {
  const type = Types.POJO({
    n: z.number().nullable(),
    tags: v.array(v.number()),
    note: z.string().default("none"),
    ids: Types.LIST(z.bigint()),
  });
  const records = [{ n: 2.5, tags: [1, 2], note: "none", ids: [7n] }, {
    n: null,
    tags: [],
    note: "x",
    ids: [],
  }];
  assertEquals(await recordsOf("n|tags|note|ids\n2,5|1;2||7\n||x|\n", type), records);
  assertEquals(await recordsOf("n,tags,ids\n2.5,1;2,7\n", type), records.slice(0, 1));
  assertEquals(await recordsOf(await writeCsv(type, records), type), records);
  assertEquals(await recordsOf(await writeCsv(z.number(), [1, 2.5]), z.number()), [1, 2.5]);
});

Deno.test("CSV never rounds a whole number for a validator", async () => {
  const input = "n\n1\n1700000000000000000\n9007199254740993\n";
  for (const type of [z.object({ n: z.number() }), Types.POJO({ n: v.number() })]) {
    assertEquals(await assertFault(input, type, "would round"), [{ n: 1 }, { n: 1.7e18 }]);
  }
});

Deno.test("CSV reads a validator's unions, and gives text to its preprocess", async () => {
  const type = z.object({
    id: z.union([z.number(), z.string()]),
    size: z.union([z.number(), z.literal("n/a"), z.boolean()]),
    cents: z.preprocess((text) => Number(String(text).replace("$", "")), z.number()),
  });
  assertEquals(await recordsOf("id;size;cents\n7;2,5;$1\n007;n/a;2\n1,5;yes;3\n", type), [
    { id: 7, size: 2.5, cents: 1 },
    { id: "007", size: "n/a", cents: 2 },
    { id: "1,5", size: true, cents: 3 },
  ]);
});
