/**
 * Ingestion past one isolate, on Cloudflare's Queues, R2, Durable Objects and Logpush. Bindings are described
 * by the few members that are used, so no package of Cloudflare's types is needed.
 *
 * @module
 */

export type { DeadLetterPolicy } from "../server/options.ts";
export { type MemoryBudget, memoryBudget } from "../server/budget.ts";
export type { SocketSinkOptions } from "../socket/options.ts";
export type { Peer } from "../socket/replies.ts";
export type {
  Binding,
  Bucket,
  BucketObject,
  DurableState,
  HibernatingSocket,
  QueueBatch,
  QueueMessage,
  QueueProducer,
} from "./bindings.ts";
export type { Consumer, ConsumerContext, ConsumerOptions } from "./consumer.ts";
export {
  type DurableContext,
  durableIngest,
  type DurableIngestOptions,
  type IngestObject,
} from "./durable/ingest.ts";
export { logpush, type LogpushOptions, type LogpushResponse } from "./logpush.ts";
export { queueConsumer, type QueueConsumerOptions } from "./queues/consumer.ts";
export type { EncodingOptions } from "./queues/encoding.ts";
export { queueSink, type QueueSinkOptions } from "./queues/sink.ts";
export type { WritableBucket } from "./r2/bucket.ts";
export type { FileOptions } from "./r2/file_format.ts";
export { r2Sink, type R2SinkOptions } from "./r2/sink.ts";
export type { Identified } from "./splits/ids.ts";
export type { PinnedObject } from "./splits/object.ts";
export { planSplits, type PlanSplitsOptions, type Split } from "./splits/plan.ts";
export { sendSplits, splitConsumer, type SplitConsumerOptions, type SplitContext } from "./splits/queue.ts";
export { readSplit, type ReadSplitOptions } from "./splits/read.ts";
