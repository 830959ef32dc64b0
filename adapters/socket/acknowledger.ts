import type { Progress } from "../../src/stream/sink.ts";
import { unlessGone } from "./close.ts";

/** The runtime's own buffer has no bound, so a sender that reads nothing is in the end told nothing. */
const MAX_UNREAD_BYTES = 1 << 20;

/** What tells a socket's sender, in text frames, how far its stream has been dealt with. */
export function acknowledger(socket: WebSocket): (progress: Progress) => void {
  let unreadBytes = 0;
  return (progress) => {
    // The buffer may hold replies too.
    unreadBytes = Math.min(unreadBytes, socket.bufferedAmount);
    if (unreadBytes > MAX_UNREAD_BYTES) return;
    const text = JSON.stringify(progress);
    unreadBytes += text.length;
    unlessGone(() => socket.send(text));
  };
}
