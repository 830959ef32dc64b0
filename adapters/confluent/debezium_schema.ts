import type { DebeziumOptions } from "../../src/formats/cdc/debezium.ts";
import { DebeziumAvroSchema } from "../../src/formats/cdc/debezium_avro.ts";
import type { SubjectOptions } from "../../src/formats/confluent/mod.ts";
import type { TypeLike } from "../../src/types/type_like.ts";
import { clientOf, type Registry } from "./client.ts";

/** Options for {@link DebeziumAvroDeserializationSchema}. */
export interface DebeziumAvroOptions<T, Truncates extends boolean = false>
  extends DebeziumOptions<T, Truncates>, SubjectOptions {
  /** Where the connector's schemas are. */
  readonly registry: Registry;
}

/** Reads Debezium's change events as Confluent's Avro converter writes them. It has no framing of its own. */
export class DebeziumAvroDeserializationSchema<T, Truncates extends boolean = false>
  extends DebeziumAvroSchema<T, Truncates> {
  /** Takes the type of the table's rows. Nothing is fetched until a message needs it. */
  constructor(type: TypeLike<T>, options: DebeziumAvroOptions<NoInfer<T>, Truncates>) {
    super(type, clientOf(options.registry), options);
  }
}
