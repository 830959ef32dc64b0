import { DeserializationError } from "../../../src/errors.ts";
import { messages } from "../../../src/framing/chunks.ts";
import type { DeserializationSchema } from "../../../src/schema/deserialization_schema.ts";
import { Delivery, type DeliveryOptions, type Outcome, type Progress } from "../../../src/stream/sink.ts";
import { iterableSource } from "../../../src/stream/source.ts";
import { acknowledge, closeWith } from "../../socket/close.ts";
import type { HibernatingSocket } from "../bindings.ts";
import { AT_START, attach, attachmentOf } from "./attachment.ts";

/** One socket's stream, from when its object wakes. Its place is kept in the socket's attachment. */
export class Connection<T> {
  /** Frames that have not been decoded yet. */
  readonly frames: Uint8Array[] = [];
  readonly #socket: HibernatingSocket;
  readonly #schema: DeserializationSchema<T>;
  readonly #options: DeliveryOptions<T> & { readonly ack?: boolean };
  #progress: Progress;
  #schemaIsOpen = false;
  #closed: boolean;

  constructor(
    socket: HibernatingSocket,
    schema: DeserializationSchema<T>,
    options: DeliveryOptions<T> & { readonly ack?: boolean },
  ) {
    this.#socket = socket;
    this.#schema = schema;
    this.#options = options;
    const attachment = attachmentOf(socket);
    this.#progress = attachment ?? AT_START;
    this.#closed = attachment?.status === "closed";
    if (!attachment) this.close(new Error("The socket's attachment is not one that this release reads"));
    else if (attachment.status === "holding") {
      this.close(new Error("The object was reset while it held frames"));
    }
  }

  /** Returns false once the stream is over: a frame that was stored after a gap would hide the gap. */
  hold(frame: Uint8Array): boolean {
    if (this.#closed) return false;
    if (this.frames.push(frame) === 1) attach(this.#socket, this.#progress, "holding");
    return true;
  }

  /** Takes frames to the sink: all of them, unless `deadline` passes first. It never rejects. */
  async deliver(deadline: number): Promise<void> {
    const before = this.#progress;
    const { resumeAt, ...outcome } = await new Delivery(iterableSource(this.#take(deadline)), this.#schema, {
      ...this.#options,
      framing: messages(),
      batch: { ...this.#options.batch, maxWaitMs: Infinity },
      resume: { ...before.resumeAt, opened: this.#schemaIsOpen },
    }).run();
    this.#schemaIsOpen = true;

    const counts = {
      accepted: before.accepted + outcome.accepted,
      rejected: before.rejected + outcome.rejected,
    };
    this.#progress = { ...counts, resumeAt };
    attach(this.#socket, this.#progress, this.frames.length > 0 ? "holding" : "idle");
    if (this.#options.ack && outcome.accepted + outcome.rejected > 0) acknowledge(this.#socket, counts);
    if (outcome.ended || outcome.failure) this.#end(outcome);
  }

  /** Ends the stream where it stands, well or with an error. */
  close(error?: Error): void {
    this.#end({ ended: false, failure: error && { error } });
  }

  /** The sender did not say that it had finished. */
  cut(): void {
    this.close(new DeserializationError("truncated", "the connection was lost"));
  }

  /** If it is not run to its end, the stream is over. */
  *#take(deadline: number): Generator<Uint8Array> {
    const { frames } = this;
    let taken = 0;
    do yield frames[taken++]; while (taken < frames.length && Date.now() < deadline);
    frames.splice(0, taken);
  }

  #end({ ended, failure }: Pick<Outcome, "ended" | "failure">): void {
    if (this.#closed) return;
    this.#closed = true;
    this.frames.length = 0;
    attach(this.#socket, this.#progress, "closed");
    closeWith(this.#socket, { ...this.#progress, ended, failure });
  }
}
