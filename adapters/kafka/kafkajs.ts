import type { ClientMessage } from "./client_records.ts";
import { decodeKafka, type KafkaOptions } from "./decode.ts";
import type { KafkaRecordDeserializationSchema } from "./schema.ts";

/** Options for {@link kafkaJsHandler}. */
export interface KafkaJsOptions<T> extends Omit<KafkaOptions<T>, "requireEnd" | "idleTimeoutMs" | "signal"> {
  /** Saves some records of one partition, in order. If it throws, they are fetched again. */
  readonly sink: (records: T[]) => unknown;
  /** Called once, when `isEndOfStream` has accepted a record. It is not awaited, so it may stop the consumer. */
  readonly onEnd?: () => unknown;
}

/** The parts of what kafkajs hands to `eachBatch` that are used. */
export interface KafkaJsBatchPayload {
  /** What was fetched from one partition. */
  readonly batch: {
    readonly topic: string;
    readonly partition: number;
    readonly messages: readonly ClientMessage[];
  };
  /** Marks the last record that has been dealt with. */
  resolveOffset(offset: string): void;
  /** Tells the group that this consumer is alive, unless it has just done so. */
  heartbeat(): Promise<void>;
  /** Stops fetching from the partition. */
  pause(): unknown;
  /** False once the consumer is stopping. */
  isRunning(): boolean;
  /** True after a `seek` on the partition. */
  isStale(): boolean;
}

/** What kafkajs's `consumer.run` takes. */
export interface KafkaJsRunConfig {
  /** kafkajs commits what has been resolved after each batch, and after a failure. */
  readonly autoCommit: true;
  /** Otherwise kafkajs resolves a whole batch, however little of it was read. */
  readonly eachBatchAutoResolve: false;
  /** Decodes and saves a batch. */
  eachBatch(payload: KafkaJsBatchPayload): Promise<void>;
}

/** kafkajs itself holds heartbeats to its `heartbeatInterval`, so asking often costs nothing. */
const HEARTBEAT_MS = 250;

/**
 * What to pass to kafkajs's `consumer.run`. An offset is committed only when `sink` has finished with every
 * record before it, and heartbeats go on while it works. A failure is thrown to kafkajs, which fetches again.
 */
export function kafkaJsHandler<T>(
  schema: KafkaRecordDeserializationSchema<T>,
  { sink, onEnd, ...options }: KafkaJsOptions<NoInfer<T>>,
): KafkaJsRunConfig {
  // Bad arguments would otherwise fail each batch, for ever.
  if (typeof sink !== "function") throw new TypeError("sink must be a function");
  decodeKafka([], schema, options);
  let ended = false;

  async function eachBatch(
    { batch, resolveOffset, heartbeat, pause, isRunning, isStale }: KafkaJsBatchPayload,
  ) {
    if (batch.messages.length === 0) return;
    const resolveUpTo = (next: ClientMessage["offset"]) =>
      isStale() || resolveOffset(String(BigInt(next) - 1n));
    // A group with no offset yet would start from the latest record after a failure.
    resolveUpTo(batch.messages[0].offset);
    if (ended) return void pause();

    let lostGroup: { error: unknown } | undefined;
    const heart = setInterval(() => heartbeat().catch((error) => lostGroup ??= { error }), HEARTBEAT_MS);
    const stream = decodeKafka(batch, schema, options);
    const resolveSaved = () => stream.offsets().forEach(({ offset }) => resolveUpTo(offset));
    let allSaved = true;
    try {
      for await (const records of stream.batches()) {
        allSaved = false;
        if (lostGroup) throw lostGroup.error;
        if (ended || !isRunning() || isStale()) return;
        await sink(records);
        allSaved = true;
        resolveSaved();
        // A sink that never waits gives the timer no turn.
        await heartbeat();
      }
    } finally {
      clearInterval(heart);
      resolveSaved();
      if (stream.ended && allSaved) {
        pause();
        if (!ended) queueMicrotask(() => onEnd?.());
        ended = true;
      }
    }
  }

  return { autoCommit: true, eachBatchAutoResolve: false, eachBatch };
}
