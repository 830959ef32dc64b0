import { clip, DeserializationError } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import { formatPath, Mismatch } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { charge } from "../../weight.ts";
import { Cursor, malformed, type Read } from "./cursor.ts";
import { generateReader } from "./generated.ts";
import type { Node } from "./node.ts";
import { resolve } from "./resolve.ts";

/** Decodes whole datums of one writer's schema as one type. */
export class DatumDecoder {
  readonly writer: Node;
  readonly #plain: Read;
  readonly #generated?: Read;
  readonly #refusal?: () => Mismatch;

  constructor(writer: Node, reader: Node | undefined, type: TypeInformation) {
    const step = resolve(writer, reader ?? writer, type);
    this.writer = writer;
    this.#plain = step.read;
    this.#refusal = step.refusal;
    if (!step.refusal) this.#generated = generateReader(step);
  }

  /** Throws an `invalid` error if the writer's schema does not resolve to the reader. */
  checkFit(): this {
    if (!this.#refusal) return this;
    const { reason, path } = this.#refusal().toError();
    throw new DeserializationError("invalid", `the writer's Avro schema does not fit: ${reason}`, { path });
  }

  /** The value that fills the frame from `start` on. Throws what is wrong with it. */
  decode(frame: Frame, start = frame.start): unknown {
    const value = this.decodeGenerated(frame, start);
    return value !== undefined ? value : this.decodePlain(frame, start);
  }

  /** The same value as `decodePlain` gives, or `undefined` to give up. */
  decodeGenerated(frame: Frame, start = frame.start): unknown {
    if (!this.#generated) return;
    try {
      return readWhole(this.#generated, new Cursor(frame.buffer, start, frame.end));
    } catch {
      return undefined;
    }
  }

  /** The reference. */
  decodePlain(frame: Frame, start = frame.start): unknown {
    const cursor = new Cursor(frame.buffer, start, frame.end);
    try {
      return readWhole(this.#plain, cursor);
    } catch (error) {
      throw locate(error, cursor.path ?? []);
    }
  }
}

function readWhole(read: Read, cursor: Cursor): unknown {
  const value = read(cursor);
  const { at, start, end, values } = cursor;
  if (at !== end) {
    throw malformed(`the datum ends ${end - at} of ${end - start} bytes before its message does`);
  }
  charge(values);
  return value;
}

function locate(error: unknown, insideOut: (string | number)[]): unknown {
  if (error instanceof Mismatch) {
    return insideOut.reduce((mismatch, key) => mismatch.under(key), error).toError();
  }
  if (!(error instanceof DeserializationError) || insideOut.length === 0) return error;
  const { code, reason, cause, incomplete } = error;
  const path = formatPath(insideOut.toReversed());
  return new DeserializationError(code, `${reason}, at ${clip(path, 200)}`, { path, cause, incomplete });
}
