import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { decode, DeserializationError, type TypeInformation, Types } from "@decant/streams";
import {
  CanalJsonDeserializationSchema as Canal,
  MaxwellJsonDeserializationSchema as Maxwell,
} from "@decant/streams/cdc";
import { bytes, drain, readAnyCut } from "../../support/streams.ts";

const Item = Types.POJO({ id: Types.INT, name: Types.NULLABLE(Types.STRING) });
const lines = (...messages: object[]) =>
  messages.map((each) => JSON.stringify({ database: "shop", table: "items", ...each })).join("\n");

Deno.test("Canal: every kind of column comes from its text exactly", async () => {
  const Row = Types.POJO({
    id: Types.LONG,
    price: Types.DECIMAL(30, 2),
    on: Types.BOOLEAN,
    at: Types.LOCAL_DATE_TIME,
    never: Types.NULLABLE(Types.LOCAL_DATE),
    blob: Types.BYTES,
    tags: Types.LIST(Types.STRING),
  });
  const data = [{
    id: "9007199254740993",
    price: "12345678901234567890.10",
    on: "1",
    at: "2026-03-04 05:06:07.890",
    never: "0000-00-00",
    blob: "ab\u0000\u00ff",
    tags: '["é"]',
  }];
  const { records } = await readAnyCut(lines({ type: "INSERT", data, es: 5 }), new Canal(Row));
  assertEquals(records, [{
    kind: "INSERT",
    value: {
      id: 9007199254740993n,
      price: "12345678901234567890.10",
      on: true,
      at: Temporal.PlainDateTime.from("2026-03-04T05:06:07.890"),
      never: null,
      blob: Uint8Array.of(97, 98, 0, 255),
      tags: ["é"],
    },
    source: { database: "shop", table: "items", type: "INSERT", es: 5 },
  }]);
});

Deno.test("Canal: one bad row sets its whole message aside", async () => {
  const data = [{ id: "1", name: "a" }, { id: "", name: "b" }];
  const input = lines(
    { type: "INSERT", data },
    { type: "UPDATE", data: [data[0], data[0]], old: [{ name: "z" }] },
    { type: "UPSERT", data },
    { type: "DELETE", data: [data[0]] },
  );
  const { records, rejected } = await readAnyCut(input, new Canal(Item), { setAside: true });
  assertEquals(records.map((change) => change.kind), ["DELETE"]);
  assertEquals(rejected.map((error) => error.path), ["$.data[1].id", "$.old[1]", "$.type"]);
});

Deno.test("Canal: DDL stops nothing, but a truncate does", async () => {
  const ddl = ["ALTER", "ERASE", "RENAME", "CINDEX"].map((type) => ({ type, isDdl: true, data: null }));
  const input = lines(...ddl, { type: "QUERY", isDdl: false }, {
    type: "TRUNCATE",
    isDdl: true,
    sql: "TRUNCATE items",
  });
  const { error } = await readAnyCut(input, new Canal(Item), { setAside: true });
  assertEquals([error?.code, error?.line], ["unsupported", 6]);
  const { records } = await readAnyCut(input, new Canal(Item, { emitTruncates: true }));
  assertEquals(records.map((change) => [change.kind, change.value]), [["TRUNCATE", null]]);

  const partition = lines({ type: "ALTER", isDdl: true, sql: "ALTER TABLE items\n  TRUNCATE PARTITION p0" });
  const partial = await readAnyCut(partition, new Canal(Item, { emitTruncates: true }));
  assertStringIncludes(partial.error!.message, "a partition was truncated");
});

Deno.test("Maxwell: the before image is old laid over data, in the table's order", async () => {
  const input = lines({ type: "update", old: { name: null }, data: { id: 1, name: "new", n: 2 } });
  const { records } = await readAnyCut(input, new Maxwell(Types.GENERIC));
  assertEquals(
    JSON.stringify(records.map((change) => [change.kind, change.value])),
    JSON.stringify([
      ["UPDATE_BEFORE", { id: 1, name: null, n: 2 }],
      ["UPDATE_AFTER", { id: 1, name: "new", n: 2 }],
    ]),
  );
  const upserts = await readAnyCut(input, new Maxwell(Item, { upsert: true }));
  assertEquals(upserts.records.map((change) => change.kind), ["UPDATE_AFTER"]);
});

Deno.test("Maxwell: bootstrap marks, DDL and other tables give nothing", async () => {
  const input = lines(
    { type: "bootstrap-start", data: {} },
    { type: "bootstrap-insert", data: { id: 1, name: null } },
    { type: "bootstrap-complete", data: {} },
    { type: "table-alter", old: { columns: [] }, def: {}, sql: "alter table items add x int" },
    { type: "insert", table: "items_2", data: { other: true } },
    { type: "insert", database: "shop2", data: { other: true } },
  );
  const { records, error } = await readAnyCut(
    input,
    new Maxwell(Item, { database: "shop", table: /item.|x/g }),
  );
  assertEquals([records.map((change) => change.value), error], [[{ id: 1, name: null }], undefined]);
});

/** The value of a column `c` that Canal describes in this way. */
function canalColumn(
  type: TypeInformation,
  sent: unknown,
  mysqlType?: string,
  sqlType?: number,
  options = {},
) {
  const described = mysqlType && { mysqlType: { c: mysqlType }, sqlType: { c: sqlType } };
  const message = lines({ type: "INSERT", data: [{ c: sent }], ...described });
  return new Canal(Types.POJO({ c: type }), options).deserialize(bytes(message))!.value.c;
}
const failure = (read: () => unknown, mentions: string) =>
  assertThrows(read, DeserializationError, mentions).code;

Deno.test("Canal: an ENUM's position becomes its name", () => {
  const sizes = "enum('s','it''s, (big)','a\\\\b')";
  for (const type of [Types.STRING, Types.GENERIC, Types.NULLABLE(Types.STRING)]) {
    assertEquals(["0", "1", "2", "3", 3].map((sent) => canalColumn(type, sent, sizes, 4)), [
      "",
      "s",
      "it's, (big)",
      "a\\b",
      "a\\b",
    ]);
  }
  assertEquals(canalColumn(Types.ENUM(["s", "m"]), "1", "ENUM('m', 's')"), "m");
  assertEquals(
    [Types.STRING, Types.INT, Types.BOOLEAN].map((type) => canalColumn(type, "1", "enum('0','1')", 4)),
    ["0", 0, false],
  );
  assertEquals(canalColumn(Types.INT, "2", sizes, 4), 2);
  assertEquals(failure(() => canalColumn(Types.BOOLEAN, "1", "enum('N','Y')", 4), "BOOLEAN"), "invalid");
  assertEquals(failure(() => canalColumn(Types.STRING, "4", sizes, 4), "3 names"), "invalid");
});

Deno.test("Canal: a SET's bits become its names", () => {
  const tags = "set('a','b','c')";
  assertEquals(["0", "5", "7"].map((sent) => canalColumn(Types.STRING, sent, tags, -7)), [
    "",
    "a,c",
    "a,b,c",
  ]);
  assertEquals(canalColumn(Types.SET(Types.ENUM(["a", "b", "c"])), "6", tags, -7), new Set(["b", "c"]));
  assertEquals(canalColumn(Types.LIST(Types.STRING), "0", tags, -7), []);
  assertEquals(canalColumn(Types.LONG, "6", tags, -7), 6n);
  const wide = `set(${Array.from({ length: 64 }, (_, i) => `'n${i}'`)})`;
  assertEquals(canalColumn(Types.STRING, "-9223372036854775807", wide, -7), "n0,n63");
  for (const sent of ["8", "-1"]) {
    assertEquals(failure(() => canalColumn(Types.STRING, sent, tags, -7), "3 names"), "invalid");
  }
});

Deno.test("Canal: the names that other senders give are kept, and TiCDC's bare numbers are never taken for names", () => {
  assertEquals(canalColumn(Types.STRING, "b", "enum('a','b')"), "b");
  assertEquals(canalColumn(Types.STRING, "1", "enum('0','1')", 1), "1");
  assertEquals(canalColumn(Types.LIST(Types.STRING), "a,b", "set"), ["a", "b"]);
  assertEquals(failure(() => canalColumn(Types.STRING, "2", "enum", 4), "content-compatible"), "unsupported");
  assertEquals(canalColumn(Types.INT, "2", "enum", 4), 2);
});

Deno.test("Canal: under a sqlType of text, a name is itself and any other number is a position", () => {
  assertEquals(canalColumn(Types.STRING, "1", "enum('0','1')", 12), "1");
  assertEquals(canalColumn(Types.STRING, "2", "enum('a','b')", 12), "b");
  assertEquals(canalColumn(Types.STRING, "3", "set('a','b')", 1), "a,b");
});

Deno.test("Canal: the before image has its names too", async () => {
  const input = lines({
    type: "UPDATE",
    mysqlType: { name: "enum('a','b')" },
    data: [{ id: "1", name: "2" }],
    old: [{ name: "1" }],
  });
  assertEquals((await readAnyCut(input, new Canal(Item))).records.map((change) => change.value.name), [
    "a",
    "b",
  ]);
});

Deno.test("Canal: Flink's base64 is not taken for a character a byte", () => {
  assertEquals(canalColumn(Types.BYTES, "AP8=", "blob"), bytes("AP8="));
  assertEquals(failure(() => canalColumn(Types.BYTES, "AP8="), "binary option"), "unsupported");
  assertEquals(
    canalColumn(Types.BYTES, "AP8=", undefined, undefined, { binary: "base64" }),
    Uint8Array.of(0, 255),
  );
});

Deno.test("Canal: marks give nothing and are counted, and a row cut down to its key is refused", async () => {
  const marks = ["TIDB_WATERMARK", "HEARTBEAT", "TRANSACTIONEND", "A_NEW_MARK"];
  const input = lines(
    ...marks.map((type) => ({ type, isDdl: false, sql: "", data: null, old: null })),
    { type: "INIT", data: [{ id: "1", name: null }] },
    { type: "INSERT", data: [{ id: "2", name: null }], _tidb: { onlyHandleKey: true } },
  );
  const changes = decode(new Response(input), new Canal(Item), { onError: "skip" });
  assertEquals((await Array.fromAsync(changes)).map(({ kind, value }) => [kind, value.id]), [["INSERT", 1]]);
  assertEquals([changes.stats.skipped, changes.stats.rejected], [4, 1]);
});

Deno.test("Maxwell: a TIMESTAMP is in UTC", () => {
  const read = (type: TypeInformation, c: string) =>
    new Maxwell(Types.POJO({ c: type })).deserialize(bytes(lines({ type: "insert", data: { c } })))!.value.c;
  for (const type of [Types.INSTANT, Types.EPOCH("ms")]) {
    assertEquals(String(read(type, "2016-10-21 05:33:37.523001")), "2016-10-21T05:33:37.523001Z");
  }
  assertEquals(read(Types.DATE, "2016-10-21 05:33:37"), new Date("2016-10-21T05:33:37Z"));
  assertEquals(read(Types.NULLABLE(Types.INSTANT), "0000-00-00 00:00:00"), null);
});

Deno.test("Maxwell: without nulls, a before image never has the new value in place of one", async () => {
  const Maybe = Types.OPTIONAL(Types.NULLABLE(Types.STRING), null);
  const Person = Types.POJO({ id: Types.INT, name: Maybe, city: Maybe });
  async function before(data: object, old: object, options = {}, type: TypeInformation = Person) {
    const { records, error } = await readAnyCut(
      lines({ type: "update", data, old }),
      new Maxwell(type, options),
    );
    if (error) assertEquals([error.code, error.message.includes("output_nulls")], ["unsupported", true]);
    return error?.path ?? records[0].value;
  }
  assertEquals(await before({ id: 1, name: "a" }, {}), { id: 1, name: null, city: null });
  assertEquals(await before({ id: 1, name: "a" }, { name: "z", city: "x" }), { id: 1, name: "z", city: "x" });
  assertEquals(await before({ id: 1, name: "a", city: "b" }, {}), "$.old.name");
  assertEquals(await before({ id: 1, name: "a" }, {}, {}, Types.GENERIC), "$.old.id");
  assertEquals(await before({ id: 1, name: "a" }, { city: "x" }), "$.old.name");
  assertEquals(
    await before({ id: 1, name: "a", city: "b" }, { city: "x" }, { outputNulls: false }),
    "$.old.name",
  );
  assertEquals(await before({ id: 1, name: "a", city: "b" }, {}, { upsert: true }), {
    id: 1,
    name: "a",
    city: "b",
  });
  // One column may have changed from null beside another that changed from a value. Any null rules that out.
  assertEquals(await before({ id: 2, name: "a" }, { id: 1 }), "$.old.name");
  assertEquals(await before({ id: 2, name: "a", city: null }, { id: 1 }), { id: 1, name: "a", city: null });
  const Nullable = Types.POJO({ id: Types.INT, name: Types.NULLABLE(Types.STRING) });
  assertEquals(await before({ id: 1, name: "a" }, {}, {}, Nullable), "$.old.name");
  assertEquals(await before({ id: 2, name: "a" }, { id: 1 }, {}, Nullable), { id: 1, name: "a" });
  assertEquals(await before({ id: 1, name: "a" }, {}, { outputNulls: true }), {
    id: 1,
    name: "a",
    city: null,
  });
});

Deno.test("Maxwell: encrypted messages stop the stream", async () => {
  const input = lines({ type: "insert", encrypted: { iv: "", bytes: "" } });
  assertEquals((await readAnyCut(input, new Maxwell(Item), { setAside: true })).error?.code, "unsupported");
});

Deno.test("Canal: an ordinary update of 5 MB is within the limit on weight, and a lower limit refuses it", async () => {
  const data = Array.from({ length: 40_000 }, (_, id) => ({
    id: `${id}`,
    name: "a name of some length",
    price: "19.99",
    made: "2026-03-04 05:06:07",
    state: "2",
  }));
  const input = lines({ type: "UPDATE", data, old: data.map(() => ({ name: "an older name" })) });
  const schema = new Canal(Types.GENERIC);
  assertEquals((await Array.fromAsync(decode(new Response(input), schema))).length, 80_000);
  const { error } = await drain(decode(new Response(input), schema, { maxDecodedBytes: 1 << 20 }));
  assertEquals(error?.code, "too_large");
});
