import type { DeserializationSchema } from "../../../src/schema/deserialization_schema.ts";
import { Delivery, type Outcome, type Progress } from "../../../src/stream/sink.ts";
import { Share } from "../../server/budget.ts";
import type { SinkOptions } from "../../server/options.ts";
import { acknowledger } from "../../socket/acknowledger.ts";
import { closeWith, errorOfClose } from "../../socket/close.ts";
import { socketDeliveryOptions, type SocketSinkOptions } from "../../socket/options.ts";
import { SocketQueue } from "../../socket/queue.ts";
import { Replies } from "../../socket/replies.ts";
import type { HibernatingSocket } from "../bindings.ts";
import { AT_START, attach, attachmentOf } from "./attachment.ts";

/** The whole object waits for a peer that does not read its replies, and is reset after 30 seconds. */
const REPLY_TIMEOUT_MS = 5000;

/** One socket's stream, from when its object wakes. Its place is kept in the socket's attachment. */
export class Connection<T = unknown, C = unknown, R = unknown> {
  /** Whether the isolate's budget has no room for the frames that wait. */
  isOverBudget = false;
  readonly #socket: HibernatingSocket;
  /** A timer would keep the object awake, and if it fell due during a turn, would hold up the sink's timers. */
  readonly #share = new Share({ timers: false });
  readonly #queue = new SocketQueue({
    // No frame is turned away: the object stops reading until they are stored.
    maxQueuedBytes: Infinity,
    overflow: () => this.#share.refusal(),
    admit: (bytes) => {
      this.isOverBudget = !this.#share.tryToHold("queue", bytes);
      if (this.isOverBudget) this.#share.hold("queue", bytes);
      return true;
    },
    gated: true,
  });
  readonly #delivery: Delivery<T>;
  readonly #replies: Replies<R>;
  #progress: Progress;
  #closed = false;

  constructor(
    socket: HibernatingSocket,
    schema: DeserializationSchema<T>,
    c: C,
    options: Omit<SinkOptions<T, C>, "sink"> & SocketSinkOptions<T, C, R>,
  ) {
    const attachment = attachmentOf(socket);
    this.#socket = socket;
    this.#progress = attachment ?? AT_START;
    this.#replies = new Replies(options.replies, REPLY_TIMEOUT_MS);
    this.#replies.attach(socket);
    const acknowledge = options.ack ? acknowledger(socket) : undefined;
    this.#delivery = new Delivery(this.#queue, schema, {
      ...socketDeliveryOptions(c, options, this.#replies),
      batch: { ...options.batch, maxWaitMs: Infinity },
      from: this.#progress,
      memory: this.#share,
      onProgress: (progress) => {
        this.#progress = progress;
        attach(socket, progress, "holding");
        acknowledge?.(progress);
      },
    });
    if (!attachment) this.#fail(new Error("The socket's attachment is not one that this release reads"));
    else if (attachment.status === "holding") {
      this.#fail(new Error("The object was reset while it held frames"));
    } else if (attachment.status === "closed") this.#closed = true;
  }

  /** How many frames have not been decoded yet. */
  get waiting(): number {
    return this.#queue.length;
  }

  /** Returns false once the stream is over: a frame that was stored after a gap would hide the gap. */
  hold(frame: string | ArrayBuffer): boolean {
    if (this.#closed || !this.#queue.push(frame)) return false;
    if (this.waiting === 1) attach(this.#socket, this.#progress, "holding");
    return true;
  }

  /** Takes frames to the sink: all of them, unless `deadline` passes first. It never rejects. */
  async deliver(deadline: number): Promise<void> {
    if (this.#closed) return;
    // It starts within a turn, since whatever `schema.open` awaited outside one would be held back.
    void this.#delivery.run();
    await this.#queue.drain(() => Date.now() < deadline);
    const outcome = await this.#delivery.settle();
    if (outcome) return this.#end(outcome);
    if (this.waiting === 0) attach(this.#socket, this.#progress, "idle");
  }

  /** Answers the sender's close, once no frame is waiting. */
  close(code: number): void {
    const error = errorOfClose(code);
    this.#end({ ...this.#progress, ended: false, failure: error && { error } });
  }

  #fail(error: Error): void {
    this.#end({ ...this.#progress, ended: false, failure: { error } });
  }

  #end(outcome: Outcome): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#queue.cancel();
    this.#share.close();
    this.#replies.close();
    attach(this.#socket, outcome, "closed");
    closeWith(this.#socket, outcome);
  }
}
