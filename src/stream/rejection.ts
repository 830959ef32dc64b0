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
  if (withStack) return released(located(thrown, frame));
  // A stack costs more than all the rest, and says nothing about a message that is set aside.
  const error = withStackLimit(undefined, () => located(thrown, frame));
  error.stack = `${error.name}: ${error.message}`;
  return error;
}

function located(thrown: unknown, frame: Frame): DeserializationError {
  const { context } = frame;
  const bytes = frame.copy();
  if (!(thrown instanceof DeserializationError)) {
    return new ForeignError(released(thrown), { context, bytes });
  }
  const { path, incomplete } = thrown;
  const cause = released(thrown.cause);
  if (thrown instanceof ForeignError) return new ForeignError(cause, { context, bytes });
  const code = codeOf(thrown, frame);
  const reason = incomplete && frame.unterminated
    ? `the input ended inside a message: ${thrown.reason}`
    : thrown.reason;
  return new DeserializationError(code, detached(reason), {
    context,
    bytes,
    path: path && detached(path),
    cause,
    incomplete,
  });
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

function withStackLimit<R>(limit: number | undefined, make: () => R): R {
  const before = V8.stackTraceLimit;
  Reflect.set(V8, "stackTraceLimit", limit);
  try {
    return make();
  } finally {
    Reflect.set(V8, "stackTraceLimit", before);
  }
}

/** Whether a message was refused for its weight. */
export function isTooHeavy(thrown: unknown): boolean {
  return thrown instanceof DeserializationError && thrown.code === "too_large" &&
    thrown.reason.includes("maxDecodedBytes");
}
