import { DeserializationError } from "../../../src/errors.ts";
import { MAX_TIMER_MS } from "../../../src/stream/options.ts";
import { type ByteSource, iterableSource, streamSource } from "../../../src/stream/source.ts";
import { decompress } from "../../compression/decompress.ts";
import { statedEncoding } from "../../fetch/encoding.ts";
import { breakOff } from "../response_body.ts";

/** Takes an upstream's bytes to the client, a chunk whenever the client is ready for one. Nothing is queued. */
export class Passage {
  /** What the client reads. */
  readonly body: ReadableStream<Uint8Array>;
  readonly upstream: Response;
  left = false;
  /** The upstream has sent its last byte, in good order. */
  ended = false;
  readonly #source: ByteSource;
  readonly #clientCaused: (error: unknown) => boolean;
  readonly #idleTimeoutMs: number;
  #controller!: ReadableStreamDefaultController<Uint8Array>;
  #wanted = Promise.withResolvers<void>();

  constructor(upstream: Response, clientCaused: (error: unknown) => boolean, idleTimeoutMs = Infinity) {
    const { body } = upstream;
    this.upstream = upstream;
    // The client is not told of an encoding, so whatever `fetch` has left of one is undone.
    const bytes = body && statedEncoding(upstream) ? decompress(withOkStatus(upstream)) : body;
    this.#source = bytes ? streamSource(bytes) : iterableSource([]);
    this.#clientCaused = clientCaused;
    this.#idleTimeoutMs = idleTimeoutMs;
    this.body = new ReadableStream({
      start: (controller) => void (this.#controller = controller),
      pull: () => this.#wanted.resolve(),
      cancel: () => this.leave(),
    }, { highWaterMark: 0 });
    if (!body) this.#wanted.resolve();
  }

  /** Passes on the next chunk and returns it; `undefined` once the upstream has ended or the client has left. */
  async pass(timeoutMs = this.#idleTimeoutMs): Promise<Uint8Array | undefined> {
    if (this.ended) return;
    await this.#wanted.promise;
    const chunk = this.left ? undefined : await this.#read(timeoutMs);
    if (this.left) return;
    if (!chunk) return void (this.ended = true);
    this.#wanted = Promise.withResolvers();
    this.#controller.enqueue(chunk);
    return chunk;
  }

  leave(): void {
    this.left = true;
    this.#source.cancel();
    this.#wanted.resolve();
  }

  close(): void {
    this.#source.cancel();
    if (!this.left) this.#controller.close();
  }

  /** Ends the client's body with an error, once the client has taken every chunk. */
  async breakOff(): Promise<void> {
    this.#source.cancel();
    await this.#wanted.promise;
    await breakOff(this.#controller);
  }

  async #read(timeoutMs: number): Promise<Uint8Array | undefined> {
    let silent = false;
    const giveUp = (): void => {
      silent = true;
      this.#source.cancel();
    };
    const timer = timeoutMs > MAX_TIMER_MS ? undefined : setTimeout(giveUp, timeoutMs);
    const chunk = await this.#source.read().catch((error): undefined => {
      if (this.#clientCaused(error)) this.leave();
      // On workerd, cancelling a body fails the read that is waiting.
      if (!silent && !this.left) throw error;
    }).finally(() => clearTimeout(timer));
    if (silent) throw new DeserializationError("timeout", `the upstream sent nothing for ${timeoutMs} ms`);
    return chunk;
  }
}

/** A refusal's body is passed on too, where `decompress` would fail at its status. */
function withOkStatus({ url, body, headers }: Response) {
  return { url, body, headers, bodyUsed: false, ok: true, status: 200 };
}
