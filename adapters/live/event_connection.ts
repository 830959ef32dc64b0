import { DeserializationError } from "../../src/errors.ts";
import type { ByteBuffer } from "../../src/bytes/byte_buffer.ts";
import type { Frame } from "../../src/framing/frame.ts";
import type { Boundary } from "../../src/framing/framer.ts";
import type { SseFramer } from "../../src/framing/sse_framer.ts";
import type { ByteSource } from "../../src/stream/source.ts";
import { type Connection, cutOff, Disconnection } from "./connection.ts";
import { digestOf, type ReplayFilter } from "./replay_filter.ts";

/** One response's events, without those that an earlier response has brought. */
export class EventConnection implements Connection {
  readonly framer = this;
  readonly enforcesLimit = true;
  hasDelivered = false;
  readonly #source: ByteSource;
  readonly #events: SseFramer;
  readonly #replays: ReplayFilter;
  readonly #goesOn: () => boolean;
  /** The latest id, if it came with a replay. */
  #replayedId?: string;
  /** The response has ended, though the stream has not. */
  #drained = false;
  #cutInEvent = false;

  constructor(source: ByteSource, events: SseFramer, replays: ReplayFilter, goesOn: () => boolean) {
    this.#source = source;
    this.#events = events;
    this.#replays = replays;
    this.#goesOn = goesOn;
  }

  get retryMs(): number | undefined {
    return this.#events.retryMs;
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
      const digest = digestOf(frame.buffer.bytes, frame.start, frame.end);
      const id = frame.details!.id as string;
      const isReplay = this.#replays.isReplay(id, digest, !events.eventHasId);
      if (isReplay || events.eventHasId) this.#replayedId = isReplay ? id : undefined;
      if (isReplay) continue;
      this.hasDelivered = true;
      return frame;
    }
    // An event that gives no message moves the position as well.
    if (events.lastEventId !== this.#replayedId) this.#replays.position = events.lastEventId || undefined;
  }
}

/** A response that cannot be decompressed would come the same way again. */
function disconnectionOf(thrown: unknown): Disconnection {
  const isRefusal = thrown instanceof DeserializationError && thrown.code === "unsupported";
  return isRefusal ? new Disconnection("final", thrown) : cutOff(thrown);
}
