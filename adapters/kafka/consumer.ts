import type { MessageContext } from "../../src/errors.ts";
import { AbstractDeserializationSchema } from "../../src/schema/abstract_schema.ts";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import type { Batch } from "../../src/stream/batch.ts";
import { Driver } from "../../src/stream/driver.ts";
import type { StreamStats } from "../../src/stream/stats.ts";
import type { StreamOptions } from "../../src/stream/options.ts";
import type { BatchSource } from "../../src/stream/record_queue.ts";
import { BUFFER, charge, OBJECT, STRING } from "../../src/weight.ts";
import { OffsetLedger, type PartitionOffset } from "./offsets.ts";
import type { Arrivals, KafkaRecord } from "./record.ts";
import type { KafkaRecordDeserializationSchema } from "./schema.ts";
import { RecordSource } from "./source.ts";

/** How many records the caller has taken, and how many of those came last. */
type Progress = () => { taken: number; last: number };

/** Runs the driver over Kafka records, and keeps the ledger in step with what the caller takes. */
export class Consumer<T> implements BatchSource<T> {
  readonly stats: StreamStats;
  readonly #driver: Driver<T>;
  readonly #ledger = new OffsetLedger();
  readonly #progress: Progress;
  /** For each record of the last batch, the number of its message. */
  #indexes: readonly number[] = [];
  #handedOver = 0;
  #cancelled = false;

  constructor(
    arrivals: Arrivals,
    schema: KafkaRecordDeserializationSchema<T>,
    options: StreamOptions<T>,
    progress: Progress,
  ) {
    const source = new RecordSource(arrivals, (records) => {
      this.#ledger.settle(this.stats.messages);
      for (const record of records) this.#ledger.add(record);
    });
    this.#driver = new Driver(source, forDriver(schema), options);
    this.stats = this.#driver.stats;
    this.#progress = progress;
  }

  get interrupted(): boolean {
    return this.#driver.interrupted;
  }

  get ended(): boolean {
    return this.#driver.ended;
  }

  async read(): Promise<Batch<T> | undefined> {
    // Asking for more shows that the caller has finished with what it took.
    this.#settle(this.#progress().taken);
    const batch = await this.#driver.read();
    if (!batch) return;
    this.#indexes = batch.records.map((_, i) => batch.contextAt(i).index);
    this.#handedOver += batch.records.length;
    return batch;
  }

  cancel(reason?: unknown): void {
    const { taken, last } = this.#progress();
    this.#settle(taken - last);
    this.#cancelled = true;
    this.#driver.cancel(reason);
  }

  offsets(): PartitionOffset[] {
    this.#settle(this.#progress().taken);
    return this.#ledger.offsets();
  }

  /** Settles the messages before the first one that has a record beyond the first `taken`. */
  #settle(taken: number): void {
    if (this.#cancelled) return;
    const { ended, position, stats } = this.#driver;
    const untaken = Math.min(this.#handedOver - taken, this.#indexes.length);
    if (untaken > 0) this.#ledger.settle(this.#indexes.at(-untaken)!);
    // Otherwise the driver's position holds, unless it has records that it has not handed over.
    else if (stats.records === this.#handedOver) this.#ledger.settle(ended ? stats.messages : position.index);
  }
}

function forDriver<T>(schema: KafkaRecordDeserializationSchema<T>): DeserializationSchema<T> {
  // An ordinary schema has a `deserialize` too, and would take the record for its bytes.
  if (schema instanceof AbstractDeserializationSchema || "collect" in schema) {
    throw new TypeError(
      "Expected a Kafka schema: wrap this one in KafkaRecordDeserializationSchema.valueOnly()",
    );
  }
  return {
    open: () => schema.open?.(),
    deserialize: () => null, // The driver prefers `collect`.
    collect(value, out, context) {
      const record = { ...context, value: context!.tombstone ? null : value } as KafkaRecord & MessageContext;
      charge(weightOfEnvelope(record));
      return schema.deserialize(record, out);
    },
    isEndOfStream: (record) => schema.isEndOfStream?.(record) ?? false,
    getProducedType: () => schema.getProducedType(),
  };
}

/** A record's key and headers live as long as its batch does. */
function weightOfEnvelope({ key, headers }: KafkaRecord): number {
  let weight = 4 * OBJECT + (key ? BUFFER + key.length : 0);
  for (const { key, value } of headers) {
    weight += OBJECT + STRING + key.length + BUFFER + (value?.length ?? 0);
  }
  return weight;
}
