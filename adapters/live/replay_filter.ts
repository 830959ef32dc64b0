/** What the filter needs to know of one kind of message. */
export interface MessageKind<M> {
  /** Its {@link digestOf digest}, or nothing if it ends the stream. */
  digest(message: M): number | undefined;
  size(message: M): number;
  /** A form of it that outlasts the next one. */
  keep(message: M): M;
  /** Whether the message that was taken last has a cursor of its own, where that is known before it is decoded. */
  hasCursor(): boolean;
}

interface Fingerprint {
  readonly digest: number;
  hasCursor: boolean;
}

interface Candidate<M> {
  readonly message: M;
  readonly print?: Fingerprint;
}

/** The longest replay that is recognised. A longer one is delivered again. */
const MAX_RUN_MESSAGES = 10_000;
const MAX_RUN_BYTES = 16 << 20;

/**
 * Drops the run with which a new connection repeats the last messages that were delivered. Such a run is held
 * back until it reaches the very last of them, and is delivered if it goes another way first.
 */
export class ReplayFilter<M> {
  readonly #kind: MessageKind<M>;
  readonly #onDropped: () => void;
  readonly #delivered: Fingerprint[] = [];
  /** How many were delivered before the first of those. */
  #forgotten = 0;
  #tail?: Tail;
  #held: Candidate<M>[] = [];
  #heldBytes = 0;
  /** What must go out before more is taken. The oldest is last. */
  #released: Candidate<M>[] = [];
  /** The message that broke a run. It may yet begin another, behind a greeting. */
  #breaker?: Candidate<M>;

  constructor(kind: MessageKind<M>, onDropped: () => void) {
    this.#kind = kind;
    this.#onDropped = onDropped;
  }

  /** While it is, each message must be decoded before the next is asked for. */
  get isWatching(): boolean {
    return this.#tail !== undefined;
  }

  /** How many messages wait for proof. */
  get held(): number {
    return this.#held.length;
  }

  /** A connection that resumes from a cursor has opened. */
  watch(): void {
    this.#tail = new Tail(this.#delivered.slice(-MAX_RUN_MESSAGES));
  }

  /** No more proof will come on this connection. */
  stopWatching(): void {
    this.settle();
    this.#tail = undefined;
  }

  /** Drops as much of the held run as is proven, and releases the rest. */
  settle(): void {
    if (this.#held.length === 0) return;
    const proven = this.#tail?.endRun() ?? 0;
    for (let i = 0; i < proven; i++) this.#onDropped();
    if (proven) this.#tail = undefined;
    this.#released = this.#held.splice(0).slice(proven).reverse();
    this.#heldBytes = 0;
  }

  /** The delivered message of this number has turned out to have a cursor, so the feed has moved on. */
  foundCursor(index: number): void {
    const print = this.#delivered[index - this.#forgotten];
    if (print) print.hasCursor = true;
    this.#tail = undefined;
  }

  /** The next message to deliver, of those that `take` gives. */
  next(take: () => M | undefined): M | undefined {
    while (this.#released.length === 0) {
      const candidate = this.#breaker ?? this.#examine(take());
      this.#breaker = undefined;
      if (!candidate) return;
      const { message, print } = candidate;
      if (print && this.#tail?.extendRun(print.digest)) {
        this.#held.push({ message: this.#kind.keep(message), print });
        this.#heldBytes += this.#kind.size(message);
        if (this.#tail.isRunComplete || this.#heldBytes > MAX_RUN_BYTES) this.settle();
      } else if (this.#held.length > 0) {
        this.#breaker = candidate;
        this.settle();
      } else {
        return this.#deliver(candidate);
      }
    }
    return this.#deliver(this.#released.pop()!);
  }

  #examine(message: M | undefined): Candidate<M> | undefined {
    if (message === undefined) return;
    const digest = this.#kind.digest(message);
    return {
      message,
      print: digest === undefined ? undefined : { digest, hasCursor: this.#kind.hasCursor() },
    };
  }

  #deliver({ message, print }: Candidate<M>): M {
    if (print?.hasCursor) this.#tail = undefined;
    if (this.#tail) this.#tail.followsNews = true;
    if (print && this.#delivered.push(print) === 2 * MAX_RUN_MESSAGES) {
      this.#forgotten += this.#delivered.splice(0, MAX_RUN_MESSAGES).length;
    }
    return message;
  }
}

/** The last messages that were delivered, and the places among them where the current run may have begun. */
class Tail {
  /** A message without a cursor has come first. Another such may be news as well, so no run begins with one. */
  followsNews = false;
  readonly #prints: Fingerprint[];
  readonly #places: Map<number, number[]>;
  #starts: number[] = [];
  #length = 0;
  #proven = 0;

  constructor(prints: Fingerprint[]) {
    this.#prints = prints;
    this.#places = Map.groupBy(prints.keys(), (place) => prints[place].digest);
  }

  /** Whether no longer run could end with the last message. */
  get isRunComplete(): boolean {
    return this.#starts[0] + this.#length === this.#prints.length;
  }

  /** Returns false if the run, with this message, stands nowhere in the tail. */
  extendRun(digest: number): boolean {
    const prints = this.#prints;
    const starts = this.#length > 0
      ? this.#starts.filter((start) => prints[start + this.#length]?.digest === digest)
      : this.#places.get(digest)?.filter((start) => prints[start].hasCursor || !this.followsNews);
    if (!starts?.length) return false;
    this.#starts = starts;
    if (starts.at(-1)! + ++this.#length === prints.length) this.#proven = this.#length;
    return true;
  }

  /** Returns how many of the run's first messages repeat the tail up to its end. */
  endRun(): number {
    const proven = this.#proven;
    this.#length = this.#proven = 0;
    return proven;
  }
}

/** 53 bits from two multiplicative hashes, so that a message of any size takes the same room. */
export function digestOf(label: string, bytes: Uint8Array, start = 0, end = bytes.length): number {
  let low = end - start;
  let high = ~low;
  for (let i = start - label.length; i < end; i++) {
    const unit = i < start ? label.charCodeAt(start - i - 1) : bytes[i];
    low = Math.imul(low ^ (low >>> 15) ^ unit, 0x85ebca6b);
    high = Math.imul(high ^ (high >>> 13), 0xc2b2ae35) + low | 0;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
