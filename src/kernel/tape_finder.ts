// Hot code: gives a stream the messages on the tape. A run is those that one call of the kernel finds.
import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Finder, LineCounter, Taker } from "../framing/finder.ts";
import { Frame } from "../framing/frame.ts";
import { EVENTS } from "../framing/layouts.ts";
import {
  ABSENT,
  MAX_INPUT,
  MAX_MESSAGES,
  MESSAGE_END,
  MESSAGE_EVENT,
  MESSAGE_ID,
  MESSAGE_LINE,
  MESSAGE_NEXT,
  MESSAGE_NEXT_LINE,
  MESSAGE_OFFSET,
  MESSAGE_START,
  MESSAGE_WORDS,
  MESSAGES,
} from "./layout.ts";
import { words } from "./memory.ts";
import { textOf } from "./pools.ts";
import type { TapeReader, Validate } from "./tape_reader.ts";

const MIN_WINDOW = 256;

// V8 treats a module's own constants as known, which it does not do for imports.
const tape = words;
const STRIDE = MESSAGE_WORDS;
const OFFSET = MESSAGE_OFFSET;
const LINE = MESSAGE_LINE;
const START = MESSAGE_START;
const END = MESSAGE_END;

export class TapeFinder implements Finder {
  readonly #reader: TapeReader;
  readonly #maxBytes: number;
  readonly #valuesAreRecords: boolean;
  readonly #validate?: Validate;
  #frame!: Frame;
  #framer!: LineCounter;
  #areEvents = false;
  #leads = false;
  /** The entry of the message that was found last, and that of the run's last, or 0 if there is no run. */
  #entry = 0;
  #last = 0;
  /** Where the run begins in the buffer, and on which line. */
  #origin = 0;
  #line = 0;
  /** Whether the kernel stopped at the end of the run because it could not read on. */
  #stuck = false;
  /** How many bytes a run may take. It follows the stream's progress, so short runs waste little work. */
  #window = MAX_INPUT;
  #lastOffset = 0;
  /** How many messages the batch has had. A run ends where a full batch would. */
  #asked = 0;
  #missed = 0;

  /** `valuesAreRecords` says that the schema does nothing to a message but decode it, and `validate` it if that is given. */
  constructor(reader: TapeReader, maxBytes: number, valuesAreRecords: boolean, validate?: Validate) {
    this.#validate = validate;
    this.#reader = reader;
    this.#maxBytes = maxBytes;
    this.#valuesAreRecords = valuesAreRecords;
  }

  find(input: ByteBuffer, layout: number, framer: LineCounter): Frame | undefined {
    this.#asked++;
    this.#leads = false;
    if (this.#entry < this.#last && input.start === this.#origin + words[this.#entry + MESSAGE_NEXT]) {
      this.#entry += MESSAGE_WORDS;
    } else if (!this.#open(input, layout, framer)) return void this.#missed++;
    return this.#moveTo(this.#entry);
  }

  consume(leads: boolean): void {
    this.#frame.buffer.start = this.#origin + words[this.#entry + MESSAGE_NEXT];
    this.#framer.line = this.#line + words[this.#entry + MESSAGE_NEXT_LINE];
    this.#leads = leads && this.#valuesAreRecords;
  }

  follow(taker: Taker): void {
    if (!this.#leads || this.#entry >= this.#last) return;
    const reader = this.#reader;
    const validate = this.#validate;
    const first = this.#entry;
    const last = this.#last;
    const areEvents = this.#areEvents;
    const line = this.#line;
    const offset = this.#frame.buffer.base + this.#origin;
    // A plain reader stops at the frame's end, so for now the frame is all of the run.
    this.#moveTo(last);
    let entry = first;
    try {
      while (entry < last) {
        if (areEvents && !isBare(entry + STRIDE)) break;
        const record = reader.attempt(entry + STRIDE, validate);
        if (record === undefined) break;
        entry += STRIDE;
        const size = tape[entry + END] - tape[entry + START];
        if (!taker.take(record, offset + tape[entry + OFFSET], line + tape[entry + LINE], size)) break;
      }
    } finally {
      this.#asked += (entry - first) / MESSAGE_WORDS;
      this.#moveTo(this.#entry = entry);
      this.consume(true);
    }
  }

  /** Where the entry of the message that was found last is in `words`. */
  protected get entry(): number {
    return this.#entry;
  }

  get event(): string | undefined {
    return textAt(this.#entry + MESSAGE_EVENT);
  }

  get id(): string | undefined {
    return textAt(this.#entry + MESSAGE_ID);
  }

  close(): boolean {
    const foundMost = 2 * this.#missed < this.#asked;
    this.#endRun();
    this.#asked = this.#missed = 0;
    return foundMost;
  }

  #moveTo(entry: number): Frame {
    const origin = this.#origin;
    const frame = this.#frame;
    (frame as { start: number }).start = origin + words[entry + MESSAGE_START];
    frame.end = origin + words[entry + MESSAGE_END];
    frame.offset = frame.buffer.base + origin + words[entry + MESSAGE_OFFSET];
    frame.line = this.#line + words[entry + MESSAGE_LINE];
    this.#reader.offer(frame, entry);
    return frame;
  }

  #endRun(): void {
    if (this.#last) this.#reader.close();
    this.#last = 0;
  }

  #open(input: ByteBuffer, layout: number, framer: LineCounter): boolean {
    const hopeless = this.#entry === this.#last && this.#stuck;
    this.#endRun();
    this.#stuck = false;
    if (hopeless) return false;
    const { start } = input;
    const progress = input.base + start - this.#lastOffset;
    this.#lastOffset += progress;
    this.#window = Math.min(Math.max(this.#window >> 1, 4 * progress, MIN_WINDOW), MAX_INPUT);
    const end = Math.min(input.end, start + this.#window);
    const most = MAX_MESSAGES - (this.#asked - 1) % MAX_MESSAGES;
    const count = this.#reader.open(input, start, end, layout, this.#maxBytes, most);
    if (!count) return false;
    this.#origin = start;
    this.#line = framer.line;
    this.#framer = framer;
    this.#frame ??= new Frame(input, 0, 0);
    this.#areEvents = layout === EVENTS;
    this.#entry = MESSAGES / 4;
    this.#last = this.#entry + (count - 1) * MESSAGE_WORDS;
    this.#stuck = count < most && end === input.end;
    return true;
  }
}

/** Whether an event has neither a name nor an id. */
function isBare(entry: number): boolean {
  return (tape[entry + MESSAGE_EVENT + 1] & tape[entry + MESSAGE_ID + 1]) === ABSENT;
}

function textAt(slot: number): string | undefined {
  return words[slot + 1] === ABSENT ? undefined : textOf(words[slot], words[slot + 1]);
}
