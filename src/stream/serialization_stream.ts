import { joinBytes } from "../bytes/join.ts";
import type { Framing } from "../framing/framer.ts";
import type { SerializationSchema } from "../schema/serialization_schema.ts";
import { noFraming } from "./options.ts";

/** Options for {@link SerializationStream}. */
export interface SerializationOptions {
  /** How to mark the messages off. The default is the schema's own. */
  readonly framing?: Framing;
}

/**
 * A schema as a `TransformStream` from records to bytes, a chunk for each record or block. What closes the framing,
 * such as an end marker or an array's bracket, is written only if the records end well.
 */
export class SerializationStream<T> extends TransformStream<T, Uint8Array> {
  /** Throws a TypeError if neither `options` nor the schema names a framing that can write. */
  constructor(schema: SerializationSchema<T>, options: SerializationOptions = {}) {
    const writer = (options.framing ?? schema.framing ?? noFraming()).createWriter?.(schema);
    if (!writer) throw new TypeError("This framing only reads: it has no createWriter()");
    // One chunk for each read, and no queue, so that an error has nothing to discard.
    super(
      {
        start: () => schema.open?.(),
        transform(record, controller) {
          const pieces = writer.write(schema.serialize(record));
          if (pieces.length > 0) controller.enqueue(joinBytes(pieces));
        },
        flush(controller) {
          const closing = writer.end?.();
          if (closing?.length) controller.enqueue(joinBytes(closing));
        },
      },
      undefined,
      { highWaterMark: 0 },
    );
  }
}
