// The Worker's `queue` handler, which takes the entries from the queue into R2.
import { JsonSerializationSchema } from "@decant/streams";
import { type ConsumerContext, type QueueBatch, queueConsumer, r2Sink } from "@decant/streams/cloudflare";
import { Entry } from "./entry.ts";

/** The bindings of wrangler.jsonc that are used here. */
interface Env {
  ARCHIVE: { put(key: string, body: string | ArrayBuffer): Promise<unknown> };
  ENTRIES: { send(body: unknown, options: object): Promise<unknown> };
}

const archive = queueConsumer(Entry, {
  sink: r2Sink(new JsonSerializationSchema(Entry), "ARCHIVE", {
    prefix: ({ message }: ConsumerContext) => `${message.timestamp.toISOString().slice(0, 10)}/`,
  }),
});

/** Keeps each message as it is, since it may be here because it cannot be read. */
async function keepDeadLetters({ messages }: QueueBatch, env: Env): Promise<void> {
  for (const message of messages) {
    const { id, body } = message;
    const contentType = typeof body === "string" ? "text" : body instanceof ArrayBuffer ? "bytes" : "json";
    try {
      await env.ARCHIVE.put(`dead/${id}`, contentType === "json" ? JSON.stringify(body) : body as string);
    } catch (error) {
      console.error(error);
      // A message that is retried expires in the end. One that is sent anew outlasts any outage of R2.
      await env.ENTRIES.send(body, { contentType });
    }
    message.ack();
  }
}

export function consume(batch: QueueBatch, env: Env): Promise<void> {
  return batch.queue.endsWith("-dead") ? keepDeadLetters(batch, env) : archive(batch, env);
}
