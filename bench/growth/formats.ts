// The same records in every format.
import zlib from "node:zlib";
import { create } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import { AvroFileDeserializationSchema, AvroSerializationSchema } from "../../adapters/avro/mod.ts";
import { decompress } from "../../adapters/compression/mod.ts";
import { decodeKafkaRest, KafkaRecordDeserializationSchema } from "../../adapters/kafka/mod.ts";
import {
  CsvDeserializationSchema,
  CsvSerializationSchema,
  decode,
  type DeserializationSchema,
  Framing,
  type Infer,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  type RecordStream,
  type SerializationSchema,
  SerializationStream,
  Types,
} from "../../mod.ts";
import { DebeziumJsonDeserializationSchema } from "../../adapters/cdc/mod.ts";
import { TypeInformationSerializationSchema } from "../../src/formats/flink/mod.ts";
import {
  MessagePackDeserializationSchema,
  MessagePackSerializationSchema,
} from "../../src/formats/msgpack/mod.ts";
import { ProtobufDeserializationSchema, ProtobufSerializationSchema } from "../../adapters/protobuf/mod.ts";
import { joinBytes } from "../../src/bytes/join.ts";
import { block, header, record } from "../../tests/portable/avro/building.ts";
import { bytes } from "../../tests/support/streams.ts";

const Note = Types.POJO({ id: Types.INT, text: Types.STRING, tags: Types.LIST(Types.STRING) });
export type Note = Infer<typeof Note>;

export interface Format {
  write(notes: Note[]): Uint8Array | Promise<Uint8Array>;
  read(chunks: Iterable<Uint8Array>): RecordStream<unknown>;
}

/** `wrap` makes what `writer` takes from a note. */
function pair<Written, Read>(
  writer: SerializationSchema<Written>,
  reader: DeserializationSchema<Read>,
  framing?: Framing,
  wrap: (note: Note) => unknown = (note) => note,
): Format {
  return {
    async write(notes) {
      const records = ReadableStream.from(notes.map(wrap) as Written[]);
      return joinBytes(
        await Array.fromAsync(records.pipeThrough(new SerializationStream(writer, { framing }))),
      );
    },
    read: (chunks) => decode<unknown>(chunks, reader, { framing }),
  };
}

const json = new JsonDeserializationSchema(Note);
const untypedWriter = new JsonSerializationSchema(Types.GENERIC);
const jsonIn = (framing: Framing) => pair(untypedWriter, json, framing);

function flink(type: typeof Note | typeof Types.GENERIC): Format {
  const schema = new TypeInformationSerializationSchema<unknown>(type);
  return pair(schema, schema, Framing.lengthPrefixed());
}

function avro(codec: string, compress: (data: Uint8Array) => Uint8Array): Format {
  const schema = record("Note", { id: "int", text: "string", tags: { type: "array", items: "string" } });
  const writer = new AvroSerializationSchema(Note, { schema });
  const reader = new AvroFileDeserializationSchema(Note);
  return {
    write(notes) {
      const blocks = Map.groupBy(notes, ({ id }) => Math.floor(id / 500)).values().map((some) =>
        block(some.length, compress(joinBytes(some.map((note) => writer.serialize(note)))))
      );
      return joinBytes([header(schema, codec), ...blocks]);
    },
    read: (chunks) => decode(chunks, reader),
  };
}

function compressed(compress: (data: Uint8Array) => Uint8Array): Format {
  return {
    write: async (notes) => compress(await jsonIn(Framing.lines()).write(notes)),
    read: (chunks) => decode(decompress(chunks), json),
  };
}

export const FORMATS: Readonly<Record<string, Format>> = {
  "json-lines": jsonIn(Framing.lines()),
  "json-array": jsonIn(Framing.json({ path: ["rows"] })),
  "json-sse": jsonIn(Framing.sse()),
  "json-generic": pair(untypedWriter, new JsonDeserializationSchema(Types.GENERIC)),
  "csv": pair(new CsvSerializationSchema(Note), new CsvDeserializationSchema(Note)),
  "avro": avro("null", (data) => data),
  "avro-deflate": avro("deflate", zlib.deflateRawSync),
  "flink": flink(Note),
  "flink-generic": flink(Types.GENERIC),
  "msgpack": pair(new MessagePackSerializationSchema(Note), new MessagePackDeserializationSchema(Note)),
  // Of the library's own messages, this one has text and a list of strings.
  "protobuf": pair(
    new ProtobufSerializationSchema(FileDescriptorProtoSchema),
    new ProtobufDeserializationSchema(FileDescriptorProtoSchema),
    undefined,
    ({ text, tags }) => create(FileDescriptorProtoSchema, { name: text, dependency: tags }),
  ),
  "debezium": pair(
    untypedWriter,
    new DebeziumJsonDeserializationSchema(Note),
    undefined,
    (after) => ({ op: "c", after }),
  ),
  "kafka-rest": {
    write: (notes) =>
      bytes(JSON.stringify(notes.map((value) => ({ topic: "t", partition: 0, offset: value.id, value })))),
    read: (chunks) =>
      decodeKafkaRest(chunks, KafkaRecordDeserializationSchema.valueOnly(json), { format: "json" }),
  },
  "gzip": compressed(zlib.gzipSync),
  "zstd": compressed(zlib.zstdCompressSync),
};
