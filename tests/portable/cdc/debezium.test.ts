import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { z } from "zod";
import { decode, DeserializationError, type TypeInformation, Types } from "@decant/streams";
import { DebeziumJsonDeserializationSchema as Debezium, type DebeziumOptions } from "@decant/streams/cdc";
import { bytes, readAnyCut } from "../../support/streams.ts";

const Item = Types.POJO({ n: Types.INT });
const source = { db: "shop", table: "items" };
const lines = (...messages: unknown[]) => messages.map((each) => JSON.stringify(each)).join("\n");
const insert = (after: unknown) => ({ op: "c", before: null, after, source });

/** The value of a column `c`, sent as this JSON text, in a wrapper if `field` is given. */
function column(type: TypeInformation, json: string, field?: object, options?: DebeziumOptions<unknown>) {
  const event = `{"op":"c","after":{"c":${json}}}`;
  const schema = JSON.stringify({ fields: [{ field: "after", fields: [{ field: "c", ...field }] }] });
  const message = field ? `{"payload":${event},"schema":${schema}}` : event;
  return new Debezium(Types.POJO({ c: type }), options).deserialize(bytes(message))!.value.c;
}
const refuses = (advice: string, ...args: Parameters<typeof column>) =>
  assertEquals(assertThrows(() => column(...args), DeserializationError, advice).code, "invalid");
/** An option would settle it, so it is not for `onError`. */
const asksFor = (option: string, ...args: Parameters<typeof column>) =>
  assertEquals(assertThrows(() => column(...args), DeserializationError, option).code, "unsupported");
const decimal = (scale: number) => ({
  name: "org.apache.kafka.connect.data.Decimal",
  parameters: { scale: `${scale}` },
});
const time = (name: string) => ({ name: `io.debezium.time.${name}` });

Deno.test("Debezium: a bare base64 decimal is signed, and takes its scale from the type", async () => {
  const schema = new Debezium(Types.POJO({ p: Types.DECIMAL(10, 2) }));
  const { records } = await readAnyCut('{"op":"c","before":null,"after":{"p":"+y4="}}', schema);
  assertEquals(records, [{ kind: "INSERT", value: { p: "-12.34" }, source: {} }]);
});

Deno.test("Debezium: any integer comes back from its two's complement", () => {
  return fc.assert(
    fc.property(fc.bigInt(-(2n ** 127n), 2n ** 127n - 1n), (value) => {
      const base64 = Uint8Array.fromHex(BigInt.asUintN(128, value).toString(16).padStart(32, "0")).toBase64();
      assertEquals(column(Types.BIG_INT, `"${base64}"`, decimal(0)), value);
    }),
    { seed: 1, numRuns: 50 },
  );
});

Deno.test("Debezium: the wrapper's scale overrules the type's, and nothing is rounded to fit", () => {
  assertEquals(column(Types.DECIMAL(10, 4), '"B88="', decimal(2)), "19.9900");
  for (const type of [Types.BIG_DEC, Types.STRING, Types.GENERIC]) {
    assertEquals(column(type, '"B88="', decimal(3)), "1.999");
  }
  assertEquals(column(Types.DOUBLE, '"B88="', decimal(2)), 19.99);
  assertEquals(column(Types.LIST(Types.BIG_DEC), '["B88=","AA=="]', { items: decimal(2) }), [
    "19.99",
    "0.00",
  ]);
  assertEquals(column(Types.GENERIC, '["B88=",null]', { items: decimal(2) }), ["19.99", null]);
  refuses("1.999", Types.DECIMAL(10, 2), '"B88="', decimal(3));
  refuses("base64", Types.BIG_DEC, '"!!"', decimal(3));
});

Deno.test("Debezium: decimals in its other modes", () => {
  const Price = Types.DECIMAL(30, 2);
  assertEquals(column(Price, '"19.99"'), "19.99");
  assertEquals(column(Price, "12345678901234567890.12"), "12345678901234567890.12");
  assertEquals(column(Types.BIG_DEC, '{"scale":3,"value":"B88="}'), "1.999");
  assertEquals(column(Types.DOUBLE, '"Infinity"'), Infinity);
  refuses("Types.DECIMAL", Types.BIG_DEC, '"B88="');
});

Deno.test("Debezium: digits that are also base64 are never guessed at", () => {
  const Price = Types.DECIMAL(10, 2);
  asksFor("decimals option", Price, '"1234"');
  assertEquals(column(Price, '"1234"', undefined, { decimals: "string" }), "1234.00");
  assertEquals(column(Price, '"1234"', undefined, { decimals: "precise" }), "-26588.24");
  assertEquals(column(Price, '"1234"', decimal(2)), "-26588.24");
  assertEquals(column(Price, '"1234"', { type: "string" }), "1234.00");
});

Deno.test("Debezium: times take their unit from the wrapper", () => {
  const cases: [TypeInformation, string, string, string][] = [
    [Types.LOCAL_DATE, "Date", "-1", "1969-12-31"],
    [Types.LOCAL_TIME, "Time", "3723004", "01:02:03.004"],
    [Types.LOCAL_TIME, "MicroTime", "3723000004", "01:02:03.000004"],
    [Types.LOCAL_TIME, "NanoTime", "0", "00:00:00"],
    [Types.LOCAL_DATE_TIME, "Timestamp", "1700000000000", "2023-11-14T22:13:20"],
    [Types.LOCAL_DATE_TIME, "MicroTimestamp", "-1", "1969-12-31T23:59:59.999999"],
    [Types.LOCAL_DATE_TIME, "MicroTimestamp", "253402300799999999", "9999-12-31T23:59:59.999999"],
    [Types.INSTANT, "NanoTimestamp", "1700000000123456789", "2023-11-14T22:13:20.123456789Z"],
    [Types.EPOCH("ms"), "MicroTimestamp", "1700000000000001", "2023-11-14T22:13:20.000001Z"],
    [Types.INSTANT, "ZonedTimestamp", '"2023-11-14T23:13:20+01:00"', "2023-11-14T22:13:20Z"],
    [Types.GENERIC, "MicroTimestamp", "1529507596945104", "2018-06-20T15:13:16.945104"],
    [Types.STRING, "MicroTime", "-3020399000000", "-838:59:59"],
    [Types.STRING, "MicroTimestamp", "9223372036825200000", "infinity"],
    [Types.LONG, "NanoTimestamp", "1700000000123456789", "1700000000123456789"],
  ];
  for (const [type, name, json, text] of cases) assertEquals(String(column(type, json, time(name))), text);
  refuses("milliseconds", Types.DATE, "1700000000000001", time("MicroTimestamp"));
  refuses("25:00:00", Types.LOCAL_TIME, "90000000", time("Time"));
});

Deno.test("Debezium: with no wrapper, a time's unit is asked for", () => {
  assertEquals(String(column(Types.LOCAL_DATE, "19675")), "2023-11-14");
  assertEquals(String(column(Types.EPOCH("us"), "1700000000000000")), "2023-11-14T22:13:20Z");
  assertEquals(column(Types.DATE, "1700000000000", undefined, { timeUnit: "ms" }), new Date(1.7e12));
  assertEquals(String(column(Types.LOCAL_TIME, "1000000", undefined, { timeUnit: { c: "us" } })), "00:00:01");
  asksFor("timeUnit", Types.LOCAL_DATE_TIME, "1700000000000");
  asksFor("timeUnit", Types.LOCAL_TIME, "1000", undefined, { timeUnit: { other: "us" } });
  refuses("check its unit", Types.LOCAL_DATE_TIME, "1700000000000000", undefined, { timeUnit: "ms" });
  assertThrows(() => new Debezium(Item, { timeUnit: "micros" as "us" }), TypeError, "timeUnit");
});

Deno.test("Debezium: longs, MySQL's booleans, bytes and JSON columns", () => {
  assertEquals(column(Types.LONG, "9007199254740993"), 9007199254740993n);
  assertEquals([column(Types.BOOLEAN, "1"), column(Types.BOOLEAN, "0"), column(Types.BOOLEAN, "true")], [
    true,
    false,
    true,
  ]);
  refuses("got 2", Types.BOOLEAN, "2");
  assertEquals(column(Types.BYTES, '"AP8="'), Uint8Array.of(0, 255));
  assertEquals(column(Item, JSON.stringify('{"n":1}')), { n: 1 });
  refuses("$.n", Item, JSON.stringify('{"n":"x"}'));
});

Deno.test("Debezium: a missing before image is explained, and upsert does without it", async () => {
  const update = '{"op":"u","before":null,"after":{"n":2}}';
  const { records, error } = await readAnyCut(update, new Debezium(Item));
  assertEquals([records, error?.code, error?.path], [[], "invalid", "$.before"]);
  assertStringIncludes(error!.message, "REPLICA IDENTITY");
  const upserts = await readAnyCut(update, new Debezium(Item, { upsert: true }));
  assertEquals(upserts.records, [{ kind: "UPDATE_AFTER", value: { n: 2 }, source: {} }]);
  const keyOnly = await readAnyCut('{"op":"d","before":{"id":1,"n":null}}', new Debezium(Item));
  assertStringIncludes(keyOnly.error!.message, "REPLICA IDENTITY");
});

Deno.test("Debezium: the mark of an unchanged large value never passes for the value", () => {
  const mark = '"__debezium_unavailable_value"';
  refuses("unchanged value", Types.STRING, mark);
  refuses("unchanged value", Types.OPTIONAL(Types.STRING, ""), mark);
  refuses("unchanged value", Types.BYTES, `"${btoa(JSON.parse(mark))}"`);
  assertEquals(column(Types.OPTIONAL(Types.STRING), mark), undefined);
});

Deno.test("Debezium: tombstones, DDL, heartbeats and transaction marks stop nothing", async () => {
  const { records, error } = await readAnyCut(
    lines(
      null,
      { schema: null, payload: null },
      { source, databaseName: "shop", ddl: "ALTER TABLE items ADD truncate INT", tableChanges: [] },
      { ts_ms: 1 },
      { status: "BEGIN", id: "5:1", event_count: null, data_collections: null },
      { op: "m", source, message: { prefix: "p", content: "" } },
      insert({ n: 1 }),
    ),
    new Debezium(Item),
  );
  assertEquals([records, error], [[{ kind: "INSERT", value: { n: 1 }, source }], undefined]);
});

Deno.test("Debezium: a truncate stops the stream whatever onError says, or is emitted in its place", async () => {
  for (const truncate of [{ op: "t", source }, { source, ddl: "/* job */ truncate table items" }]) {
    const input = lines(insert({ n: 1 }), truncate, insert({ n: 2 }));
    const { records, error } = await readAnyCut(input, new Debezium(Item), { setAside: true });
    assertEquals([records.length, error?.code, error?.line], [1, "unsupported", 2]);
    const emitted = await readAnyCut(input, new Debezium(Item, { emitTruncates: true }));
    assertEquals(
      emitted.records.map((change) => change.kind === "TRUNCATE" ? change.source.table : change.value.n),
      [1, "items", 2],
    );
    assertEquals((await readAnyCut(input, new Debezium(Item, { table: "other" }))).error, undefined);
  }
});

Deno.test("Debezium: a bad message gives none of its changes, and says where it is bad", async () => {
  const input = lines(
    { op: "u", before: { n: 1 }, after: { n: 1.5 } },
    { payload: insert({}) },
    { n: 1 },
    { op: "x" },
    {},
  ) + '\n{"op":"c","after":{"n":1}}}\n{"op":"c","after":{"n":';
  const { records, rejected, error } = await readAnyCut(input, new Debezium(Item), { setAside: true });
  assertEquals(records, []);
  assertEquals(rejected.map((each) => each.path ?? each.code), [
    "$.after.n",
    "$.payload.after.n",
    "$.op",
    "$.op",
    "$.op",
    "malformed",
  ]);
  assertEquals(error?.code, "truncated");
});

Deno.test("Debezium: a Standard Schema checks each row, and may wait", async () => {
  const Row = z.object({ n: z.number().refine((n) => Promise.resolve(n > 0), "too small") });
  const input = lines({ op: "u", before: { n: 1 }, after: { n: 0 } }, {
    op: "u",
    before: { n: 1 },
    after: { n: 2, x: 1 },
  });
  const { records, rejected } = await readAnyCut(input, new Debezium(Row), { setAside: true });
  assertEquals([records.map((change) => change.value), rejected.map((each) => each.path)], [[{ n: 1 }, {
    n: 2,
  }], ["$.n"]]);
});

Deno.test("Debezium: an array of events over HTTP, up to the end of the stream", async () => {
  const schema = new Debezium(Item, { isEndOfStream: (change) => change.value.n === 2 });
  const changes = await Array.fromAsync(decode(Response.json([1, 2, 3].map((n) => insert({ n }))), schema));
  assertEquals(changes.map((change) => change.value), [{ n: 1 }]);
  assertEquals(schema.getProducedType()["~standard"].validate(changes[0]), { value: changes[0] });
  assertThrows(() => new Debezium(Types.TUPLE(Types.INT)), TypeError, "named fields");
});

Deno.test("Debezium: the mark of an unchanged value is known in arrays, hstores and hex", () => {
  const mark = "__debezium_unavailable_value";
  const codes = [...bytes(mark)];
  const hstore = JSON.stringify({ [mark]: mark });
  const { LIST, STRING } = Types;
  refuses("unchanged value", LIST(Types.INT), JSON.stringify(codes));
  refuses("unchanged value", LIST(Types.LONG), JSON.stringify(codes, null, 2));
  refuses("unchanged value", LIST(Types.DOUBLE), `[${codes.join(".0,")}.0]`);
  refuses("unchanged value", LIST(STRING), '["b68a35a7-17ad-35b3-af2a-ae46edb4545a"]');
  refuses("unchanged value", LIST(Types.BYTES), `[ "${btoa(mark)}" ]`);
  refuses("unchanged value", Types.MAP(STRING, STRING), hstore);
  refuses("unchanged value", STRING, JSON.stringify(hstore));
  refuses("unchanged value", STRING, `"${bytes(mark).toHex()}"`);
  assertEquals(column(LIST(Types.INT), JSON.stringify([...codes, 1])), [...codes, 1]);
  assertEquals(column(STRING, `" ${mark}"`), ` ${mark}`);
});

Deno.test("Debezium: the Z of the isostring mode is no zone", () => {
  const stamp = '"2026-01-13T04:05:06Z"';
  assertEquals(String(column(Types.LOCAL_DATE, '"2026-01-13Z"')), "2026-01-13");
  assertEquals(String(column(Types.LOCAL_TIME, '"04:05:06Z"', time("IsoTime"))), "04:05:06");
  assertEquals(String(column(Types.LOCAL_DATE_TIME, stamp, time("IsoTimestamp"))), "2026-01-13T04:05:06");
  refuses("zone would be lost", Types.LOCAL_DATE_TIME, stamp, time("ZonedTimestamp"));
  asksFor("zone would be lost", Types.LOCAL_DATE_TIME, stamp);
  assertEquals(column(Types.DATE, '"2026-01-13Z"'), new Date("2026-01-13"));
  assertEquals(column(Types.GENERIC, '"2026-01-13Z"', time("IsoDate")), "2026-01-13");
  assertEquals(column(Types.STRING, stamp, time("IsoTimestamp")), "2026-01-13T04:05:06");
  assertEquals(column(Types.STRING, stamp, time("ZonedTimestamp")), "2026-01-13T04:05:06Z");
});

Deno.test("Debezium: with no wrapper, the isostring mode is asked for", () => {
  const stamp = '"2026-01-13T04:05:06Z"';
  const iso = { times: "isostring" } as const;
  asksFor("times option", Types.LOCAL_TIME, '"04:05:06Z"');
  assertEquals(String(column(Types.LOCAL_TIME, '"04:05:06Z"', undefined, iso)), "04:05:06");
  assertEquals(String(column(Types.LOCAL_DATE_TIME, stamp, undefined, iso)), "2026-01-13T04:05:06");
  assertEquals(String(column(Types.INSTANT, stamp, undefined, iso)), "2026-01-13T04:05:06Z");
  refuses("zone would be lost", Types.LOCAL_DATE_TIME, stamp, time("ZonedTimestamp"), iso);
});

Deno.test("Debezium: EPOCH reads a timestamp that comes as text", () => {
  for (const field of [undefined, time("IsoTimestamp"), time("ZonedTimestamp")]) {
    assertEquals(String(column(Types.EPOCH("ms"), '"2026-01-13T04:05:06Z"', field)), "2026-01-13T04:05:06Z");
  }
  assertEquals(String(column(Types.EPOCH("ms"), '"1700000000000"')), "2023-11-14T22:13:20Z");
});

Deno.test("Debezium: a truncate is found behind any comments", () => {
  const schema = new Debezium(Item, { emitTruncates: true });
  const kindOf = (ddl: string) => schema.deserialize(bytes(lines({ source, ddl })))?.kind;
  for (const ddl of ["/* a */ /* b */ TRUNCATE items", "-- a\n# b\ntruncate items", "TRUNCATE`items`"]) {
    assertEquals(kindOf(ddl), "TRUNCATE", ddl);
  }
  assertEquals(kindOf("-- truncate items\nDROP INDEX i ON items"), undefined);
});

Deno.test("Debezium: PostgreSQL's infinities are text, and never a time", () => {
  const pairs = [
    ["NanoTimestamp", "9223372036854775807", "-9223372036854775808"],
    ["MicroTimestamp", "9223372036854775807", "-9223372036854775808"],
    ["MicroTimestamp", "9223372036825200000", "-9223372036832400000"],
    ["Timestamp", "9223372036825200", "-9223372036832400"],
    ["Timestamp", "9223372036825200000", "-9223372036832400000"],
    ["Date", "-2147472692", "-2147472691"],
    ["Date", "2146033979", "-625821272"],
    ["Date", "-622191234", "-625821272"],
    ["IsoDate", '"-5877611-06-21Z"', '"-5877611-06-22Z"'],
    ["IsoTimestamp", '"+294247-01-10T04:00:25.2Z"', '"-290308-12-21T19:59:27.6Z"'],
    ["ZonedTimestamp", '"infinity"', '"-infinity"'],
  ];
  for (const [name, ...sent] of pairs) {
    ["infinity", "-infinity"].forEach((text, i) => {
      const OrInfinite = Types.ANY_OF(Types.INSTANT, Types.ENUM(["infinity", "-infinity"]));
      for (const type of [Types.STRING, Types.GENERIC, OrInfinite]) {
        assertEquals(column(type, sent[i], time(name)), text);
      }
      for (const type of [Types.INSTANT, Types.LOCAL_DATE_TIME, Types.EPOCH("ns")]) {
        refuses("infinity", type, sent[i], time(name));
      }
    });
  }
  refuses("infinity", Types.EPOCH("ns"), "9223372036854775807");
  refuses("infinity", Types.INSTANT, "-9223372036854775808", undefined, { timeUnit: "ns" });
  // In microseconds, this count is an ordinary time.
  assertEquals(column(Types.STRING, "9223372036825200", time("MicroTimestamp")), "2262-04-11T23:47:16.8252");
});

Deno.test("debezium-numeric-nan: the connector's spellings of special numerics", () => {
  const special = { NAN: NaN, POSITIVE_INFINITY: Infinity, NEGATIVE_INFINITY: -Infinity };
  for (const [text, value] of Object.entries(special)) {
    assertEquals(column(Types.DOUBLE, `"${text}"`), value);
    assertEquals(column(Types.DOUBLE, `"${text}"`, undefined, { decimals: "string" }), value);
    assertEquals(column(Types.FLOAT, `"${text}"`, { type: "string" }), value);
    refuses("DECIMAL", Types.DECIMAL(9, 2), `"${text}"`);
  }
});

Deno.test("Debezium: text is not taken for base64 unasked", () => {
  const beef = Uint8Array.of(0xde, 0xad, 0xbe, 0xef);
  const [string, binary] = [{ type: "string" }, { type: "bytes" }];
  asksFor("binary option", Types.BYTES, '"deadbeef"', string);
  asksFor("binary option", Types.BYTES, '"3q2+7w=="', string);
  asksFor("binary option", Types.BYTES, '"deadbeef"');
  for (const field of [string, undefined]) {
    assertEquals(column(Types.BYTES, '"deadbeef"', field, { binary: "hex" }), beef);
    assertEquals(column(Types.BYTES, '"3q2-7w=="', field, { binary: "base64" }), beef);
    assertEquals(column(Types.HEX, '"deadbeef"', field), beef);
  }
  for (const type of [Types.BYTES, Types.HEX]) {
    assertEquals(column(type, '"deadbeef"', binary, { binary: "hex" }), Uint8Array.fromBase64("deadbeef"));
  }
  refuses("got bytes", Types.INT, '"1234"', binary);
});

Deno.test("Debezium: the mark of an unchanged value, among decimals and in the connector's own words", () => {
  const codes = [...bytes("__debezium_unavailable_value")];
  const base64 = (number: number) => Uint8Array.of(number >> 8, number).toBase64();
  const Decimals = Types.LIST(Types.DECIMAL(9, 2));
  const spellings = [
    codes.map((code) => base64(code * 100)),
    codes.map((code) => `${code}.00`),
    codes.map((code) => ({ scale: 0, value: base64(code) })),
    codes.map((code) => ({ value: base64(code), scale: 0 })),
  ];
  for (const sent of spellings) refuses("unchanged value", Decimals, JSON.stringify(sent));
  assertEquals(column(Decimals, JSON.stringify(spellings[1].slice(0, 2))), ["95.00", "95.00"]);
  refuses("unchanged value", Types.STRING, '"not sent"', undefined, { unavailableValue: "not sent" });
  refuses("unchanged value", Types.LIST(Types.STRING), '[ "not sent" ]', undefined, {
    unavailableValue: "not sent",
  });
});

Deno.test("Debezium: a change carries its envelope's time and transaction", async () => {
  const transaction = { id: "571:53195832", total_order: 2, data_collection_order: 1 };
  const input = lines(
    { op: "u", before: { n: 1 }, after: { n: 2 }, source, ts_ms: 1700000000123, transaction },
    { op: "t", source, ts_ms: 5, transaction: null },
  );
  const schema = new Debezium(Item, { emitTruncates: true });
  const { records } = await readAnyCut(input, schema);
  assertEquals(records, [
    { kind: "UPDATE_BEFORE", value: { n: 1 }, source, timestamp: 1700000000123, transaction },
    { kind: "UPDATE_AFTER", value: { n: 2 }, source, timestamp: 1700000000123, transaction },
    { kind: "TRUNCATE", value: null, source, timestamp: 5 },
  ]);
  assertEquals(schema.getProducedType()["~standard"].validate(records[0]), { value: records[0] });
});

Deno.test("Debezium: what gives nothing is counted, and a layout that is not read stops the stream", async () => {
  const changes = decode(
    new Response(lines(null, { ts_ms: 1 }, { op: "m", source }, insert({ n: 1 }))),
    new Debezium(Item),
  );
  await Array.fromAsync(changes);
  assertEquals([changes.stats.records, changes.stats.skipped], [1, 3]);
  const others = [{ op: "c", after: '{"n":1}', source: { connector: "mongodb" } }, {
    specversion: "1.0",
    data: {},
  }];
  for (const other of others) {
    assertEquals(
      (await readAnyCut(lines(other), new Debezium(Item), { setAside: true })).error?.code,
      "unsupported",
    );
  }
});
