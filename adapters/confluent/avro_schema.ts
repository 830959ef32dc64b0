import { ConfluentAvroSchema } from "../../src/formats/avro/confluent_schema.ts";
import type { AvroReaderOptions } from "../../src/formats/avro/datum_schema.ts";
import { avroSchemaOf, type AvroSchemaOfOptions } from "../../src/formats/avro/derived_schema.ts";
import { AvroSerializationSchema } from "../../src/formats/avro/serialization_schema.ts";
import type { SubjectOptions } from "../../src/formats/confluent/mod.ts";
import type { TypeLike } from "../../src/types/type_like.ts";
import { clientOf, type Registry } from "./client.ts";
import {
  type ConfluentSerializationOptions,
  ConfluentSerializationSchema,
  schemaText,
} from "./serialization_schema.ts";

/** Options for {@link ConfluentRegistryAvroDeserializationSchema}. */
export interface ConfluentAvroOptions<T> extends AvroReaderOptions<T>, SubjectOptions {
  /** Where the writers' schemas are. */
  readonly registry: Registry;
}

/**
 * Reads Confluent's wire format: a schema's id and an Avro datum. A message with an unseen id waits for the
 * registry, so outside a stream call `collect`, not `deserialize`.
 */
export class ConfluentRegistryAvroDeserializationSchema<T> extends ConfluentAvroSchema<T> {
  /** Takes a `TypeInformation`, class, `TypeHint` or Standard Schema. Nothing is fetched until a message needs it. */
  constructor(type: TypeLike<T>, options: ConfluentAvroOptions<NoInfer<T>>) {
    super(type, clientOf(options.registry), options);
  }
}

/** Options for {@link ConfluentRegistryAvroSerializationSchema}. */
export type ConfluentAvroSerializationOptions = ConfluentSerializationOptions & AvroSchemaOfOptions & {
  /** The Avro schema to write with, as text or parsed. The default is what `avroSchemaOf` gives for the type. */
  readonly schema?: string | object;
};

/** Writes each record as an Avro datum, after the id of its schema. */
export class ConfluentRegistryAvroSerializationSchema<T> extends ConfluentSerializationSchema<T> {
  /** Takes a `TypeInformation`, class, `TypeHint` or Standard Schema. */
  constructor(type: TypeLike<T>, options: ConfluentAvroSerializationOptions) {
    const { schema = avroSchemaOf(type, options) } = options;
    super(options, () => ({ schemaType: "AVRO", schema: schemaText(schema) }), (schemaId) => {
      const writer = new AvroSerializationSchema(type, { schema, schemaId });
      return (element) => writer.serialize(element);
    });
  }
}
