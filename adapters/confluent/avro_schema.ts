import { ConfluentAvroSchema } from "../../src/formats/avro/confluent_schema.ts";
import type { AvroReaderOptions } from "../../src/formats/avro/datum_schema.ts";
import type { SubjectOptions } from "../../src/formats/confluent/mod.ts";
import type { TypeLike } from "../../src/types/type_like.ts";
import { clientOf, type Registry } from "./client.ts";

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
