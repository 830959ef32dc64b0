import { DeserializationError } from "../../src/errors.ts";
import type { ByteBuffer } from "../../src/bytes/byte_buffer.ts";
import type { Frame } from "../../src/framing/frame.ts";
import type { Boundary } from "../../src/framing/framer.ts";
import type { SseFramer } from "../../src/framing/sse_framer.ts";
import type { ByteSource } from "../../src/stream/source.ts";
import { type Connection, cutOff, Disconnection } from "./connection.ts";
import type { FeedPosition } from "./position.ts";

/** One response's events. Their ids move the feed's position. */
export class EventConnection implements Connection {
  readonly framer = this;
  readonly enforcesLimit = true;
  hasDelivered = false;
  readonly #source: ByteSource;
  readonly #events: SseFramer;
  readonly #position: FeedPosition;
  readonly #onSkipped?: () => void;
  readonly #goesOn: () => boolean;
  /** The response has ended, though the stream has not. */
  #drained = false;
  #cutInEvent = false;

  constructor(
    source: ByteSource,
    events: SseFramer,
    position: FeedPosition,
    goesOn: () => boolean,
    onSkipped?: () => void,
  ) {
    this.#source = source;
    this.#events = events;
    this.#position = position;
    this.#onSkipped = onSkipped;
    this.#goesOn = goesOn;
  }

  get retryMs(): number | undefined {
    return this.#events.retryMs;
  }

  get buffer(): ByteBuffer {
    return this.#events.buffer;
  }

  get hasCursor(): boolean {
    return this.#events.eventHasId;
  }

  get pendingOffset(): number | undefined {
    return this.#events.pendingOffset;
  }

  async read(): Promise<Uint8Array | undefined> {
    if (this.#drained) {
      const error = new DeserializationError("truncated", "the server closed the connection");
      throw new Disconnection(this.#cutInEvent ? "transient" : "orderly", error);
    }
    const chunk = await this.#source.read().catch((error) => Promise.reject(disconnectionOf(error)));
    if (chunk || !this.#goesOn()) return chunk;
    // The framer gets one more turn, since the last bytes may be an end marker or an error with no newline.
    this.#drained = true;
    return new Uint8Array();
  }

  next(input: ByteBuffer, boundary: Boundary): Frame | "end" | undefined {
    const events = this.#events;
    for (let frame; (frame = events.next(input, this.#drained ? "end" : boundary));) {
      if (frame === "end") return frame;
      this.#cutInEvent = this.#drained && frame.error?.code === "truncated";
      if (this.#cutInEvent) break;
      if (frame.fatal) return frame;
      // An event that is too large is reported before its end, and the position must not pass it until then.
      if (frame.error?.code === "too_large" || this.#followId() || !events.eventHasId) {
        this.hasDelivered = true;
        return frame;
      }
      this.#onSkipped?.();
    }
    // An event that gives no message moves the position as well.
    this.#followId();
  }

  /** Returns false if the id is that of a replay. An empty one clears the position. */
  #followId(): boolean {
    const id = this.#events.lastEventId;
    if (id) return this.#position.moveTo(id);
    this.#position.cursor = undefined;
    return true;
  }
}

/** A response that cannot be decompressed would come the same way again. */
function disconnectionOf(thrown: unknown): Disconnection {
  const isRefusal = thrown instanceof DeserializationError && thrown.code === "unsupported";
  return isRefusal ? new Disconnection("final", thrown) : cutOff(thrown);
}
