import { isCallbackFault } from "../../callback_fault.ts";
import { badMessage, clip, DeserializationError } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import { formatPath, Mismatch } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { validatorOf } from "../../types/wrappers.ts";
import { genericWithoutNulls } from "../../validators/absent.ts";
import { typeToDecode } from "../../validators/reading.ts";
import { charge, rewind, weighed } from "../../weight.ts";
import { DatumInput, malformed, type Read } from "./datum_input.ts";
import { generateReader } from "./generated.ts";
import type { Node } from "./node.ts";
import { resolve } from "./resolve.ts";
import { withinSchemaLimit } from "./schema_limit.ts";
import { underAll } from "./steps.ts";
import { readerFromStock } from "./stock.ts";

/** Decodes whole datums of one writer's schema as one type. */
export class DatumDecoder {
  readonly writer: Node;
  readonly #plain: Read;
  readonly #weight: number;
  readonly #fast?: Read;
  readonly #refusal?: () => Mismatch;
  /** Whether an `attempt` has just failed, which is not worth repeating. */
  #hasFailed = false;

  /** The caller runs a validator that stands for the whole type. */
  constructor(writer: Node, reader: Node | undefined, type: TypeInformation) {
    const validator = validatorOf(type);
    const decoded = validator ? genericWithoutNulls(validator) : typeToDecode(type);
    const step = withinSchemaLimit(() => resolve(writer, reader ?? writer, decoded));
    this.writer = writer;
    this.#plain = step.read;
    this.#weight = step.weight ?? 0;
    this.#refusal = step.refusal;
    if (!step.refusal) this.#fast = generateReader(step) ?? readerFromStock(step);
  }

  /** Throws an `invalid` error if the writer's schema does not resolve to the reader. */
  checkFit(): this {
    if (!this.#refusal) return this;
    const { reason, path } = this.#refusal().toError();
    throw new DeserializationError("invalid", `the writer's Avro schema does not fit: ${reason}`, { path });
  }

  /** The value that fills the frame from `start` on. Throws what is wrong with it. */
  decode(frame: Frame, start = frame.start): unknown {
    if (this.#weight > 0) charge(this.#weight);
    const before = weighed();
    const value = this.#hasFailed ? undefined : this.decodeFast(frame, start);
    if (value !== undefined) return value;
    this.#hasFailed = false;
    rewind(before);
    return this.decodePlain(frame, start);
  }

  /** The same value as `decodePlain` gives, or `undefined` to give up. */
  decodeFast(frame: Frame, start = frame.start): unknown {
    if (!this.#fast) return;
    try {
      return readWhole(this.#fast, new DatumInput(frame.buffer, start, frame.end));
    } catch {
      return undefined;
    }
  }

  /** Hot code: the same for a datum that is next given to `decode` if this gives up. */
  attempt(input: DatumInput): unknown {
    try {
      if (this.#weight > 0) charge(this.#weight);
      const value = this.#fast!(input);
      if (input.at === input.end) return value;
    } catch {
      // The plain decoder writes the error.
    }
    this.#hasFailed = true;
  }

  /** Whether it has a fast decoder, as `attempt` needs. */
  get isFast(): boolean {
    return this.#fast !== undefined;
  }

  /** The reference. */
  decodePlain(frame: Frame, start = frame.start): unknown {
    const input = new DatumInput(frame.buffer, start, frame.end);
    try {
      return readWhole(this.#plain, input);
    } catch (error) {
      throw locate(error, input.path ?? []);
    }
  }
}

function readWhole(read: Read, input: DatumInput): unknown {
  const value = read(input);
  const { at, start, end } = input;
  if (at !== end) {
    throw malformed(`the datum ends ${end - at} of ${end - start} bytes before its message does`);
  }
  return value;
}

function locate(error: unknown, insideOut: (string | number)[]): unknown {
  if (error instanceof Mismatch) return underAll(error, insideOut).toError();
  if (!(error instanceof DeserializationError) || isCallbackFault(error) || insideOut.length === 0) {
    return error;
  }
  const { code, reason, cause, incomplete } = error;
  const path = formatPath(insideOut.toReversed());
  return badMessage(code, `${reason}, at ${clip(path, 200)}`, { path, cause, incomplete });
}
