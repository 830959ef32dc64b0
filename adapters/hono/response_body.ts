import type { Context } from "hono";
import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import { keepAlive } from "./keep_alive.ts";
import { chunksOf, readerOf, type RecordReader, type Records } from "./response_chunks.ts";
import type { ResponseFormat } from "./response_formats.ts";
import { streamProblemOf } from "./response_problem.ts";

/** Makes the records. The signal aborts when no more of them are wanted. */
export type OpenRecords<T> = (signal: AbortSignal) => Records<T> | Promise<Records<T>>;

interface Settings<T> {
  readonly format: ResponseFormat<T>;
  readonly heartbeatMs: number;
  readonly onFailure: (error: unknown) => void;
}

type Controller = ReadableStreamDefaultController<Uint8Array>;

/** Deno prints a warning once a request's signal has been looked at, so a prompt source is spared that. */
const WATCH_CLIENT_AFTER_MS = 100;

/** A response's records, from before its status is chosen until they end, fail or are no longer wanted. */
export class RecordBody<T> {
  readonly #c: Context;
  readonly #settings: Settings<T>;
  readonly #stop = new AbortController();
  readonly #chunks: AsyncGenerator<Uint8Array, void>;
  #reader?: RecordReader<T>;
  #first?: Promise<IteratorResult<Uint8Array, void>>;
  #heartbeatIsDue = false;
  #heartbeats?: ReturnType<typeof setInterval>;

  constructor(c: Context, open: OpenRecords<T>, settings: Settings<T>) {
    this.#c = c;
    this.#settings = settings;
    this.#chunks = this.#produce(open);
  }

  /**
   * The body, once its first chunk or heartbeat is due; null if the client leaves before that. Throws if the
   * records fail first. The stream has no queue, so the client sets the pace and an error discards nothing.
   */
  async start(): Promise<ReadableStream<Uint8Array> | null> {
    const { promise, resolve, reject } = Promise.withResolvers<"chunk" | "heartbeat" | "left">();
    const timers = [
      setTimeout(() => resolve("heartbeat"), this.#settings.heartbeatMs),
      setTimeout(() => {
        const { signal } = this.#c.req.raw;
        if (signal.aborted) resolve("left");
        else signal.addEventListener("abort", () => resolve("left"));
      }, WATCH_CLIENT_AFTER_MS),
    ];
    this.#first = this.#chunks.next();
    this.#first.then(() => resolve("chunk"), reject);
    let due;
    try {
      due = await promise;
    } finally {
      for (const timer of timers) clearTimeout(timer);
      if (!due || due === "left") this.#cancel();
    }
    if (due === "left") return null;
    this.#heartbeatIsDue = due === "heartbeat";
    return new ReadableStream({
      pull: (controller) => this.#pull(controller),
      cancel: () => this.#cancel(),
    }, { highWaterMark: 0 });
  }

  async *#produce(open: OpenRecords<T>): AsyncGenerator<Uint8Array, void> {
    const { format } = this.#settings;
    const { signal } = this.#stop;
    const reader = this.#reader = readerOf(await open(signal));
    if (signal.aborted) return this.#cancel();
    for (let batch; (batch = await reader.read()) && !signal.aborted;) yield* chunksOf(batch, format);
    const end = format.end();
    if (end.length) yield end;
  }

  async #pull(controller: Controller): Promise<void> {
    const next = this.#first ?? this.#chunks.next();
    this.#first = undefined;
    this.#beatWhileWaiting(controller);
    const result = await next.catch((error) => ({ error }));
    clearInterval(this.#heartbeats);
    if (this.#stop.signal.aborted) return;
    if ("error" in result) await this.#fail(controller, result.error);
    else if (result.done) controller.close();
    else controller.enqueue(result.value);
  }

  #beatWhileWaiting(controller: Controller): void {
    const { format: { heartbeat }, heartbeatMs } = this.#settings;
    if (!heartbeat) return;
    const beat = (): void => {
      this.#heartbeatIsDue = false;
      if (controller.desiredSize === 0) controller.enqueue(encodeUtf8(heartbeat));
    };
    if (this.#heartbeatIsDue) beat();
    this.#heartbeats = setInterval(beat, heartbeatMs);
  }

  async #fail(controller: Controller, error: unknown): Promise<void> {
    const { format, onFailure } = this.#settings;
    this.#cancel();
    onFailure(error);
    if (format.fail) {
      controller.enqueue(format.fail(streamProblemOf(error)));
      return controller.close();
    }
    await breakOff(controller);
  }

  #cancel(): void {
    clearInterval(this.#heartbeats);
    this.#stop.abort();
    if (this.#reader) keepAlive(this.#c, this.#reader.cancel());
  }
}

/** Ends a body so that its client sees an error. */
export async function breakOff(controller: Controller): Promise<void> {
  // workerd drops a chunk that it has read but not yet written when the error comes in the same turn.
  await new Promise((resolve) => setTimeout(resolve, 1));
  controller.error(new Error("The response was broken off, since its records failed"));
}
