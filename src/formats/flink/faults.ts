// Readers and writers throw a Mismatch. Each container adds its key as it passes, and the schema makes the error.
import { badMessage, type DeserializationError, type ErrorCode } from "../../errors.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";

/** A mismatch with another code than `invalid`. */
export class Fault extends Mismatch {
  readonly #code: ErrorCode;
  incomplete = false;

  constructor(code: ErrorCode, expected: string, got: string, advice?: string) {
    super(expected, got, advice);
    this.#code = code;
  }

  override toError(): DeserializationError {
    const { reason, path } = super.toError();
    return badMessage(this.#code, reason, { path, incomplete: this.incomplete });
  }
}

/** Bytes that Flink never writes. */
export function damaged(expected: string, got: unknown): Fault {
  return new Fault("malformed", expected, String(got));
}

/** A value that is not of its type. */
export function misfit(type: TypeInformation, value: unknown, advice?: string): Mismatch {
  return new Mismatch(String(type), show(value), advice);
}
