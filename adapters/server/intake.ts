import { DeserializationError } from "../../src/errors.ts";
import type { StreamStats } from "../../src/stream/stats.ts";
import type { ByteSource } from "../../src/stream/source.ts";
import { refusalCount, Share } from "./budget.ts";

export const STALL_MS = 30_000;
const CHECK_MS = 1000;
/** Less than this in `STALL_MS` is a trickle, with which a sender could hold its memory for good. */
const PROGRESS_BYTES = 64 * 1024;

/** One sender's share of the budget, and the watch that keeps it from sitting on that share. */
export class Intake {
  readonly share = new Share();
  /** What reads the sender's bytes. It is made after its source. */
  reader?: { readonly midMessage: boolean; readonly stats: StreamStats };
  readonly #hasOwnTimeout: boolean;
  #stretch = newStretch();

  constructor({ idleTimeoutMs }: { readonly idleTimeoutMs?: number }) {
    this.#hasOwnTimeout = idleTimeoutMs !== undefined;
  }

  /**
   * The sender's bytes, with a `timeout` error if it falls silent inside a message, or only trickles while it
   * holds memory that others were refused. Time spent on the server's side, as in the sink, does not count.
   */
  watch(source: ByteSource): ByteSource {
    return {
      ...source,
      read: () => this.share.isLarge || this.#owesBytes() ? this.#read(source) : source.read(),
    };
  }

  #owesBytes(): boolean {
    return !this.#hasOwnTimeout && Boolean(this.reader?.midMessage);
  }

  async #read(source: ByteSource): Promise<Uint8Array | undefined> {
    const start = Date.now();
    const { promise, resolve, reject } = Promise.withResolvers<Uint8Array | undefined>();
    const check = () => {
      const stall = this.#stallAfter(Date.now() - start);
      if (stall) reject(new DeserializationError("timeout", `for ${STALL_MS / 1000} seconds, ${stall}`));
    };
    check();
    const timer = setInterval(check, CHECK_MS);
    source.read().then(resolve, reject);
    const chunk = await promise.finally(() => clearInterval(timer));
    this.#stretch.waitedMs += Date.now() - start;
    if ((this.#stretch.bytes += chunk?.length ?? 0) >= PROGRESS_BYTES) this.#stretch = newStretch();
    return chunk;
  }

  #stallAfter(silentMs: number): string | undefined {
    const { waitedMs, refusals } = this.#stretch;
    if (silentMs >= STALL_MS && this.#owesBytes()) return "the rest of a message did not come";
    if (waitedMs + silentMs >= STALL_MS && this.share.isLarge && refusalCount() > refusals) {
      return "next to nothing came, while the stream held memory that others need";
    }
  }
}

/** What has happened since the sender last made progress. */
function newStretch() {
  return { waitedMs: 0, bytes: 0, refusals: refusalCount() };
}
