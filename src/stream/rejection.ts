import { DeserializationError, ForeignError } from "../errors.ts";
import type { Frame } from "../framing/frame.ts";

/** Whether `onError` may set aside the message that gave this error. */
export function maySetAside(thrown: unknown, frame: Frame): boolean {
  const code = thrown instanceof DeserializationError ? codeOf(thrown, frame) : "malformed";
  return !frame.fatal && (code === "malformed" || code === "invalid" || code === "too_large");
}

function codeOf({ code, incomplete }: DeserializationError, frame: Frame): DeserializationError["code"] {
  return incomplete && frame.unterminated ? "truncated" : code;
}

const V8 = Error as { stackTraceLimit?: number; captureStackTrace?(error: object): void };

/** What a schema or framer threw, as an error that has the message's position and bytes, and holds nothing else. */
export function locate(thrown: unknown, frame: Frame, withStack: boolean): DeserializationError {
  const { context } = frame;
  const bytes = frame.copy();
  const isOurs = thrown instanceof DeserializationError;
  const cause = released(isOurs ? thrown.cause : thrown);
  // A stack costs more than all the rest, and says nothing about a message that is set aside. Deno walks the
  // calls whatever the limit is, so the error is made here and not in a helper.
  const limit = V8.stackTraceLimit;
  if (!withStack) limitStacks(undefined);
  let error;
  try {
    error = isOurs && !(thrown instanceof ForeignError)
      ? new DeserializationError(codeOf(thrown, frame), reasonOf(thrown, frame), {
        context,
        bytes,
        path: thrown.path && detached(thrown.path),
        cause,
        incomplete: thrown.incomplete,
      })
      : new ForeignError(cause, { context, bytes });
  } finally {
    limitStacks(limit);
  }
  if (withStack) return released(error);
  error.stack = `${error.name}: ${error.message}`;
  return error;
}

function reasonOf({ reason, incomplete }: DeserializationError, frame: Frame): string {
  return detached(incomplete && frame.unterminated ? `the input ended inside a message: ${reason}` : reason);
}

/** A quotation points into the whole text that it was cut from. Slicing a concatenation makes V8 copy it. */
function detached(text: string): string {
  return ` ${text}`.slice(1);
}

/** A stack holds the `this` of every call in it, and so the whole stream. This leaves the error only its text. */
export function released<E>(error: E): E {
  if (!(error instanceof Error) || !Object.isExtensible(error)) return error;
  const { stack } = error;
  // V8 lets go of the calls only once an empty stack has been both taken and read in their place.
  withStackLimit(0, () => {
    V8.captureStackTrace?.(error);
    return error.stack;
  });
  Reflect.set(error, "stack", stack);
  return error;
}

/** With `undefined`, V8 takes no stack at all for the errors that `work` makes. */
export function withStackLimit(frames: 0 | undefined, work: () => unknown): void {
  const limit = V8.stackTraceLimit;
  limitStacks(frames);
  try {
    work();
  } finally {
    limitStacks(limit);
  }
}

function limitStacks(limit: number | undefined): void {
  Reflect.set(V8, "stackTraceLimit", limit);
}

/** Whether a message was refused for its weight. */
export function isTooHeavy(thrown: unknown): boolean {
  return thrown instanceof DeserializationError && thrown.code === "too_large" &&
    thrown.reason.includes("maxDecodedBytes");
}
