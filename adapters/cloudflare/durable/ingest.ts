import type { DeserializationSchema } from "../../../src/schema/deserialization_schema.ts";
import { checkSchema } from "../../../src/stream/options.ts";
import type { StreamOptions } from "../../../src/stream/options.ts";
import { batchLimits, type BatchOptions } from "../../../src/stream/sink.ts";
import { checkSinkOptions, type DeadLetterPolicy } from "../../server/options.ts";
import type { SocketSinkOptions } from "../../socket/options.ts";
import type { OriginPolicy } from "../../socket/origin.ts";
import { refuseUpgrade } from "../../socket/upgrade.ts";
import type { DurableState, HibernatingSocket } from "../bindings.ts";
import { AT_START, attach } from "./attachment.ts";
import { Batcher } from "./batcher.ts";
import { Connection } from "./connection.ts";

/** What the callbacks of {@link durableIngest} know about their socket. */
export interface DurableContext<Env = unknown, State = DurableState> {
  /** The Worker's bindings. */
  readonly env: Env;
  /** The object's state, with its storage. */
  readonly state: State;
  /** What the `tags` option said of the socket's request. */
  readonly tags: readonly string[];
}

/** Options for {@link durableIngest}. */
export interface DurableIngestOptions<T, Env = unknown, State = DurableState, R = never>
  extends
    Pick<StreamOptions<T>, "maxMessageBytes" | "maxDecodedBytes" | "emitEnd">,
    SocketSinkOptions<T, DurableContext<Env, State>, R> {
  /** The default is `"fail"`. If a function throws, the sender is told to try again. */
  readonly onError?: DeadLetterPolicy<DurableContext<Env, State>>;
  /** How records are gathered into batches. `maxWaitMs` may be 30,000 at most. */
  readonly batch?: BatchOptions;
  /** The other origins whose pages may connect. By default they get 403. */
  readonly origin?: OriginPolicy<{ readonly env: Env }>;
  /** What to remember of a request, such as who sent it: up to 10 strings of 256 characters. */
  readonly tags?: (request: Request) => string[];
}

/** An instance of the class that {@link durableIngest} makes. The runtime calls these. */
export interface IngestObject {
  /** Accepts a WebSocket. */
  fetch(request: Request): Promise<Response>;
  /** Takes a frame. */
  webSocketMessage(socket: WebSocket, data: string | ArrayBuffer): void | Promise<void>;
  /** Stores what the socket has left, and answers with its counts. */
  webSocketClose(socket: WebSocket, code: number): Promise<void>;
  /** Stores what the socket has left. */
  webSocketError(socket: WebSocket): Promise<void>;
}

/** An object with no events is evicted after a minute or two, timer or not. */
const MAX_WAIT_MS = 30_000;
/** These need memory or a timer that lasts as long as the socket. */
const NOT_OVER_HIBERNATION = ["framing", "requireEnd", "idleTimeoutMs", "signal"];

const ABNORMAL_CLOSE = 1006;

declare const WebSocketPair: new () => [WebSocket, HibernatingSocket];

/**
 * A Durable Object class that takes WebSockets and speaks as `ingestWebSocket` does, a message a frame. It
 * hibernates while its senders are silent, keeps each one's position, and slows one that outruns the sink.
 * The object takes no other event while the sink runs, so the sink must never call it.
 */
export function durableIngest<T, Env = unknown, State extends DurableState = DurableState, R = never>(
  schema: DeserializationSchema<T>,
  options: DurableIngestOptions<NoInfer<T>, Env, State, R>,
): new (state: State, env: Env) => IngestObject {
  checkSchema(schema);
  checkSinkOptions(options);
  const limits = batchLimits(options.batch);
  if (limits.maxWaitMs > MAX_WAIT_MS) throw new TypeError(`maxWaitMs must be ${MAX_WAIT_MS} at most`);
  const refused = NOT_OVER_HIBERNATION.find((name) => name in options);
  if (refused) throw new TypeError(`${refused} cannot outlast hibernation: use ingestWebSocket`);

  return class implements IngestObject {
    readonly #state: State;
    readonly #env: Env;
    readonly #batcher: Batcher;
    readonly #connections = new WeakMap<WebSocket, Connection<T, DurableContext<Env, State>, R>>();

    constructor(state: State, env: Env) {
      this.#state = state;
      this.#env = env;
      this.#batcher = new Batcher(state, limits);
    }

    async fetch(request: Request): Promise<Response> {
      const refusal = await refuseUpgrade(request, options.origin, { env: this.#env });
      if (refusal) return refusal;
      const { 0: client, 1: socket } = new WebSocketPair();
      this.#state.acceptWebSocket(socket, options.tags?.(request));
      attach(socket, AT_START, "idle");
      return new Response(null, { status: 101, webSocket: client } as ResponseInit);
    }

    webSocketMessage(socket: WebSocket, data: string | ArrayBuffer): void | Promise<void> {
      return this.#batcher.add(this.#connectionOf(socket), data);
    }

    async webSocketClose(socket: WebSocket, code: number): Promise<void> {
      const connection = this.#connectionOf(socket);
      if (connection.waiting > 0) await this.#batcher.flush();
      connection.close(code);
    }

    webSocketError(socket: WebSocket): Promise<void> {
      return this.webSocketClose(socket, ABNORMAL_CLOSE);
    }

    #connectionOf(socket: WebSocket): Connection<T, DurableContext<Env, State>, R> {
      let connection = this.#connections.get(socket);
      if (!connection) {
        const c = { env: this.#env, state: this.#state, tags: this.#state.getTags(socket) };
        connection = new Connection(socket as HibernatingSocket, schema, c, options);
        this.#connections.set(socket, connection);
      }
      return connection;
    }
  };
}
