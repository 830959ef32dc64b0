import { DeserializationError } from "../../src/errors.ts";
import { ByteBuffer } from "../../src/bytes/byte_buffer.ts";
import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import type { ByteSource } from "../../src/stream/source.ts";

const LENGTH_BYTES = 4;
/** The close codes of a sender that has finished: "normal", and none given. */
export const CLEAN_CLOSE_CODES = [1000, 1005];

/** The sender is further ahead of the sink than the queue holds. */
export class OverrunError extends DeserializationError {
  constructor(limit: number) {
    super("too_large", `the sender is more than maxQueuedBytes (${limit}) ahead of the sink`);
  }
}

/**
 * A socket's frames as a source, a chunk for each. Neither runtime can pause a socket, so frames wait here:
 * in one buffer, each behind its length, where a small one costs no more than its size.
 */
export class FrameQueue implements ByteSource {
  readonly #limit: number;
  #waiting = new ByteBuffer();
  #reader?: (frame?: Uint8Array) => void;
  #end?: { error?: unknown };

  constructor(maxQueuedBytes: number) {
    this.#limit = maxQueuedBytes;
  }

  listenTo(socket: WebSocket): void {
    const cut = () => new DeserializationError("truncated", "the connection was lost");
    socket.binaryType = "arraybuffer";
    socket.addEventListener("message", ({ data }) => this.#push(data));
    socket.addEventListener(
      "close",
      ({ code }) => this.#close(CLEAN_CLOSE_CODES.includes(code) ? undefined : cut()),
    );
    // On workerd no `close` follows.
    socket.addEventListener("error", () => this.#close(cut()));
  }

  async read(): Promise<Uint8Array | undefined> {
    const waiting = this.#waiting;
    if (waiting.length > 0) {
      const start = waiting.start + LENGTH_BYTES;
      waiting.start = start + waiting.view.getUint32(waiting.start, true);
      return waiting.bytes.slice(start, waiting.start);
    }
    const frame = this.#end
      ? undefined
      : await new Promise<Uint8Array | undefined>((resolve) => this.#reader = resolve);
    if (!frame && this.#end?.error) throw this.#end.error;
    return frame;
  }

  cancel(): void {
    this.#waiting = new ByteBuffer();
    this.#close();
  }

  #push(data: string | ArrayBuffer): void {
    if (this.#end) return;
    const frame = typeof data === "string" ? encodeUtf8(data) : new Uint8Array(data);
    if (this.#reader) return this.#wake(frame);
    const waiting = this.#waiting;
    // One frame always fits: whether it is too large is for maxMessageBytes to say.
    if (waiting.length > 0 && waiting.length + frame.length > this.#limit) {
      return this.#close(new OverrunError(this.#limit));
    }
    const { length } = frame;
    waiting.append(Uint8Array.of(length, length >> 8, length >> 16, length >> 24));
    waiting.append(frame);
  }

  #close(error?: unknown): void {
    this.#end ??= { error };
    this.#wake();
  }

  #wake(frame?: Uint8Array): void {
    this.#reader?.(frame);
    this.#reader = undefined;
  }
}
