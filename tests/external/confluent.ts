// deno task test:confluent
// Confluent's own serializers and Decant's read each other through a registry on loopback. The task downloads
// Confluent's package, which is large, into Deno's cache and not into the project.
// deno-lint-ignore-file no-import-prefix
import { create, createFileRegistry } from "@bufbuild/protobuf";
import {
  FieldDescriptorProto_Type,
  file_google_protobuf_timestamp,
  FileDescriptorProtoSchema,
} from "@bufbuild/protobuf/wkt";
import { assert, assertEquals } from "@std/assert";
import { Buffer } from "node:buffer";
import confluent from "npm:@confluentinc/schemaregistry@1.10.1";
import { type DeserializationSchema, type SerializationSchema, Types } from "@decant/streams";
import {
  ConfluentRegistryAvroDeserializationSchema,
  ConfluentRegistryAvroSerializationSchema,
} from "@decant/streams/avro";
import { DebeziumAvroDeserializationSchema } from "@decant/streams/cdc";
import {
  ConfluentJsonDeserializationSchema,
  ConfluentJsonSerializationSchema,
  decodeKafka,
  KafkaRecordDeserializationSchema,
} from "@decant/streams/kafka";
import {
  ConfluentProtobufDeserializationSchema,
  ConfluentProtobufSerializationSchema,
} from "@decant/streams/protobuf";
import { type Entry, serveRegistry } from "../avro/registry.ts";
import { avroEnvelope, row } from "../portable/cdc/events.ts";

const { VALUE } = confluent.SerdeType;
const { ENUM, INT, LIST, NULLABLE, POJO, STRING } = Types;
const Order = POJO({
  id: INT,
  note: NULLABLE(STRING),
  state: ENUM(["new", "paid"]),
  lines: LIST(POJO({ price: Types.DOUBLE })),
});
const order = { id: -7, note: "é😀", state: "paid" as const, lines: [{ price: 1.5 }] };

/** A nested message, in a file that imports one of the user's and one that is well known. */
function describeOrder() {
  const { INT32, MESSAGE } = FieldDescriptorProto_Type;
  const field = (name: string, number: number, type: number, typeName?: string) => ({
    name,
    jsonName: name,
    number,
    type,
    typeName,
    label: 1,
  });
  const money = create(FileDescriptorProtoSchema, {
    name: "shop/money.proto",
    syntax: "proto3",
    messageType: [{ name: "Money", field: [field("cents", 1, INT32)] }],
  });
  const timestamp = file_google_protobuf_timestamp;
  const fields = [
    field("total", 1, MESSAGE, ".Money"),
    field("at", 2, MESSAGE, ".google.protobuf.Timestamp"),
  ];
  const file = create(FileDescriptorProtoSchema, {
    name: "shop/order.proto",
    syntax: "proto3",
    dependency: [money.name, timestamp.proto.name],
    messageType: [{ name: "Other" }, { name: "Shop", nestedType: [{ name: "Order", field: fields }] }],
  });
  return createFileRegistry(file, (name) => name === money.name ? money : timestamp).getMessage(
    "Shop.Order",
  )!;
}
const OrderMessage = describeOrder();
const message = create(OrderMessage, { total: { cents: 150 }, at: { seconds: 5n } });

interface Format {
  readonly value: unknown;
  writer(options: { registry: string; subject: string; register?: boolean }): SerializationSchema<unknown>;
  reader(registry: string): DeserializationSchema<unknown>;
  readonly Serializer: typeof confluent.AvroSerializer;
  readonly Deserializer: typeof confluent.AvroDeserializer;
}

const FORMATS: Record<string, Format> = {
  Avro: {
    value: order,
    writer: (options) => new ConfluentRegistryAvroSerializationSchema(Order, options),
    reader: (registry) => new ConfluentRegistryAvroDeserializationSchema(Order, { registry }),
    Serializer: confluent.AvroSerializer,
    Deserializer: confluent.AvroDeserializer,
  },
  JSON: {
    value: order,
    writer: (options) => new ConfluentJsonSerializationSchema(Order, options),
    reader: (registry) => new ConfluentJsonDeserializationSchema(Order, { registry }),
    Serializer: confluent.JsonSerializer,
    Deserializer: confluent.JsonDeserializer,
  },
  protobuf: {
    value: message,
    writer: (options) => new ConfluentProtobufSerializationSchema(OrderMessage, options),
    reader: (registry) => new ConfluentProtobufDeserializationSchema(OrderMessage, { registry }),
    Serializer: confluent.ProtobufSerializer,
    Deserializer: confluent.ProtobufDeserializer,
  },
};

const clientOf = (url: string) =>
  new confluent.SchemaRegistryClient({ baseURLs: [url], createAxiosDefaults: { proxy: false } });
const plain = (value: unknown) => structuredClone(value);

function consume<T>(schema: DeserializationSchema<T>, value: Uint8Array, headers = {}): Promise<T[]> {
  const record = { topic: "t", partition: 0, offset: 0, value, headers };
  return Array.fromAsync(decodeKafka(record, KafkaRecordDeserializationSchema.valueOnly(schema)));
}

for (const [name, { value, writer, reader, Serializer, Deserializer }] of Object.entries(FORMATS)) {
  const serializerOf = (url: string, config: object) => {
    const serializer = new Serializer(clientOf(url), VALUE, config);
    serializer.registry?.add(OrderMessage);
    return serializer;
  };

  Deno.test(`${name}: Confluent reads what Decant registers and writes, and writes the same bytes with that schema`, async () => {
    await using registry = serveRegistry([]);
    const ours = writer({ registry: registry.url, subject: "t-value" });
    await ours.open!();
    const written = Buffer.from(ours.serialize(value));
    const deserializer = new Deserializer(clientOf(registry.url), VALUE, { validate: true });
    assertEquals(plain(await deserializer.deserialize("t", written)), plain(value));
    assertEquals(
      await serializerOf(registry.url, { useLatestVersion: true, validate: true }).serialize("t", value),
      written,
    );
  });

  for (const place of ["prefix", "header"]) {
    Deno.test(`${name}: Decant reads what Confluent registers and writes, with the id in a ${place}`, async () => {
      await using registry = serveRegistry([]);
      const config = {
        autoRegisterSchemas: true,
        ...place === "header" && { schemaIdSerializer: confluent.HeaderSchemaIdSerializer },
      };
      const headers = {};
      const written = await serializerOf(registry.url, config).serialize("t", value, headers);
      assertEquals(await consume(reader(registry.url), written, headers), [value]);
      assert(
        registry.requests.some((path) =>
          path.startsWith(place === "header" ? "/schemas/guids/" : "/schemas/ids/")
        ),
      );
    });
  }
}

Deno.test("Debezium's envelope, as Confluent's Avro serializer writes it", async () => {
  const entries: Entry[] = [{ id: 1, subject: "t-value", version: 1, schema: avroEnvelope }];
  await using registry = serveRegistry(entries);
  const after = {
    ...Object.fromEntries(Object.keys(row).map((name) => [name, null])),
    price: Buffer.from([0x07, 0xcf]),
    day: 19675,
  };
  const source = { db: "shop", table: "items" };
  const event = { op: "c", before: null, after, source, ts_ms: 5, transaction: null };
  const written = await new confluent.AvroSerializer(clientOf(registry.url), VALUE, {
    useLatestVersion: true,
  }).serialize("t", event);
  const schema = new DebeziumAvroDeserializationSchema(POJO({ price: Types.BIG_DEC, day: STRING }), {
    registry: registry.url,
  });
  assertEquals(await consume(schema, written), [{
    kind: "INSERT",
    value: { price: "19.99", day: "2023-11-14" },
    source,
    timestamp: 5,
  }]);
});
