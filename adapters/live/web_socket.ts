import type { DeserializationError } from "../../src/errors.ts";
import type { Framing } from "../../src/framing/framing.ts";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { runCallback } from "../../src/callback_fault.ts";
import { checkOptions, checkPositive, DEFAULT_MAX_QUEUED_BYTES } from "../../src/stream/options.ts";
import { RecordStream } from "../../src/stream/record_stream.ts";
import { show } from "../../src/types/mismatch.ts";
import type { Attempt, Connection, Transport } from "./connection.ts";
import { parseUrl, resolveEndpoint } from "./endpoint.ts";
import { FeedDriver, type FeedOptions } from "./feed.ts";
import { openSocket } from "./open_socket.ts";
import { type Cursor, digestOf, ReplayFilter } from "./replay_filter.ts";

/** Options for {@link fromWebSocket}. */
export interface WebSocketOptions<T> extends FeedOptions<T> {
  /** Reads the socket as one stream of bytes. Without it, each text or binary message is one message. */
  readonly framing?: Framing;
  /** The subprotocols to offer. */
  readonly protocols?: string | readonly string[];
  /** A record's place in the feed, if it has one. A new connection resumes from the last of these. */
  readonly cursor?: (record: T) => Cursor | null | undefined;
  /** The cursor of the last record that an earlier run dealt with. */
  readonly after?: Cursor;
  /** Makes the message, or messages, to send when a connection opens. */
  readonly subscribe?: (cursor: Cursor | undefined) => string | Uint8Array | readonly (string | Uint8Array)[];
  /** How much may wait for a slow consumer before the socket is closed. The default is 16 MiB. */
  readonly maxQueuedBytes?: number;
}

type Address = string | URL | ((cursor: Cursor | undefined) => string | URL | Promise<string | URL>);

/**
 * The records of a WebSocket feed. Nothing connects until the result is read. A normal close is the end of
 * the stream, and any other is an error. With `reconnect` and a `cursor`, it resumes from the last record
 * that was taken and drops those that come again; `url` may be a function of that cursor.
 */
export function fromWebSocket<T>(
  url: string | URL | ((cursor: Cursor | undefined) => string | URL | Promise<string | URL>),
  schema: DeserializationSchema<T>,
  options: WebSocketOptions<NoInfer<T>> = {},
): RecordStream<T> {
  const { cursor, after, subscribe, maxQueuedBytes } = options;
  checkOptions(options);
  checkPositive({ maxQueuedBytes });
  if (after !== undefined && !cursor) throw new TypeError("after needs the cursor option");
  if (typeof url !== "function") {
    parseUrl(url);
    if (cursor && !subscribe) {
      throw new TypeError("The server must learn the cursor: make url a function of it, or pass subscribe");
    }
  }
  const transport = new SocketTransport(url, options);
  return new RecordStream(
    cursor ? new CursorDriver(transport, schema, options) : new FeedDriver(transport, schema, options),
  );
}

class SocketTransport<T> implements Transport {
  readonly resumable = true;
  readonly replays: ReplayFilter;
  readonly #url: Address;
  readonly #options: WebSocketOptions<T>;

  constructor(url: Address, options: WebSocketOptions<T>) {
    this.replays = new ReplayFilter(options.after ?? undefined);
    this.#url = url;
    this.#options = options;
  }

  async connect(attempt: Attempt): Promise<Connection> {
    const { headers, subscribe, framing, maxQueuedBytes = DEFAULT_MAX_QUEUED_BYTES } = this.#options;
    const { signal, secrets, framerOptions } = attempt;
    const { position } = this.replays;
    const url = typeof this.#url === "function" ? await this.#url(position) : this.#url;
    const endpoint = await resolveEndpoint(url, headers);
    const protocols = [this.#options.protocols ?? []].flat();
    const greetings = [subscribe?.(position) ?? []].flat();
    signal.throwIfAborted();
    secrets.learn(endpoint);
    for (const protocol of protocols) secrets.add("protocol", protocol);

    const canCatchUp = () => this.replays.position !== undefined;
    const settings = { framing, framerOptions, maxQueuedBytes, canCatchUp };
    const { socket, connection } = await openSocket({ ...endpoint, protocols }, attempt, settings);
    for (const greeting of greetings) socket.send(greeting as string | Uint8Array<ArrayBuffer>);
    this.replays.restart();
    return connection;
  }
}

/** Follows the records' cursors, and leaves out the records and bad messages that have been here before. */
class CursorDriver<T> extends FeedDriver<T> {
  readonly #replays: ReplayFilter;
  readonly #isEnd: (record: T) => boolean;
  readonly #cursorOf: (record: T) => Cursor | undefined;
  /** The last new record that had a cursor, and its message's digest. */
  #latest?: { record: T; digest: number };

  constructor(transport: SocketTransport<T>, schema: DeserializationSchema<T>, options: WebSocketOptions<T>) {
    const { onError = "fail", cursor } = options;
    const setAside = (error: DeserializationError): unknown => {
      // The driver counts each message that this function returns from.
      if (transport.replays.isReplay(undefined, digestOf(error.bytes ?? []))) this.stats.rejected--;
      else if (typeof onError === "function") return onError(error);
    };
    super(transport, schema, { ...options, onError: onError === "fail" ? onError : setAside });
    this.#replays = transport.replays;
    this.#isEnd = (record) => schema.isEndOfStream(record);
    this.#cursorOf = (record) => checkCursor(cursor!(record));
  }

  override collect(record: T): void {
    // An end element often has a stand-in for its cursor, such as -1.
    if (runCallback(this.#isEnd, record)) return super.collect(record);
    const cursor = runCallback(this.#cursorOf, record);
    const latest = this.#latest;
    // A server that resumes at the cursor may send its record in a new envelope, with the time of sending, say.
    const isLatest = latest && this.#replays.resumesAt(cursor) && areAlike(record, latest.record);
    const { buffer, start, end } = this.frame!;
    const digest = isLatest ? latest.digest : digestOf(buffer.bytes, start, end);
    if (this.#replays.isReplay(cursor, digest)) return;
    if (cursor !== undefined) this.#latest = { record, digest };
    super.collect(record);
  }
}

function areAlike(record: unknown, other: unknown): boolean {
  const replacer = (_: string, value: unknown) =>
    typeof value === "bigint"
      ? `${value}n`
      : value instanceof Map || value instanceof Set
      ? [...value]
      : value;
  try {
    return JSON.stringify(record, replacer) === JSON.stringify(other, replacer);
  } catch {
    // A record that holds itself is known by its bytes alone.
    return false;
  }
}

function checkCursor(cursor: unknown): Cursor | undefined {
  if (cursor === null || cursor === undefined) return;
  if (typeof cursor === "string" || typeof cursor === "bigint" || Number.isFinite(cursor)) {
    return cursor as Cursor;
  }
  throw new TypeError(`cursor must return a number, bigint or string, not ${show(cursor)}`);
}
