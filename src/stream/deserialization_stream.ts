import type { DeserializationSchema } from "../schema/deserialization_schema.ts";
import { Driver } from "./driver.ts";
import type { StreamStats } from "./stats.ts";
import type { StreamOptions } from "./options.ts";
import { RecordStream } from "./record_stream.ts";
import { WritableSource } from "./writable_source.ts";

/**
 * A schema as a `TransformStream` from bytes to records.
 *
 * It brings its own two sides, since the inherited readable would drop the records that are queued when an
 * error comes.
 */
export class DeserializationStream<T> extends TransformStream<Uint8Array, T> {
  /** The records. */
  declare readonly readable: RecordStream<T>;
  /** The counts so far. They change as the stream is read. */
  readonly stats: StreamStats;

  /** Throws a TypeError if neither `options` nor the schema names a framing. */
  constructor(schema: DeserializationSchema<T>, options?: StreamOptions<NoInfer<T>>) {
    super();
    const source = new WritableSource();
    const readable = new RecordStream(new Driver(source, schema, options));
    this.stats = readable.stats;
    Object.defineProperties(this, { readable: { value: readable }, writable: { value: source.writable } });
  }
}
