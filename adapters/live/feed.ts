import { DeserializationError } from "../../src/errors.ts";
import type { ByteBuffer } from "../../src/bytes/byte_buffer.ts";
import type { Frame } from "../../src/framing/frame.ts";
import type { Boundary, Framer, FramerOptions } from "../../src/framing/framer.ts";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { type Batch, Driver, MAX_TIMER_MS } from "../../src/stream/driver.ts";
import { checkOptions, type StreamOptions } from "../../src/stream/options.ts";
import type { ByteSource } from "../../src/stream/source.ts";
import { Backoff, type ReconnectOptions } from "./backoff.ts";
import { type Connection, Disconnection, type Transport } from "./connection.ts";
import { Secrets } from "./secrets.ts";

/** The options that both live sources take. */
export interface FeedOptions<T> extends StreamOptions<T> {
  /** Whether to connect again when the connection is lost, and how. The default is false. */
  readonly reconnect?: boolean | ReconnectOptions;
  /** How long a connection may stay silent. The default is 60,000 with `reconnect`, and otherwise no limit. */
  readonly idleTimeoutMs?: number;
  /** The request's headers. A function is called for each connection, so that it can renew a token. */
  readonly headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
}

const DEFAULT_IDLE_TIMEOUT_MS = 60_000;
/** A connection that lasts this long was a good one, even if the feed had nothing to say. */
const HEALTHY_AFTER_MS = 30_000;
/** A server that ends each response and sets at least this `retry` wants to be polled. */
const MIN_POLLING_MS = 1000;

/** The driver of a live feed. Positions, counts and the end of the stream carry across its connections. */
export class FeedDriver<T> extends Driver<T> {
  readonly #feed: Feed;

  constructor(transport: Transport, schema: DeserializationSchema<T>, options: FeedOptions<T>) {
    checkOptions(options);
    const { onError, framing } = options;
    const feed = new Feed(transport, options, () => this);
    super(feed, schema, {
      ...options,
      idleTimeoutMs: undefined,
      framing: { requiresEnd: framing?.requiresEnd, createFramer: (given) => feed.asFramer(given) },
      onError: typeof onError === "function" ? (error) => onError(feed.secrets.hideInData(error)) : onError,
    });
    this.#feed = feed;
  }

  /** The message being decoded. */
  protected get frame(): Frame | undefined {
    return this.#feed.frame;
  }

  override async read(): Promise<Batch<T> | undefined> {
    try {
      return await super.read();
    } catch (error) {
      if (!(error instanceof DeserializationError)) throw error;
      const { secrets } = this.#feed;
      throw error.code === "remote" ? secrets.hideInReport(error) : secrets.hideInData(error);
    }
  }
}

/**
 * A series of connections as one source and one framer.
 *
 * The driver reads its source only when the consumer has taken every record so far. Reconnecting happens
 * inside such a read, and so always resumes from a record that has been taken.
 */
class Feed implements ByteSource, Framer {
  /** Those of the latest connection. */
  secrets = new Secrets();
  /** The latest message. */
  frame?: Frame;
  readonly #transport: Transport;
  readonly #driver: () => Pick<Driver<unknown>, "stats" | "position">;
  readonly #backoff?: Backoff;
  readonly #idleTimeoutMs: number;
  readonly #cancelled = new AbortController();
  #framerOptions!: FramerOptions;
  #input?: ByteBuffer;
  #hangUp?: AbortController;
  #connection?: Connection;
  /** When the connection opened, and how many messages had been dealt with by then. */
  #opened?: { time: number; progress: number };

  constructor(
    transport: Transport,
    { reconnect, idleTimeoutMs }: Pick<FeedOptions<unknown>, "reconnect" | "idleTimeoutMs">,
    driver: () => Pick<Driver<unknown>, "stats" | "position">,
  ) {
    this.#transport = transport;
    this.#driver = driver;
    if (reconnect) this.#backoff = new Backoff(reconnect === true ? {} : reconnect);
    this.#idleTimeoutMs = idleTimeoutMs ?? (reconnect ? DEFAULT_IDLE_TIMEOUT_MS : Infinity);
  }

  asFramer(options: FramerOptions): Framer {
    this.#framerOptions = options;
    return this;
  }

  get enforcesLimit(): boolean | undefined {
    return this.#connection?.framer.enforcesLimit;
  }

  get pendingOffset(): number | undefined {
    return this.#connection?.framer.pendingOffset;
  }

  next(input: ByteBuffer, boundary: Boundary): Frame | "end" | undefined {
    this.#input = input;
    const next = this.#connection?.framer.next(input, boundary);
    if (typeof next === "object") this.frame = next;
    return next;
  }

  async read(): Promise<Uint8Array | undefined> {
    while (!this.#cancelled.signal.aborted) {
      try {
        const connection = this.#connection ??= await this.#inTime(this.#connect());
        return await this.#inTime(connection.read());
      } catch (error) {
        this.#hangUp?.abort();
        if (!(error instanceof Disconnection) || this.#cancelled.signal.aborted) throw error;
        await this.#recover(error);
      }
    }
  }

  cancel(): void {
    this.#cancelled.abort();
    this.#hangUp?.abort();
  }

  get #progress(): number {
    const { records, rejected } = this.#driver().stats;
    return records + rejected;
  }

  async #connect(): Promise<Connection> {
    const { signal } = this.#hangUp = new AbortController();
    const secrets = this.secrets = new Secrets();
    const limits = { framerOptions: this.#framerOptions, idleTimeoutMs: this.#idleTimeoutMs };
    const connection = await this.#transport.connect({ signal, secrets, ...limits });
    this.#opened = { time: Date.now(), progress: this.#progress };
    return connection;
  }

  /** Waits for `work`, but no longer than the connection lasts or may stay silent. */
  #inTime<R>(work: Promise<R>): Promise<R> {
    const timeoutMs = this.#idleTimeoutMs;
    if (timeoutMs > MAX_TIMER_MS) return work;
    const { promise, resolve, reject } = Promise.withResolvers<R>();
    const { signal } = this.#cancelled;
    const timer = setTimeout(() => {
      const reason = `the source sent nothing for idleTimeoutMs (${timeoutMs})`;
      reject(new Disconnection("transient", new DeserializationError("timeout", reason)));
    }, timeoutMs);
    signal.onabort = reject;
    work.then(resolve, reject);
    return promise.finally(() => clearTimeout(timer));
  }

  /** Waits until it is time to reconnect, or throws the error that ends the stream. */
  async #recover({ kind, error: { code, reason, bytes }, details }: Disconnection): Promise<void> {
    const context = { ...details, ...this.#driver().position };
    const error = this.secrets.hideInReport(new DeserializationError(code, reason, { bytes, context }));
    const { resumable, retryMs } = this.#transport;
    if (!this.#backoff || kind === "final" || !resumable) throw error;

    const opened = this.#opened;
    const wasGood = opened &&
      (this.#progress > opened.progress || Date.now() - opened.time > HEALTHY_AFTER_MS);
    if (wasGood || (kind === "orderly" && (retryMs ?? 0) >= MIN_POLLING_MS)) this.#backoff.reset();
    this.#connection = this.#opened = undefined;
    // What is left is the start of a message that was cut.
    if (this.#input) this.#input.start = this.#input.end;
    await this.#backoff.wait(error, retryMs, this.#cancelled.signal);
  }
}
