// One memory budget for all of an isolate's handlers. Each stream has a share, and says what it holds.
import { DeserializationError } from "../../src/errors.ts";
import type { MemoryAccount } from "../../src/stream/driver_options.ts";
import { checkPositive } from "../../src/stream/options.ts";
import { isWorkerd } from "../runtime/detect.ts";

/** The memory that the handlers of one isolate share. */
export interface MemoryBudget {
  /** How much they may hold together. The default is 64 MiB. */
  maxBytes: number;
  /** How much they hold. */
  readonly usedBytes: number;
}

/** What a stream keeps in memory. `given` is the records that a handler has had, and may still refer to. */
export type Use = "buffer" | "records" | "given" | "queue" | "windows";

/** This much of each use is granted however full the budget is, so that small streams go on. */
const SMALL_BYTES = 512 * 1024;
/** The same, once small streams hold half of the budget between them. It is enough to buffer one chunk. */
const CROWDED_SMALL_BYTES = 160 * 1024;
/** Input may fill this much of the budget. The rest is kept for decoding it, which is what frees it. */
const INPUT_FRACTION = 3 / 4;
/** While the others hold no more than this, a stream is held only to its own limits. */
const ALONE_FRACTION = 1 / 8;
/** Even so, heavy records that its handler still has, and the next ones, may together weigh only this much. */
const PAIR_FRACTION = 5 / 4;

/** workerd does not let one request resolve another's promise, so a stream that waits for room looks again. */
const WAIT = { stepMs: 20, steps: 100 };
/** workerd may drop a request without running its `finally`. Its timers stop too, and so its share lapses. */
const LEASE = { renewMs: 1000, lapseMs: 5000, withoutTimersMs: 60_000 };

let maxBytes = 64 << 20;
let usedBytes = 0;
/** The part of `usedBytes` that is held in small amounts. */
let smallBytes = 0;
let refusals = 0;
const shares = new Set<Share>();
let sweptAt = 0;
let orphans: FinalizationRegistry<Share> | undefined;

/** The memory that all handlers share. Set `maxBytes` when the program starts. */
export const memoryBudget: MemoryBudget = {
  get maxBytes() {
    return maxBytes;
  },
  set maxBytes(bytes) {
    checkPositive({ maxBytes: bytes ?? NaN });
    maxBytes = bytes;
  },
  get usedBytes() {
    dropLapsed();
    return usedBytes;
  },
};

/** The server has no room for a stream at present. Unlike other `unavailable` errors, it is no fault to log. */
export class BusyError extends DeserializationError {
  constructor(reason: string) {
    super("unavailable", `${reason}: send again from resumeAt`);
  }
}

/** How often a stream has been turned away. A change shows that memory is wanted. */
export function refusalCount(): number {
  return refusals;
}

/** One stream's part of the budget. It refers to nothing of the stream's, and so keeps nothing alive. */
export class Share implements MemoryAccount {
  lapsesAt = 0;
  readonly #timers: boolean;
  readonly #held: Record<Use, number> = { buffer: 0, records: 0, given: 0, queue: 0, windows: 0 };
  #renewal?: ReturnType<typeof setInterval>;
  #closed = false;

  /** A share without timers is renewed only by being used. */
  constructor({ timers = true } = {}) {
    this.#timers = timers;
  }

  get bytes(): number {
    const { buffer, records, given, queue, windows } = this.#held;
    return buffer + records + given + queue + windows;
  }

  /** Whether it holds, while it waits for its sender, more than any stream may have for the asking. */
  get isLarge(): boolean {
    return Math.max(this.#held.buffer, this.#held.windows) > SMALL_BYTES ||
      this.#held.given > maxBytes / 32;
  }

  /** Records what is held already. */
  hold(use: Use, bytes: number): void {
    if (this.#closed) return;
    if (shares.has(this)) this.#count(-1);
    else shares.add(this);
    this.#held[use] = bytes;
    this.#count(1);
    if (isWorkerd()) this.#renew();
  }

  /** Holds that much if there is room. */
  tryToHold(use: Use, bytes: number): boolean {
    const growth = bytes - this.#held[use];
    if (growth > 0 && bytes > smallAmount()) {
      dropLapsed();
      const alone = usedBytes - this.bytes <= maxBytes * ALONE_FRACTION;
      if (!alone && usedBytes + growth > maxBytes * INPUT_FRACTION) return false;
    }
    this.hold(use, bytes);
    return true;
  }

  /** Holds that much, after a short wait if need be. It rejects if no room comes free. */
  reserve(use: Use, bytes: number): void | Promise<void> {
    if (!this.tryToHold(use, bytes)) return this.#waitToHold(use, bytes);
  }

  /** The driver's buffer is about to have this size. */
  buffer(bytes: number): void | Promise<void> {
    return this.reserve("buffer", bytes);
  }

  /** The records that have not been stored weigh this much. */
  records(bytes: number): void {
    this.hold("records", bytes);
  }

  /** How much the stream's next records may weigh. */
  room(): number {
    dropLapsed();
    const { buffer, records, given } = this.#held;
    const little = maxBytes * ALONE_FRACTION;
    if (usedBytes - buffer - records - given > little) {
      return Math.max(smallAmount(), maxBytes - usedBytes + records);
    }
    return given > little ? Math.max(smallAmount(), maxBytes * PAIR_FRACTION - given) : Infinity;
  }

  /** A handler asks for more. Its loop's variable holds the last records until `replaced` says that it has others. */
  askedForMore(): void {
    this.hold("given", this.#held.records);
    this.hold("records", 0);
  }

  replaced(): void {
    this.hold("given", 0);
  }

  /** The error for a stream that is turned away. */
  refusal(): BusyError {
    refusals++;
    return new BusyError("the server is short of memory");
  }

  /** Stops counting the share until it is next used. */
  lapse(): void {
    if (shares.delete(this)) this.#count(-1);
  }

  /** Gives everything back for good. */
  close(): void {
    this.#closed = true;
    this.lapse();
    this.#stopRenewing();
  }

  /** Gives everything back, at the latest, when `owner` is collected. On workerd the share lapses sooner. */
  closeWith(owner: object): void {
    if (this.#closed || isWorkerd()) return;
    (orphans ??= new FinalizationRegistry((share) => share.close())).register(owner, this);
  }

  async #waitToHold(use: Use, bytes: number): Promise<void> {
    for (let step = 0; step < WAIT.steps; step++) {
      await new Promise((resolve) => setTimeout(resolve, WAIT.stepMs));
      if (this.#closed || this.tryToHold(use, bytes)) return;
    }
    throw this.refusal();
  }

  #count(sign: 1 | -1): void {
    for (const bytes of Object.values(this.#held)) {
      usedBytes += sign * bytes;
      if (bytes <= SMALL_BYTES) smallBytes += sign * bytes;
    }
  }

  /** A small share is left to lapse while its stream is quiet, which spares most streams a timer. */
  #renew(): void {
    this.lapsesAt = Date.now() + (this.#timers ? LEASE.lapseMs : LEASE.withoutTimersMs);
    if (this.#timers && this.bytes > CROWDED_SMALL_BYTES) {
      this.#renewal ??= setInterval(() => this.hold("buffer", this.#held.buffer), LEASE.renewMs);
    } else this.#stopRenewing();
  }

  #stopRenewing(): void {
    if (this.#renewal !== undefined) clearInterval(this.#renewal);
    this.#renewal = undefined;
  }
}

function smallAmount(): number {
  return smallBytes > maxBytes / 2 ? CROWDED_SMALL_BYTES : SMALL_BYTES;
}

function dropLapsed(): void {
  if (!isWorkerd()) return;
  const now = Date.now();
  if (Math.abs(now - sweptAt) < LEASE.renewMs) return;
  sweptAt = now;
  for (const share of shares) if (now > share.lapsesAt) share.lapse();
}
