import { decodeUtf8 } from "../../src/bytes/utf8.ts";
import { DeserializationError } from "../../src/errors.ts";
import type { SerializationSchema } from "../../src/schema/serialization_schema.ts";
import { DEFAULT_MAX_QUEUED_BYTES } from "../../src/stream/options.ts";

/** What a sender needs of a WebSocket. */
export type Outlet = Pick<WebSocket, "bufferedAmount" | "readyState" | "send">;

export interface SenderOptions {
  /** Whether records go as binary messages. The default is text for a format that is written in lines. */
  readonly binary?: boolean;
  /** How much may wait for a slow peer before `send` refuses more. The default is 16 MiB. */
  readonly maxQueuedBytes?: number;
  /** How long the peer may take nothing before the waiting records fail. The default is no limit. */
  readonly idleTimeoutMs?: number;
}

interface Waiting {
  readonly message: string | Uint8Array<ArrayBuffer>;
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
}

const OPEN = 1;
/** The runtime's own buffer has no bound, so nothing is added to it while it holds this much. */
const HIGH_WATER_BYTES = 256 * 1024;
/** What a waiting message and its promise take beside its content. */
const OVERHEAD_BYTES = 256;
/** No event tells that a buffer has drained. It is looked at soon, and less often while nothing moves. */
const LONGEST_POLL_MS = 100;

/**
 * Writes records to a WebSocket, a message each and in order. Every `send` settles: it resolves when the socket
 * has taken the message, and rejects only if the message was not sent and never will be.
 */
export class SocketSender<T> {
  readonly #schema: SerializationSchema<T>;
  readonly #options: SenderOptions;
  #socket?: Outlet;
  #failure?: { error: unknown };
  #waiting: Waiting[] = [];
  #waitingBytes = 0;
  #timer?: ReturnType<typeof setTimeout>;
  #stalledMs = 0;
  #lastBuffered = 0;

  /** The caller runs the schema's `open` first. Until there is a socket, records wait for one. */
  constructor(schema: SerializationSchema<T>, options: SenderOptions = {}) {
    this.#schema = schema;
    this.#options = options;
  }

  /** Sends through this socket from here on, beginning with `first`, which does not wait for room. */
  attach(socket: Outlet, first: Iterable<T> = []): this {
    for (const record of first) socket.send(this.#messageOf(record));
    this.#socket = socket;
    this.#failure = undefined;
    this.#stalledMs = 0;
    this.#flush(0);
    return this;
  }

  /** Rejects with `error` what waits, and what is sent until the next `attach`. */
  detach(error: unknown): void {
    this.#socket = undefined;
    this.#failure = { error };
    clearTimeout(this.#timer);
    this.#waitingBytes = 0;
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  }

  /** Rejects with a TypeError if the record does not fit, and otherwise `too_large`, `timeout` or `unavailable`. */
  send(record: T): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure.error;
      const { maxQueuedBytes = DEFAULT_MAX_QUEUED_BYTES } = this.#options;
      if (this.#waitingBytes >= maxQueuedBytes) {
        throw notSent("too_large", `maxQueuedBytes (${maxQueuedBytes}) are waiting: await each send`);
      }
      const message = this.#messageOf(record);
      this.#waitingBytes += message.length + OVERHEAD_BYTES;
      if (this.#waiting.push({ message, resolve, reject }) === 1) this.#flush(0);
    });
  }

  #messageOf(record: T): Waiting["message"] {
    const { binary = !this.#schema.framing?.lineDelimited } = this.#options;
    const bytes = this.#schema.serialize(record) as Uint8Array<ArrayBuffer>;
    return binary ? bytes : decodeUtf8(bytes);
  }

  #flush(waitedMs: number): void {
    const socket = this.#socket;
    if (!socket) return;
    const moved = socket.bufferedAmount < this.#lastBuffered;
    const sent = this.#writeWhatFits(socket);
    this.#stalledMs = moved || sent ? 0 : this.#stalledMs + waitedMs;
    this.#lastBuffered = socket.bufferedAmount;
    if (this.#waiting.length === 0) return;

    // A closed socket drops messages in silence on Deno.
    if (socket.readyState > OPEN) return this.detach(notSent("unavailable", "the socket is closed"));
    const { idleTimeoutMs = Infinity } = this.#options;
    if (this.#stalledMs >= idleTimeoutMs) {
      return this.detach(notSent("timeout", `the peer took nothing for idleTimeoutMs (${idleTimeoutMs})`));
    }
    const delayMs = Math.min(this.#stalledMs + 1, LONGEST_POLL_MS);
    this.#timer = setTimeout(() => this.#flush(delayMs), delayMs);
  }

  #writeWhatFits(socket: Outlet): number {
    let sent = 0;
    for (const { message, resolve, reject } of this.#waiting) {
      if (socket.readyState !== OPEN || socket.bufferedAmount >= HIGH_WATER_BYTES) break;
      try {
        socket.send(message);
        resolve();
      } catch (cause) {
        reject(notSent("unavailable", "the socket refused it", cause));
      }
      this.#waitingBytes -= message.length + OVERHEAD_BYTES;
      sent++;
    }
    this.#waiting.splice(0, sent);
    return sent;
  }
}

export function notSent(
  code: DeserializationError["code"],
  why: string,
  cause?: unknown,
): DeserializationError {
  const error = new DeserializationError(code, why, { cause });
  error.message = `Cannot send a record: ${why}`;
  return error;
}
