import { assert, assertEquals, assertRejects, assertThrows } from "@std/assert";
import { decode, SerializationStream, Types } from "../../../mod.ts";
import {
  AvroFileDeserializationSchema,
  AvroFileSerializationSchema,
  readAvroHeader,
} from "../../../adapters/avro/mod.ts";
import { bytes, concat, read } from "../../support/streams.ts";

const Order = Types.POJO({ id: Types.LONG, total: Types.DECIMAL(9, 2), note: Types.STRING });
const ORDERS = Array.from({ length: 300 }, (_, i) => ({
  id: 2n ** 60n + BigInt(i),
  total: `${i}.50`,
  note: "é".repeat(i === 150 ? 70_000 : i % 9),
}));

function chunksOf<T>(records: T[], schema: AvroFileSerializationSchema<T>): Promise<Uint8Array[]> {
  return Array.fromAsync(ReadableStream.from(records).pipeThrough(new SerializationStream(schema)));
}

Deno.test("Avro container writer: each codec reads back, whole and in ranges", async () => {
  const reader = new AvroFileDeserializationSchema(Order);
  for (const codec of ["null", "deflate", "snappy", "zstandard"] as const) {
    const chunks = await chunksOf(ORDERS, new AvroFileSerializationSchema(Order, { codec, blockBytes: 500 }));
    assert(chunks.length > 10 && chunks.length < 30 && chunks.every((chunk) => chunk.length > 0));
    const file = concat(...chunks);
    assertEquals(await Array.fromAsync(decode(file, reader)), ORDERS, codec);

    const header = readAvroHeader(file)!;
    assertEquals(header.codec, codec);
    const records = [];
    for (const [start, end] of [[0, 1000], [1000, file.length]]) {
      const framing = reader.framingOfRange({ header, start, end });
      records.push(...await Array.fromAsync(decode(file.subarray(start), reader, { framing })));
    }
    assertEquals(records, ORDERS, codec);
  }
});

Deno.test("Avro container writer: with no record, a file is its header, with a marker of its own", async () => {
  const schema = new AvroFileSerializationSchema(Types.GENERIC, {
    schema: '{"type": "string" /* a note */}',
    metadata: { origin: "shöp", raw: Uint8Array.of(255) },
  });
  const [file, other] = [concat(...await chunksOf([], schema)), concat(...await chunksOf([], schema))];
  const header = readAvroHeader(file)!;
  assertEquals([header.length, JSON.parse(header.schema)], [file.length, { type: "string" }]);
  assertEquals([...header.metadata], [["origin", bytes("shöp")], ["raw", Uint8Array.of(255)]]);
  assert(String(header.sync) !== String(readAvroHeader(other)!.sync));
});

Deno.test("Avro container writer: records that take no bytes fill blocks too", async () => {
  const chunks = await chunksOf(
    Array(10).fill(null),
    new AvroFileSerializationSchema(Types.VOID, { blockBytes: 4 }),
  );
  const { records, contexts } = await read(chunks, new AvroFileDeserializationSchema(Types.VOID));
  assertEquals(records, Array(10).fill(null));
  assertEquals(contexts.map((each) => each.indexInBlock), [0, 1, 2, 3, 0, 1, 2, 3, 0, 1]);
});

Deno.test("Avro container writer: wrong options and records are TypeErrors", async () => {
  const mistakes: [object, string][] = [
    [{ codec: "xz" }, "codec must be one of null, deflate, snappy"],
    [{ blockBytes: 0 }, "blockBytes"],
    [{ metadata: { "avro.codec": "null" } }, "metadata"],
  ];
  for (const [options, message] of mistakes) {
    assertThrows(() => new AvroFileSerializationSchema(Order, options), TypeError, message);
  }
  assertThrows(() => new AvroFileSerializationSchema(Types.GENERIC), TypeError, "Cannot derive");
  const bad = [{ ...ORDERS[0], total: "0.001" }];
  await assertRejects(() => chunksOf(bad, new AvroFileSerializationSchema(Order)), TypeError, "$.total");
});
