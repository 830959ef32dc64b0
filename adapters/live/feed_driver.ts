import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { checkOptions } from "../../src/stream/options.ts";
import { MaskingDriver } from "../fetch/credentials.ts";
import type { Transport } from "./connection.ts";
import { Feed, type FeedOptions } from "./feed.ts";
import { framedSource, messageSource } from "./feed_sources.ts";

/** The driver of a live feed. Positions, counts and the end of the stream carry across its connections. */
export class FeedDriver<T> extends MaskingDriver<T> {
  readonly feed: Feed;

  constructor(transport: Transport, schema: DeserializationSchema<T>, options: FeedOptions<T>) {
    checkOptions(options);
    const feed = new Feed(transport, options, () => this);
    const { source, framing } = options.framing
      ? framedSource(feed, options.framing)
      : { source: messageSource(feed), framing: undefined };
    super(source, schema, { ...options, idleTimeoutMs: undefined, framing }, () => feed.credentials);
    this.feed = feed;
  }
}
