import { DeserializationError, messageOf } from "../../src/errors.ts";
import type { Framer, FramerOptions } from "../../src/framing/framer.ts";
import type { Message } from "../../src/stream/source.ts";
import { bodySource, type ResponseLike } from "../fetch/body.ts";
import type { Credentials } from "../fetch/credentials.ts";
import type { FeedPosition } from "./position.ts";

/** A chunk for a connection's framer, or whole messages if it has none. */
export type Input = Uint8Array | readonly Message[];

/** One connection's input, and the framer that has seen no others. */
export interface Connection {
  readonly framer?: Framer;
  /** Whether the message that it framed last has a cursor of its own. */
  readonly hasCursor?: boolean;
  /** The next input, or `undefined` at the end of the whole feed. Throws a {@link Disconnection}. */
  read(): Promise<Input | undefined>;
}

/** What a transport is given to connect with. */
export interface Attempt {
  /** Closes the connection, at whatever stage it is. */
  readonly signal: AbortSignal;
  /** Must learn the URL and headers before they are used. */
  readonly credentials: Credentials;
  readonly framerOptions: FramerOptions;
  readonly idleTimeoutMs: number;
  /** Hears of a message that `read` does not give. */
  readonly onSignOfLife: () => void;
}

/** A way to reach one feed, again and again. */
export interface Transport {
  /** Throws a {@link Disconnection}. Anything else that it throws is the caller's own fault, and final. */
  connect(attempt: Attempt): Promise<Connection>;
  readonly position: FeedPosition;
  /** Whether a new connection would carry the stream on. */
  readonly resumable: boolean;
  /** The reconnection time that the server has set. */
  readonly retryMs?: number;
}

/**
 * How a connection failed or ended early. `transient` says that another may do better, and `orderly` that
 * the server ended a good response between two messages.
 */
export class Disconnection extends Error {
  readonly error: DeserializationError;
  readonly kind: "final" | "transient" | "orderly";
  /** What goes into the error's context beside the position. */
  readonly details?: object;

  constructor(kind: Disconnection["kind"], error: DeserializationError, details?: object) {
    super(error.reason);
    this.kind = kind;
    this.error = error;
    this.details = details;
  }
}

// A runtime's error may quote the URL anywhere among its causes, so only its text is kept, to be masked.

export function unreachable(url: URL, cause: unknown): Disconnection {
  const reason = `could not connect to ${url.host}: ${describe(cause)}`;
  return new Disconnection("transient", new DeserializationError("unavailable", reason));
}

export function cutOff(cause: unknown, details?: object): Disconnection {
  const reason = `the connection was cut: ${describe(cause)}`;
  return new Disconnection("transient", new DeserializationError("truncated", reason), details);
}

function describe(thrown: unknown): string {
  const cause = thrown instanceof Error && thrown.cause ? `: ${messageOf(thrown.cause)}` : "";
  return `${messageOf(thrown)}${cause}`.replace(/\b(?:http|ws)s?:\/\/[^\s)]+/gi, "the URL");
}

/** A response that is not 2xx, with the error that `decode` gives for it. */
export async function refusal(response: ResponseLike, { idleTimeoutMs }: Attempt): Promise<Disconnection> {
  const body = bodySource(response, idleTimeoutMs);
  const error: DeserializationError = await body.read().catch((thrown) => thrown);
  body.cancel();
  return new Disconnection(kindOfStatus(response.status), error, error.context);
}

export function kindOfStatus(status: number): "final" | "transient" {
  return status >= 500 || status === 408 || status === 429 ? "transient" : "final";
}
