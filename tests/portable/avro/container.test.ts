import { compress } from "@stablelib/snappy";
import { assert, assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import * as zlib from "node:zlib";
import { z } from "zod";
import { AvroFileDeserializationSchema, readAvroHeader } from "../../../adapters/avro/mod.ts";
import {
  decode,
  DeserializationError,
  type ErrorCode,
  Framing,
  type MessageContext,
  Types,
} from "../../../mod.ts";
import { concat, cut, hex, read, readAnyCut, source, text } from "../../support/streams.ts";
import { block, header, items, long, record, sized, SYNC } from "./building.ts";

const { GENERIC, INT, POJO, STRING } = Types;
const numbers = new AvroFileDeserializationSchema(INT);
const anything = new AvroFileDeserializationSchema(GENERIC);
const setAside = { setAside: true };

function snappy(data: Uint8Array): Uint8Array {
  return concat(compress(data), hex(zlib.crc32(data).toString(16).padStart(8, "0")));
}

const CODECS: Record<string, (data: Uint8Array) => Uint8Array> = {
  null: (data) => data,
  deflate: (data) => zlib.deflateRawSync(data),
  snappy,
  zstandard: (data) => zlib.zstdCompressSync(data, { params: { [zlib.constants.ZSTD_c_checksumFlag]: 1 } }),
};

const ints = (values: number[], codec = "null") =>
  block(values.length, CODECS[codec](concat(...values.map(long))));

function assertFault(
  error: DeserializationError | undefined,
  code: ErrorCode,
  mentions: string,
  offset?: number,
): void {
  assertEquals(error?.code, code, error?.message ?? mentions);
  assertStringIncludes(error!.message, mentions);
  if (offset !== undefined) assertEquals(error!.offset, offset);
}

for (const codec of Object.keys(CODECS)) {
  Deno.test(`${codec}: records and positions are the same however the file is cut`, async () => {
    const parts = [header("int", codec), ints([1, 200, 3], codec), ints([], codec), ints([4], codec)];
    const { records, contexts, error } = await readAnyCut(concat(...parts), numbers);
    assertEquals([records, error], [[1, 200, 3, 4], undefined]);
    const [first, last] = [1, 3].map((n) => concat(...parts.slice(0, n)).length);
    assertEquals(contexts.map((c) => [c.index, c.blockOffset, c.indexInBlock]), [
      [0, first, 0],
      [1, first, 1],
      [2, first, 2],
      [3, last, 0],
    ]);
    assertEquals(
      contexts.map((c) => c.offset),
      codec === "null" ? [first + 2, first + 3, first + 5, last + 2] : [first, first, first, last],
    );
  });

  Deno.test(`${codec}: a block past the limit is set aside whole`, async () => {
    const large = block(100_000, CODECS[codec](new Uint8Array(100_000)));
    const file = concat(header("int", codec), ints([1], codec), large, ints([2], codec));
    const { records, rejected } = await read(cut(file, 999), numbers, {
      setAside: true,
      maxMessageBytes: 99_999,
    });
    assertEquals([records, rejected.length], [[1, 2], 1]);
    assertFault(rejected[0], "too_large", "maxMessageBytes (99999)");
    assertEquals((await read([file], numbers, { maxMessageBytes: 100_000 })).records.length, 100_002);
    assertEquals((await read([file], numbers, { maxMessageBytes: Infinity })).error, undefined);
  });
}

Deno.test("a file cut anywhere but between blocks is truncated, after its whole blocks", async () => {
  const parts = [header("int"), ints([1, 2]), ints([3])];
  const file = concat(...parts);
  const [first, second] = [parts[0].length, parts[0].length + parts[1].length];
  for (let length = 0; length < file.length; length++) {
    const { records, error } = await read([file.subarray(0, length)], numbers, setAside);
    assertEquals(records, length < second ? [] : [1, 2]);
    if (length === first || length === second) assertEquals(error, undefined);
    else assertFault(error, "truncated", "container", length < first ? 0 : length < second ? first : second);
  }
});

Deno.test("a bad block is set aside, and the next one is read", async () => {
  const flipped = (bytes: Uint8Array) => bytes.with(-1, bytes.at(-1)! ^ 1);
  // A gibibyte of one byte, in zstd's run-length blocks.
  const zstdBomb = concat(hex("28b52ffd0058"), ...Array(8192).fill(hex("02001000")), hex("03001000"));
  const faults: [codec: string, block: Uint8Array, before: number[], ErrorCode, mentions: string][] = [
    ["snappy", block(1, flipped(snappy(long(5)))), [], "malformed", "checksum"],
    ["snappy", block(1, hex("04 fcfaffffff 00 00000000")), [], "malformed", "damaged"],
    ["snappy", block(1, hex("80808002 00 00000000")), [], "malformed", "claims"],
    ["snappy", block(1, hex("8080808004 00 00000000")), [], "too_large", "inflates"],
    ["snappy", block(1, hex("00")), [], "malformed", "damaged"],
    ["zstandard", block(1, flipped(CODECS.zstandard(long(5)))), [], "malformed", "checksum"],
    ["zstandard", block(1, zstdBomb), [], "too_large", "inflates"],
    ["zstandard", block(1, CODECS.zstandard(long(5)).slice(0, -1)), [], "malformed", "stops short"],
    ["zstandard", block(1, concat(CODECS.zstandard(long(5)), "junk")), [], "malformed", "magic"],
    ["deflate", block(1, hex("ffff")), [], "malformed", "damaged"],
    ["null", block(2n ** 62n, long(5)), [], "malformed", "too few"],
    ["null", block(1, hex("0a0a")), [5], "malformed", "1 bytes follow"],
    ["null", block(3, hex("0a8080")), [5], "malformed", "last 2 of its 3 records"],
  ];
  for (const [codec, bad, before, code, mentions] of faults) {
    const file = concat(header("int", codec), ints([1], codec), bad, ints([2], codec));
    const { records, rejected, error } =
      await (bad.length < 99 ? readAnyCut(file, numbers, setAside) : read([file], numbers, setAside));
    assertEquals([records, rejected.length, error], [[1, ...before, 2], 1, undefined], mentions);
    assertFault(rejected[0], code, mentions);
  }
});

Deno.test("a record that does not fit is set aside alone, with its bytes", async () => {
  const datums = [
    concat(long(1), sized("a")),
    long(0),
    concat(long(1), hex("02ff")),
    concat(long(1), sized("b")),
  ];
  const file = concat(header(["null", "string"], "deflate"), block(4, CODECS.deflate(concat(...datums))));
  const { records, rejected } = await readAnyCut(file, new AvroFileDeserializationSchema(STRING), setAside);
  assertEquals(records, ["a", "b"]);
  assertEquals(rejected.map((e) => [e.code, e.index, e.bytes]), [["invalid", 1, datums[1]], [
    "malformed",
    2,
    datums[2],
  ]]);
});

Deno.test("lost framing ends the stream, whatever onError says", async () => {
  const start = concat(header("int"), ints([1]));
  for (
    const [bad, mentions] of [
      [block(1, long(5), SYNC.with(15, 0)), "sync marker"],
      [hex("0201"), "-1 bytes"],
      [new Uint8Array(12).fill(0xff), "64 bits"],
    ] as const
  ) {
    const { records, error } = await readAnyCut(concat(start, bad, ints([2])), numbers, setAside);
    assertEquals(records, [1]);
    assertFault(error, "malformed", mentions, start.length);
  }
});

Deno.test("a header that cannot be used ends the stream before any record", async () => {
  const headers: [Uint8Array, ErrorCode, string][] = [
    [header("int", "bzip2"), "unsupported", '"bzip2"'],
    [header("int", "xz"), "unsupported", '"xz"'],
    [concat("Obj\0"), "unsupported", "Avro 1.2"],
    [concat('{"a": 1}'), "malformed", "like JSON"],
    [zlib.gzipSync(header("int")), "malformed", "gzip"],
    [concat("Obj\x01", items(), SYNC), "malformed", "avro.schema"],
    [header({ type: "record" }), "malformed", "needs a name"],
    [header("string"), "invalid", "expected INT at $, got Avro string"],
  ];
  for (const [bad, code, mentions] of headers) {
    const { records, rejected, error } = await readAnyCut(concat(bad, ints([1])), numbers, setAside);
    assertEquals([records, rejected], [[], []]);
    assertFault(error, code, mentions, 0);
  }
});

Deno.test("a false size is refused without waiting for its bytes", async () => {
  const claims = [
    concat("Obj\x01", long(2 ** 40)),
    concat("Obj\x01", long(1), sized("key"), long(2 ** 30)),
    concat(header("int"), long(1), long(2 ** 40)),
    concat(header("null"), block(2 ** 40, hex(""))),
  ];
  for (const claim of claims) {
    const sender = source([claim], "stay open");
    const error = await Array.fromAsync(decode(sender.stream, anything)).catch((error) => error);
    assertEquals([error.code, sender.cancelled], ["too_large", true]);
  }
});

Deno.test("a block of a million tiny or empty records is read a batch at a time", async () => {
  const count = 2 ** 20;
  const files = [
    concat(header(record("Empty", {})), block(count, hex(""))),
    concat(header("boolean", "deflate"), block(count, CODECS.deflate(new Uint8Array(count)))),
  ];
  for (const file of files) {
    const stream = decode(file, anything);
    let total = 0;
    for await (const batch of stream.batches()) {
      assert(batch.length <= 4096);
      assertEquals(stream.stats.records, total += batch.length);
    }
    assertEquals(total, count);
  }
});

Deno.test("files joined end to end are read in turn, each by its own header", async () => {
  const first = concat(header(record("R", { n: "int" })), ints([1]));
  const second = concat(
    header(record("R", { s: "string", n: "int" }), "snappy"),
    block(1, snappy(concat(sized("x"), long(2)))),
  );
  const { records } = await readAnyCut(
    concat(first, second),
    new AvroFileDeserializationSchema(POJO({ n: INT })),
  );
  assertEquals(records, [{ n: 1 }, { n: 2 }]);
});

Deno.test("one schema reads different files at the same time", async () => {
  const files = [concat(header("int"), ints([1]), ints([2])), concat(header("string"), block(1, sized("a")))];
  const results = await Promise.all(files.map((file) => read(cut(file, 1), anything)));
  assertEquals(results.map((result) => result.records), [[1, 2], ["a"]]);
});

Deno.test("a reader's schema and a subclass's deserialize are honoured", async () => {
  const readerSchema = record("R", { count: { field: { type: "int", aliases: ["n"] } } });
  class Doubling extends AvroFileDeserializationSchema<{ count: number }> {
    override deserialize(message: Uint8Array, context?: MessageContext) {
      return { count: super.deserialize(message, context)!.count * 2 };
    }
  }
  const file = concat(header(record("R", { n: "int" })), ints([1, 2]));
  assertEquals((await read([file], new Doubling(POJO({ count: INT }), { readerSchema }))).records, [{
    count: 2,
  }, { count: 4 }]);
});

Deno.test("under another framing, each message is a whole container", async () => {
  const file = concat(header("int", "deflate"), ints([1, 2], "deflate"));
  const flood = concat(header("int", "deflate"), block(2 ** 12, CODECS.deflate(new Uint8Array(2 ** 12))));
  const options = { framing: Framing.messages(), setAside: true, maxDecodedBytes: 2 ** 16 };
  const { records, rejected } = await read([file, file.subarray(0, -1), flood, file], numbers, options);
  assertEquals([records, rejected.map((error) => error.code)], [[1, 2, 1, 2], ["malformed", "too_large"]]);
  const waiting = new AvroFileDeserializationSchema(z.number().transform((n) => Promise.resolve(-n)));
  assertEquals((await read([file], waiting, options)).records, [-1, -2]);
});

Deno.test("readAvroHeader gives the header once its last byte is there", () => {
  const bytes = header("int", "snappy", { owner: "ann" });
  for (let length = 0; length < bytes.length; length++) {
    assertEquals(readAvroHeader(bytes.subarray(0, length)), undefined);
  }
  const { metadata, ...rest } = structuredClone(readAvroHeader(concat(bytes, ints([1])))!);
  assertEquals(rest, { schema: '"int"', codec: "snappy", sync: SYNC, length: bytes.length });
  assertEquals([...metadata].map(([key, value]) => [key, text(value)]), [["owner", "ann"]]);
  assertThrows(() => readAvroHeader(concat("text")), DeserializationError, "Obj");
});

Deno.test("ranges of any size give each record once, at its place in the whole file", async () => {
  const file = concat(
    header("int", "null", { decoy: SYNC }),
    ints([1, 2]),
    ints([]),
    ints([3]),
    ints([4, 5]),
  );
  const parsed = readAvroHeader(file)!;
  const places = ({ records, contexts }: Awaited<ReturnType<typeof read>>) =>
    records.map((value, i) => [value, contexts[i].offset, contexts[i].blockOffset, contexts[i].indexInBlock]);
  const expected = places(await read([file], numbers));
  assertEquals(expected.length, 5);
  for (const size of [1, 2, 7, 16, 17, 40, file.length]) {
    const found = [];
    for (let start = 0; start < file.length; start += size) {
      const framing = numbers.framingOfRange({ header: parsed, start, end: start + size });
      const result = await read(cut(file.subarray(start), 5), numbers, { framing });
      assertEquals(result.error, undefined);
      found.push(...places(result));
    }
    assertEquals(found, expected, `ranges of ${size}`);
  }
});

Deno.test("a range stops its source after its last block, and is truncated if that is cut", async () => {
  const file = concat(header("int"), ints([1]));
  const range = { header: readAvroHeader(file)!, start: 0, end: header("int").length };
  const framing = numbers.framingOfRange(range);
  const sender = source([file], "stay open");
  assertEquals([await Array.fromAsync(decode(sender.stream, numbers, { framing })), sender.cancelled], [
    [1],
    true,
  ]);
  assertFault(
    (await read([file.subarray(0, -1)], numbers, { framing })).error,
    "truncated",
    "block",
    range.end,
  );
  assertThrows(() => numbers.framingOfRange({ ...range, start: -1 }), TypeError);
});

Deno.test("a schema that nests by reference meets the limit, and not the end of the stack", async () => {
  const chain = Array.from({ length: 2000 }, (_, i) => record(`R${i}`, { a: i ? `R${i - 1}` : "int" }));
  const file = header(record("Top", { definitions: chain, deepest: "R1999" }));
  const { error } = await read([file], new AvroFileDeserializationSchema(POJO({ deepest: GENERIC })));
  assertFault(error, "too_large", "1000 levels");
});

Deno.test("a zstandard block may hold several frames, which share one limit", async () => {
  const notes = hex("5e2a4d18 02000000 ffff");
  const runOfThree = hex("28b52ffd 0058 1b0000 02");
  const empty = new Uint8Array();
  // The record 200 lies across two frames.
  const [first, none, last] = [hex("0a90"), empty, hex("03")].map(CODECS.zstandard);
  const file = concat(
    header("int", "zstandard"),
    block(5, concat(notes, first, none, last, notes, runOfThree)),
  );
  const whole = await readAnyCut(file, numbers);
  assertEquals([whole.records, whole.error], [[5, 200, 1, 1, 1], undefined]);

  const hundred = CODECS.zstandard(new Uint8Array(100));
  const three = concat(header("int", "zstandard"), block(300, concat(hundred, hundred, hundred)));
  assertEquals((await read([three], numbers, { maxMessageBytes: 300 })).records.length, 300);
  for (const maxMessageBytes of [200, 299]) {
    assertFault((await read([three], numbers, { maxMessageBytes })).error, "too_large", "inflates");
  }
});

Deno.test("a deflate block may end in part of zlib's checksum, as Python's avro 1.11 writes it", async () => {
  const { records, error } = await read([
    concat(header("int", "deflate"), block(3, hex("6362610300 001700"))),
  ], numbers);
  assertEquals([records, error], [[1, 2, 3], undefined]);
});
