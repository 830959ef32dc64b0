// How a Kafka record names its schema, in each of Confluent's three formats.
import { create } from "@bufbuild/protobuf";
import { DurationSchema, Int32ValueSchema } from "@bufbuild/protobuf/wkt";
import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { type DeserializationError, Framing, JsonDeserializationSchema, Types } from "@decant/streams";
import {
  ConfluentRegistryAvroDeserializationSchema as Avro,
  ConfluentRegistryAvroSerializationSchema,
} from "@decant/streams/avro";
import {
  type ClientMessage,
  ConfluentJsonDeserializationSchema as Json,
  ConfluentJsonSerializationSchema,
  decodeKafka,
  KafkaRecordDeserializationSchema as Kafka,
  type RegisteredSchema,
} from "@decant/streams/kafka";
import {
  ConfluentProtobufDeserializationSchema as Protobuf,
  ConfluentProtobufSerializationSchema,
} from "@decant/streams/protobuf";
import { bytes, concat, drain, hex, read } from "../../support/streams.ts";

const { INT } = Types;
const Item = Types.POJO({ n: INT });
const GUID = "00112233-4455-6677-8899-aabbccddeeff";
const BY_GUID = hex(`01${GUID.replaceAll("-", "")}`);
const BY_ID = hex("0000000007");

function registryOf(schema: RegisteredSchema | undefined) {
  const asked: string[] = [];
  const get = (...what: unknown[]) => (asked.push(what.join(" ").trim()), Promise.resolve(schema));
  return { asked, getSchema: get, getSchemaByGuid: get };
}

async function consume<T>(schema: Kafka<T>, ...messages: Omit<ClientMessage, "offset">[]) {
  const rejected: DeserializationError[] = [];
  const records = messages.map((message, offset) => ({ topic: "t", partition: 0, offset, ...message }));
  return {
    ...await drain(decodeKafka(records, schema, { onError: (error) => rejected.push(error) })),
    rejected,
  };
}

Deno.test("confluent-json-schema: the prefix is passed, and the plain schema's error names it", async () => {
  const message = concat(BY_ID, '{"n":1}');
  const options = { framing: Framing.messages(), setAside: true };
  const { records, rejected } = await read(
    [message, '{"n":2}', BY_ID, concat(BY_ID, '{"n":"x"}')],
    new Json(Item),
    options,
  );
  assertEquals([records, rejected.map((error) => error.code)], [[{ n: 1 }], [
    "malformed",
    "malformed",
    "invalid",
  ]]);
  assertStringIncludes(rejected[0].message, "JsonDeserializationSchema");
  for (const prefix of [BY_ID, hex("00000187ff")]) {
    const plain = await read([concat(prefix, '{"n":1}')], new JsonDeserializationSchema(Item), options);
    assertStringIncludes(plain.rejected[0].message, "5 bytes of Confluent's prefix");
  }
});

const FORMATS = {
  AVRO: {
    make: (options: object) => new Avro(INT, options as never),
    indexes: "",
    payload: hex("04"),
    value: 2,
  },
  JSON: { make: (options: object) => new Json(INT, options), indexes: "", payload: bytes("2"), value: 2 },
  PROTOBUF: {
    make: (options: object) => new Protobuf(Int32ValueSchema, options),
    indexes: "0208",
    payload: hex("0802"),
    value: create(Int32ValueSchema, { value: 2 }),
  },
};

for (const [schemaType, { make, indexes, payload, value }] of Object.entries(FORMATS)) {
  const registered = { schemaType, schema: '"int"' };
  const prefixed = (id: Uint8Array) => concat(id, hex(indexes), payload);

  Deno.test(`${schemaType}: an id or a GUID, before the payload or in the last header`, async () => {
    const registry = registryOf(registered);
    const schema = make({ registry });
    const header = (id: Uint8Array) => concat(id, hex(indexes));
    const { records, rejected } = await consume(
      Kafka.keyValue(schema, schema),
      { key: prefixed(BY_ID), value: prefixed(BY_ID) },
      {
        key: payload,
        value: prefixed(BY_GUID),
        headers: { __key_schema_id: header(BY_GUID), __value_schema_id: null },
      },
      {
        key: prefixed(BY_ID),
        value: payload,
        headers: [["__value_schema_id", "stale"], ["__value_schema_id", header(BY_ID)]],
      },
      { value: payload, headers: { __value_schema_id: "x" } },
    );
    assertEquals(records.map((entry) => [entry.key, entry.value]), Array(3).fill([value, value]));
    assertEquals([registry.asked, rejected.map((error) => error.offset)], [["7 t-key", "7 t-value", GUID], [
      3,
    ]]);
  });

  Deno.test(`${schemaType}: what would fail every message stops the stream`, async () => {
    const rule = (type: string, disabled = false) => [{ type, disabled }];
    const stops = [
      [{ ...registered, ruleSet: { domainRules: rule("ENCRYPT") } }, { value: prefixed(BY_ID) }],
      [{ ...registered, ruleSet: { encodingRules: rule("ENCRYPT_PAYLOAD") } }, { value: prefixed(BY_ID) }],
      [undefined, { value: concat(hex("00000000"), BY_ID, payload) }],
      [registered, { value: payload, headers: { "apicurio.value.globalId": hex("0000000000000007") } }],
    ] as const;
    for (const [schema, message] of stops) {
      const { error } = await consume(Kafka.valueOnly(make({ registry: registryOf(schema) })), message);
      assertEquals(error?.code, "unsupported");
    }
    const { getSchema } = registryOf(registered);
    const { error } = await consume(Kafka.valueOnly(make({ registry: { getSchema } })), {
      value: prefixed(BY_GUID),
    });
    assertEquals(error?.code, "unsupported");
    const harmless = { ...registered, ruleSet: { domainRules: [...rule("CEL"), ...rule("ENCRYPT", true)] } };
    const { records } = await consume(Kafka.valueOnly(make({ registry: registryOf(harmless) })), {
      value: prefixed(BY_ID),
    });
    assertEquals(records, [value]);
  });
}

Deno.test("an empty protobuf message is a value where a header names its schema", async () => {
  const headers = { __value_schema_id: concat(BY_GUID, hex("00")) };
  const { records } = await consume(Kafka.valueOnly(new Protobuf(DurationSchema)), { value: "", headers }, {
    value: "",
  });
  assertEquals(records, [create(DurationSchema)]);
});

Deno.test("the subject option, and a subclass that leaves the context out", async () => {
  class Negating extends Avro<number> {
    override deserialize(message: Uint8Array): number {
      return -super.deserialize(message)!;
    }
  }
  const registry = registryOf({ schema: "int" });
  const schema = new Negating(INT, { registry, subject: ({ topic, isKey }) => `${topic}.${isKey}` });
  const { records } = await consume(Kafka.valueOnly(schema), { value: hex("000000000704") });
  assertEquals([records, registry.asked], [[-2], ["7 t.false"]]);
});

Deno.test("each format is written behind the prefix, once its id is known", () => {
  const options = { schemaId: 7 };
  assertEquals(
    new ConfluentRegistryAvroSerializationSchema(Item, options).serialize({ n: 2 }),
    concat(BY_ID, hex("04")),
  );
  assertEquals(
    new ConfluentJsonSerializationSchema(Item, options).serialize({ n: 2 }),
    concat(BY_ID, '{"n":2}'),
  );
  const protobuf = [DurationSchema, Int32ValueSchema].map((desc) =>
    new ConfluentProtobufSerializationSchema(desc, options).serialize({})
  );
  assertEquals(protobuf, [concat(BY_ID, hex("00")), concat(BY_ID, hex("0208"))]);

  const registry = "https://registry.invalid";
  assertThrows(
    () => new ConfluentJsonSerializationSchema(Item, { registry, subject: "s" }).serialize({ n: 2 }),
    TypeError,
    "open()",
  );
  assertThrows(() => new ConfluentJsonSerializationSchema(Item, { registry } as never), TypeError, "subject");
});
