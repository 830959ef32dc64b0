import { runCallback } from "../../src/callback_fault.ts";
import type { Framing } from "../../src/framing/framing.ts";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import type { SerializationSchema } from "../../src/schema/serialization_schema.ts";
import { checkPositive } from "../../src/stream/options.ts";
import { RecordStream } from "../../src/stream/record_stream.ts";
import { show } from "../../src/types/mismatch.ts";
import { notSent } from "../socket/sender.ts";
import type { Transport } from "./connection.ts";
import { parseUrl } from "./endpoint.ts";
import type { FeedOptions } from "./feed.ts";
import { FeedDriver } from "./feed_driver.ts";
import type { FeedCursor, FeedPosition } from "./position.ts";
import { SocketTransport } from "./socket_transport.ts";

/** Options for {@link fromWebSocket}. */
export interface WebSocketOptions<T> extends FeedOptions<T> {
  /** Reads the socket as one stream of bytes. Without it, each text or binary message is one message. */
  readonly framing?: Framing;
  /** The subprotocols to offer. */
  readonly protocols?: string | readonly string[];
  /** A record's place in the feed, if it has one. A new connection resumes from the last of these. */
  readonly cursor?: (record: T) => FeedCursor | null | undefined;
  /** The cursor of the last record that an earlier run dealt with. */
  readonly after?: FeedCursor;
  /** Makes the message, or messages, to send when a connection opens. */
  readonly subscribe?: (
    cursor: FeedCursor | undefined,
  ) => string | Uint8Array | readonly (string | Uint8Array)[];
  /** Gets each text message as it arrives, such as an acknowledgement. Only binary ones are then decoded. */
  readonly onText?: (text: string) => void;
  /** How much may wait for a slow consumer, and how much for a slow server. The default is 16 MiB. */
  readonly maxQueuedBytes?: number;
}

/** The options with which {@link fromWebSocket} sends records too. */
export interface SendOptions<Sent> {
  /** Writes each record that is sent, as one message. */
  readonly serializer: SerializationSchema<Sent>;
  /** Whether those are binary messages. The default is text for JSON and strings, and otherwise binary. */
  readonly binary?: boolean;
  /** Gives the records to send first after a reconnect: those that the server has not confirmed. */
  readonly resend?: () => Iterable<Sent>;
}

/** The records that a socket brings, and a way to send others. */
export interface TwoWayStream<T, Sent> extends RecordStream<T> {
  /**
   * Resolves once the socket has taken the record, which waits while the server is slow. It rejects if the record
   * was not sent, as between two connections. The first call connects, if reading has not.
   */
  send(record: Sent): Promise<void>;
}

/** A WebSocket's URL, or a function that makes it from the cursor to resume at. */
export type SocketAddress =
  | string
  | URL
  | ((cursor: FeedCursor | undefined) => string | URL | Promise<string | URL>);

/** The records of a WebSocket, with a `send` for records of the `serializer`'s type. */
export function fromWebSocket<T, Sent>(
  url: SocketAddress,
  schema: DeserializationSchema<T>,
  options: WebSocketOptions<NoInfer<T>> & SendOptions<Sent>,
): TwoWayStream<T, Sent>;
/**
 * The records of a WebSocket feed. Nothing connects until the result is read. A normal close is the end of
 * the stream, and any other is an error. With `reconnect` and a `cursor`, it resumes from the last record
 * that was taken; `url` may be a function of that cursor.
 */
export function fromWebSocket<T>(
  url: SocketAddress,
  schema: DeserializationSchema<T>,
  options?: WebSocketOptions<NoInfer<T>>,
): RecordStream<T>;
export function fromWebSocket<T, Sent>(
  url: SocketAddress,
  schema: DeserializationSchema<T>,
  options: WebSocketOptions<T> & Partial<SendOptions<Sent>> = {},
): RecordStream<T> {
  checkSocketOptions(url, options);
  const transport = new SocketTransport(url, options);
  const driver = options.cursor
    ? new CursorDriver(transport, schema, options)
    : new FeedDriver(transport, schema, { ...options, replays: "keep" });
  const stream = new RecordStream(driver);
  const { sender } = transport;
  if (!sender) return stream;

  const send = async (record: Sent): Promise<void> => {
    if (options.serializer!.open) await transport.openSerializer();
    if (driver.done) throw notSent("unavailable", "the stream is over");
    driver.feed.open();
    return sender.send(record);
  };
  return Object.assign(stream, { send });
}

function checkSocketOptions<T, Sent>(
  url: SocketAddress,
  options: WebSocketOptions<T> & Partial<SendOptions<Sent>>,
) {
  const { cursor, after, replays, subscribe, maxQueuedBytes, serializer, reconnect, resend } = options;
  checkPositive({ maxQueuedBytes });
  if (after !== undefined && !cursor) throw new TypeError("after needs the cursor option");
  if (replays === "cursor" && !cursor) throw new TypeError('replays: "cursor" needs the cursor option');
  if (serializer && reconnect && !resend) {
    throw new TypeError(
      "A lost connection may take sent records with it: pass resend to give those that the server has not confirmed",
    );
  }
  if (typeof url === "function") return;
  parseUrl(url);
  if (cursor && !subscribe) {
    throw new TypeError("The server must learn the cursor: make url a function of it, or pass subscribe");
  }
}

/** Moves the feed's position to each record's cursor. */
class CursorDriver<T> extends FeedDriver<T> {
  readonly #position: FeedPosition;
  readonly #cursorOf: (record: T) => FeedCursor | undefined;
  /** The number of the last message that gave a record, and of the last that gave a replay. */
  #keptIndex = -1;
  #droppedIndex = -1;

  constructor(transport: Transport, schema: DeserializationSchema<T>, options: WebSocketOptions<T>) {
    super(transport, schema, options);
    this.#position = transport.position;
    // An end element often has a stand-in for its cursor, such as -1.
    this.#cursorOf = (record) =>
      schema.isEndOfStream(record) ? undefined : checkCursor(options.cursor!(record));
  }

  override collect(record: T): void {
    const cursor = runCallback(this.#cursorOf, record);
    const { index } = this.message!;
    if (cursor !== undefined) this.feed.replays?.foundCursor(index);
    // The driver counts a message that gives no record, so one replay of each message is left to it.
    if (cursor === undefined || this.#position.moveTo(cursor)) {
      if (this.#droppedIndex === index && this.#keptIndex !== index) this.stats.skipped++;
      this.#keptIndex = index;
      super.collect(record);
    } else {
      if (this.#droppedIndex === index || this.#keptIndex === index) this.stats.skipped++;
      this.#droppedIndex = index;
    }
  }
}

function checkCursor(cursor: unknown): FeedCursor | undefined {
  if (cursor === null || cursor === undefined) return;
  if (typeof cursor === "string" || typeof cursor === "bigint" || Number.isFinite(cursor)) {
    return cursor as FeedCursor;
  }
  throw new TypeError(`cursor must return a number, bigint or string, not ${show(cursor)}`);
}
