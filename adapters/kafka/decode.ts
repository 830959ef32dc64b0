import type { StreamOptions } from "../../src/stream/options.ts";
import { RecordStream } from "../../src/stream/record_stream.ts";
import { clientArrivals, type KafkaInput } from "./client_records.ts";
import { Consumer } from "./consumer.ts";
import type { PartitionOffset } from "./offsets.ts";
import type { Arrivals } from "./record.ts";
import type { KafkaRecordDeserializationSchema } from "./schema.ts";

/** The options of every stream, but for `framing`: Kafka has done that. */
export type KafkaOptions<T> = Omit<StreamOptions<T>, "framing">;

/**
 * The records in what a Kafka client has fetched: a record, a batch, or any iterable or stream of them. A
 * message's `offset`, in its context and on its error, is its Kafka offset.
 */
export function decodeKafka<T>(
  records: KafkaInput,
  schema: KafkaRecordDeserializationSchema<T>,
  options: KafkaOptions<NoInfer<T>> = {},
): KafkaRecordStream<T> {
  return new KafkaRecordStream(clientArrivals(records), schema, options);
}

/** A stream of records that knows how far each partition has been dealt with. */
export class KafkaRecordStream<T> extends RecordStream<T> {
  readonly #consumer: Consumer<T>;

  /** @internal `decodeKafka` and `decodeKafkaRest` make these. */
  constructor(arrivals: Arrivals, schema: KafkaRecordDeserializationSchema<T>, options: KafkaOptions<T>) {
    let consumer;
    try {
      consumer = new Consumer(arrivals, schema, options, () => this.progress);
    } catch (error) {
      arrivals.cancel(error);
      throw error;
    }
    super(consumer);
    this.#consumer = consumer;
  }

  /** Whether `isEndOfStream` has accepted a record, so that no more should be fetched. */
  get ended(): boolean {
    return this.#consumer.ended;
  }

  /**
   * The offsets that are safe to commit once you have finished with every record that you have taken. They
   * never pass a record that is still to be read, or one that failed. Leaving a loop early gives its last
   * record or batch back, since the loop may have thrown on it, unless this was called after taking it.
   */
  offsets(): PartitionOffset[] {
    return this.#consumer.offsets();
  }
}
