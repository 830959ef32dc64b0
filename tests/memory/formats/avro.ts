import { AvroDeserializationSchema, AvroFileDeserializationSchema } from "../../../adapters/avro/mod.ts";
import { decode, Framing, type TypeInformation, Types } from "../../../mod.ts";
import { block, header, logical, long, record, sized, SYNC } from "../../portable/avro/building.ts";
import { type Chunk, concat, hex } from "../../support/streams.ts";
import type { Cases } from "../format_limits.ts";
import { copies, endless, MIB } from "../inputs.ts";
import { deflateBomb, zstdBomb } from "./bombs.ts";

const GIB = 2 ** 30;
const Link = record("Link", { next: ["null", "Link"] });
const array = (items: unknown) => ({ type: "array", items });

function datum(schema: object | string, input: Uint8Array, type: TypeInformation = Types.GENERIC) {
  return decode(input, new AvroDeserializationSchema(type, { schema }), { framing: Framing.whole() });
}
const files = new AvroFileDeserializationSchema(Types.GENERIC);
const file = (...parts: Chunk[]) => decode(concat(...parts), files);
const withSchema = (text: Chunk) =>
  file("Obj\x01", long(1), sized("avro.schema"), sized(text), long(0), SYNC);

/** Each record holds the one before it twice, so the last stands for 2^60 nulls. */
function doubling(): object {
  let schema = record("R0", { a: "null" });
  for (let n = 1; n <= 60; n++) schema = record(`R${n}`, { a: schema, b: `R${n - 1}` });
  return schema;
}

export default {
  "nesting": ["1000 levels", () => datum(Link, copies("\x02", 8 * MIB))],
  "nesting in a skipped field": ["1000 levels", () => datum(Link, copies("\x02", 8 * MIB), Types.POJO({}))],
  "nesting in a block": ["1000 levels", () => file(header(Link), block(1, copies("\x02", 8 * MIB)))],
  "nesting in a schema": ["1000 levels", () => withSchema(copies("[", MIB))],
  "a trillion nulls": ["maxDecodedBytes", () => datum(array("null"), concat(long(2 ** 40), long(0)))],
  "nulls in many blocks": ["maxDecodedBytes", () => datum(array("null"), copies(long(1000), MIB))],
  "records that double": ["maxDecodedBytes", () => file(header(doubling()), block(1, hex("")))],
  "a trillion empty records": ["take no bytes", () => file(header("null"), block(2 ** 40, hex("")))],
  "a claimed string": ["claims", () => datum("string", long(GIB)), "truncated"],
  "a claimed array": ["claims", () => datum(array("double"), long(GIB)), "truncated"],
  "a million digits": [
    "4096 digits",
    () => datum(logical("bytes", "decimal", { precision: 9 }), sized(copies("7", MIB))),
  ],
  "a huge scale": [
    "4096 digits",
    () => datum(logical("bytes", "big-decimal"), sized(concat(sized("7"), long(GIB)))),
  ],
  "a large header": ["header is larger", () => file("Obj\x01", long(1), long(GIB))],
  "endless entries in a header": ["entries", () => decode(endless("Obj\x01", "\x02\0\0"), files)],
  "a long name": ["name is longer", () => file(header(record("n".repeat(MIB), {}))), "malformed"],
  "a block of a gigabyte": ["maxMessageBytes", () => file(header("int"), long(1), long(GIB))],
  "the same in deflate": ["maxMessageBytes", () => file(header("int", "deflate"), block(1, deflateBomb()))],
  "the same in zstandard": ["maxMessageBytes", () => file(header("int", "zstandard"), block(1, zstdBomb()))],
  "the same in snappy": [
    "maxMessageBytes",
    () => file(header("int", "snappy"), block(1, hex("8080808004 00000000"))),
  ],
  "many records in a file that is one message": [
    "maxDecodedBytes",
    () => decode(concat(header("null"), block(2 ** 24, hex(""))), files, { framing: Framing.whole() }),
  ],
} satisfies Cases;
