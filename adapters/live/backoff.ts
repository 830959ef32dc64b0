import type { DeserializationError } from "../../src/errors.ts";
import { checkPositive, MAX_TIMER_MS } from "../../src/stream/options.ts";
import { retryAfterMs } from "../fetch/retry_after.ts";

/** How a live source reconnects. */
export interface ReconnectOptions {
  /** The longest first wait. It doubles with each attempt that brings nothing. The default is 500. */
  readonly initialDelayMs?: number;
  /** Where the doubling stops. The default is 30,000. */
  readonly maxDelayMs?: number;
  /** How many attempts in a row may bring nothing before the stream fails. The default is 20. */
  readonly maxAttempts?: number;
  /** Told of each lost connection, before the wait. If it throws, the stream fails. */
  readonly onRetry?: (error: DeserializationError, retry: { attempt: number; delayMs: number }) => unknown;
}

/** The waits between one stream's connections. */
export class Backoff {
  readonly #options: ReconnectOptions;
  #attempts = 0;

  constructor(options: ReconnectOptions) {
    const { initialDelayMs, maxDelayMs, maxAttempts } = options;
    checkPositive({ initialDelayMs, maxDelayMs, maxAttempts });
    this.#options = options;
  }

  reset(): void {
    this.#attempts = 0;
  }

  /**
   * Waits until the next attempt is due, or throws `error` if none is left. `retryMs` is the reconnection
   * time that an event stream has set.
   */
  async wait(error: DeserializationError, retryMs: number | undefined, signal: AbortSignal): Promise<void> {
    const { initialDelayMs = 500, maxDelayMs = 30_000, maxAttempts = 20, onRetry } = this.#options;
    if (this.#attempts >= maxAttempts) throw error;
    const longest = Math.min(Math.max(retryMs ?? initialDelayMs, 1) * 2 ** this.#attempts, maxDelayMs);
    // The jitter comes on top of what the server asked for, since it asked every client for the same.
    const shortest = Math.max(longest / 2, retryMs ?? 0, retryAfterMs(error.context?.retryAfter));
    const delayMs = Math.min(shortest + Math.random() * longest / 2, MAX_TIMER_MS);
    const attempt = ++this.#attempts;
    await onRetry?.(error, { attempt, delayMs });
    await sleep(delayMs, signal);
  }
}

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    if (signal.aborted) wake();
    else signal.addEventListener("abort", wake);
  });
}
