/** A stream's counts so far. */
export interface StreamStats {
  /** Bytes taken from the source. */
  readonly bytes: number;
  /** Messages found, good and bad. */
  readonly messages: number;
  /** Records decoded. A reader may not have taken them all yet. */
  readonly records: number;
  /** Messages that `onError` set aside. */
  readonly rejected: number;
  /** What was passed over without an error: a blank line, a replay, a message that gives no record. */
  readonly skipped: number;
}
