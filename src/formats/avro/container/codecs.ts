// A namespace import, since a runtime without zstd must still read the other codecs.
import * as zlib from "node:zlib";
import { compress, decompress, decompressedLength } from "@stablelib/snappy";
import { DeserializationError, messageOf } from "../../../errors.ts";
import { ByteBuffer } from "../../../bytes/byte_buffer.ts";
import { joinBytes } from "../../../bytes/join.ts";
import { show } from "../../../types/mismatch.ts";
import { malformed } from "../datum_input.ts";
import { zstdFrames } from "./zstd_frames.ts";

/** Throws a `too_large` error, without the memory, rather than return more than `limit` bytes. */
export type Inflate = (block: Uint8Array, limit: number) => Uint8Array;

export type Compress = (block: Uint8Array) => Uint8Array;

/** The name of a container's compression. */
export type AvroCodec = "null" | "deflate" | "snappy" | "zstandard";

/** The most that workerd's zlib takes as a limit. */
const MAX_OUTPUT_BYTES = 128 << 20;
/** Snappy's densest element is three bytes that stand for 64. */
const MAX_SNAPPY_RATIO = 22;
const CHECKSUM_BYTES = 4;

/** Returns `undefined` for the null codec, and throws an `unsupported` error for one that is not here. */
export function inflaterOf(codec: string): Inflate | undefined {
  if (codec === "null") return;
  const inflate = codecs().get(codec);
  if (!inflate) {
    const advice = `write the file with one of null, ${[...codecs().keys()].join(", ")}`;
    throw new DeserializationError(
      "unsupported",
      `the Avro codec ${show(codec)} is not supported: ${advice}`,
    );
  }
  return (block, given) => {
    const limit = Math.min(Math.ceil(given), MAX_OUTPUT_BYTES);
    try {
      return inflate(block, limit);
    } catch (cause) {
      if (cause instanceof DeserializationError) throw cause;
      if ((cause as { code?: string }).code === "ERR_BUFFER_TOO_LARGE") throw inflatesPast(limit);
      throw new DeserializationError("malformed", `its ${codec} data is damaged: ${messageOf(cause)}`, {
        cause,
      });
    }
  };
}

/** Throws a TypeError for a codec that is not here. */
export function compressorOf(codec: AvroCodec): Compress {
  if (codec !== "null" && !codecs().has(codec)) {
    throw new TypeError(`codec must be one of null, ${[...codecs().keys()].join(", ")}`);
  }
  switch (codec) {
    case "null":
      return (block) => block;
    case "deflate":
      return (block) => zlib.deflateRawSync(block);
    case "zstandard":
      return (block) => zlib.zstdCompressSync(block);
    case "snappy":
      return (block) => {
        const checksum = new Uint8Array(CHECKSUM_BYTES);
        new DataView(checksum.buffer).setUint32(0, zlib.crc32(block));
        return joinBytes([compress(block), checksum]);
      };
  }
}

function codecs(): Map<string, Inflate> {
  const all = new Map<string, Inflate>([
    ["deflate", (block, maxOutputLength) => zlib.inflateRawSync(block, { maxOutputLength })],
    ["snappy", inflateSnappy],
  ]);
  if ("zstdDecompressSync" in zlib) all.set("zstandard", inflateZstd);
  return all;
}

function inflateZstd(block: Uint8Array, limit: number): Uint8Array {
  const joined = new ByteBuffer();
  for (const frame of zstdFrames(block)) {
    const inflated = zlib.zstdDecompressSync(frame, { maxOutputLength: Math.max(1, limit - joined.length) });
    if (frame.length === block.length) return inflated;
    joined.append(inflated);
    if (joined.length > limit) throw inflatesPast(limit);
  }
  return joined.bytes.subarray(joined.start, joined.end);
}

function inflateSnappy(block: Uint8Array, limit: number): Uint8Array {
  const data = block.subarray(0, -CHECKSUM_BYTES);
  const length = decompressedLength(data);
  if (length > limit) throw inflatesPast(limit);
  if (length > data.length * MAX_SNAPPY_RATIO) {
    throw malformed("its snappy data claims more than it can hold");
  }
  const inflated = decompress(data);
  const checksum = new DataView(block.buffer, block.byteOffset + data.length).getUint32(0);
  if (zlib.crc32(inflated) !== checksum) throw malformed("its CRC-32 checksum does not match");
  return inflated;
}

function inflatesPast(limit: number): DeserializationError {
  const name = limit === MAX_OUTPUT_BYTES ? "the most that a block can hold" : "maxMessageBytes";
  return new DeserializationError("too_large", `it inflates past ${name} (${limit})`);
}
