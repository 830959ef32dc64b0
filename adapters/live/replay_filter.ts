import { DeserializationError } from "../../src/errors.ts";

/** A place in a feed. Numbers and bigints rise, unless the feed starts again; strings may come in any order. */
export type Cursor = number | bigint | string;

/** The filter remembers between one and two times this many messages. */
const GENERATION_SIZE = 10_000;

/**
 * Knows where a feed stands, and recognises what a new connection sends again.
 *
 * A message is known by its cursor and its bytes together, since a feed that starts again gives old cursors to
 * new messages. One without a cursor takes that of the message before it. Equal messages are counted, so that
 * only as many are dropped as were seen. Once a connection brings a new message at another cursor than it
 * resumed from, nothing more is dropped.
 */
export class ReplayFilter {
  /** Where to resume. */
  position?: Cursor;
  /** The cursor that the caller started after, until its message shows up. */
  #start?: Cursor;
  /** The latest cursor on this connection, which is behind `position` during a replay. */
  #reading?: Cursor;
  #seen = new Generation();
  #seenEarlier = new Generation();
  /** What this connection has sent, for as long as it may be replaying. */
  #resent?: Map<number, number>;
  /** This connection's replay began before anything that is remembered. */
  #rewound = false;

  constructor(start?: Cursor) {
    this.position = this.#start = start;
  }

  /** A new connection begins. Without a position, a replay looks just like news, and nothing is dropped. */
  restart(): void {
    this.#reading = this.position;
    this.#resent = this.position === undefined ? undefined : new Map();
    this.#rewound = false;
  }

  /** Whether this is the cursor that the connection resumed from, and has not yet moved past. */
  resumesAt(cursor: Cursor | undefined): boolean {
    return this.#resent !== undefined && cursor === this.position;
  }

  /**
   * Whether the message with this {@link digestOf digest} has been here before. If not, the feed moves on to it.
   * `inherited` says that the cursor was set by an earlier message: a heartbeat may come amid a replay.
   */
  isReplay(cursor: Cursor | undefined, digest: number, inherited = cursor === undefined): boolean {
    const at = this.#reading = cursor ?? this.#reading;
    if (at === undefined) return false;
    const key = digestOf(`${at} ${digest}`);
    if (this.#resent) {
      if (!inherited && isSame(at, this.#start)) {
        this.#start = undefined;
        count(this.#seen.counts, key);
      }
      const timesSeen = this.#seen.timesOf(key) + this.#seenEarlier.timesOf(key);
      if (timesSeen === 0 && this.#isRewind(at)) return this.#rewound = true;
      if (count(this.#resent, key) <= timesSeen) return true;
      if (this.#resent.size > 3 * GENERATION_SIZE) this.#resent = undefined;
    }
    if (!inherited && !isSame(at, this.position)) this.#moveTo(at);
    if (this.#seen.counts.size >= GENERATION_SIZE) {
      [this.#seenEarlier, this.#seen] = [this.#seen, new Generation()];
    }
    this.#seen.add(key, at);
    return false;
  }

  /**
   * Whether a number from before all that is remembered is a step back, as servers take to be safe. A feed
   * that starts again falls most of the way to zero instead.
   */
  #isRewind(at: Cursor): boolean {
    if (!isBehind(at, this.position) || Number(at) <= Number(this.position) / 2) return false;
    const lowest = Math.min(this.#seen.lowest, this.#seenEarlier.lowest);
    // Only some of the messages at the lowest cursor may be known.
    return this.#rewound ? Number(at) <= lowest : Number(at) < lowest;
  }

  #moveTo(cursor: Cursor): void {
    if (this.#rewound && isBehind(cursor, this.position)) {
      const reason = `the feed went back from cursor ${this.position} and has a new record at ${cursor}: ` +
        "it has started again, so the records before this one were not the replays they were taken for";
      throw new DeserializationError("remote", reason);
    }
    // The feed has started again, and will come to the caller's cursor with another message.
    if (Number(cursor) < Number(this.#start)) this.#start = undefined;
    this.position = cursor;
    this.#resent = undefined;
    this.#rewound = false;
  }
}

/** How often each message was taken in one stretch of the feed. */
class Generation {
  readonly counts = new Map<number, number>();
  /** Its lowest numeric cursor. */
  lowest = Infinity;

  timesOf(key: number): number {
    return this.counts.get(key) ?? 0;
  }

  add(key: number, cursor: Cursor): void {
    count(this.counts, key);
    if (isBehind(cursor, this.lowest)) this.lowest = Number(cursor);
  }
}

function isBehind(cursor: Cursor, other: Cursor | undefined): boolean {
  return typeof cursor !== "string" && cursor < (other as number);
}

/** A numeric cursor that was saved as text is still the same cursor. */
function isSame(cursor: Cursor, other: Cursor | undefined): boolean {
  return other !== undefined && String(cursor) === String(other);
}

function count(counts: Map<number, number>, key: number): number {
  const times = (counts.get(key) ?? 0) + 1;
  counts.set(key, times);
  return times;
}

/** 53 bits from two multiplicative hashes, so that a message of any size takes the same room. */
export function digestOf(units: string | ArrayLike<number>, start = 0, end = units.length): number {
  let low = end - start;
  let high = ~low;
  for (let i = start; i < end; i++) {
    const unit = typeof units === "string" ? units.charCodeAt(i) : units[i];
    low = Math.imul(low ^ (low >>> 15) ^ unit, 0x85ebca6b);
    high = Math.imul(high ^ (high >>> 13), 0xc2b2ae35) + low | 0;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
