/** Enough for zstd up to level 20, and a quarter of a Worker's memory. */
export const DEFAULT_MAX_WINDOW_BYTES = 32 * 1024 * 1024;

/** The memory in which a decompressor keeps its recent output. Deflate's is 32 KiB, and is not reported. */
export interface Window {
  /** The largest that zstd data may ask for. */
  readonly maxBytes: number;
  /** Is asked before the window fills to this size. It may wait, or throw. */
  willHold?(bytes: number): void | Promise<void>;
  /** Hears that the window may have filled to this size already. It throws to have it freed. */
  holds?(bytes: number): void;
}
