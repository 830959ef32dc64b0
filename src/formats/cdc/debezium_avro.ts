import type { MessageContext } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { avroWriters } from "../avro/confluent_schema.ts";
import type { Node } from "../avro/node.ts";
import type { SchemaRegistry } from "../confluent/registry.ts";
import type { SubjectOptions, WriterSchemas } from "../confluent/writer_schemas.ts";
import { avroAsJson, columnsOfAvro } from "./avro_as_json.ts";
import type { ChangeOf } from "./change.ts";
import { ChangeSchema } from "./change_schema.ts";
import type { ConnectColumns } from "./connect_schema.ts";
import { debezium, type DebeziumOptions } from "./debezium.ts";

/** Debezium's events in Confluent's Avro, with the I/O left to a {@link SchemaRegistry}. */
export class DebeziumAvroSchema<T, Truncates extends boolean> extends ChangeSchema<T, Truncates> {
  readonly #writers: WriterSchemas<{ schema: Node; columns: ConnectColumns }>;

  /** Asks `registry` for each id that it has not seen. */
  constructor(
    type: TypeLike<T>,
    registry: SchemaRegistry,
    options: DebeziumOptions<T, Truncates> & SubjectOptions,
  ) {
    super(debezium(options), type, options);
    this.#writers = avroWriters(registry, options, (schema) => ({ schema, columns: columnsOfAvro(schema) }));
  }

  /** Emits the message's changes, once its schema is known. An empty message is a tombstone. */
  protected decodeFrame(frame: Frame, out: Collector<ChangeOf<T, Truncates>>): void | Promise<void> {
    if (frame.start === frame.end) return;
    return this.#writers.read(
      frame,
      (message, { start }, { schema, columns }) =>
        this.emitChanges(avroAsJson(schema, message, start), out, columns),
    );
  }

  /** Looks the message's schema up, if it is new. */
  protected override prepare(message: Uint8Array, context?: MessageContext): void | Promise<void> {
    return this.#writers.prepare(message, context);
  }
}
