import type { HonoRequest } from "hono";
import { DeserializationError } from "../../src/errors.ts";
import { type ByteSource, iterableSource, streamSource } from "../../src/stream/source.ts";
import { isWorkerd } from "../runtime/detect.ts";

const READ_BYTES = 64 * 1024;
const USUAL_READ_BYTES = 4 * 1024;

/** A request's body as it was sent. An upload that is cut short is a `truncated` error. */
export function rawBody(request: HonoRequest): ByteSource {
  const { body, bodyUsed } = request.raw;
  const contentType = request.header("content-type");
  if (bodyUsed) return iterableSource(cachedBody(request), contentType);
  if (!body) return iterableSource([], contentType);
  const { read, cancel } = largeReads(body, Number(request.header("content-length"))) ?? streamSource(body);
  return { contentType, cancel, read: () => read().catch(reportCut) };
}

/** workerd hands a body over 4 KiB at a time, unless the reader brings a buffer of its own. */
function largeReads(body: ReadableStream<Uint8Array>, statedLength: number): ByteSource | undefined {
  if (!isWorkerd()) return;
  let reader: ReadableStreamBYOBReader;
  try {
    reader = body.getReader({ mode: "byob" });
  } catch {
    // Middleware has put a stream of another kind in its place.
    return;
  }
  let buffer = new ArrayBuffer(Math.min(Math.max(statedLength, USUAL_READ_BYTES), READ_BYTES) || READ_BYTES);
  return {
    async read() {
      const { done, value } = await reader.read(new Uint8Array(buffer));
      if (done) return;
      buffer = value.buffer;
      return value;
    },
    cancel: (reason) => void reader.cancel(reason).catch(() => {}),
  };
}

function reportCut(cause: unknown): never {
  throw new DeserializationError("truncated", "the upload was cut short", { cause });
}

/** The body that middleware has read, say to check a signature. Its text will not do: bad UTF-8 was replaced. */
function cachedBody(request: HonoRequest): AsyncIterable<Uint8Array> {
  if (!request.bodyCache.arrayBuffer) {
    throw new TypeError("Cannot decode a body that has already been read, unless by c.req.arrayBuffer()");
  }
  return (async function* () {
    yield new Uint8Array(await request.arrayBuffer());
  })();
}
