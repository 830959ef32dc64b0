import type { MessageContext } from "../../../src/errors.ts";
import type { StreamStats } from "../../../src/stream/stats.ts";
import type { ErrorPolicy, StreamOptions } from "../../../src/stream/options.ts";

/** How a relayed response ended. */
export interface RelayEnd {
  /**
   * `complete`: the upstream ended well. `left`: the client left first. `refused`: the upstream's status was not
   * 2xx. `failed`: it could not be reached, was cut or reported an error, or a callback threw.
   */
  readonly outcome: "complete" | "left" | "refused" | "failed";
  /** The upstream's status, if it answered. */
  readonly status?: number;
  /** What went wrong, unless the client was given the upstream's refusal as it was. */
  readonly error?: unknown;
  /** What was decoded. */
  readonly stats: StreamStats;
}

/** Options for {@link relay}. */
export interface RelayOptions<T> extends Omit<StreamOptions<T>, "onError"> {
  /** Gets each record once its bytes are on their way. It is awaited, and if it throws, the client's body breaks. */
  readonly onRecord?: (record: T, context: MessageContext) => unknown;
  /** Gets each message that does not fit the type, which the client gets too. The default is `console.error`. */
  readonly onError?: ErrorPolicy;
  /** Called once, after the last record, also when the client has left. The default logs any error. */
  readonly onEnd?: (end: RelayEnd) => unknown;
  /** More of the upstream's headers to pass on. Cookies never are. */
  readonly passHeaders?: readonly string[];
}

export const NO_STATS: StreamStats = { bytes: 0, messages: 0, records: 0, rejected: 0, skipped: 0 };
