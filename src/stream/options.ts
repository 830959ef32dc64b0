import type { DeserializationError } from "../errors.ts";
import { inCharset } from "../framing/charset.ts";
import { charsetOf, mediaTypeOf } from "../framing/content_type.ts";
import type { Framing } from "../framing/framer.ts";
import { sse } from "../framing/sse.ts";
import type { DeserializationSchema } from "../schema/deserialization_schema.ts";

/** What to do with a bad message: end the stream, drop the message, or hand it to a dead-letter function. */
export type ErrorPolicy = "fail" | "skip" | ((error: DeserializationError) => unknown);

/** The options of every stream. */
export interface StreamOptions<T> {
  /** How to find the messages. The default goes by the source's Content-Type, and then by the schema. */
  readonly framing?: Framing;
  /** The default is `"fail"`. A function is awaited, and if it throws, the stream fails. */
  readonly onError?: ErrorPolicy;
  /** The most that one message may hold. The default is 16 MiB. */
  readonly maxMessageBytes?: number;
  /** The most memory that one message's records may take, by an estimate. The default is 64 MiB. */
  readonly maxDecodedBytes?: number;
  /** Whether the record that `isEndOfStream` accepts is emitted too. */
  readonly emitEnd?: boolean;
  /**
   * Whether input that stops without its end is `truncated`. A function is a test that some record must
   * pass, unless the end arrives. The default is true only for a framing with an end marker.
   */
  readonly requireEnd?: boolean | ((record: T) => boolean);
  /** How long to wait on a silent source before a `timeout` error. */
  readonly idleTimeoutMs?: number;
  /** Ends the stream with the signal's reason, and cancels the source. */
  readonly signal?: AbortSignal;
}

export const DEFAULT_MAX_MESSAGE_BYTES = 16 << 20;
/** How much of a WebSocket's input may wait for its reader, on either side. */
export const DEFAULT_MAX_QUEUED_BYTES = 16 << 20;
/** The longest delay that `setTimeout` takes. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Throws a TypeError for options that cannot work. */
export function checkOptions<T>(
  { onError = "fail", maxMessageBytes, maxDecodedBytes, idleTimeoutMs }: StreamOptions<T>,
): void {
  if (onError !== "fail" && onError !== "skip" && typeof onError !== "function") {
    throw new TypeError('onError must be "fail", "skip" or a function');
  }
  checkPositive({ maxMessageBytes, maxDecodedBytes, idleTimeoutMs });
}

/** Throws a TypeError that names the first option that is given and not above zero. */
export function checkPositive(options: Record<string, number | undefined>): void {
  for (const name in options) {
    const value = options[name];
    if (value !== undefined && !(typeof value === "number" && value > 0)) {
      throw new TypeError(`${name} must be a number above zero`);
    }
  }
}

/** Throws a TypeError for what is no schema, such as a bare type, since every message would fail on it. */
export function checkSchema<T>(schema: DeserializationSchema<T>): void {
  if (typeof (schema?.collect ?? schema?.deserialize) !== "function" || !schema.isEndOfStream) {
    throw new TypeError("Expected a DeserializationSchema, such as new JsonDeserializationSchema(type)");
  }
}

/** How to find the messages of a source of this Content-Type, and get them in the form that the schema reads. */
export function framingOf<T>(
  schema: DeserializationSchema<T>,
  given?: Framing,
  contentType?: string,
): Framing {
  const mediaType = mediaTypeOf(contentType);
  // An event stream is UTF-8, whatever it declares.
  if (mediaType === "text/event-stream") return given ?? sse();
  const framing = given ?? schema.framingFor?.(mediaType, contentType) ?? schema.framing ?? noFraming();
  return schema.readsUtf8 ? inCharset(framing, charsetOf(contentType)) : framing;
}

export function noFraming(): never {
  throw new TypeError(
    "This schema has no framing of its own: pass the framing option, one of Framing.lines(), .json(), " +
      ".jsonSeq(), .sse(), .lengthPrefixed(), .messages() or .whole()",
  );
}
