import type { HonoRequest } from "hono";
import { DeserializationError } from "../../src/errors.ts";
import type { Framing } from "../../src/framing/framer.ts";
import type { ByteSource } from "../../src/stream/source.ts";
import { allowingEmpty, type Coding, codingsOf } from "../compression/codings.ts";
import type { Intake } from "../server/intake.ts";
import type { BodyOptions } from "../server/options.ts";
import { inflaters } from "./inflation.ts";
import { rawBody } from "./raw_body.ts";

const DEFAULT_MAX_BODY_BYTES = 1024 * 1024 * 1024;
/** Compression adds headers, and a little to data that it cannot shrink. */
const COMPRESSION_OVERHEAD = { factor: 1.25, bytes: 64 * 1024 };

export interface OpenBody {
  readonly source: ByteSource;
  readonly framing?: Framing;
}

/** A request's body and its framing. Whatever is the sender's fault fails the source's `read`. */
export function openBody(
  request: HonoRequest,
  intake: Intake,
  { framing, maxBodyBytes }: BodyOptions & { framing?: Framing },
): OpenBody {
  const source = requestSource(request, intake, maxBodyBytes);
  if (framing) return { source, framing };
  if (/^multipart\//i.test(source.contentType ?? "")) {
    const reason = "the body is multipart: send the data itself, as curl does with --data-binary";
    return { source: refusing(source, new DeserializationError("unsupported", reason)) };
  }
  return { source };
}

/** The body, decompressed and held to `maxBodyBytes`. `codings` stands in for the Content-Encoding header. */
export function requestSource(
  request: HonoRequest,
  intake: Intake,
  maxBodyBytes = DEFAULT_MAX_BODY_BYTES,
  codings?: Coding[],
): ByteSource {
  const body = intake.watch(rawBody(request));
  const tooLarge = () =>
    new DeserializationError("too_large", `the body is larger than maxBodyBytes (${maxBodyBytes})`);
  try {
    codings ??= codingsOf(request.header("content-encoding") ?? "").map(allowingEmpty);
  } catch (error) {
    return refusing(body, error);
  }
  // Compressed layers have a limit too, since any amount of them can stand for nothing at all.
  const maxCompressed = Math.ceil(maxBodyBytes * COMPRESSION_OVERHEAD.factor) + COMPRESSION_OVERHEAD.bytes;
  if (Number(request.header("content-length")) > (codings.length ? maxCompressed : maxBodyBytes)) {
    return refusing(body, tooLarge());
  }
  const plain = inflaters(request.raw, codings, intake.share)
    .reduce((outer, inflate) => inflate(limited(outer, maxCompressed, tooLarge)), body);
  return limited(plain, maxBodyBytes, tooLarge);
}

function refusing(source: ByteSource, error: unknown): ByteSource {
  return { ...source, read: () => Promise.reject(error) };
}

/** Gives exactly `limit` bytes before it fails, so that the same records arrive however the body is cut. */
function limited(source: ByteSource, limit: number, tooLarge: () => Error): ByteSource {
  let room = limit;
  return {
    ...source,
    async read() {
      if (room < 0) throw tooLarge();
      const chunk = await source.read();
      if (!chunk) return;
      room -= chunk.length;
      return room < 0 ? chunk.subarray(0, Math.max(0, chunk.length + room)) : chunk;
    },
  };
}
