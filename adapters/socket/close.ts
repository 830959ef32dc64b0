// How a socket's sender is told about its stream.
import { DeserializationError, type ErrorCode } from "../../src/errors.ts";
import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import type { Outcome } from "../../src/stream/sink.ts";
import { BusyError } from "../server/budget.ts";
import { errorForSender } from "../server/problem.ts";

const NORMAL = 1000;
const NO_CODE = 1005;
const TRY_AGAIN_LATER = 1013;
const CLOSE_CODES: Readonly<Record<ErrorCode, number>> = {
  unsupported: 1003,
  malformed: 1007,
  invalid: 1007,
  truncated: 1007,
  remote: 1007,
  timeout: 1008,
  too_large: 1009,
  unavailable: 1011,
};
const MAX_REASON_BYTES = 123;
const REPLY_WAIT_MS = 10_000;

/** The error for a sender's close, unless that says that it has finished. */
export function errorOfClose(code: number): DeserializationError | undefined {
  if (code !== NORMAL && code !== NO_CODE) {
    return new DeserializationError("truncated", "the connection was lost");
  }
}

/** The code and reason with which a stream's socket closes. */
export function closeFrameOf(
  { accepted, rejected, ended, resumeAt, failure }: Outcome,
): [code: number, reason: string] {
  if (!failure) return [NORMAL, fitted({ accepted, rejected, ended })];
  const { code, path } = errorForSender(failure.error);
  const closeCode = failure.error instanceof BusyError ? TRY_AGAIN_LATER : CLOSE_CODES[code];
  return [closeCode, fitted({ accepted, rejected, code, resumeAt, path })];
}

/** JSON that a close frame can hold: members are left off from the end until it fits. */
function fitted(members: Record<string, unknown>): string {
  for (const entries = Object.entries(members);; entries.pop()) {
    const reason = JSON.stringify(Object.fromEntries(entries));
    if (encodeUtf8(reason).length <= MAX_REASON_BYTES) return reason;
  }
}

export function closeWith(socket: WebSocket, outcome: Outcome): void {
  const [code, reason] = closeFrameOf(outcome);
  unlessGone(() => socket.close(code, reason));
  awaitReply(socket);
}

/**
 * Deno drops a closing socket at the next frame that arrives, often before the close frame has left, so a
 * sender in full flow would never learn its counts. While the socket passes for open, Deno reads on to the
 * sender's reply. There is no public way to ask for that, and where this state is not found, nothing is done.
 */
function awaitReply(socket: WebSocket): void {
  const state = Object.getOwnPropertySymbols(socket).find((key) => key.description === "[[readyState]]");
  if (!state || socket.readyState !== WebSocket.CLOSING) return;
  Reflect.set(socket, state, WebSocket.OPEN);
  const timer = setTimeout(() => Reflect.set(socket, state, WebSocket.CLOSING), REPLY_WAIT_MS);
  socket.addEventListener("close", () => clearTimeout(timer));
}

export function unlessGone(tell: () => void): void {
  try {
    tell();
  } catch {
    // workerd throws once the sender has left. Its records are stored all the same.
  }
}
