import type { SerializationSchema } from "../../../src/schema/serialization_schema.ts";
import { type Binding, resolveBinding } from "../bindings.ts";
import type { SplitContext } from "../splits/queue.ts";
import type { WritableBucket } from "./bucket.ts";
import { fileFormatOf, type FileOptions } from "./file_format.ts";
import { Folder } from "./folder.ts";
import { BatchLanding, ChainLanding, digestOf, type Landing } from "./landings.ts";

/** Options for {@link r2Sink}. */
export interface R2SinkOptions<C> extends FileOptions {
  /** What each key starts with, such as `orders/`. A function must give the same on a retry. */
  readonly prefix?: string | ((c: C) => string);
}

/** What a handler's context may say of where the records came from. */
interface Origin extends Partial<Pick<SplitContext, "message" | "split">> {
  readonly req?: { readonly raw: Request };
}

/**
 * A sink that writes each batch to R2 as a whole file, and returns once it is stored. A redelivered queue
 * message, a split that is read again and an upload that repeats its `Idempotency-Key` add no record twice.
 * An object is never replaced by one with other records.
 *
 * @param bucket The name of the bucket's binding in the handler's `c.env`, or the bucket, or a function of `c`.
 */
export function r2Sink<T, C extends object = { readonly env: unknown }>(
  schema: SerializationSchema<T>,
  bucket: Binding<WritableBucket, C>,
  options: R2SinkOptions<C> = {},
): (records: readonly T[], c: C) => Promise<void> {
  const format = fileFormatOf(schema, options);
  const { prefix = "" } = options;
  const attempts = new WeakMap<object, { readonly landing: Landing; idle: Promise<unknown> }>();

  async function store(records: readonly T[], c: C, landing: Landing): Promise<void> {
    const found = resolveBinding(bucket, c, "an R2 bucket", "head");
    if (records.length === 0) return;
    await schema.open?.();
    const messages = records.map((record) => schema.serialize(record));
    await landing.store(messages, new Folder(found, typeof prefix === "string" ? prefix : prefix(c), format));
  }

  return async (records, c) => {
    if (!c) throw new TypeError("Pass the handler's c to the sink: it says which stream the records are of");
    const origin: Origin = c;
    // These outlast a copy of `c`, and are new on each attempt.
    const key = origin.split ?? origin.message ?? origin.req?.raw ?? c;
    const attempt = attempts.get(key) ?? { landing: landingFor(origin), idle: Promise.resolve() };
    attempts.set(key, attempt);
    // Calls that overlap take turns, so that each has a position of its own.
    const stored = attempt.idle.then(() => store(records, c, attempt.landing));
    attempt.idle = stored.catch(() => {});
    await stored;
  };
}

function landingFor({ split, message, req }: Origin): Landing {
  if (split) return new BatchLanding(digestOf([split.key, split.etag, String(split.start)]));
  if (message) return new BatchLanding(message.id);
  const name = req?.raw.headers.get("idempotency-key");
  const accepted = req?.raw.headers.get("decant-accepted") ?? "0";
  if (!req || !name || !/^\d{1,12}$/.test(accepted)) return new BatchLanding();
  return new ChainLanding(digestOf([new URL(req.raw.url).pathname, name]), Number(accepted));
}
