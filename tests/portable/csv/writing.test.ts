import { assertEquals, assertRejects, assertThrows } from "@std/assert";
import * as z from "zod";
import {
  CsvDeserializationSchema,
  type CsvSerializationOptions,
  CsvSerializationSchema,
  SerializationStream,
  Tuple2,
  type TypeLike,
  Types,
} from "../../../mod.ts";
import { concat, text } from "../../support/streams.ts";
import { recordsOf, writeCsv as write } from "./reading.ts";

const { STRING, INT, DOUBLE, POJO, LIST, NULLABLE, GENERIC } = Types;
const Entry = POJO({ k: STRING, v: DOUBLE });

async function writeWith(schema: CsvSerializationSchema<unknown>, records: unknown[]): Promise<string> {
  const chunks = await Array.fromAsync(
    ReadableStream.from(records).pipeThrough(new SerializationStream(schema)),
  );
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(concat(...chunks));
}

Deno.test("CsvSerializationSchema writes a header, even for no records, and quotes only what needs it", async () => {
  assertEquals(await write(Entry, []), "k,v\r\n");
  const records = ["a", 'b,"c"', "d\ne", " f", ""].map((k) => ({ k, v: -1.5 }));
  assertEquals(
    await write(Entry, records),
    'k,v\r\na,-1.5\r\n"b,""c""",-1.5\r\n"d\ne",-1.5\r\n" f",-1.5\r\n"",-1.5\r\n',
  );
  assertEquals(await write(Types.TUPLE(STRING, INT), [new Tuple2("a", 1)]), "a,1\r\n");
  assertEquals(text(new CsvSerializationSchema(Entry).serialize({ k: "a", v: 1 })), "a,1");
});

Deno.test("CsvSerializationSchema takes another dialect, order and titles", async () => {
  const options = {
    delimiter: ";",
    decimalMark: ",",
    columns: ["v", "k"],
    titles: { k: "Key, first" },
    newline: "\n",
    bom: true,
  } as const;
  assertEquals(await write(Entry, [{ k: "a;b", v: 1.5 }], options), '\ufeffv;"Key, first"\n1,5;"a;b"\n');
  assertEquals(
    await write(Entry, [{ k: "a,\\\n", v: 1 }], { quote: false, escape: "\\", header: false }),
    "a\\,\\\\\\n,1\r\n",
  );
});

Deno.test("CsvSerializationSchema keeps formulas as text", async () => {
  const cell = (type: TypeLike, value: unknown, options?: CsvSerializationOptions) =>
    text(new CsvSerializationSchema(type, options).serialize(value));
  for (const formula of ["=1+1", "+1+1", "-1+A1", "@SUM(A1)", "\t=1", " =1", "＝1"]) {
    assertEquals(cell(STRING, formula).replaceAll('"', ""), `'${formula}`);
  }
  assertEquals(cell(POJO({ tags: LIST(STRING) }), { tags: ["=1", "x"] }), "'=1;x");
  for (const number of ["+4915112345678", "-1", "-1.5e3"]) assertEquals(cell(STRING, number), number);
  assertEquals(cell(STRING, "=1", { escapeFormulas: false }), "=1");
  assertEquals(cell(Types.TUPLE(Types.BIG_DEC, LIST(INT)), new Tuple2("-1.50", [-1, -2])), "-1.50,-1;-2");
  assertEquals(await write(GENERIC, [{ "=a": "-5", b: "-5+1" }]), "'=a,b\r\n-5,'-5+1\r\n");
});

Deno.test("Untyped CSV takes its columns from the option or each stream's first record", async () => {
  const schema = new CsvSerializationSchema(GENERIC);
  const [one, other] = await Promise.all([
    writeWith(schema, [{ a: 1n, b: { x: [1] } }, { b: new Date(0), a: null }, { b: true }]),
    writeWith(schema, [{ z: 1 }]),
  ]);
  assertEquals(one, 'a,b\r\n1,"{""x"":[1]}"\r\n,1970-01-01T00:00:00.000Z\r\n,true\r\n');
  assertEquals(other, "z\r\n1\r\n");
  await assertRejects(() => writeWith(schema, [{ a: 1 }, { a: 1, b: 2 }]), TypeError, "set columns");
  assertEquals(await write(GENERIC, [{ a: 1, c: 3 }], { columns: ["b", "a"] }), "b,a\r\n,1\r\n");
  assertEquals(await write(GENERIC, [[1, "a"]]), "1,a\r\n");
  const message = schema.serialize({ a: 1, b: 2 });
  assertEquals(new CsvDeserializationSchema(GENERIC).deserialize(message), { a: "1", b: "2" });
});

Deno.test("CSV written for a validator reads back through it", async () => {
  const type = z.object({ n: z.number(), note: z.string().optional(), tags: z.array(z.string()) });
  const records = [{ n: 1, tags: ["a", "b"] }, { n: -2.5, note: "x", tags: [] }];
  assertEquals(await recordsOf(await write(type, records), type), records);
  const renamed = type.transform(({ n }) => ({ m: n })).pipe(z.object({ m: z.number() }));
  assertEquals(await write(renamed, [{ m: 1 }]), "m\r\n1\r\n");
});

Deno.test("CSV keeps a record whose cells are all empty", async () => {
  for (const names of [["a"], ["a", "b"]]) {
    const type = POJO(Object.fromEntries(names.map((name) => [name, NULLABLE(STRING)])));
    const records = [Object.fromEntries(names.map((name) => [name, null]))];
    assertEquals(await recordsOf(await write(type, records), type), records);
  }
});

Deno.test("CsvSerializationSchema refuses what it could not write faithfully", () => {
  for (
    const type of [
      Types.MAP(STRING, INT),
      POJO({ a: LIST(LIST(INT)) }),
      POJO({ a: LIST(Entry) }),
      Types.UNION("t", { Entry }),
    ]
  ) {
    assertThrows(() => new CsvSerializationSchema<unknown>(type), TypeError, "cannot hold");
  }
  const refuses = (type: TypeLike, value: unknown, mention: string, options?: CsvSerializationOptions) =>
    assertThrows(() => new CsvSerializationSchema(type, options).serialize(value), TypeError, mention);
  refuses(Entry, { k: "a", v: "1" }, "$.v");
  refuses(Entry, { k: "\ud800", v: 1 }, "surrogate");
  refuses(Entry, { k: "a,b", v: 1 }, "set quote", { quote: false });
  refuses(POJO({ a: LIST(STRING) }), { a: ["x;y"] }, "arrayDelimiter");
});
