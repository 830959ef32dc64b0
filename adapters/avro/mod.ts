/**
 * Apache Avro: bare datums, container files, and Confluent's wire format with its schema registry.
 *
 * @module
 */

export type { AvroCodec } from "../../src/formats/avro/container/codecs.ts";
export type { AvroRange } from "../../src/formats/avro/container/framer.ts";
export { type AvroHeader, readAvroHeader } from "../../src/formats/avro/container/header.ts";
export { AvroFileDeserializationSchema } from "../../src/formats/avro/container/schema.ts";
export {
  type AvroFileSerializationOptions,
  AvroFileSerializationSchema,
} from "../../src/formats/avro/container/serialization_schema.ts";
export {
  AvroDeserializationSchema,
  type AvroReaderOptions,
  AvroRowDeserializationSchema,
  type AvroRowOptions,
  avroRowType,
  type AvroSchemaOptions,
} from "../../src/formats/avro/datum_schema.ts";
export { typeFromAvroSchema } from "../../src/formats/avro/declared_type.ts";
export { avroSchemaOf, type AvroSchemaOfOptions } from "../../src/formats/avro/derived_schema.ts";
export type { AvroSchema } from "../../src/formats/avro/node.ts";
export {
  type AvroSerializationOptions,
  AvroSerializationSchema,
} from "../../src/formats/avro/serialization_schema.ts";

export {
  type ConfluentAvroOptions,
  type ConfluentAvroSerializationOptions,
  ConfluentRegistryAvroDeserializationSchema,
  ConfluentRegistryAvroSerializationSchema,
} from "../confluent/avro_schema.ts";
export * from "../confluent/mod.ts";
