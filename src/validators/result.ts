import { badMessage, DeserializationError } from "../errors.ts";
import { formatPath } from "../types/mismatch.ts";
import type { StandardResult } from "../types/standard_schema.ts";

/** A validator's value, or its first issue as an `invalid` error. All the issues are the error's cause. */
export function valueOf<T>(result: StandardResult<T>): T {
  if (!result.issues) return result.value;
  const [issue] = result.issues;
  const path = formatPath(
    Array.from(issue?.path ?? [], (step) => typeof step === "object" ? step.key : step),
  );
  throw badMessage("invalid", `${issue?.message} at ${path}`, { path, cause: result.issues });
}

/** For callers that cannot wait. */
export function refuseToWait(pending: PromiseLike<unknown>): never {
  pending.then(undefined, () => {});
  throw new DeserializationError("unsupported", "this message needs an asynchronous step: use collect()");
}
