import { DeserializationError } from "../../src/errors.ts";
import type { SerializationSchema } from "../../src/schema/serialization_schema.ts";
import { notSent, SocketSender } from "./sender.ts";

/** The other end of a socket, as a sink sees it. */
export interface Peer<R> {
  /** Sends a record as a binary frame. It waits while the peer is slow, and rejects if the record is not sent. */
  send(record: R): Promise<void>;
}

/** The records that a server sends back. They are binary frames, so that none can pass for an acknowledgement. */
export class Replies<R> {
  readonly peer: Peer<R> = { send: (record) => this.#send(record) };
  readonly #schema?: SerializationSchema<R>;
  readonly #sender?: SocketSender<R>;
  #opened?: Promise<unknown>;
  #sent: Promise<unknown> = Promise.resolve();
  #failure?: { readonly error: unknown };

  constructor(schema: SerializationSchema<R> | undefined, idleTimeoutMs: number) {
    this.#schema = schema;
    this.#sender = schema && new SocketSender(schema, { binary: true, idleTimeoutMs });
  }

  attach(socket: WebSocket): void {
    this.#sender?.attach(socket);
  }

  /** Runs a sink, and then waits for its replies, so that an acknowledgement never gets ahead of them. */
  async after(sink: () => unknown): Promise<void> {
    if (this.#schema?.open) await (this.#opened ??= Promise.resolve(this.#schema.open()));
    await sink();
    await this.#sent;
    if (this.#failure) throw this.#failure.error;
  }

  close(): void {
    this.#sender?.detach(notSent("unavailable", "the socket is closed"));
  }

  #send(record: R): Promise<void> {
    if (!this.#sender) throw new TypeError("Cannot send a record without the replies option");
    const sent = this.#sender.send(record);
    // A sink need not await it. That the peer has left is no reason to stop storing what it sent.
    const handled = sent.catch((error) => {
      if (!(error instanceof DeserializationError && error.code === "unavailable")) {
        this.#failure ??= { error };
      }
    });
    this.#sent = this.#sent.then(() => handled);
    return sent;
  }
}
