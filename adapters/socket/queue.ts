import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import { SLICE_BYTES } from "../../src/stream/message_reader.ts";
import type { ByteSource, Message, MessageSource } from "../../src/stream/source.ts";
import { BUFFER, ELEMENT, STRING } from "../../src/weight.ts";

const NO_CLOSE_FRAME = 1006;

type SocketFrame = string | ArrayBuffer;

export interface QueueSettings {
  /** How much memory the waiting frames may take. One always fits: its size is for `maxMessageBytes` to judge. */
  readonly maxQueuedBytes: number;
  /** Makes the error for a queue that turned a frame away, once the frames before it have been read. */
  readonly overflow: () => unknown;
  /** Hears what the queue is about to hold in all. False turns the new frame away. */
  readonly admit?: (bytes: number) => boolean;
  /** Hears, once, that no further frame will be taken. */
  readonly onEnd?: () => void;
  /** Frames are given out only during `drain`. */
  readonly gated?: boolean;
}

/**
 * A socket's frames as a source of whole messages. No runtime can pause a socket, so they wait here. Whatever
 * ends the socket is reported only after the last of them.
 */
export class SocketQueue implements MessageSource {
  readonly #settings: QueueSettings;
  /** Two stacks, since an array's `shift` takes time in proportion to its length. */
  #incoming: SocketFrame[] = [];
  #outgoing: SocketFrame[] = [];
  #bytes = 0;
  #end?: { readonly fail?: () => unknown };
  #cancelled = false;
  #wake?: () => void;
  #draining?: { readonly goOn: () => boolean; readonly finish: () => void };

  constructor(settings: QueueSettings) {
    this.#settings = settings;
  }

  /** How many frames are waiting. */
  get length(): number {
    return this.#incoming.length + this.#outgoing.length;
  }

  /** The memory that they take. */
  get bytes(): number {
    return this.#bytes;
  }

  /** Takes the socket's frames and its end. `errorOf` gives the error for a close, or nothing for a clean one. */
  listenTo(socket: WebSocket, errorOf: (code: number, reason: string) => unknown): void {
    socket.binaryType = "arraybuffer";
    socket.addEventListener("message", ({ data }) => this.push(data));
    // Deno says 0 where the standard says 1006.
    socket.addEventListener("close", ({ code, reason }) => this.end(errorOf(code || NO_CLOSE_FRAME, reason)));
    // workerd does not always follow an error with a close.
    socket.addEventListener("error", (event) => {
      this.end(errorOf(NO_CLOSE_FRAME, (event as ErrorEvent).message ?? ""));
    });
  }

  /** Returns false if the frame is turned away. So is every later one, since it would hide the gap. */
  push(frame: SocketFrame): boolean {
    if (this.#end) return false;
    const { maxQueuedBytes, admit, overflow } = this.#settings;
    const bytes = this.#bytes + weigh(frame);
    if ((this.length > 0 && bytes > maxQueuedBytes) || admit?.(bytes) === false) {
      this.#close(overflow);
      return false;
    }
    this.#bytes = bytes;
    this.#incoming.push(frame);
    this.#wake?.();
    return true;
  }

  /** No more will come. The reader gets `error`, if there is one, after the frames that are waiting. */
  end(error?: unknown): void {
    this.#close(error === undefined ? undefined : () => error);
  }

  readMessages(): Promise<Message[] | undefined> {
    // `drain` must be able to stop after any frame.
    return this.#read(this.#settings.gated ? 0 : SLICE_BYTES);
  }

  /** The frames as one stream of bytes, a chunk each, for a framing to find the messages in. */
  asBytes(): ByteSource {
    return { read: async () => (await this.#read(0))?.[0].bytes, cancel: () => this.cancel() };
  }

  cancel(): void {
    this.#cancelled = true;
    this.#incoming = [];
    this.#outgoing = [];
    this.#hold(0);
    this.#close();
    this.#wake?.();
    this.#draining?.finish();
  }

  /**
   * Opens a gated queue until it is empty or `goOn` says no. It settles when the reader has dealt with the frames
   * that it got, or has stopped reading.
   */
  async drain(goOn: () => boolean = () => true): Promise<void> {
    if (this.#cancelled) return;
    await new Promise<void>((finish) => {
      this.#draining = { goOn, finish };
      this.#wake?.();
    });
    this.#draining = undefined;
  }

  /** At least one frame, and more while they come to less than `size`, so that a backlog is read in batches. */
  async #read(size: number): Promise<Message[] | undefined> {
    while (!this.#mayGive()) {
      this.#draining?.finish();
      this.#draining = undefined;
      if (this.#end && this.length === 0) {
        if (this.#end.fail && !this.#cancelled) throw this.#end.fail();
        return void this.cancel();
      }
      await new Promise<void>((wake) => this.#wake = wake);
    }
    const messages = [];
    let taken = 0;
    do {
      if (!this.#outgoing.length) this.#outgoing = this.#incoming.splice(0).reverse();
      const frame = this.#outgoing.pop()!;
      taken += weigh(frame);
      messages.push({ bytes: typeof frame === "string" ? encodeUtf8(frame) : new Uint8Array(frame) });
    } while (taken < size && this.length > 0);
    this.#hold(this.#bytes - taken);
    return messages;
  }

  #mayGive(): boolean {
    return this.length > 0 && (!this.#settings.gated || Boolean(this.#draining?.goOn()));
  }

  #hold(bytes: number): void {
    this.#bytes = bytes;
    this.#settings.admit?.(bytes);
  }

  #close(fail?: () => unknown): void {
    if (this.#end) return;
    this.#end = { fail };
    this.#settings.onEnd?.();
    this.#wake?.();
  }
}

/** The memory that a waiting frame takes, so that a flood of empty ones fills the queue too. */
function weigh(frame: SocketFrame): number {
  if (typeof frame !== "string") return ELEMENT + BUFFER + frame.byteLength;
  return ELEMENT + STRING + frame.length * (/[\u0100-\uffff]/.test(frame) ? 2 : 1);
}
