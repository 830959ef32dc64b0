/**
 * Kafka records, from any client or from a REST Proxy, as a stream that knows which offsets are safe to commit.
 *
 * @module
 */

export type { ClientBatch, ClientMessage, ClientRecords, KafkaInput } from "./client_records.ts";
export { decodeKafka, type KafkaOptions, type KafkaRecordStream } from "./decode.ts";
export {
  type KafkaJsBatchPayload,
  kafkaJsHandler,
  type KafkaJsOptions,
  type KafkaJsRunConfig,
} from "./kafkajs.ts";
export type { PartitionOffset } from "./offsets.ts";
export type { KafkaHeader, KafkaRecord } from "./record.ts";
export { consumeKafkaRest, type KafkaRestConsumerOptions } from "./rest_consumer.ts";
export { decodeKafkaRest, type KafkaRestOptions } from "./rest_proxy.ts";
export { type KafkaEntry, KafkaRecordDeserializationSchema } from "./schema.ts";

export {
  ConfluentJsonDeserializationSchema,
  type ConfluentJsonSerializationOptions,
  ConfluentJsonSerializationSchema,
} from "../confluent/json_schema.ts";
export * from "../confluent/mod.ts";
