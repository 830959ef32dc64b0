import { DeserializationError } from "../../src/errors.ts";
import { ByteBuffer } from "../../src/bytes/byte_buffer.ts";
import { preview } from "../../src/bytes/utf8.ts";
import { type ByteSource, checkChunk, iterableSource, streamSource } from "../../src/stream/source.ts";
import { refusingCompressed } from "./encoding.ts";

/** What `decode` needs of a response. That of Hono's `hc` client is no full `Response`. */
export type ResponseLike = Pick<Response, "body" | "bodyUsed" | "headers" | "ok" | "status">;

/** Marks a status with the type of its response's records, since the status is all that `hc` keeps of a route. */
export interface Carries<T> {
  readonly "~record"?: T;
}

/** Whatever `decode` can read. */
export type Bytes =
  | ResponseLike
  | Request
  | Blob
  | Uint8Array
  | ArrayBuffer
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array>
  | Iterable<Uint8Array>;

/** How much of a failed response's body goes on its error, and how long that is waited for. */
const ERROR_BODY_BYTES = 4096;
const ERROR_BODY_MS = 1000;

export function hasBody(input: unknown): input is Request | ResponseLike {
  return typeof input === "object" && input !== null && "bodyUsed" in input;
}

export function sourceOf(input: Bytes, idleTimeoutMs = Infinity): ByteSource {
  if (input instanceof Uint8Array || input instanceof ArrayBuffer) return iterableSource([checkChunk(input)]);
  if (input instanceof Blob) return streamSource(input.stream(), input.type);
  if (typeof input === "object" && input !== null) {
    if ("getReader" in input) return streamSource(input, (input as { contentType?: string }).contentType);
    if (Symbol.asyncIterator in input || Symbol.iterator in input) return iterableSource(input);
  }
  if (hasBody(input)) {
    const body = bodySource(input, idleTimeoutMs);
    return "status" in input && !input.ok ? body : refusingCompressed(input, body);
  }
  throw new TypeError("Expected a Response, Request, Blob, byte stream or iterable of Uint8Array");
}

/** A body's bytes as the runtime hands them over. A response that is not 2xx fails the source's `read`. */
export function bodySource(message: Request | ResponseLike, idleTimeoutMs = Infinity): ByteSource {
  if (!message.headers) throw new TypeError("Cannot decode an R2 object or the like: pass its body");
  if (message.bodyUsed) throw new TypeError("Cannot decode a body that has already been read");
  const contentType = message.headers.get("content-type") ?? undefined;
  const body = message.body ? streamSource(message.body, contentType) : iterableSource([], contentType);
  if (!("status" in message) || message.ok) return body;
  return { ...body, read: () => refuse(message, body, Math.min(ERROR_BODY_MS, idleTimeoutMs / 2)) };
}

async function refuse({ status, headers }: ResponseLike, body: ByteSource, waitMs: number): Promise<never> {
  const start = new ByteBuffer();
  const timer = setTimeout(body.cancel, waitMs);
  try {
    for (let chunk; start.length < ERROR_BODY_BYTES && (chunk = await body.read());) {
      start.append(chunk.subarray(0, ERROR_BODY_BYTES - start.length));
    }
  } catch {
    // The status says enough.
  }
  clearTimeout(timer);
  const bytes = start.bytes.slice(0, start.end);
  const retryAfter = headers.get("retry-after");
  throw new DeserializationError(
    "remote",
    `the server answered ${status}${bytes.length ? `: ${preview(bytes)}` : ""}`,
    {
      bytes,
      context: { index: 0, offset: 0, status, ...retryAfter && { retryAfter } },
    },
  );
}
