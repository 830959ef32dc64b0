import { DeserializationError } from "../../src/errors.ts";
import { Frame } from "../../src/framing/frame.ts";
import type { Framer, FramerOptions, Framing } from "../../src/framing/framer.ts";
import { joinBytes } from "../../src/bytes/join.ts";
import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import { type Connection, cutOff, Disconnection } from "./connection.ts";

const NORMAL_CLOSURE = 1000;
const NO_CODE_GIVEN = 1005;
const NO_CLOSE_FRAME = 1006;
/** Going away, server trouble, and the application codes for a timeout or a rate limit. */
const TRANSIENT_CODES = [1001, 1011, 1012, 1013, 1014, 3008, 4408, 4429];
/** What a queued message takes beside its content, so that a flood of empty ones fills the queue too. */
const MESSAGE_OVERHEAD_BYTES = 32;
const CHUNK_BYTES = 64 * 1024;

type Message = string | ArrayBuffer;

export interface SocketSettings {
  readonly framing?: Framing;
  readonly framerOptions: FramerOptions;
  readonly maxQueuedBytes: number;
  /** Whether a new connection would bring the messages that a full queue turns away. */
  readonly canCatchUp: () => boolean;
}

/**
 * An open socket's messages. No runtime lets a client slow the sender, so they wait in a queue; when that is
 * full the socket is closed. Whatever ends the socket is reported only after the last queued message.
 */
export class SocketConnection implements Connection {
  readonly framer: Framer;
  readonly #socket: WebSocket;
  readonly #settings: SocketSettings;
  readonly #messages = new Queue<Message>();
  /** The sizes of the messages that have been read but not framed. */
  readonly #sizes = new Queue<number>();
  #queuedBytes = 0;
  #outcome?: "ended" | "overflowed" | Disconnection;
  #wake?: () => void;

  constructor(socket: WebSocket, signal: AbortSignal, settings: SocketSettings) {
    const { framing, framerOptions } = settings;
    this.framer = framing?.createFramer(framerOptions) ?? sizedFramer(this.#sizes, framerOptions);
    this.#socket = socket;
    this.#settings = settings;
    socket.binaryType = "arraybuffer";
    socket.addEventListener("message", (event) => this.#receive(event.data));
    socket.addEventListener("close", (event) => this.#end(outcomeOf(event)));
    // workerd does not always follow an error with a close.
    socket.addEventListener("error", (event) => this.#end(abnormalClose((event as ErrorEvent).message)));
    signal.addEventListener("abort", () => this.#end("ended"));
  }

  async read(): Promise<Uint8Array | undefined> {
    if (this.#messages.isEmpty && !this.#outcome) await new Promise<void>((wake) => this.#wake = wake);
    if (!this.#messages.isEmpty) return this.#settings.framing ? this.#takeOne() : this.#takeMany();
    if (this.#outcome === "overflowed") throw this.#overflow();
    if (this.#outcome !== "ended") throw this.#outcome;
  }

  #receive(message: Message): void {
    if (this.#outcome) return;
    if (this.#queuedBytes >= this.#settings.maxQueuedBytes) return this.#end("overflowed");
    this.#queuedBytes += weigh(message);
    this.#messages.push(message);
    this.#wake?.();
  }

  #takeOne(): Uint8Array {
    const message = this.#messages.shift();
    this.#queuedBytes -= weigh(message);
    return typeof message === "string" ? encodeUtf8(message) : new Uint8Array(message);
  }

  /** Several messages as one chunk, so that a backlog reaches the consumer in batches. */
  #takeMany(): Uint8Array {
    const pieces = [];
    const stopAt = Math.max(this.#queuedBytes - CHUNK_BYTES, 0);
    while (this.#queuedBytes > stopAt) {
      const bytes = this.#takeOne();
      pieces.push(bytes);
      this.#sizes.push(bytes.length);
    }
    return pieces.length === 1 ? pieces[0] : joinBytes(pieces);
  }

  #overflow(): Disconnection {
    const { maxQueuedBytes, canCatchUp } = this.#settings;
    const reason = `the sender got more than maxQueuedBytes (${maxQueuedBytes}) ahead of the consumer: ` +
      "only a stream with reconnect and a cursor can catch up";
    return new Disconnection(
      canCatchUp() ? "transient" : "final",
      new DeserializationError("too_large", reason),
    );
  }

  #end(outcome: "ended" | "overflowed" | Disconnection): void {
    if (this.#outcome) return;
    this.#outcome = outcome;
    closeSocket(this.#socket);
    this.#wake?.();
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

function weigh(message: Message): number {
  return (typeof message === "string" ? message.length : message.byteLength) + MESSAGE_OVERHEAD_BYTES;
}

function outcomeOf({ code, reason }: CloseEvent): "ended" | Disconnection {
  if (code === NORMAL_CLOSURE || code === NO_CODE_GIVEN) return "ended";
  // Deno says 0 where the standard says 1006.
  if (code === NO_CLOSE_FRAME || code === 0) return abnormalClose(reason);
  return new Disconnection(
    TRANSIENT_CODES.includes(code) ? "transient" : "final",
    new DeserializationError("remote", `the server closed the socket with ${code}${reason && `: ${reason}`}`),
    { closeCode: code },
  );
}

function abnormalClose(reason?: string): Disconnection {
  return cutOff(reason || "no close frame came", { closeCode: NO_CLOSE_FRAME });
}

/** Cuts the input into messages of these sizes. */
function sizedFramer(sizes: Queue<number>, { maxMessageBytes }: FramerOptions): Framer {
  return {
    enforcesLimit: true,
    next(input) {
      if (sizes.isEmpty || input.length < sizes.first) return;
      const size = sizes.shift();
      const frame = Frame.take(input, input.start, input.start + size);
      return size > maxMessageBytes ? frame.rejectTooLarge(maxMessageBytes) : frame;
    },
  };
}

/** An array's own `shift` takes time in proportion to its length. */
class Queue<Item> {
  #incoming: Item[] = [];
  /** The oldest is last. */
  #outgoing: Item[] = [];

  get isEmpty(): boolean {
    return this.#incoming.length + this.#outgoing.length === 0;
  }

  get first(): Item {
    return this.#outgoing.at(-1) ?? this.#incoming[0];
  }

  push(item: Item): void {
    this.#incoming.push(item);
  }

  shift(): Item {
    if (!this.#outgoing.length) [this.#outgoing, this.#incoming] = [this.#incoming.reverse(), this.#outgoing];
    return this.#outgoing.pop()!;
  }
}
