// The library's own types serve: between them they have both syntaxes, maps, packed lists and recursion.
import { create, type DescMessage, fromJson, type Message, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema, StructSchema, TimestampSchema } from "@bufbuild/protobuf/wkt";
import { Framing } from "../../../mod.ts";
import {
  ConfluentProtobufDeserializationSchema,
  ProtobufDeserializationSchema,
} from "../../../adapters/protobuf/mod.ts";
import { concat, hex } from "../../support/streams.ts";
import { message, stream } from "../subjects.ts";
import { BINARY, hexWords } from "../words.ts";

const words = [...BINARY, ...hexWords("08 0a 0a00 0b 0c 0d 09 0e 10 12 2a 32 7b 7c 7b7c f8ffffff0f")];

const SAMPLES: [DescMessage, Message, indexes: string][] = [
  [TimestampSchema, create(TimestampSchema, { seconds: -1n, nanos: 999_999_999 }), "00"],
  [StructSchema, fromJson(StructSchema, { a: [1.5, "é", null], b: { c: true } }), "00"],
  [
    FileDescriptorProtoSchema,
    create(FileDescriptorProtoSchema, {
      name: "é.proto",
      publicDependency: [1, -2],
      messageType: [{ name: "A", field: [{ number: 1, type: 5 }], nestedType: [{ name: "B" }] }],
      sourceCodeInfo: { location: [{ path: [4, 300] }] },
    }),
    "02 02",
  ],
];

export default SAMPLES.flatMap(([desc, value, indexes]) => {
  const name = desc.typeName;
  const schema = () => new ProtobufDeserializationSchema(desc);
  const body = toBinary(desc, value);
  const framed = (prefix: "varint" | "grpc") => {
    const framing = Framing.lengthPrefixed({ prefix });
    const one = concat(...framing.createWriter!().write(body));
    return stream({
      name: `${name}, ${prefix}`,
      schema,
      options: { framing },
      seeds: [concat(one, one)],
      words,
    });
  };
  return [
    message({ name, schema, seeds: [body], words }),
    message({
      name: `${name}, Confluent`,
      schema: () => new ConfluentProtobufDeserializationSchema(desc),
      seeds: [concat(hex(`00 00000001 ${indexes}`), body)],
      words,
    }),
    framed("varint"),
    framed("grpc"),
  ];
});
