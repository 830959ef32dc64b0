import { messageOf } from "../../src/errors.ts";
import { DEFAULT_MAX_QUEUED_BYTES } from "../../src/stream/options.ts";
import { notSent, SocketSender } from "../socket/sender.ts";
import type { Attempt, Connection, Transport } from "./connection.ts";
import { resolveEndpoint } from "./endpoint.ts";
import { DEFAULT_IDLE_TIMEOUT_MS } from "./feed.ts";
import { openSocket } from "./open_socket.ts";
import { FeedPosition } from "./position.ts";
import type { SendOptions, SocketAddress, WebSocketOptions } from "./web_socket.ts";

/** Opens one feed's sockets, and says on each what must be said first. */
export class SocketTransport<T, Sent> implements Transport {
  readonly resumable = true;
  readonly position: FeedPosition;
  readonly sender?: SocketSender<Sent>;
  readonly #url: SocketAddress;
  readonly #options: WebSocketOptions<T> & Partial<SendOptions<Sent>>;
  #hasConnected = false;
  #serializerOpened?: Promise<void>;

  constructor(url: SocketAddress, options: WebSocketOptions<T> & Partial<SendOptions<Sent>>) {
    const { after, replays, serializer, binary, maxQueuedBytes, idleTimeoutMs = DEFAULT_IDLE_TIMEOUT_MS } =
      options;
    this.position = new FeedPosition(after ?? undefined, replays);
    this.sender = serializer && new SocketSender(serializer, { binary, maxQueuedBytes, idleTimeoutMs });
    this.#url = url;
    this.#options = options;
  }

  openSerializer(): Promise<void> {
    return this.#serializerOpened ??= Promise.resolve(this.#options.serializer?.open?.());
  }

  async connect(attempt: Attempt): Promise<Connection> {
    const { headers, subscribe, resend, framing, onText, maxQueuedBytes = DEFAULT_MAX_QUEUED_BYTES } =
      this.#options;
    const { signal, credentials } = attempt;
    const { sender, position } = this;
    signal.addEventListener("abort", () => sender?.detach(hungUp(signal.reason)));
    const isFirst = !this.#hasConnected;
    this.#hasConnected = true;

    await this.openSerializer();
    const url = typeof this.#url === "function" ? await this.#url(position.cursor) : this.#url;
    const endpoint = await resolveEndpoint(url, headers, credentials);
    const protocols = [this.#options.protocols ?? []].flat();
    const greetings = [subscribe?.(position.cursor) ?? []].flat();
    signal.throwIfAborted();
    for (const protocol of protocols) credentials.add("protocol", protocol);

    const settings = { framing, maxQueuedBytes, onText, canCatchUp: () => position.cursor !== undefined };
    const { socket, connection } = await openSocket({ ...endpoint, protocols }, attempt, settings);
    signal.throwIfAborted();
    for (const greeting of greetings) socket.send(greeting as string | Uint8Array<ArrayBuffer>);
    sender?.attach(socket, isFirst ? [] : resend?.());
    return connection;
  }
}

function hungUp(cause: unknown): Error {
  if (cause instanceof DOMException) return notSent("unavailable", "the socket is closed");
  return notSent("unavailable", (cause as { reason?: string })?.reason ?? messageOf(cause), cause);
}
