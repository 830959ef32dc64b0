import type { BatchOptions } from "../../../src/stream/sink.ts";
import type { DurableState } from "../bindings.ts";
import type { Connection as ConnectionOf } from "./connection.ts";

type Connection = Pick<ConnectionOf, "waiting" | "isOverBudget" | "hold" | "deliver">;

/** An object that is blocked for 30 seconds is reset, and a slow `onError` can take that long over a batch. */
const TURN_MS = 2000;

/**
 * Gathers the frames of an object's sockets, and delivers them while the object is blocked. That is the only
 * way in which workerd stops reading a socket, so it is what slows a sender down to the sink's pace. Sockets
 * share one budget of bytes and one turn, so that many of them take neither more memory nor more time.
 */
export class Batcher {
  readonly #state: DurableState;
  readonly #limits: Required<BatchOptions>;
  readonly #holding = new Set<Connection>();
  #bytes = 0;
  /** It also keeps the object awake for as long as frames are held. */
  #timer?: ReturnType<typeof setTimeout>;

  constructor(state: DurableState, limits: Required<BatchOptions>) {
    this.#state = state;
    this.#limits = limits;
  }

  add(connection: Connection, frame: string | ArrayBuffer): void | Promise<void> {
    if (!connection.hold(frame)) return;
    const { maxRecords, maxBytes, maxWaitMs } = this.#limits;
    this.#holding.add(connection);
    this.#bytes += typeof frame === "string" ? frame.length : frame.byteLength;
    if (connection.waiting >= maxRecords || this.#bytes >= maxBytes || connection.isOverBudget) {
      return this.flush();
    }
    this.#timer ??= setTimeout(() => this.flush(), maxWaitMs);
  }

  async flush(): Promise<void> {
    let unfinished = this.#holding.size > 0;
    while (unfinished) unfinished = await this.#state.blockConcurrencyWhile(() => this.#takeTurn());
  }

  /** Returns whether frames are left. */
  async #takeTurn(): Promise<boolean> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const deadline = Date.now() + TURN_MS;
    await Promise.all(Array.from(this.#holding, async (connection) => {
      await connection.deliver(deadline);
      if (connection.waiting === 0) this.#holding.delete(connection);
    }));
    // Decoding may have set a timer. Outside this turn it would be held back, and with it every later timer.
    await new Promise((resolve) => setTimeout(resolve));
    if (this.#holding.size === 0) this.#bytes = 0;
    return this.#holding.size > 0;
  }
}
