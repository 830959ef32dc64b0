import { DeserializationError } from "../../src/errors.ts";
import { MAX_TIMER_MS, type StreamOptions } from "../../src/stream/options.ts";

export type Patience = Pick<StreamOptions<unknown>, "signal" | "idleTimeoutMs">;

/** Bounds a wait that comes before there is a driver to do so. */
export async function within<R>(
  work: Promise<R>,
  { signal, idleTimeoutMs = Infinity }: Patience,
): Promise<R> {
  const { promise, resolve, reject } = Promise.withResolvers<R>();
  const abort = () => reject(signal!.reason);
  const timeOut = () =>
    reject(
      new DeserializationError("timeout", `the source sent nothing for idleTimeoutMs (${idleTimeoutMs})`),
    );
  const timer = idleTimeoutMs > MAX_TIMER_MS ? undefined : setTimeout(timeOut, idleTimeoutMs);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  work.then(resolve, reject);
  try {
    return await promise;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}
