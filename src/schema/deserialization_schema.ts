import type { MessageContext } from "../errors.ts";
import type { Framing } from "../framing/framer.ts";
import type { TypeInformation } from "../types/type_information.ts";

/** Takes the records that one message gives. */
export interface Collector<T> {
  /** Emits a record. */
  collect(record: T): void;
}

/**
 * Turns one message into records. It holds no state of any one stream, so that a single instance serves
 * concurrent requests.
 */
export interface DeserializationSchema<T> {
  /** Runs once a stream, before its first message. */
  open?(): void | Promise<void>;
  /** Returns the message's record, or null if there is nothing to emit. The schema may keep `message`. */
  deserialize(message: Uint8Array, context?: MessageContext): T | null;
  /**
   * Emits any number of records, null among them. A stream prefers it to `deserialize`. It returns a promise
   * only when it must wait; the stream then waits too, so that order holds.
   */
  collect?(message: Uint8Array, out: Collector<T>, context?: MessageContext): void | Promise<void>;
  /** Whether this record marks the end of the stream. It is then not emitted. */
  isEndOfStream(nextElement: T): boolean;
  /** The type of the records. */
  getProducedType(): TypeInformation<T>;
  /** The framing that this format usually comes in. */
  readonly framing?: Framing;
  /** The framing that a source of this media type comes in, where that is not the usual one. */
  framingFor?(mediaType: string, contentType?: string): Framing | undefined;
  /** Its messages are UTF-8 text, so those of a source that declares another charset are converted first. */
  readonly readsUtf8?: boolean;
  /** Each record is a JSON array, so `Framing.json()` must not take an array for a list of records. */
  readonly recordsAreArrays?: boolean;
}
