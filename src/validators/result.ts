import { DeserializationError } from "../errors.ts";
import { mismatchOf } from "../types/refinement.ts";
import type { StandardResult } from "../types/standard_schema.ts";

/** A validator's value, or its first issue as an `invalid` error. All the issues are the error's cause. */
export function valueOf<T>(result: StandardResult<T>): T {
  if (result.issues) throw mismatchOf(result.issues).toError();
  return result.value;
}

/** For callers that cannot wait. */
export function refuseToWait(pending: PromiseLike<unknown>): never {
  pending.then(undefined, () => {});
  throw new DeserializationError("unsupported", "this message needs an asynchronous step: use collect()");
}
