// What a user's callback throws is a fault of the program, not of the message, so `onError` has no say in it.
import { TooHeavy } from "./weight.ts";

const faults = /* @__PURE__ */ new WeakSet<object>();

/** Calls a user's callback from inside a schema. */
export function runCallback<A, R>(callback: (argument: A) => R, argument: A): R {
  try {
    return callback(argument);
  } catch (thrown) {
    const error = thrown instanceof Object ? thrown : new Error(String(thrown));
    if (!(error instanceof TooHeavy)) faults.add(error);
    throw error;
  }
}

export function isCallbackFault(thrown: unknown): boolean {
  return faults.has(thrown as object);
}
