// V8 hashes a bigint by its low 64 bits, and a string of over 16,383 characters by its length.
import { assertEquals } from "@std/assert";
import { StructSchema } from "@bufbuild/protobuf/wkt";
import {
  AvroDeserializationSchema,
  avroSchemaOf,
  AvroSerializationSchema,
} from "../../../adapters/avro/mod.ts";
import { DebeziumJsonDeserializationSchema } from "../../../adapters/cdc/mod.ts";
import {
  ProtobufDeserializationSchema,
  ProtobufSerializationSchema,
} from "../../../adapters/protobuf/mod.ts";
import {
  CsvDeserializationSchema,
  type DeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  type TypeInformation,
  Types,
} from "../../../mod.ts";
import { TypeInformationSerializationSchema } from "../../../src/formats/flink/mod.ts";
import {
  MessagePackDeserializationSchema,
  MessagePackSerializationSchema,
} from "../../../src/formats/msgpack/mod.ts";
import { bytes, concat, read } from "../../support/streams.ts";

const { BIG_INT, GENERIC, INT, MAP, POJO, RECORD, SET, STRING } = Types;

type Encoded = [DeserializationSchema<unknown>, Uint8Array];
/** Writes `value` as `type`, for a schema that reads it as `as`. */
type Encode = (type: TypeInformation, value: unknown, as: TypeInformation) => Encoded;

const FORMATS: Record<string, Encode> = {
  JSON: (
    type,
    value,
    as,
  ) => [new JsonDeserializationSchema(as), new JsonSerializationSchema(type).serialize(value)],
  MessagePack: (
    type,
    value,
    as,
  ) => [new MessagePackDeserializationSchema(as), new MessagePackSerializationSchema(type).serialize(value)],
  Avro(type, value, as) {
    const options = { schema: avroSchemaOf(type) };
    return [
      new AvroDeserializationSchema(as, options),
      new AvroSerializationSchema(type, options).serialize(value),
    ];
  },
  Flink(_, value, as) {
    const schema = new TypeInformationSerializationSchema(as);
    return [schema, schema.serialize(value)];
  },
  Debezium: (type, value, as) => [
    new DebeziumJsonDeserializationSchema(POJO({ a: as })),
    concat('{"op":"c","after":{"a":', new JsonSerializationSchema(type).serialize(value), "}}"),
  ],
};

/** The limit is low, so that the inputs can be small. Their values alone weigh half of it at most. */
async function outcomeOf([schema, message]: Encoded): Promise<string | number> {
  const { records, error } = await read([message], schema, {
    framing: Framing.whole(),
    maxDecodedBytes: 4 << 20,
  });
  return error?.code ?? records.length;
}

const many = <T>(count: number, each: (i: number) => T) => Array.from({ length: count }, (_, i) => each(i));
const bigints = (colliding: boolean) => many(1600, (i) => BigInt(i + 1) << 64n | BigInt(colliding ? 1 : i));
const LONG_TEXT = "k".repeat(16_384);
const longKeys = (colliding: boolean) =>
  many(60, (i) => colliding ? LONG_TEXT + (10 + i) : 10 + i + LONG_TEXT);
const objectOf = <T>(keys: string[], value: T) => Object.fromEntries(keys.map((key) => [key, value]));

const TABLES: [TypeInformation, (colliding: boolean) => unknown, as?: TypeInformation][] = [
  [SET(BIG_INT), (colliding) => new Set(bigints(colliding))],
  [MAP(BIG_INT, INT), (colliding) => new Map(bigints(colliding).map((key) => [key, 0]))],
  [SET(STRING), (colliding) => new Set(longKeys(colliding))],
  [MAP(STRING, INT), (colliding) => new Map(longKeys(colliding).map((key) => [key, 0]))],
  [RECORD(INT), (colliding) => objectOf(longKeys(colliding), 0)],
  [RECORD(INT), (colliding) => objectOf(longKeys(colliding), 0), GENERIC],
];

async function assertRefusesCollisions(
  encode: (colliding: boolean) => Encoded,
  name?: string,
): Promise<void> {
  assertEquals([await outcomeOf(encode(false)), await outcomeOf(encode(true))], [1, "too_large"], name);
}

for (const [format, encode] of Object.entries(FORMATS)) {
  Deno.test(`${format}: keys that collide are refused, and as many that do not are read`, async () => {
    for (const [type, make, as = type] of TABLES) {
      await assertRefusesCollisions((colliding) => encode(type, make(colliding), as), String(as));
    }
  });
}

Deno.test("the same in a GENERIC value, a protobuf map and a CSV cell", async () => {
  for (const [type, make] of TABLES) {
    await assertRefusesCollisions((colliding) => FORMATS.Flink(type, make(colliding), GENERIC), String(type));
  }
  await assertRefusesCollisions((colliding) => [
    new ProtobufDeserializationSchema(StructSchema),
    new ProtobufSerializationSchema(StructSchema).serialize({ fields: objectOf(longKeys(colliding), {}) }),
  ], "protobuf");
  await assertRefusesCollisions((colliding) => [
    new CsvDeserializationSchema(POJO({ id: INT, set: SET(BIG_INT) })),
    bytes(`id,set\n1,${bigints(colliding).join(";")}\n`),
  ], "a cell");
});

Deno.test("one large number many times over, or in many sets, is no collision", async () => {
  const large = String(1n << 64n);
  const messages = [[SET(BIG_INT), `[${Array(5000).fill(large)}]`], [
    Types.LIST(SET(BIG_INT)),
    `[${Array(5000).fill(`[${large}]`)}]`,
  ]] as const;
  for (const [type, json] of messages) {
    assertEquals(await outcomeOf([new JsonDeserializationSchema<unknown>(type), bytes(json)]), 1);
  }
});
