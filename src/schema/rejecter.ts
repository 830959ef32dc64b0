import type { Collector } from "./deserialization_schema.ts";

/** What a stream's own collector also takes. A throw costs as much as several records, and this spares it. */
export interface Rejecter {
  /** Takes what the decoder would have thrown, or a `Mismatch`, whose error is made only if someone will see it. */
  reject(fault: unknown): void;
  /** Whether a bad message is only counted, so that nobody learns why it was bad. */
  readonly skips: boolean;
}

export function rejecterOf<T>(out: Collector<T>): Rejecter | undefined {
  return "skips" in out ? out as Collector<T> & Rejecter : undefined;
}
