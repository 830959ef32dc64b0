import { encode } from "@msgpack/msgpack";
import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { z } from "zod";
import {
  decode,
  DeserializationError,
  Framing,
  Row,
  Tuple2,
  type TypeInformation,
  Types,
} from "@decant/streams";
import {
  MessagePackDeserializationSchema as MessagePack,
  MessagePackSerializationSchema,
  readEventTime,
} from "@decant/streams/msgpack";
import { concat, drain, hex, readAnyCut, source } from "../../support/streams.ts";

const Item = Types.POJO({ n: Types.INT });
const untyped = new MessagePack(Types.GENERIC);
const valueOf = (type: TypeInformation, digits: string) => new MessagePack(type).deserialize(hex(digits));
const errorOf = (type: TypeInformation, digits: string) =>
  assertThrows(() => valueOf(type, digits), DeserializationError);
const fluentEntry = (n: string) =>
  hex(`dd00000002 dd00000002 d7006b49d20000000005 df00000000 df00000001a16e${n}`);

Deno.test("MessagePack: Fluent Bit's entries come back to back, with their times to the nanosecond", async () => {
  const input = concat(fluentEntry("01"), fluentEntry("02"));
  const time = new Temporal.Instant(1_800_000_000_000_000_005n);
  const Entry = Types.TUPLE(Types.TUPLE(Types.INSTANT, Types.GENERIC), Item);
  const typed = await readAnyCut(input, new MessagePack(Entry));
  assertEquals(typed.records, [1, 2].map((n) => new Tuple2(new Tuple2(time, {} as unknown), { n })));
  assertEquals(typed.contexts, [{ index: 0, offset: 0 }, { index: 1, offset: 33 }]);
  const withReader = await readAnyCut(
    input,
    new MessagePack(Types.GENERIC, { extensions: { 0: readEventTime } }),
  );
  assertEquals(withReader.records, [1, 2].map((n) => [[time, {}], { n }]));
  assertEquals(valueOf(Types.GENERIC, "d4 00 07"), { type: 0, data: Uint8Array.of(7) });
});

Deno.test("MessagePack: a record is delivered on its last byte, and the end cancels the source", async () => {
  const input = source([encode({ n: 1 }), encode({ n: -1 })], "stay open");
  const schema = new MessagePack(Item, { isEndOfStream: (item) => item.n < 0 });
  assertEquals([await drain(decode(input.stream, schema)), input.cancelled], [{ records: [{ n: 1 }] }, true]);
});

Deno.test("MessagePack: numbers are exact or refused", () => {
  assertEquals(valueOf(Types.LONG, "cf 0020000000000001"), 9007199254740993n);
  assertEquals(valueOf(Types.LONG, "cb 43d0000000000001"), 4611686018427388928n);
  assertEquals(valueOf(Types.GENERIC, "92 cf ffffffffffffffff d3 0000000000000001"), [2n ** 64n - 1n, 1]);
  assertEquals([valueOf(Types.INT, "d3 ffffffff80000000"), valueOf(Types.BIG_DEC, "a4 312e3130")], [
    -(2 ** 31),
    "1.10",
  ]);
  assertEquals(String(valueOf(Types.EPOCH("s"), "cb 41d954fc40080000")), "2023-11-14T22:13:20.125Z");
  const refused: [TypeInformation, string][] = [
    [Types.LONG, "cf ffffffffffffffff"],
    [Types.SAFE_LONG, "cf 0020000000000001"],
    [Types.INT, "ce 80000000"],
    [Types.INT, "ca 3fc00000"],
    [Types.INT, "a1 31"],
    [Types.INT, "c0"],
    [Types.FLOAT, "cb 7fe0000000000000"],
    [Types.INSTANT, "01"],
    [Types.DATE, "d7 ff 00000004 00000001"],
    [Types.INSTANT, "c7 0c ff 00000000 7fffffffffffffff"],
  ];
  for (const [type, digits] of refused) assertEquals(errorOf(type, digits).code, "invalid", digits);
  assertEquals(errorOf(Types.GENERIC, "d7 ff fffffffc 00000000").code, "malformed");
});

Deno.test("MessagePack: text is never altered", () => {
  for (const digits of ["a1 ff", "a2 c0 80", "a3 ed a0 80", "81 a1 ff 01", `d9 ff ${"61".repeat(254)} c3`]) {
    assertStringIncludes(errorOf(Types.GENERIC, digits).message, "UTF-8");
  }
  const long = `\ufeff${"x".repeat(300)}`;
  assertEquals(untyped.deserialize(encode({ [long]: long })), { [long]: long });
  assertEquals([valueOf(Types.BYTES, "a1 ff"), valueOf(Types.STRING, "c4 01 61")], [Uint8Array.of(255), "a"]);
});

Deno.test("MessagePack: keys keep their kind", () => {
  assertEquals(valueOf(Types.GENERIC, "82 01 02 a131 03"), new Map<unknown, number>([[1, 2], ["1", 3]]));
  assertEquals(valueOf(Types.MAP(Types.LONG, Types.INT), "82 01 02 a132 03"), new Map([[1n, 2], [2n, 3]]));
  const object = JSON.parse('{"__proto__":{"n":1}}');
  assertEquals(untyped.deserialize(encode(object)), object);
  assertEquals(errorOf(Types.POJO({ toString: Types.INT }), "80").path, "$.toString");
});

Deno.test("MessagePack: a value that does not fit costs itself alone", async () => {
  const input = concat(
    ...[{ items: [{ n: 1 }, { n: "x" }] }, {}, { items: [], more: 1 }].map((each) => encode(each)),
  );
  for (
    const type of [
      Types.POJO({ items: Types.LIST(Item) }),
      z.object({ items: z.array(z.object({ n: z.number() })) }),
    ]
  ) {
    const { records, rejected } = await readAnyCut(input, new MessagePack(type), { setAside: true });
    assertEquals([records, rejected.map((error) => error.path)], [[{ items: [] }], [
      "$.items[1].n",
      "$.items",
    ]]);
  }
});

Deno.test("MessagePack: a cut value is truncated, and a byte that begins none loses the framing", async () => {
  const entry = fluentEntry("01");
  for (let length = 1; length < entry.length; length++) {
    const { records, error } = await readAnyCut(concat(entry, entry.subarray(0, length)), untyped, {
      setAside: true,
    });
    assertEquals([records.length, error?.code, error?.offset], [1, "truncated", entry.length]);
  }
  const { records, error } = await readAnyCut(hex("01 92 01 c1 02"), untyped, { setAside: true });
  assertEquals([records, error?.code, error?.offset], [[1], "malformed", 1]);
  assertEquals(
    (await readAnyCut(hex("92 01"), untyped, { framing: Framing.whole() })).error?.code,
    "truncated",
  );
  assertStringIncludes(errorOf(Types.GENERIC, "01 02").message, "more bytes");
});

Deno.test("MessagePack: a large value is passed over, and a claim is refused before its bytes come", async () => {
  const large = [encode("x".repeat(100)), encode(Array(10).fill({ text: "abcdef" }))];
  const input = concat(hex("01"), large[0], encode("y".repeat(18)), large[1], hex("02"));
  const { records, rejected } = await readAnyCut(input, untyped, { setAside: true, maxMessageBytes: 19 });
  assertEquals([records, rejected.map((error) => error.code)], [[1, "y".repeat(18), 2], [
    "too_large",
    "too_large",
  ]]);
  const cut = await readAnyCut(large[1].subarray(0, -1), untyped, { setAside: true, maxMessageBytes: 19 });
  assertEquals(cut.error?.code, "truncated");

  for (const claim of ["dd ffffffff", "df 7fffffff", "db ffffffff", "c6 ffffffff", "c9 ffffffff"]) {
    const { error } = await drain(decode(source([hex(claim)], "stay open").stream, untyped));
    assertEquals([error?.code, errorOf(Types.GENERIC, claim).code], ["too_large", "malformed"]);
  }
});

Deno.test("MessagePack: nesting stops at 1,000 levels, and the stream goes on", async () => {
  const Tree: TypeInformation = Types.LIST(Types.NULLABLE(Types.LAZY(() => Tree)));
  const nested = (levels: number) => hex(`${"91".repeat(levels - 1)}90`);
  for (const type of [Types.GENERIC, Tree]) {
    const { records, error } = await drain(
      decode([nested(1001), nested(1e5), nested(1000)], new MessagePack(type), { onError: "skip" }),
    );
    assertEquals([records.length, error], [1, undefined]);
  }
  assertEquals(errorOf(Types.GENERIC, `${"81a161".repeat(1000)}80`).code, "too_large");
  assertEquals(Object.keys(valueOf(Types.GENERIC, `${"81a161".repeat(999)}80`)!), ["a"]);
});

Deno.test("MessagePack: every kind of type is read back as it was written", async () => {
  const Everything = Types.POJO({
    longs: Types.PRIMITIVE_ARRAY(Types.LONG),
    safe: Types.SAFE_LONG,
    huge: Types.BIG_INT,
    price: Types.DECIMAL(5, 2),
    floats: Types.LIST(Types.FLOAT),
    data: Types.BYTES,
    date: Types.DATE,
    instant: Types.INSTANT,
    day: Types.LOCAL_DATE,
    byId: Types.MAP(Types.INT, Types.NULLABLE(Types.BOOLEAN)),
    byName: Types.MAP(Types.STRING, Types.SET(Types.ENUM(["a", "b"]))),
    row: Types.ROW(Types.CHAR, Types.VOID),
    either: Types.EITHER(Types.INT, Types.STRING),
    shape: Types.UNION("is", { item: Item }),
    absent: Types.OPTIONAL(Types.INT),
  });
  const record = {
    longs: BigInt64Array.of(1n, -(2n ** 63n)),
    safe: 2 ** 53 - 1,
    huge: 10n ** 30n,
    price: "1.50",
    floats: [0.1, NaN, -Infinity],
    data: Uint8Array.of(0, 255),
    date: new Date(-1),
    instant: new Temporal.Instant(-1n),
    day: Temporal.PlainDate.from("2026-03-04"),
    byId: new Map([[1, null], [2, true]]),
    byName: new Map([["x", new Set(["b"] as const)]]),
    row: Row.of("é", null),
    either: { right: "r" },
    shape: { is: "item" as const, n: 1 },
  };
  const writer = new MessagePackSerializationSchema(Everything);
  const message = writer.serialize(record);
  assertEquals((await readAnyCut(concat(message, message), new MessagePack(Everything))).records, [
    record,
    record,
  ]);
  assertThrows(() => writer.serialize({ ...record, safe: 0.5 }), TypeError, "$.safe");
  assertThrows(() => new MessagePackSerializationSchema(Types.STRING).serialize("\ud800"), TypeError);
});

Deno.test("MessagePack: whatever the library writes is found and read, however it is cut", async () => {
  const values = fc.array(
    fc.jsonValue({ stringUnit: "grapheme" }).map((each) => JSON.parse(JSON.stringify(each))),
  );
  await fc.assert(
    fc.asyncProperty(values, async (sent) => {
      assertEquals((await readAnyCut(concat(...sent.map((each) => encode(each))), untyped)).records, sent);
    }),
    { seed: 1, numRuns: 40 },
  );
});

Deno.test("MessagePack: millions of empty values are refused before they are made", () => {
  const message = concat(hex("dd 003d0900"), new Uint8Array(4_000_000).fill(0xa0));
  assertThrows(() => untyped.deserialize(message), DeserializationError, "maxDecodedBytes");
});

Deno.test("MessagePack: a map keeps the order of keys that look like numbers, both ways", () => {
  const type = Types.MAP(Types.STRING, Types.INT);
  const digits = "83a16201a13202a13103";
  const entries: [string, number][] = [["b", 1], ["2", 2], ["1", 3]];
  assertEquals([...new MessagePack(type).deserialize(hex(digits))!], entries);
  assertEquals(new MessagePackSerializationSchema(type).serialize(new Map(entries)).toHex(), digits);
  assertEquals(valueOf(Types.POJO({ 2: Types.INT }), digits), { 2: 2 });
  assertEquals(valueOf(Types.GENERIC, digits), { b: 1, 2: 2, 1: 3 });
});

Deno.test("MessagePack: untyped bytes are written as bin, in any form", () => {
  const { buffer } = Uint8Array.of(1, 2);
  const written = new MessagePackSerializationSchema(Types.GENERIC).serialize([
    buffer,
    new DataView(buffer, 1),
  ]);
  assertEquals(written, hex("92 c4020102 c40102"));
});

Deno.test("MessagePack: what cannot be written is a TypeError that names the field", () => {
  const cycle: unknown[] = [];
  cycle.push(cycle);
  const refused: [TypeInformation, unknown, string][] = [
    [Types.POJO({ a: Types.LIST(Types.STRING) }), { a: ["", "\ud800"] }, "at $.a[1]"],
    [Types.GENERIC, { a: new Map([["b", 2n ** 64n]]) }, "at $.a.b"],
    [Types.GENERIC, { at: new Date(NaN) }, "at $.at, got an invalid Date"],
    [Types.GENERIC, { cause: new Error("x") }, "at $.cause, got Error"],
    [Types.GENERIC, [/x/], "at $[0], got RegExp"],
    [Types.GENERIC, cycle, "1000 levels"],
  ];
  for (const [type, value, mentions] of refused) {
    assertThrows(() => new MessagePackSerializationSchema(type).serialize(value), TypeError, mentions);
  }
});

Deno.test("MessagePack: 1,000 levels are written, typed or not", () => {
  const Link: TypeInformation = Types.POJO({ a: Types.NULLABLE(Types.LAZY(() => Link)) });
  const chain = Array.from({ length: 1000 }).reduce((a) => ({ a }), null);
  for (const type of [Link, Types.GENERIC]) {
    const writer = new MessagePackSerializationSchema(type);
    assertEquals(writer.serialize(chain).toHex(), `${"81a161".repeat(1000)}c0`);
    assertThrows(() => writer.serialize({ a: chain }), TypeError, "1000 levels");
  }
});
