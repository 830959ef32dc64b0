import { decompress } from "@stablelib/snappy";
import { assertEquals } from "@std/assert";
import avsc from "avsc";
import { Buffer } from "node:buffer";
import { crc32, zstdDecompress } from "node:zlib";
import { SerializationStream, Types } from "../../mod.ts";
import { AvroFileSerializationSchema } from "../../adapters/avro/mod.ts";

/** avsc has `null` and `deflate`, and takes the others as functions. */
const codecs = {
  ...avsc.streams.BlockDecoder.defaultCodecs(),
  zstandard: zstdDecompress,
  snappy(block: Buffer, done: (error: null, data: Buffer) => void) {
    const data = Buffer.from(decompress(block.subarray(0, -4)));
    assertEquals(block.readUInt32BE(block.length - 4), crc32(data));
    done(null, data);
  },
};

Deno.test("avsc reads our containers, in each codec", async () => {
  const Visit = Types.POJO({
    id: Types.SAFE_LONG,
    page: Types.NULLABLE(Types.STRING),
    at: Types.DATE,
    tags: Types.LIST(Types.ENUM(["new", "paid"])),
  });
  const visits = Array.from({ length: 9000 }, (_, i) => ({
    id: 2 ** 40 + i,
    page: i % 7 ? `/é/${i}` : null,
    at: new Date(i * 1000),
    tags: i % 2 ? ["paid" as const] : [],
  }));
  for (const codec of ["null", "deflate", "snappy", "zstandard"] as const) {
    const writer = new SerializationStream(new AvroFileSerializationSchema(Visit, { codec }));
    const file = await new Response(ReadableStream.from(visits).pipeThrough(writer)).arrayBuffer();
    const decoder = new avsc.streams.BlockDecoder({ codecs });
    decoder.end(Buffer.from(file));
    const records = await Array.fromAsync(decoder, (visit: object) => ({ ...visit }));
    assertEquals(records, visits.map((visit) => ({ ...visit, at: +visit.at })), codec);
  }
});
