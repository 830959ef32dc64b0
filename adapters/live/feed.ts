import { DeserializationError } from "../../src/errors.ts";
import type { FramerOptions } from "../../src/framing/framer.ts";
import type { Driver } from "../../src/stream/driver.ts";
import { MAX_TIMER_MS, type StreamOptions } from "../../src/stream/options.ts";
import { released } from "../../src/stream/rejection.ts";
import { ignore } from "../../src/stream/source.ts";
import { Credentials } from "../fetch/credentials.ts";
import { Backoff, type ReconnectOptions } from "./backoff.ts";
import { type Connection, Disconnection, type Input, type Transport } from "./connection.ts";
import type { ReplayPolicy } from "./position.ts";
import { type MessageKind, ReplayFilter } from "./replay_filter.ts";

/** The options that both live sources take. */
export interface FeedOptions<T> extends StreamOptions<T> {
  /** Whether to connect again when the connection is lost, and how. The default is false. */
  readonly reconnect?: boolean | ReconnectOptions;
  /** Which messages are dropped as ones that came before. The default is `"identical"`. */
  readonly replays?: ReplayPolicy;
  /** How long a connection may stay silent. The default is 60,000 with `reconnect`, and otherwise no limit. */
  readonly idleTimeoutMs?: number;
  /** The request's headers. A function is called for each connection, so that it can renew a token. */
  readonly headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
}

/** What `read` gives in the place of input when the replay filter has let messages go. */
export const LET_GO = Symbol();

export const DEFAULT_IDLE_TIMEOUT_MS = 60_000;
/** A connection that lasts this long was a good one, even if the feed had nothing to say. */
const HEALTHY_AFTER_MS = 30_000;
/** A server that ends each response and sets at least this `retry` wants to be polled. */
const MIN_POLLING_MS = 1000;
/** How long a possible replay is held back for its next message. Giving up costs a duplicate at worst. */
const PATIENCE_MS = 1000;

type Counts = Pick<Driver<unknown>, "stats" | "position">;

/**
 * A series of connections as one input.
 *
 * The driver reads its source only when the consumer has taken every record so far. Reconnecting happens
 * inside such a read, and so always resumes from a record that has been taken.
 */
export class Feed {
  /** Those of the latest connection. */
  credentials = new Credentials();
  framerOptions?: FramerOptions;
  connection?: Connection;
  replays?: ReplayFilter<unknown>;
  readonly #transport: Transport;
  readonly #driver: () => Counts;
  readonly #backoff?: Backoff;
  readonly #idleTimeoutMs: number;
  readonly #dropsRepeats: boolean;
  readonly #cancelled = new AbortController();
  #hangUp?: AbortController;
  #connecting?: Promise<Connection>;
  #reading?: Promise<Input | undefined>;
  #restartIdleTimer?: () => void;
  /** When the connection opened, and how many messages had been dealt with by then. */
  #opened?: { time: number; progress: number };
  /** Until when the run that is held back may wait, unless it grows. */
  #patience?: { held: number; until: number };

  constructor(
    transport: Transport,
    options: Pick<FeedOptions<unknown>, "reconnect" | "replays" | "idleTimeoutMs">,
    driver: () => Counts,
  ) {
    const { reconnect, replays = "identical", idleTimeoutMs } = options;
    this.#transport = transport;
    this.#driver = driver;
    if (reconnect) this.#backoff = new Backoff(reconnect === true ? {} : reconnect);
    this.#idleTimeoutMs = idleTimeoutMs ?? (reconnect ? DEFAULT_IDLE_TIMEOUT_MS : Infinity);
    this.#dropsRepeats = Boolean(reconnect) && replays === "identical";
  }

  /** The filter that this feed's messages must pass, if it needs one. */
  filterReplays<M>(kind: MessageKind<M>): ReplayFilter<M> | undefined {
    if (this.#dropsRepeats) {
      return this.replays = new ReplayFilter(kind, () => this.#driver().stats.skipped++);
    }
  }

  /** Connects ahead of the first read, which learns how that went. */
  open(): void {
    if (!this.#hangUp) (this.#connecting = this.#connect()).catch(ignore);
  }

  /** The next input, or `undefined` at the end of the whole feed. */
  async read(): Promise<Input | typeof LET_GO | undefined> {
    while (!this.#cancelled.signal.aborted) {
      try {
        this.connection ??= await (this.#connecting ??= this.#connect());
        const reading = this.#reading ??= this.#inTime(this.connection.read());
        if (this.replays?.held && !await this.#bringsMoreSoon(reading, this.replays.held)) {
          this.replays.settle();
          return LET_GO;
        }
        const input = await reading;
        this.#reading = undefined;
        if (!input) this.replays?.stopWatching();
        return input;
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
    const hangUp = this.#hangUp = new AbortController();
    try {
      const connection = await this.#inTime(this.#transport.connect({
        signal: hangUp.signal,
        credentials: this.credentials = new Credentials(),
        framerOptions: this.framerOptions!,
        idleTimeoutMs: this.#idleTimeoutMs,
        onSignOfLife: () => this.#restartIdleTimer?.(),
      }));
      this.#opened = { time: Date.now(), progress: this.#progress };
      // Without a cursor, a replay looks just like news.
      if (this.#transport.position.cursor !== undefined) this.replays?.watch();
      return connection;
    } catch (error) {
      hangUp.abort(error instanceof Disconnection ? this.#errorOf(error) : error);
      throw error;
    }
  }

  #bringsMoreSoon(reading: Promise<Input | undefined>, held: number): Promise<boolean> {
    if (this.#patience?.held !== held) this.#patience = { held, until: Date.now() + PATIENCE_MS };
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const timer = setTimeout(() => resolve(false), Math.max(this.#patience.until - Date.now(), 0));
    reading.then((input) => resolve(input !== undefined), () => resolve(false));
    return promise.then((more) => {
      clearTimeout(timer);
      if (!more) this.#patience = undefined;
      return more;
    });
  }

  /** Waits for `work`, but no longer than the stream lasts or the connection may stay silent. */
  #inTime<R>(work: Promise<R>): Promise<R> {
    const timeoutMs = this.#idleTimeoutMs;
    if (timeoutMs > MAX_TIMER_MS) return work;
    const { promise, resolve, reject } = Promise.withResolvers<R>();
    const expire = () => {
      const reason = `the source sent nothing for idleTimeoutMs (${timeoutMs})`;
      reject(new Disconnection("transient", new DeserializationError("timeout", reason)));
    };
    let timer = setTimeout(expire, timeoutMs);
    this.#restartIdleTimer = () => {
      clearTimeout(timer);
      timer = setTimeout(expire, timeoutMs);
    };
    this.#cancelled.signal.onabort = reject;
    work.then(resolve, reject);
    return promise.finally(() => {
      clearTimeout(timer);
      this.#restartIdleTimer = undefined;
    });
  }

  #errorOf({ error: { code, reason, bytes }, details }: Disconnection): DeserializationError {
    const context = { ...details, ...this.#driver().position };
    return this.credentials.maskReport(released(new DeserializationError(code, reason, { bytes, context })));
  }

  /** Waits until it is time to reconnect, or throws the error that ends the stream. */
  async #recover(disconnection: Disconnection): Promise<void> {
    const { kind } = disconnection;
    const error = this.#errorOf(disconnection);
    const { resumable, retryMs } = this.#transport;
    if (!this.#backoff || kind === "final" || !resumable) throw error;

    const opened = this.#opened;
    const wasGood = opened &&
      (this.#progress > opened.progress || Date.now() - opened.time > HEALTHY_AFTER_MS);
    if (wasGood || (kind === "orderly" && (retryMs ?? 0) >= MIN_POLLING_MS)) this.#backoff.reset();
    this.connection =
      this.#connecting =
      this.#reading =
      this.#opened =
      this.#patience =
        undefined;
    this.replays?.stopWatching();
    await this.#backoff.wait(error, retryMs, this.#cancelled.signal);
  }
}
