import { DeserializationError } from "../../src/errors.ts";
import { lastContentType, mediaTypeOf } from "../../src/framing/content_type.ts";
import type { Framing } from "../../src/framing/framing.ts";
import { sse } from "../../src/framing/sse.ts";
import { SseFramer } from "../../src/framing/sse_framer.ts";
import { reportsError } from "../../src/framing/sse_line.ts";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { RecordStream } from "../../src/stream/record_stream.ts";
import type { ByteSource } from "../../src/stream/source.ts";
import { type Carries, type ResponseLike, sourceOf } from "../fetch/body.ts";
import {
  type Attempt,
  type Connection,
  Disconnection,
  refusal,
  type Transport,
  unreachable,
} from "./connection.ts";
import { headerText, moveLoginToHeader, parseHeaders, parseUrl, resolveEndpoint } from "./endpoint.ts";
import { EventConnection } from "./event_connection.ts";
import type { FeedOptions } from "./feed.ts";
import { FeedDriver } from "./feed_driver.ts";
import { FeedPosition } from "./position.ts";

/** Options for {@link fromEventSource}. */
export interface EventSourceOptions<T> extends FeedOptions<T> {
  /** A `Framing.sse()` with an end marker or a list of events. */
  readonly framing?: Framing;
  /** The default is POST with a body, and otherwise GET. */
  readonly method?: string;
  /** The request's body. It cannot be a stream, since it may be sent again. */
  readonly body?: Exclude<BodyInit, ReadableStream>;
  /** The id of the last event that an earlier run dealt with. */
  readonly lastEventId?: string;
  /** Sends the request in place of the global `fetch`: a service binding's or an `hc` route's, say. */
  readonly fetch?: (request: Request) => ResponseOf<T> | Promise<ResponseOf<T>>;
}

/** Any response, but of those from Hono's client only one whose records fit. */
type ResponseOf<T> = ResponseLike & { readonly status: number & Carries<T> };

/**
 * The records of a server-sent event stream, fetched with any method and headers. Nothing is requested until
 * the result is read. With `reconnect`, it resumes by Last-Event-ID.
 */
export function fromEventSource<T>(
  url: string | URL,
  schema: DeserializationSchema<T>,
  options: EventSourceOptions<NoInfer<T>> = {},
): RecordStream<T> {
  const transport = new EventTransport(parseUrl(url), options);
  return new RecordStream(new FeedDriver(transport, schema, { ...options, framing: transport.framing }));
}

class EventTransport<T> implements Transport {
  readonly position: FeedPosition;
  readonly framing: Framing;
  readonly #url: URL;
  readonly #options: EventSourceOptions<T>;
  readonly #method: string;
  #latest?: EventConnection;
  #retryMs?: number;
  #hasDelivered = false;

  constructor(url: URL, options: EventSourceOptions<T>) {
    const { body, method = body === undefined || body === null ? "GET" : "POST", framing = sse(), headers } =
      options;
    if (!(framing.createFramer({ maxMessageBytes: 1 }) instanceof SseFramer)) {
      throw new TypeError("fromEventSource takes only Framing.sse(): use decode() for another framing");
    }
    if (body instanceof ReadableStream) throw new TypeError("body cannot be a stream: it may be sent again");
    const given = typeof headers === "function" ? null : parseHeaders(headers).get("last-event-id");
    this.#url = url;
    this.#options = options;
    this.#method = method.toUpperCase();
    this.framing = framing;
    this.position = new FeedPosition(options.lastEventId || given || undefined, options.replays);
  }

  get retryMs(): number | undefined {
    return this.#latest?.retryMs ?? this.#retryMs;
  }

  /**
   * A feed without ids can only be joined again where it now stands. An answer cannot: asking once more
   * would join the start of one answer to the whole of another.
   */
  get resumable(): boolean {
    const isAnswer = this.#method !== "GET" || (this.#options.requireEnd ?? this.framing.requiresEnd);
    return !isAnswer || Boolean(this.position.cursor) ||
      !(this.#hasDelivered || this.#latest?.hasDelivered);
  }

  async connect(attempt: Attempt): Promise<Connection> {
    const { signal, credentials, framerOptions } = attempt;
    const { body, headers: extraHeaders, reconnect, fetch: send = fetch } = this.#options;
    const endpoint = await resolveEndpoint(this.#url, extraHeaders, credentials);
    const { url, headers } = endpoint;
    const lastEventId = String(this.position.cursor ?? "");
    signal.throwIfAborted();
    moveLoginToHeader(endpoint);
    if (!headers.has("accept")) headers.set("accept", "text/event-stream");
    if (lastEventId) headers.set("last-event-id", headerText(lastEventId));
    else headers.delete("last-event-id");
    const request = new Request(url, { method: this.#method, headers, body, signal, cache: "no-store" });

    let response;
    try {
      response = await send(request);
    } catch (error) {
      throw unreachable(url, error);
    }
    if (!response.ok) throw await refusal(response, attempt);
    if (!holdsEvents(response)) throw await wrongAnswer(response, attempt);
    const source = eventsOf(response, signal);
    const framer = this.framing.createFramer(framerOptions) as SseFramer;
    framer.resumeFrom(lastEventId);
    this.#retryMs = this.retryMs;
    this.#hasDelivered ||= this.#latest?.hasDelivered ?? false;
    // 204 is how a server says that there is no more to come.
    const goesOn = () => Boolean(reconnect) && response.status !== 204 && this.resumable;
    return this.#latest = new EventConnection(source, framer, this.position, goesOn, framerOptions.onSkipped);
  }
}

function eventsOf(response: ResponseLike, signal: AbortSignal): ByteSource {
  const source = sourceOf(response);
  // A `fetch` of the caller's own may pay no heed to the request's signal.
  if (signal.aborted) source.cancel();
  else signal.addEventListener("abort", () => source.cancel());
  signal.throwIfAborted();
  return source;
}

function holdsEvents({ status, headers }: ResponseLike): boolean {
  return status === 204 ||
    mediaTypeOf(lastContentType(headers.get("content-type") ?? "")) === "text/event-stream";
}

/** Read as events, a login page or a JSON answer might be an empty stream that ended well. */
async function wrongAnswer(
  { body, bodyUsed, headers, status }: ResponseLike,
  attempt: Attempt,
): Promise<Disconnection> {
  const { error: { reason, bytes } } = await refusal({ body, bodyUsed, headers, status, ok: false }, attempt);
  const type = headers.get("content-type") ?? "no Content-Type";
  const error = reportsError(new TextDecoder().decode(bytes))
    ? new DeserializationError("remote", reason, { bytes })
    : new DeserializationError("malformed", `expected text/event-stream, got ${type}: ${reason}`, { bytes });
  return new Disconnection("final", error, { status });
}
