/** A place in a feed. */
export type FeedCursor = number | bigint | string;

/**
 * What a live source drops. `"identical"`: a run that repeats the last messages it delivered. `"cursor"`: all at
 * or before the position, on your word that cursors are unique and rise. `"keep"`: nothing.
 */
export type ReplayPolicy = "identical" | "cursor" | "keep";

/** Where a feed stands, and so where a new connection resumes. */
export class FeedPosition {
  cursor?: FeedCursor;
  readonly #onlyRises: boolean;

  constructor(start: FeedCursor | undefined, policy: ReplayPolicy = "identical") {
    if (!["identical", "cursor", "keep"].includes(policy)) {
      throw new TypeError('replays must be "identical", "cursor" or "keep"');
    }
    this.cursor = start;
    this.#onlyRises = policy === "cursor";
  }

  /** Returns false, and stays where it is, if the policy makes `cursor` that of a replay. */
  moveTo(cursor: FeedCursor): boolean {
    if (this.#onlyRises && this.cursor !== undefined && isAtOrBefore(cursor, this.cursor)) return false;
    this.cursor = cursor;
    return true;
  }
}

/** Text that is no number must also be no longer, since `"a-10"` sorts before `"a-9"`. */
function isAtOrBefore(cursor: FeedCursor, other: FeedCursor): boolean {
  const [a, b] = [cursor, other].map(numberIn);
  const [text, otherText] = [String(cursor), String(other)];
  if (a === undefined || b === undefined) return text <= otherText && text.length <= otherText.length;
  return a < b || text === otherText;
}

/** Event ids are always text, and a cursor is often saved as text. */
function numberIn(cursor: FeedCursor): number | bigint | undefined {
  if (typeof cursor !== "string") return cursor;
  if (/^-?\d+$/.test(cursor)) return BigInt(cursor);
  if (/^-?\d+\.\d+$/.test(cursor)) return Number(cursor);
}
