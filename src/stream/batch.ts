import type { MessageContext } from "../errors.ts";
import { contextOf, type Frame } from "../framing/frame.ts";

// What is kept of each record's message, since a frame may be used again for the next.
const INDEX = 0;
const OFFSET = 1;
const LINE = 2;
const SIZE = 3;
const WEIGHT = 4;
const NUMBERS = 5;

/** Records in order, and where each came from. */
export class Batch<T> {
  readonly records: T[] = [];
  /** For each message that was set aside among them, how many of the records came before it. */
  readonly rejections: number[] = [];
  /** The size of their messages, and the memory that they take. */
  weight = 0;
  readonly #numbers: number[];
  readonly #details: Frame["details"][] = [];

  /** Making room for the `expected` number of records is cheaper than growing. */
  constructor(expected = 0) {
    this.#numbers = new Array(NUMBERS * expected);
  }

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
    const at = NUMBERS * records.length;
    numbers[at + INDEX] = index;
    numbers[at + OFFSET] = offset;
    numbers[at + LINE] = line;
    numbers[at + SIZE] = at > 0 && numbers[at - NUMBERS + INDEX] === index ? 0 : size;
    numbers[at + WEIGHT] = weight;
    if (details) this.#details[records.length] = details;
    // V8 makes this store in place, where `push` is a call.
    records[records.length] = record;
  }

  /** Notes the weight of a message that has been decoded, if it gave records. */
  weigh(index: number, weight: number): void {
    const at = NUMBERS * (this.records.length - 1);
    if (at >= 0 && this.#numbers[at + INDEX] === index) this.#numbers[at + WEIGHT] = weight;
  }

  /** The position and details of a record's message. */
  contextAt(i: number): MessageContext {
    const numbers = this.#numbers;
    const at = NUMBERS * i;
    return contextOf(numbers[at + INDEX], numbers[at + OFFSET], numbers[at + LINE], this.#details[i]);
  }

  /** Whether a record is its message's last. */
  endsMessage(i: number): boolean {
    return this.#numbers[NUMBERS * i + INDEX] !== this.#numbers[NUMBERS * (i + 1) + INDEX];
  }

  /** The message's size, at its first record; 0 at any other. */
  sizeAt(i: number): number {
    return this.#numbers[NUMBERS * i + SIZE];
  }

  /** The weight of the message's records, at its last; 0 at any other. */
  weightAt(i: number): number {
    return this.#numbers[NUMBERS * i + WEIGHT];
  }
}
