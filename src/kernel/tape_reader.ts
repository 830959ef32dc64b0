// Runs a format's kernel on some bytes, and makes its messages' values one at a time.
import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Frame } from "../framing/frame.ts";
import { ALONE } from "../framing/layouts.ts";
import { Mismatch } from "../types/mismatch.ts";
import { charge, room, weighAnew } from "../weight.ts";
import type { Assemble } from "./assembler.ts";
import { INPUT, MAX_INPUT, MESSAGE_MAX_WEIGHT, MESSAGE_WEIGHT, MESSAGES } from "./layout.ts";
import { bytes, type Kernel, words, writeConstants } from "./memory.ts";
import { emptyPools, fillPools } from "./pools.ts";
import { dropTables } from "./table.ts";

// V8 treats a module's own constants as known, which it does not do for imports.
const tape = words;
const WEIGHT = MESSAGE_WEIGHT;
const MAX_WEIGHT = MESSAGE_MAX_WEIGHT;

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

/** Makes a record of a decoded value, or throws. `hadNoRaw` says that no plain reader made any part of it. */
export type Validate = (value: unknown, hadNoRaw: boolean) => unknown;

/** Who has the tape. User code runs while it is read, and what that decodes must go by the plain decoder. */
let borrower: TapeReader | undefined;
/** Where the kernel's input begins in the borrower's buffer. */
let origin = 0;
/** The message whose turn it is, and where its entry is in `words`. */
let message: Frame | undefined;
let entry = 0;
let hadNoRaw = false;
/** What kept an `attempt` on it from giving a record. */
let failure: { value?: Mismatch | Promise<unknown>; error?: unknown } | undefined;

/** For a plain reader of RAW values: the frame that holds those of the message whose turn it is. */
export function frameOnTape(): Frame {
  hadNoRaw = false;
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
    if (!weighAnew(tape[at + WEIGHT], tape[at + MAX_WEIGHT])) return;
    hadNoRaw = true;
    try {
      const value = this.#assemble(at);
      if (value instanceof Mismatch) return void (failure = { value });
      if (!validate) return value;
      const record = validate(value, hadNoRaw);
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
    // The plain decoder must judge a message that might pass the limit.
    if (tape[entry + MAX_WEIGHT] > room()) return;
    charge(tape[entry + WEIGHT]);
    return this.#assemble(entry);
  }
}
