// Seeded types, each with the value that takes the most memory for its bytes: empty, or holding one of everything.
import { type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import {
  DescriptorProtoSchema,
  FileDescriptorProtoSchema,
  ListValueSchema,
  TypeSchema,
} from "@bufbuild/protobuf/wkt";
import * as fc from "fast-check";
import { Row, Tuple2, type TypeInformation, Types } from "../../../mod.ts";
import { ProtobufDeserializationSchema } from "../../../adapters/protobuf/mod.ts";
import { copies } from "../inputs.ts";
import { type List, LISTS } from "./lists.ts";

type Sample = [type: TypeInformation, value: unknown];
type Pick = <T>(...choices: T[]) => T;

const SCALARS: Sample[] = [
  [Types.STRING, ""],
  [Types.STRING, "ab"],
  [Types.STRING, "a€"],
  [Types.STRING, "more than a dozen"],
  [Types.BOOLEAN, true],
  [Types.INT, 0],
  [Types.DOUBLE, 0.5],
  [Types.LONG, 1n],
  [Types.BIG_INT, 1n << 70n],
  [Types.BIG_DEC, "0.5"],
  [Types.DECIMAL(38, 18), "1.000000000000000000"],
  [Types.BYTES, new Uint8Array(0)],
  [Types.HEX, new Uint8Array(1)],
  [Types.DATE, new Date(0)],
  [Types.EPOCH("s"), new Temporal.Instant(0n)],
  [Types.LOCAL_DATE, new Temporal.PlainDate(1970, 1, 1)],
  [Types.PRIMITIVE_ARRAY(Types.INT), new Int32Array(0)],
  [Types.POJO({}), {}],
];

function heaviest(pick: Pick, depth: number): Sample {
  if (depth === 0) return pick(...SCALARS);
  const [type, value] = heaviest(pick, depth - 1);
  const names = Array.from({ length: pick(1, 5, 24, 140) }, (_, i) => `k${i}`);
  const each = <T>(part: T) => Object.fromEntries(names.map((name) => [name, part]));
  const key = pick("", "a", "1000");
  return pick<() => Sample>(
    () => [Types.LIST(type), pick([], [value], [value])],
    () => [Types.SET(type), new Set(pick([], [value]))],
    () => [Types.MAP(Types.STRING, type), new Map(pick([], [[key, value]]) as [])],
    () => [Types.RECORD(type), pick({}, { [key]: value }, each(value))],
    () => [Types.POJO(each(type)), each(value)],
    () => [Types.POJO(each(Types.OPTIONAL(type, value))), each(value)],
    () => [Types.POJO(each(Types.NULLABLE(type))), each(null)],
    () => [Types.POJO({ a: type }, { rest: "keep" }), { a: value, [key || "b"]: [] }],
    () => [Types.TUPLE(type, Types.INT), new Tuple2(value, 0)],
    () => [Types.ROW(type), Row.of(value)],
    () => [Types.EITHER(Types.POJO({ a: type }), Types.BOOLEAN), { left: { a: value } }],
    () => [Types.UNION("t", { a: Types.POJO({ a: type }) }), { t: "a", a: value }],
    () => [Types.ANY_OF(Types.BOOLEAN, Types.LIST(type)), [value]],
  )();
}

/** One field, with one field in it, and so on: all as short as they can be. */
function heaviestField(pick: Pick, desc: DescMessage, depth: number, repeated = false): Uint8Array {
  const fields = desc.fields.filter((field) => !repeated || field.fieldKind === "list");
  const writer = new BinaryWriter();
  if (fields.length === 0 || depth === 0) return writer.finish();
  const field = pick(...fields);
  const inner = field.message ? heaviestField(pick, field.message, depth - 1) : new Uint8Array(0);
  if (field.fieldKind === "map") {
    writer.tag(field.number, WireType.LengthDelimited).fork();
    writer.tag(1, WireType.LengthDelimited).string(pick("", "1000")).tag(2, WireType.LengthDelimited).bytes(
      inner,
    ).join();
  } else if (field.message || field.scalar === ScalarType.STRING || field.scalar === ScalarType.BYTES) {
    writer.tag(field.number, WireType.LengthDelimited).bytes(inner);
  } else {writer.tag(
      pick(field.number, 9999),
      field.scalar === ScalarType.DOUBLE ? WireType.Bit64 : WireType.Varint,
    ).raw(new Uint8Array(field.scalar === ScalarType.DOUBLE ? 8 : 1));}
  return writer.finish();
}

export const FORMATS = [...Object.keys(LISTS), "protobuf"];

/** The list for a seed, and its name. Types that the format cannot hold are passed over. */
export async function heaviestList(format: string, seed: number): Promise<List & { name: string }> {
  const numbers = await fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 2000 });
  const pick: Pick = (...choices) => choices[numbers.pop()! % choices.length];
  if (format === "protobuf") {
    const desc = pick<DescMessage>(
      FileDescriptorProtoSchema,
      DescriptorProtoSchema,
      ListValueSchema,
      TypeSchema,
    );
    const item = heaviestField(pick, desc, pick(1, 2, 3, 4), true);
    const schema = new ProtobufDeserializationSchema(desc);
    return { name: `${desc.name} ${item.toHex()}`, schema, message: (count) => copies(item, count) };
  }
  while (true) {
    const [type, value] = heaviest(pick, pick(0, 1, 1, 2));
    const untyped = pick(false, false, true);
    try {
      const list = LISTS[format](type, value, untyped);
      if (list.message(2).length < 8192) {
        return { name: `${untyped ? "untyped " : ""}${String(type).slice(0, 120)}`, ...list };
      }
    } catch (error) {
      if (!(error instanceof TypeError) || numbers.length === 0) throw error;
    }
  }
}
