// Avro container files of `{ n, text }`, written by hand so that each block holds what a test says.
import { Types } from "@decant/streams";
import { deflateRawSync } from "node:zlib";
import { joinBytes } from "../../../src/bytes/join.ts";
import { bytes, type Chunk, concat, hex } from "../../support/streams.ts";

export const Item = Types.POJO({ n: Types.INT, text: Types.STRING });
export type Item = { n: number; text: string };
export const SYNC = hex("9a 3c 51 e7 0b 44 d2 68 f1 0a 7e c5 23 b9 86 1d");

function long(value: number): Uint8Array {
  const digits = [];
  for (value *= 2; value > 127; value = Math.floor(value / 128)) digits.push(value % 128 | 128);
  return Uint8Array.of(...digits, value);
}

const sized = (chunk: Chunk) => concat(long(bytes(chunk).length), chunk);

export function container(blocks: Item[][], codec: "null" | "deflate" = "null", doc = ""): Uint8Array {
  const fields = [{ name: "n", type: "int" }, { name: "text", type: "string" }];
  const schema = JSON.stringify({ type: "record", name: "Item", doc, fields });
  const header = concat(
    "Obj\x01",
    long(2),
    ...["avro.schema", schema, "avro.codec", codec].map(sized),
    long(0),
  );
  const written = blocks.map((items) => {
    const data = joinBytes(items.flatMap(({ n, text }) => [long(n), sized(text)]));
    return concat(long(items.length), sized(codec === "null" ? data : deflateRawSync(data)), SYNC);
  });
  return joinBytes([header, SYNC, ...written]);
}
