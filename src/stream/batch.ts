import type { MessageContext } from "../errors.ts";
import { contextOf, type Frame } from "../framing/frame.ts";

// What is kept of each message that gave records, since a frame may be used again for the next.
const INDEX = 0;
const OFFSET = 1;
const LINE = 2;
const SIZE = 3;
const WEIGHT = 4;
/** The position of its first record. */
const FIRST = 5;
const NUMBERS = 6;
const FEW_MESSAGES = 32;

/** Records in order, and where each came from. */
export class Batch<T> {
  readonly records: T[] = [];
  /** For each message that was set aside among them, how many of the records came before it. */
  readonly rejections: number[] = [];
  /** The size of their messages, and the memory that they take. */
  weight = 0;
  readonly #numbers: number[];
  readonly #details: Frame["details"][] = [];
  #messages = 0;

  /** Making room for the `expected` number of records is cheaper than growing. */
  constructor(expected = 0) {
    this.#numbers = new Array(NUMBERS * expected);
  }

  /** Whether the last record came from the message with this index. */
  endsWith(index: number): boolean {
    return this.#messages > 0 && this.#numbers[NUMBERS * (this.#messages - 1) + INDEX] === index;
  }

  /** Hot code: takes a message's first record. Any others are pushed to `records`. */
  add(
    record: T,
    index: number,
    offset: number,
    line: number,
    size: number,
    weight: number,
    details: Frame["details"],
  ): void {
    const { records } = this;
    const numbers = this.#numbers;
    const message = this.#messages++;
    const at = NUMBERS * message;
    // V8 checks far less for stores that it has never seen grow an array.
    if (at === numbers.length) numbers.length = 2 * at + FEW_MESSAGES * NUMBERS;
    numbers[at + FIRST] = records.length;
    numbers[at + INDEX] = index;
    numbers[at + OFFSET] = offset;
    numbers[at + LINE] = line;
    numbers[at + SIZE] = size;
    numbers[at + WEIGHT] = weight;
    if (details !== undefined) this.#details[message] = details;
    // V8 makes this store in place, where `push` is a call.
    records[records.length] = record;
  }

  /** Notes the weight of a message that has been decoded, if it gave records. */
  weigh(index: number, weight: number): void {
    if (this.endsWith(index)) this.#numbers[NUMBERS * (this.#messages - 1) + WEIGHT] = weight;
  }

  /** The position and details of a record's message. */
  contextAt(i: number): MessageContext {
    const numbers = this.#numbers;
    const message = this.#messageOf(i);
    const at = NUMBERS * message;
    return contextOf(numbers[at + INDEX], numbers[at + OFFSET], numbers[at + LINE], this.#details[message]);
  }

  /** Whether a record is its message's last. */
  endsMessage(i: number): boolean {
    return i + 1 === this.records.length || this.#messageOf(i) !== this.#messageOf(i + 1);
  }

  /** The message's size, at its first record; 0 at any other. */
  sizeAt(i: number): number {
    const at = NUMBERS * this.#messageOf(i);
    return this.#numbers[at + FIRST] === i ? this.#numbers[at + SIZE] : 0;
  }

  /** The weight of the message's records, at its last; 0 at any other. */
  weightAt(i: number): number {
    return this.endsMessage(i) ? this.#numbers[NUMBERS * this.#messageOf(i) + WEIGHT] : 0;
  }

  /** One message may give a million records, so nothing is kept for each record. */
  #messageOf(i: number): number {
    if (this.#messages === this.records.length) return i;
    let [low, high] = [0, this.#messages - 1];
    while (low < high) {
      const middle = low + high + 1 >> 1;
      if (this.#numbers[NUMBERS * middle + FIRST] <= i) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
