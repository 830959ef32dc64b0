// For a sink whose store has no room for some records. Sending such a record again cannot help, so it is a
// fault of the message, and not a failure of the sink.
import { DeserializationError } from "../errors.ts";
import type { FrameDecoder } from "../schema/format_schema.ts";
import { runCallback } from "../callback_fault.ts";

/** Says why a record is too large, if it is. */
export type SizeLimit<T> = (record: T) => string | undefined;

/** The key under which a sink states its {@link SizeLimit}. */
export const SIZE_LIMIT: unique symbol = /* @__PURE__ */ Symbol();

/** What a sink throws if such a record still reaches it. The sender may see the message. */
export class RecordTooLargeError extends RangeError {}

/** Measuring costs as much as storing, so it is spent only on messages that have a chance of failing. */
const SMALL_MESSAGE_BYTES = 2048;

/** `decode`, which refuses a record over the limit while its message can still be set aside. */
export function withSizeLimit<T>(decode: FrameDecoder<T>, limit: SizeLimit<T>): FrameDecoder<T> {
  return (frame, out) => {
    if (frame.end - frame.start <= SMALL_MESSAGE_BYTES) return decode(frame, out);
    return decode(frame, {
      collect(record) {
        const reason = runCallback(limit, record);
        if (reason) throw new DeserializationError("too_large", reason);
        out.collect(record);
      },
    });
  };
}
