/** What went wrong. Only `malformed`, `invalid` and `too_large` can be set aside by `onError`. */
export type ErrorCode =
  | "malformed"
  | "invalid"
  | "too_large"
  | "truncated"
  | "remote"
  | "timeout"
  | "unavailable"
  | "unsupported";

/** Where a message stands in its stream, and what the transport knows about it. */
export interface MessageContext {
  /** The message's number, from 0. */
  readonly index: number;
  /** The offset of its first byte. For a Kafka record, its Kafka offset. */
  readonly offset: number;
  /** Its first line, from 1, in text formats. */
  readonly line?: number;
  /** The name of a server-sent event. */
  readonly event?: string;
  /** The last event id of a server-sent event stream; empty when there is none. */
  readonly id?: string;
  /** Whatever else a format or transport adds. */
  readonly [detail: string]: unknown;
}

/** What a {@link DeserializationError} can carry beside its code and reason. */
export interface ErrorDetails {
  /** The field at fault, such as `$.items[2].qty`. */
  readonly path?: string;
  /** A copy of the message. */
  readonly bytes?: Uint8Array;
  /** The message's position. The stream fills this in. */
  readonly context?: MessageContext;
  /** The message stopped short. The stream reports that as `truncated` when the input ended there too. */
  readonly incomplete?: boolean;
  /** The error or value behind this one. */
  readonly cause?: unknown;
}

/** A message that could not become a record, or a stream that could not go on. */
export class DeserializationError extends Error {
  /** The name of the class. */
  declare readonly name: "DeserializationError";
  /** What went wrong. */
  declare readonly code: ErrorCode;
  /** The error's message without its position. */
  declare readonly reason: string;
  /** The message's number, from 0. */
  declare readonly index?: number;
  /** The offset of the message's first byte. */
  declare readonly offset?: number;
  /** The message's first line, from 1, in text formats. */
  declare readonly line?: number;
  /** The field at fault, such as `$.items[2].qty`. */
  declare readonly path?: string;
  /** A copy of the message, or of its start if it is too large. */
  declare readonly bytes?: Uint8Array;
  /** The position, and what the transport knows about the message. */
  declare readonly context?: MessageContext;
  /** Whether the message stopped short of its end. */
  declare readonly incomplete: boolean;

  /** A schema or framer gives the code and reason; the stream adds the position. */
  constructor(code: ErrorCode, reason: string, details: ErrorDetails = {}) {
    const { context, cause } = details;
    super(
      `Cannot deserialize${describePosition(context)}: ${reason}`,
      cause === undefined ? undefined : { cause },
    );
    fill(this, code, reason, details);
  }
}

let drafting = false;

/** Turns the drafts of {@link badMessage} on or off, and returns the setting to put back. */
export function draftErrors(on: boolean): boolean {
  const before = drafting;
  drafting = on;
  return before;
}

/**
 * The error for a common fault of a message. Making an `Error` costs as much as decoding ten records, so while a
 * stream decodes this is a draft: the same members on a plain object, from which the stream makes the real one if
 * anyone is to see it. Whatever can throw one to a user's code must turn drafts off.
 */
export function badMessage(
  code: ErrorCode,
  reason: string,
  details: ErrorDetails = {},
): DeserializationError {
  if (!drafting) return new DeserializationError(code, reason, details);
  const draft = Object.create(DeserializationError.prototype);
  draft.message = `Cannot deserialize: ${reason}`;
  draft.cause = details.cause;
  return fill(draft, code, reason, details);
}

function fill(
  error: { -readonly [K in keyof DeserializationError]: DeserializationError[K] },
  code: ErrorCode,
  reason: string,
  { context, path, bytes, incomplete = false }: ErrorDetails,
): DeserializationError {
  error.name = "DeserializationError";
  error.code = code;
  error.reason = reason;
  error.index = context?.index;
  error.offset = context?.offset;
  error.line = context?.line;
  error.path = path;
  error.bytes = bytes;
  error.context = context;
  error.incomplete = incomplete;
  return error;
}

/** What a user's own code threw on a message. Its text was not written for the message's sender. */
export class ForeignError extends DeserializationError {
  constructor(cause: unknown, position?: ErrorDetails) {
    super("malformed", messageOf(cause), { ...position, cause });
  }
}

function describePosition(context?: MessageContext): string {
  if (!context) return "";
  const { index, offset, line, topic, partition } = context;
  if (partition !== undefined) {
    return ` message ${index} at offset ${offset} of ${topic}, partition ${partition}`;
  }
  return ` message ${index} at ${line ? `line ${line}, ` : ""}byte ${offset}`;
}

/** Shortens the input that an error message quotes. */
export function clip(text: string, length = 60): string {
  return text.length > length ? `${text.slice(0, length)}...` : text;
}

/** The message of anything thrown. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
