/**
 * Change data from Debezium, Canal and Maxwell, as typed changes with Flink's row kinds.
 *
 * @module
 */

export { CanalJsonDeserializationSchema, type CanalOptions } from "../../src/formats/cdc/canal.ts";
export type {
  Change,
  ChangeEnvelope,
  ChangeOf,
  ChangeOptions,
  ChangeSource,
  ChangeTransaction,
  Truncation,
} from "../../src/formats/cdc/change.ts";
export { DebeziumJsonDeserializationSchema, type DebeziumOptions } from "../../src/formats/cdc/debezium.ts";
export type { TimeUnit } from "../../src/formats/cdc/debezium_times.ts";
export { MaxwellJsonDeserializationSchema, type MaxwellOptions } from "../../src/formats/cdc/maxwell.ts";

export { DebeziumAvroDeserializationSchema, type DebeziumAvroOptions } from "../confluent/debezium_schema.ts";
export * from "../confluent/mod.ts";
