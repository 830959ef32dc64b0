// known.ts GROUP: sends each body of the group to a server, and prints those that got the wrong answer.
import { type as ark } from "arktype";
import * as v from "valibot";
import { z } from "zod";
import { create, createFileRegistry } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import { AvroDeserializationSchema, AvroFileDeserializationSchema } from "../../../adapters/avro/mod.ts";
import {
  type DeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  type TypeInformation,
  type TypeLike,
  Types,
} from "../../../mod.ts";
import { TypeInformationSerializationSchema } from "../../../src/formats/flink/mod.ts";
import { MessagePackDeserializationSchema } from "../../../src/formats/msgpack/mod.ts";
import { ProtobufDeserializationSchema } from "../../../adapters/protobuf/mod.ts";
import { block, header, long, record } from "../../portable/avro/building.ts";
import { bytes, concat, hex } from "../../support/streams.ts";
import { copies, MIB } from "../inputs.ts";
import { int32, jsonList, LISTS } from "./lists.ts";
import { send } from "./server.ts";

const { BOOLEAN, BYTES, DOUBLE, GENERIC, INT, LIST, LONG, OPTIONAL, POJO, STRING } = Types;

/** Made only when its turn comes. It is one whole message, unless it has a framing. */
type Case = [status: number, make: () => [DeserializationSchema<unknown>, Uint8Array, Framing?]];

const json = (type: TypeLike) => new JsonDeserializationSchema(type);
const named = <T>(count: number, value: (i: number) => T) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`k${i}`, value(i)]));
/** A JSON array of items that differ. */
const distinct = (count: number, item: (i: number) => string) =>
  bytes(`[${Array.from({ length: count }, (_, i) => item(i))}]`);
const array = (items: unknown) => ({ type: "array", items });
const files = () => new AvroFileDeserializationSchema(GENERIC);

function flinkGeneric(text: Uint8Array): [DeserializationSchema<unknown>, Uint8Array] {
  const string = new TypeInformationSerializationSchema(STRING).serialize(
    `v1:${new TextDecoder().decode(text)}`,
  );
  return [new TypeInformationSerializationSchema(GENERIC), concat(hex("ffff7f"), string)];
}

const User = POJO({
  id: INT,
  name: STRING,
  active: BOOLEAN,
  score: DOUBLE,
  at: Types.DATE,
  tags: LIST(STRING),
});
const user = {
  id: 123456,
  name: "Ann Smith",
  active: true,
  score: 0.75,
  at: new Date(1.8e12),
  tags: ["new", "eu"],
};

const Sparse = POJO({ id: INT, ...named(60, () => OPTIONAL(STRING)) });
const sparse = { id: 123456, k3: "Ann Smith", k9: "Oslo", k40: "new" };

function ordinary(format: string, untyped = false, type: TypeInformation = User, item: unknown = user): Case {
  return [200, () => {
    const { schema, message } = format === "csv"
      ? LISTS.csv(STRING, "Ann Smith, Oslo", untyped)
      : LISTS[format](type, item, untyped);
    return [schema, message(Math.ceil(5e6 / (message(2).length - message(1).length)))];
  }];
}

/** A list of proto3 messages of 29 strings and two messages. Each has these fields. */
function wideMessages(count: number, fields: Uint8Array): [DeserializationSchema<unknown>, Uint8Array] {
  const [text, nested] = [{ type: 9 }, { type: 11, typeName: ".List" }];
  const field = Array.from(
    { length: 31 },
    (_, i) => ({ name: `k${i}`, number: i + 1, ...i < 29 ? text : nested }),
  );
  const list = { name: "List", field: [{ name: "items", number: 1, label: 3, type: 11, typeName: ".Wide" }] };
  const file = create(FileDescriptorProtoSchema, {
    syntax: "proto3",
    messageType: [{ name: "Wide", field }, list],
  });
  const schema = new ProtobufDeserializationSchema(
    createFileRegistry(file, () => undefined).getMessage("List")!,
  );
  return [schema, copies(concat(Uint8Array.of(0x0a, fields.length), fields), count)];
}

const users = () => jsonList(JSON.stringify(user), 50_000);
const zodUser = z.object({
  id: z.int(),
  name: z.string().min(1),
  active: z.boolean(),
  score: z.number(),
  at: z.string(),
  tags: z.array(z.string()),
});

const GROUPS: Record<string, Record<string, Case>> = {
  json: {
    "empty bytes": [413, () => [json(LIST(BYTES)), jsonList('""', 3e6)]],
    "empty objects, untyped": [413, () => [json(GENERIC), jsonList("{}", 5e6)]],
    "longs": [413, () => [json(LIST(LONG)), jsonList("1", 8e6)]],
    "times": [413, () => [json(LIST(Types.EPOCH("s"))), jsonList("1", 8e6)]],
    "defaults": [
      413,
      () => [json(LIST(POJO({ a: OPTIONAL(GENERIC, named(20, () => [])) }))), jsonList("{}", 5e6)],
    ],
    "keys that are indexes": [413, () => [json(GENERIC), jsonList('{"1000":0}', 1.5e6)]],
    "keys that all differ": [413, () => [json(GENERIC), distinct(6e5, (i) => `{"k${i}":0}`)]],
    "the same, each read twice": [413, () => [
      json(LIST(Types.ANY_OF(Types.RECORD(STRING), Types.RECORD(INT)))),
      distinct(4e5, (i) => `{"k${i % 1000}":0,"k${i}":0,"a":0,"b":0}`),
    ]],
    "a different choice of absent fields in each record": [413, () => {
      const keys = (i: number) =>
        Object.keys(named(32, () => 0)).filter((_, bit) => Math.imul(i, 0x9e3779b1) >>> bit & 1);
      const type = LIST(POJO(named(32, () => OPTIONAL(INT))));
      return [json(type), distinct(1e5, (i) => `{${keys(i).map((key) => `"${key}":0`)}}`)];
    }],
    "mismatches in a map": [
      413,
      () => [json(Types.MAP(INT, INT)), bytes(JSON.stringify(named(4e5, () => 0)))],
    ],
    "a field that only remoteError would see": [413, () => [
      new JsonDeserializationSchema(POJO({}), { remoteError: (message) => message.error }),
      concat('{"a":', jsonList("{}", 5e6), "}"),
    ]],
  },
  validators: {
    "numbers for Zod's strings": [413, () => [json(z.array(z.string())), jsonList("1", 5e5)]],
    "numbers for Valibot's strings": [413, () => [json(v.array(v.string())), jsonList("1", 5e5)]],
    "numbers for ArkType's strings": [413, () => [json(ark("string[]")), jsonList("1", 5e5)]],
    "strings that fail a check": [413, () => [json(z.array(z.email())), jsonList('""', 5e5)]],
    "objects that lack every field": [413, () => [json(z.array(zodUser)), jsonList("{}", 1e5)]],
    "the same inside a type": [
      413,
      () => [json(POJO({ a: z.array(zodUser) })), concat('{"a":', jsonList("{}", 1e5), "}")],
    ],
    "the same in MessagePack": [413, () => [
      new MessagePackDeserializationSchema(z.array(zodUser)),
      concat(hex("dd"), int32(1e5), copies(hex("80"), 1e5)),
    ]],
    "good numbers": [200, () => [json(z.array(z.number())), jsonList("1", 5e5)]],
    "good records": [200, () => [json(z.array(zodUser)), users()]],
  },
  binary: {
    "MessagePack: empty maps in a field that is ignored": [200, () => [
      new MessagePackDeserializationSchema(POJO({})),
      concat(hex("81 a161 dd"), int32(2e6), copies(hex("80"), 2e6)),
    ]],
    "MessagePack: the same, untyped": [413, () => [
      new MessagePackDeserializationSchema(GENERIC),
      concat(hex("dd"), int32(2e6), copies(hex("80"), 2e6)),
    ]],
    "Avro: empty arrays": [413, () => [
      new AvroDeserializationSchema(GENERIC, { schema: array(array("int")) }),
      concat(long(4e6), new Uint8Array(4e6 + 1)),
    ]],
    "Avro: the same in a container": [413, () => [
      files(),
      concat(header(array(array("int"))), block(1, concat(long(4e6), new Uint8Array(4e6 + 1)))),
      files().framing,
    ]],
    "Avro: a block of heavy records": [200, () => [
      files(),
      concat(header(array(array("null"))), block(8, copies(concat(long(5e5), new Uint8Array(5e5 + 1)), 8))),
      files().framing,
    ]],
    "Avro: a different choice of absent fields in each record": [413, () => {
      const schema = array(record("R", named(32, () => ["null", "boolean"])));
      const choice = (i: number) =>
        Array.from({ length: 32 }, (_, bit) => Math.imul(i, 0x9e3779b1) >>> bit & 1 ? "\x02\0" : "\0").join(
          "",
        );
      const datum = concat(long(2e5), Array.from({ length: 2e5 }, (_, i) => choice(i)).join(""), long(0));
      return [
        new AvroDeserializationSchema(LIST(POJO(named(32, () => OPTIONAL(BOOLEAN)))), { schema }),
        datum,
      ];
    }],
    "Avro: a schema of many records": [413, () => [
      files(),
      header(record("R", named(45_000, (i) => record(`R${i}`, {})))),
      files().framing,
    ]],
    "Flink: nested lists": [413, () => [
      new TypeInformationSerializationSchema(LIST(LIST(INT))),
      concat(int32(4e6), new Uint8Array(4 * 4e6)),
    ]],
    "Flink: longs": [
      413,
      () => [new TypeInformationSerializationSchema(LIST(LONG)), concat(int32(2e6), new Uint8Array(8 * 2e6))],
    ],
    "Flink: empty objects in GENERIC": [413, () => flinkGeneric(jsonList("{}", 4e6))],
    "Flink: indexes in GENERIC": [413, () => flinkGeneric(jsonList('{"30":0}', 1e6))],
    "protobuf: wide messages that leave a gap": [413, () => wideMessages(1e5, hex("fa0100"))],
    "protobuf: wide messages with an unknown field": [413, () => wideMessages(1e5, hex("f80300"))],
    "protobuf: empty messages": [
      413,
      () => [new ProtobufDeserializationSchema(FileDescriptorProtoSchema), copies(hex("2200"), 1.9e6)],
    ],
  },
  ordinary: {
    ...Object.fromEntries(Object.keys(LISTS).map((format) => [format, ordinary(format)])),
    ...Object.fromEntries(Object.keys(LISTS).map((format) => [`${format}, untyped`, ordinary(format, true)])),
    ...Object.fromEntries(
      ["json", "msgpack", "avro", "flink"].map((
        format,
      ) => [`${format}, sparse`, ordinary(format, false, Sparse, sparse)]),
    ),
    "Zod, sparse": [200, () => [
      json(z.array(z.object({ id: z.int(), ...named(60, () => z.string().optional()) }))),
      jsonList(JSON.stringify(sparse), 100_000),
    ]],
    "protobuf, wide": [200, () => wideMessages(70_000, concat(hex("0a40"), "a".repeat(64), hex("f20100")))],
    "protobuf": [200, () => {
      // A field's descriptor, with its name, number, label, type and name in JSON.
      const item = concat(hex("3a21 0a0c"), "phone_number", hex("1807 2001 2809 520b"), "phoneNumber");
      return [
        new ProtobufDeserializationSchema(FileDescriptorProtoSchema),
        copies(item, Math.floor(5 * MIB / item.length)),
      ];
    }],
  },
};

const wrong: string[] = [];
for (const [name, [status, make]] of Object.entries(GROUPS[Deno.args[0]])) {
  const [schema, body, framing = Framing.whole()] = make();
  const answer = await send(body, schema, framing);
  const explained = status === 200 ? answer.accepted > 0 : answer.detail?.includes("memory");
  if (answer.status !== status || !explained || answer.next !== 200) {
    wrong.push(`${name}: ${JSON.stringify(answer)}`);
  }
}
console.log(JSON.stringify(wrong));
