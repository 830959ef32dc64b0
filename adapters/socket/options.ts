import type { SerializationSchema } from "../../src/schema/serialization_schema.ts";
import type { DeliveryOptions } from "../../src/stream/sink.ts";
import { deliveryOptionsFor, type SinkOptions } from "../server/options.ts";
import type { Peer, Replies } from "./replies.ts";

/** The options of a server that takes records from a socket. */
export interface SocketSinkOptions<T, C, R> {
  /** Stores a batch. It is awaited before the next, and its records count as accepted once it returns. */
  readonly sink: (records: T[], c: C, peer: Peer<R>) => unknown;
  /** Writes the records that the sink sends back with `peer.send`. */
  readonly replies?: SerializationSchema<R>;
  /** Whether `{ accepted, rejected, resumeAt }` is sent as a text frame whenever frames have been dealt with. */
  readonly ack?: boolean;
}

/** The options as one socket's stream takes them. */
export function socketDeliveryOptions<T, C, R>(
  c: C,
  options: Omit<SinkOptions<T, C>, "sink"> & SocketSinkOptions<T, C, R>,
  replies: Replies<R>,
): DeliveryOptions<T> {
  return {
    ...deliveryOptionsFor(c, options as SinkOptions<T, C>),
    sink: (records) => replies.after(() => options.sink(records, c, replies.peer)),
  };
}
