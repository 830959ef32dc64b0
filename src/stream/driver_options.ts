import type { DeserializationError } from "../errors.ts";
import type { StreamOptions } from "./options.ts";
import type { SizeLimit } from "./size_limit.ts";

/** What only adapters may tell a driver. */
export interface DriverOptions<T> extends StreamOptions<T> {
  /** For a source that takes up an earlier one: its first message's place. */
  readonly resume?: { readonly index: number; readonly offset: number };
  /** The limit of the sink that the records go to. */
  readonly sizeLimit?: SizeLimit<T>;
  /** Hears that every record before `position` has been given, and that the driver is about to wait. */
  readonly onCaughtUp?: () => void;
  /** Takes each error that the sender reports, which then does not end the stream. */
  readonly onReport?: (error: DeserializationError) => void;
  readonly memory?: MemoryAccount;
}

/** A stream's share of a budget of memory. */
export interface MemoryAccount {
  /**
   * Hears what the stream's buffers take: before they grow, after they shrink, and 0 at the end. To growth it may
   * answer with a promise, which is awaited, or throw, which ends the stream.
   */
  buffer(capacity: number): void | Promise<void>;
  /** How much the next batch's records may weigh. */
  room(): number;
  /** Hears a batch's weight as soon as it is decoded, before any other stream can run. */
  records(weight: number): void;
  /** What ends the stream, whatever `onError` says, when a message needs more than `room` gave. */
  refusal(): Error;
}
