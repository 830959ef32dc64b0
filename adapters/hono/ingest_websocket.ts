import type { Context, TypedResponse } from "hono";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { checkSchema } from "../../src/stream/options.ts";
import { checkPositive, DEFAULT_MAX_QUEUED_BYTES } from "../../src/stream/options.ts";
import { Delivery } from "../../src/stream/sink.ts";
import { BusyError } from "../server/budget.ts";
import { Intake, STALL_MS } from "../server/intake.ts";
import { checkSinkOptions, type SinkOptions } from "../server/options.ts";
import { acknowledger } from "../socket/acknowledger.ts";
import { closeWith, errorOfClose } from "../socket/close.ts";
import { socketDeliveryOptions, type SocketSinkOptions } from "../socket/options.ts";
import type { OriginPolicy } from "../socket/origin.ts";
import { SocketQueue } from "../socket/queue.ts";
import { Replies } from "../socket/replies.ts";
import { refuseUpgrade, upgrade } from "../socket/upgrade.ts";
import { keepAlive } from "./keep_alive.ts";

/** Options for {@link ingestWebSocket}. */
export interface IngestWebSocketOptions<T, C extends Context = Context, R = never>
  extends Omit<SinkOptions<T, C>, "sink">, SocketSinkOptions<T, C, R> {
  /** How far the sender may run ahead of the sink before it is closed with 1013. The default is 16 MiB. */
  readonly maxQueuedBytes?: number;
  /** The other origins whose pages may connect. By default they get 403. */
  readonly origin?: OriginPolicy<C>;
}

/** What {@link ingestWebSocket} answers. The format gives Hono's client its `$ws` method. */
export type UpgradeResponse = Response & TypedResponse<Record<never, never>, 101, "ws">;

/**
 * A handler that accepts a WebSocket and streams its frames to `sink`: batch by batch, in order, and at least
 * once. Each frame is a message unless `framing` is given. The socket closes with the counts as its reason.
 */
export function ingestWebSocket<T, C extends Context = Context, R = never>(
  schema: DeserializationSchema<T>,
  options: IngestWebSocketOptions<NoInfer<T>, C, R>,
): (c: C) => Promise<UpgradeResponse> {
  checkSchema(schema);
  checkSinkOptions(options);
  const { ack, origin, framing, maxQueuedBytes = DEFAULT_MAX_QUEUED_BYTES } = options;
  checkPositive({ maxQueuedBytes });
  return async function ingestWebSocket(c) {
    const refusal = await refuseUpgrade(c.req.raw, origin, c);
    if (refusal) return c.newResponse(refusal.body, refusal) as UpgradeResponse;

    const intake = new Intake(options);
    const frames = queueWithin(intake, maxQueuedBytes);
    const replies = new Replies(options.replies, STALL_MS);
    const delivery = new Delivery(framing ? intake.watch(frames.asBytes()) : frames, schema, {
      ...socketDeliveryOptions(c, options, replies),
      memory: intake.share,
      onProgress: ack ? (progress) => acknowledge(progress) : undefined,
    });
    intake.reader = delivery;

    const { socket, response, opened } = upgrade(c);
    const acknowledge = acknowledger(socket);
    frames.listenTo(socket, errorOfClose);
    replies.attach(socket);
    keepAlive(
      c,
      opened.then(() => delivery.run()).then((outcome) => {
        intake.share.close();
        replies.close();
        closeWith(socket, outcome);
      }),
    );
    return response as UpgradeResponse;
  };
}

function queueWithin({ share }: Intake, maxQueuedBytes: number): SocketQueue {
  let overflow: BusyError | undefined;
  return new SocketQueue({
    maxQueuedBytes,
    admit(bytes) {
      const fits = share.tryToHold("queue", bytes);
      if (!fits) overflow = share.refusal();
      return fits;
    },
    overflow: () => overflow ?? new BusyError("the sender is too far ahead of the sink"),
  });
}
