import type { MessageContext } from "../errors.ts";
import { contextOf, type Frame } from "../framing/frame.ts";

/** Whatever a batch holds is alive at every young collection, so a larger one is slower. */
export const MAX_BATCH_RECORDS = 512;

// The place of each message that gave records is kept, since a frame may be used again for the next.
const OFFSET = 0;
const LINE = 1;
const SIZE = 2;
const WEIGHT = 3;
const PLACE = 4;
// A group is one message, or a run of messages that gave a record each. Its numbers are the place of its one message,
// its first index, and the position of its first record.
const INDEX = 4;
const FIRST = 5;
const GROUP = 6;
const FEW_GROUPS = 32;
/** A typed array takes as long to make as this many groups do. */
const MIN_RUN = 64;

/** The places in the run that is being taken. V8 writes to a constant typed array far faster than to a batch's own. */
const RUN = /* @__PURE__ */ new Float64Array(PLACE * MAX_BATCH_RECORDS);
let isInRun = false;

/** Records in order, and where each came from. */
export class Batch<T> {
  readonly records: T[] = [];
  /** For each message that was set aside among them, how many of the records came before it. */
  readonly rejections: number[] = [];
  /** The size of their messages, and the memory that they take. */
  weight = 0;
  readonly #numbers: number[];
  readonly #details: Frame["details"][] = [];
  readonly #runs: (Float64Array | undefined)[] = [];
  #groups = 0;
  #runStart = 0;

  /** Making room for as many groups as the `last` batch had is cheaper than growing. */
  constructor(last?: Batch<T>) {
    this.#numbers = new Array(last ? GROUP * last.#groups : 0);
  }

  /** Takes a record from the message in `frame`. */
  add(record: T, { index, offset, line, start, end, details }: Frame): void {
    if (!this.#endsWith(index)) {
      this.#addGroup(this.records.length, index, offset, line, end - start, 0, details);
    }
    // V8 makes this store in place, where `push` is a call.
    this.records[this.records.length] = record;
  }

  /** Notes the weight of a message that has been decoded, if it gave records. */
  weigh(index: number, weight: number): void {
    if (this.#endsWith(index)) this.#numbers[GROUP * (this.#groups - 1) + WEIGHT] = weight;
  }

  /** After true, `endRun` must follow. False means that a run is open, as when a callback reads another stream. */
  beginRun(): boolean {
    if (isInRun) return false;
    this.#runStart = this.records.length;
    return isInRun = true;
  }

  /** Hot code: takes the one record of the run's next message. */
  addToRun(record: T, offset: number, line: number, size: number, weight: number): void {
    const { records } = this;
    const at = PLACE * (records.length - this.#runStart);
    RUN[at + OFFSET] = offset;
    RUN[at + LINE] = line;
    RUN[at + SIZE] = size;
    RUN[at + WEIGHT] = weight;
    records[records.length] = record;
  }

  /** `index` is that of the run's first message, and all have the same `details`. */
  endRun(index: number, details: Frame["details"]): void {
    isInRun = false;
    const first = this.#runStart;
    const count = this.records.length - first;
    if (count >= MIN_RUN) {
      this.#runs[this.#groups] = RUN.slice(0, PLACE * count);
      return this.#addGroup(first, index, 0, 0, 0, 0, details);
    }
    for (let n = 0, at = 0; n < count; n++, at += PLACE) {
      this.#addGroup(
        first + n,
        index + n,
        RUN[at + OFFSET],
        RUN[at + LINE],
        RUN[at + SIZE],
        RUN[at + WEIGHT],
        details,
      );
    }
  }

  /** The position and details of a record's message. */
  contextAt(i: number): MessageContext {
    const group = this.#groupOf(i);
    const index = this.#numbers[GROUP * group + INDEX] + (this.#runs[group] ? i - this.#firstOf(group) : 0);
    return contextOf(
      index,
      this.#placeAt(i, group, OFFSET),
      this.#placeAt(i, group, LINE),
      this.#details[group],
    );
  }

  /** Whether a record is its message's last. */
  endsMessage(i: number): boolean {
    return i + 1 === this.records.length || this.#beginsMessage(i + 1, this.#groupOf(i + 1));
  }

  /** The message's size, at its first record; 0 at any other. */
  sizeAt(i: number): number {
    const group = this.#groupOf(i);
    return this.#beginsMessage(i, group) ? this.#placeAt(i, group, SIZE) : 0;
  }

  /** The weight of the message's records, at its last; 0 at any other. */
  weightAt(i: number): number {
    return this.endsMessage(i) ? this.#placeAt(i, this.#groupOf(i), WEIGHT) : 0;
  }

  #addGroup(
    first: number,
    index: number,
    offset: number,
    line: number,
    size: number,
    weight: number,
    details: Frame["details"],
  ): void {
    const numbers = this.#numbers;
    const group = this.#groups++;
    const at = GROUP * group;
    // V8 checks far less for stores that it has never seen grow an array.
    if (at === numbers.length) numbers.length = 2 * at + FEW_GROUPS * GROUP;
    numbers[at + OFFSET] = offset;
    numbers[at + LINE] = line;
    numbers[at + SIZE] = size;
    numbers[at + WEIGHT] = weight;
    numbers[at + INDEX] = index;
    numbers[at + FIRST] = first;
    if (details !== undefined) this.#details[group] = details;
  }

  /** Whether the last record came from the message with this index, which is in no run. */
  #endsWith(index: number): boolean {
    return this.#groups > 0 && this.#numbers[GROUP * (this.#groups - 1) + INDEX] === index;
  }

  #beginsMessage(i: number, group: number): boolean {
    return this.#firstOf(group) === i || this.#runs[group] !== undefined;
  }

  #firstOf(group: number): number {
    return this.#numbers[GROUP * group + FIRST];
  }

  #placeAt(i: number, group: number, part: number): number {
    const run = this.#runs[group];
    return run ? run[PLACE * (i - this.#firstOf(group)) + part] : this.#numbers[GROUP * group + part];
  }

  /** One message may give a million records, so nothing is kept for each record. */
  #groupOf(i: number): number {
    if (this.#groups === this.records.length) return i;
    let low = 0;
    for (let high = this.#groups - 1; low < high;) {
      const middle = low + high + 1 >> 1;
      if (this.#firstOf(middle) <= i) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
