import type { Context, TypedResponse } from "hono";
import { messages } from "../../src/framing/chunks.ts";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { checkPositive, DEFAULT_MAX_QUEUED_BYTES } from "../../src/stream/options.ts";
import { Delivery } from "../../src/stream/sink.ts";
import { acknowledge, closeWith } from "../socket/close.ts";
import { FrameQueue } from "./frame_queue.ts";
import { keepAlive } from "./keep_alive.ts";
import { checkSinkOptions, deliveryOptionsFor, type SinkOptions } from "../server/options.ts";
import type { OriginPolicy } from "../socket/origin.ts";
import { refuseUpgrade, upgrade } from "../socket/upgrade.ts";

/** Options for {@link ingestWebSocket}. */
export interface IngestWebSocketOptions<T, C extends Context = Context> extends SinkOptions<T, C> {
  /** Whether `{ accepted, rejected }` is sent as a text frame after each batch. */
  readonly ack?: boolean;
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
export function ingestWebSocket<T, C extends Context = Context>(
  schema: DeserializationSchema<T>,
  options: IngestWebSocketOptions<NoInfer<T>, C>,
): (c: C) => Promise<UpgradeResponse> {
  checkSinkOptions(options);
  const { ack, origin, framing = messages(), maxQueuedBytes = DEFAULT_MAX_QUEUED_BYTES } = options;
  checkPositive({ maxQueuedBytes });
  return async function ingestWebSocket(c) {
    const refusal = await refuseUpgrade(c.req.raw, origin, c);
    if (refusal) return c.newResponse(refusal.body, refusal) as UpgradeResponse;

    const frames = new FrameQueue(maxQueuedBytes);
    const delivery = new Delivery(frames, schema, {
      ...deliveryOptionsFor(c, options),
      framing,
      onProgress: ack ? ({ accepted, rejected }) => acknowledge(socket, { accepted, rejected }) : undefined,
    });
    const { socket, response, opened } = upgrade(c);
    frames.listenTo(socket);
    keepAlive(c, opened.then(async () => closeWith(socket, await delivery.run())));
    return response as UpgradeResponse;
  };
}
