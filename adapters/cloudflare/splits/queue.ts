// Splits travel as the records of ordinary messages, one to a message.
import { DeserializationError, messageOf } from "../../../src/errors.ts";
import type { DeserializationSchema } from "../../../src/schema/deserialization_schema.ts";
import { type BatchOptions, Delivery } from "../../../src/stream/sink.ts";
import type { TypeInformation } from "../../../src/types/type_information.ts";
import { Types } from "../../../src/types/types.ts";
import { checkSinkOptions, type DeadLetterPolicy, deliveryOptionsFor } from "../../server/options.ts";
import { type Binding, type Bucket, type QueueProducer, resolveBinding } from "../bindings.ts";
import type { Consumer, ConsumerContext, ConsumerOptions } from "../consumer.ts";
import { queueConsumer } from "../queues/consumer.ts";
import { queueSink } from "../queues/sink.ts";
import { isAvro, lineFramingOf } from "./formats.ts";
import { type Identified, IdentifyingSchema } from "./ids.ts";
import type { Split } from "./plan.ts";
import { openSplit, type ReadSplitOptions } from "./read.ts";

/** What the callbacks of {@link splitConsumer} know about their split. */
export interface SplitContext<Env = unknown> extends ConsumerContext<Env> {
  /** The split that is being read. */
  readonly split: Split;
}

/** Options for {@link splitConsumer}. */
export interface SplitConsumerOptions<T, Env = unknown>
  extends ConsumerOptions<Env>, Pick<ReadSplitOptions, "maxMessageBytes" | "idleTimeoutMs"> {
  /** The bucket that holds the objects. */
  readonly bucket: Binding<Bucket, SplitContext<Env>>;
  /** Stores a batch. If it throws, the whole split is read again, and gives the same ids. */
  readonly sink: (records: Identified<T>[], c: SplitContext<Env>) => unknown;
  /** The default, `"fail"`, retries the split. */
  readonly onError?: DeadLetterPolicy<SplitContext<Env>>;
  /** How large a batch may be. Time plays no part, so that a retry's batches are the same. */
  readonly batch?: Omit<BatchOptions, "maxWaitMs">;
}

/** Each is written before any is sent, so they go a part at a time. */
const SPLITS_AT_ONCE = 1000;

function splitType(): TypeInformation<Split> {
  return Types.POJO({
    version: Types.INT,
    key: Types.STRING,
    etag: Types.STRING,
    size: Types.SAFE_LONG,
    start: Types.SAFE_LONG,
    end: Types.SAFE_LONG,
    headerBytes: Types.OPTIONAL(Types.INT),
  });
}

/** Sends each split as a message of its own, for {@link splitConsumer}. */
export async function sendSplits(queue: QueueProducer, splits: readonly Split[]): Promise<void> {
  const send = queueSink(splitType(), queue, { maxRecordsPerMessage: 1 });
  for (let i = 0; i < splits.length; i += SPLITS_AT_ONCE) await send(splits.slice(i, i + SPLITS_AT_ONCE));
}

/**
 * A Worker's `queue` handler for the messages of {@link sendSplits}. It streams each split's records to `sink`,
 * and acknowledges the split once they are all stored.
 */
export function splitConsumer<T, Env = unknown>(
  schema: DeserializationSchema<T>,
  options: SplitConsumerOptions<NoInfer<T>, Env>,
): Consumer<Env> {
  checkSinkOptions(options);
  if (!isAvro(schema)) lineFramingOf(schema);

  async function deliver(c: SplitContext<Env>): Promise<void> {
    const bucket = resolveBinding(options.bucket, c, "an R2 bucket", "get");
    const { source, ...placing } = await openSplit(bucket, c.split, schema);
    const { failure } = await new Delivery(source, new IdentifyingSchema(schema, c.split), {
      ...deliveryOptionsFor(c, options),
      ...placing,
      batch: { ...options.batch, maxWaitMs: Infinity },
    }).run();
    if (failure) throw failure.error;
  }

  return queueConsumer<Split, Env>(splitType(), {
    retryDelaySeconds: options.retryDelaySeconds,
    onFailure: options.onFailure,
    async sink(splits, c) {
      for (const split of splits) await deliver({ ...c, split }).catch((cause) => blame(split, cause));
    },
  });
}

/** A log of many objects' failures must say which one it was, and what the sink said. */
function blame({ key, start, end }: Split, cause: unknown): never {
  const why = cause instanceof DeserializationError && cause.code === "unavailable" && cause.cause
    ? `${cause.reason}: ${messageOf(cause.cause)}`
    : messageOf(cause);
  throw new Error(`The split of ${JSON.stringify(key)} from ${start} to ${end} failed: ${why}`, { cause });
}
