/**
 * Change data from Debezium, Canal and Maxwell, as typed changes with Flink's row kinds.
 *
 * @module
 */

export { CanalJsonDeserializationSchema } from "../../src/formats/cdc/canal.ts";
export type {
  Change,
  ChangeOf,
  ChangeOptions,
  ChangeSource,
  Truncation,
} from "../../src/formats/cdc/change.ts";
export { DebeziumJsonDeserializationSchema, type DebeziumOptions } from "../../src/formats/cdc/debezium.ts";
export type { TimeUnit } from "../../src/formats/cdc/debezium_encodings.ts";
export { MaxwellJsonDeserializationSchema } from "../../src/formats/cdc/maxwell.ts";
