/**
 * Protocol Buffers, through `@bufbuild/protobuf`, which you install beside this package.
 *
 * @module
 */

export {
  ProtobufDeserializationSchema,
  ProtobufSerializationSchema,
} from "../../src/formats/protobuf/schema.ts";
export {
  ConfluentProtobufDeserializationSchema,
  ConfluentProtobufSerializationSchema,
} from "../confluent/protobuf_schema.ts";
export * from "../confluent/mod.ts";
