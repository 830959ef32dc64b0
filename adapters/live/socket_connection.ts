import { DeserializationError } from "../../src/errors.ts";
import type { Framer, Framing } from "../../src/framing/framer.ts";
import { SocketQueue } from "../socket/queue.ts";
import { type Attempt, type Connection, cutOff, Disconnection, type Input } from "./connection.ts";

const NORMAL_CLOSURE = 1000;
const NO_CODE_GIVEN = 1005;
const NO_CLOSE_FRAME = 1006;
/** Going away, server trouble, and the application codes for a timeout or a rate limit. */
const TRANSIENT_CODES = [1001, 1011, 1012, 1013, 1014, 3008, 4408, 4429];

export interface SocketSettings {
  readonly framing?: Framing;
  readonly maxQueuedBytes: number;
  /** Whether a new connection would bring the messages that a full queue turns away. */
  readonly canCatchUp: () => boolean;
  readonly onText?: (text: string) => void;
}

/** An open socket's messages. When too many wait, the socket is closed. */
export class SocketConnection implements Connection {
  readonly framer?: Framer;
  readonly read: () => Promise<Input | undefined>;

  constructor(socket: WebSocket, attempt: Attempt, settings: SocketSettings) {
    const { framing, maxQueuedBytes, onText } = settings;
    const queue = new SocketQueue({
      maxQueuedBytes,
      overflow: () => overflow(settings),
      onEnd: () => closeSocket(socket),
    });
    if (onText) {
      socket.addEventListener("message", (event) => {
        if (typeof event.data !== "string") return;
        event.stopImmediatePropagation();
        attempt.onSignOfLife();
        try {
          if (!attempt.signal.aborted) onText(event.data);
        } catch (error) {
          queue.end(error);
        }
      });
    }
    queue.listenTo(socket, disconnectionOf);
    attempt.signal.addEventListener("abort", () => queue.cancel());
    this.framer = framing?.createFramer(attempt.framerOptions);
    this.read = framing ? queue.asBytes().read : () => queue.readMessages();
  }
}

/** A client may send no standard code but 1000. */
export function closeSocket(socket: WebSocket): void {
  try {
    socket.close(NORMAL_CLOSURE);
  } catch {
    // workerd throws if the socket is closed already.
  }
}

function overflow({ maxQueuedBytes, canCatchUp }: SocketSettings): Disconnection {
  const reason = `the sender got more than maxQueuedBytes (${maxQueuedBytes}) ahead of the consumer: ` +
    "only a stream with reconnect and a cursor can catch up";
  return new Disconnection(
    canCatchUp() ? "transient" : "final",
    new DeserializationError("too_large", reason),
  );
}

function disconnectionOf(code: number, reason: string): Disconnection | undefined {
  if (code === NORMAL_CLOSURE || code === NO_CODE_GIVEN) return;
  if (code === NO_CLOSE_FRAME) return cutOff(reason || "no close frame came", { closeCode: code });
  return new Disconnection(
    TRANSIENT_CODES.includes(code) ? "transient" : "final",
    new DeserializationError("remote", `the server closed the socket with ${code}${reason && `: ${reason}`}`),
    { closeCode: code },
  );
}
