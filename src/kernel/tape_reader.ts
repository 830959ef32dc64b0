// Runs a format's kernel on some bytes, and makes its messages' values one at a time.
import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Frame } from "../framing/frame.ts";
import { ALONE } from "../framing/layouts.ts";
import { Mismatch } from "../types/mismatch.ts";
import { charge, rewind, room } from "../weight.ts";
import type { Assemble } from "./assembler.ts";
import {
  INPUT,
  MAX_INPUT,
  MESSAGE_END,
  MESSAGE_SLOTS,
  MESSAGE_START,
  MESSAGE_TEXT,
  MESSAGES,
} from "./layout.ts";
import { bytes, type Kernel, words, writeConstants } from "./memory.ts";
import { emptyPools, fillPools } from "./pools.ts";
import { dropTables } from "./table.ts";

/** What one slot of the tape usually becomes, and the most that it can, in bytes. RAW values charge for themselves. */
const SLOT_WEIGHT = 32;
const MAX_SLOT_WEIGHT = 512;

/** How a kernel reads one kind of message. */
export interface Plan {
  readonly kernel: Kernel;
  /** A bit for each of the layouts that the kernel knows. */
  readonly layouts: number;
  /** Gives the address of its table, or 0 if that cannot be written. */
  table(): number;
  /** Makes the value of a message's entry. */
  readonly assemble: Assemble;
}

/** Makes a record of a decoded value, or throws. */
export type Validate = (value: unknown) => unknown;

/** Who has the tape. User code runs while it is read, and what that decodes must go by the plain decoder. */
let borrower: TapeReader | undefined;
/** Where the kernel's input begins in the borrower's buffer. */
let origin = 0;
/** The message whose turn it is, and where its entry is in `words`. */
let message: Frame | undefined;
let entry = 0;
/** What kept an `attempt` on it from giving a record. */
let failure: { value?: Mismatch | Promise<unknown>; error?: unknown } | undefined;

/** For a plain reader of RAW values: the frame that holds those of the message whose turn it is. */
export function frameOnTape(): Frame {
  return message!;
}

/** Where a position in the kernel's input lies in that frame's buffer. */
export function inBuffer(position: number): number {
  return origin + position;
}

export class TapeReader {
  readonly #plan: Plan;
  readonly #assemble: Assemble;
  /** False once the type has turned out to have no table. */
  #usable = true;

  constructor(plan: Plan) {
    this.#plan = plan;
    this.#assemble = plan.assemble;
  }

  /** The message's value or mismatch; or `undefined` to give up, which it does before any user code has run. */
  decode(frame: Frame): unknown {
    if (frame === message && borrower === this) {
      if (!failure) return this.#assembleMessage();
      const { value, error } = failure;
      failure = undefined;
      if (value) return value;
      throw error;
    }
    const { buffer, start, end } = frame;
    if (end - start > MAX_INPUT || !this.open(buffer, start, end, ALONE, MAX_INPUT, 1)) return;
    try {
      this.offer(frame, MESSAGES / 4);
      return this.#assembleMessage();
    } finally {
      this.close();
    }
  }

  /**
   * The record of the message at an entry, if it is good and needs no waiting for. Otherwise `decode` will give
   * its mismatch, its error or a promise of its record, with no user code run again.
   */
  attempt(at: number, validate?: Validate): unknown {
    rewind(0);
    const weight = weightAt(at, room());
    if (!weight) return;
    rewind(weight);
    try {
      const value = this.#assemble(at);
      if (value instanceof Mismatch) return void (failure = { value });
      if (!validate) return value;
      const record = validate(value);
      if (record !== undefined && !(record instanceof Promise)) return record;
      failure = { value: Promise.resolve(record) };
    } catch (error) {
      failure = { error };
    }
  }

  /** Puts messages on the tape, and returns how many. If there are any, call `close` before returning or waiting. */
  open(
    buffer: ByteBuffer,
    start: number,
    end: number,
    layout: number,
    maxBytes: number,
    most: number,
  ): number {
    if (borrower || !this.#usable || !(this.#plan.layouts >> layout & 1)) return 0;
    const table = this.#plan.table();
    if (!(this.#usable = table > 0)) return 0;
    bytes.set(buffer.bytes.subarray(start, end), INPUT);
    try {
      const count = this.#plan.kernel(table, end - start, layout, Math.min(maxBytes, MAX_INPUT), most);
      if (!count) return 0;
      fillPools();
      borrower = this;
      origin = start;
      return count;
    } catch {
      // It trapped, or the stack ran out. Nothing that it might have overwritten is trusted.
      dropTables();
      writeConstants();
      return 0;
    }
  }

  /** Says which of the tape's messages `frame` is, for when it comes to be decoded. */
  offer(frame: Frame, itsEntry: number): void {
    // A store of an object is dearer than the test.
    if (message !== frame) message = frame;
    entry = itsEntry;
  }

  close(): void {
    emptyPools();
    borrower = message = failure = undefined;
  }

  #assembleMessage(): unknown {
    const weight = weightAt(entry, room());
    if (!weight) return;
    charge(weight);
    return this.#assemble(entry);
  }
}

/** What a message weighs but for its RAW values; or 0 if it might pass `limit`, which the plain decoder must judge. */
function weightAt(at: number, limit: number): number {
  const slots = words[at + MESSAGE_SLOTS] + 1;
  const length = words[at + MESSAGE_END] - words[at + MESSAGE_START];
  return slots * MAX_SLOT_WEIGHT + 2 * length > limit ? 0 : slots * SLOT_WEIGHT + words[at + MESSAGE_TEXT];
}
