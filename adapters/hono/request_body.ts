import type { HonoRequest } from "hono";
import { clip, DeserializationError } from "../../src/errors.ts";
import { mediaTypeOf } from "../../src/framing/content_type.ts";
import type { Framing } from "../../src/framing/framer.ts";
import type { ByteSource } from "../../src/stream/source.ts";
import { allowingEmpty, byMagic, type Coding, codingsOf } from "../compression/codings.ts";
import type { Intake } from "../server/intake.ts";
import type { BodyOptions } from "../server/options.ts";
import { FormFile } from "./form/file.ts";
import { inflaters } from "./inflation.ts";
import type { Patience } from "./patience.ts";
import { rawBody } from "./raw_body.ts";

const DEFAULT_MAX_BODY_BYTES = 1024 * 1024 * 1024;
/** Compression adds headers, and a little to data that it cannot shrink. */
const COMPRESSION_OVERHEAD = { factor: 1.25, bytes: 64 * 1024 };

export interface OpenBody {
  readonly source: ByteSource;
  readonly framing?: Framing;
  /** Once the source has ended: what was wrong with the request after it. */
  readonly lateFailure?: () => { readonly error: unknown } | undefined;
}

/** A request's body, or its form's file, and the framing. Whatever is the sender's fault fails the source's `read`. */
export async function openBody(
  request: HonoRequest,
  intake: Intake,
  options: BodyOptions & Patience & { framing?: Framing },
): Promise<OpenBody> {
  const { framing, maxBodyBytes = DEFAULT_MAX_BODY_BYTES } = options;
  const mediaType = mediaTypeOf(request.header("content-type"));
  if (mediaType === "multipart/form-data") {
    return { ...await openForm(request, intake, maxBodyBytes, options), framing };
  }
  const source = requestSource(request, intake, maxBodyBytes);
  if (framing || !mediaType.startsWith("multipart/")) return { source, framing };
  const reason = `the body is ${clip(mediaType)}: send the data itself, or a form as multipart/form-data`;
  return { source: refusing(source, new DeserializationError("unsupported", reason)) };
}

/** The body, decompressed and held to `maxBodyBytes`. `codings` stands in for the Content-Encoding header. */
export function requestSource(
  request: HonoRequest,
  intake: Intake,
  maxBodyBytes = DEFAULT_MAX_BODY_BYTES,
  codings?: Coding[],
): ByteSource {
  const body = intake.watch(rawBody(request));
  try {
    const layers = inflaters(request.raw, codings ?? statedCodings(request), intake);
    return inflated(body, layers, maxBodyBytes, request.header("content-length"));
  } catch (error) {
    return refusing(body, error);
  }
}

async function openForm(
  request: HonoRequest,
  intake: Intake,
  maxBodyBytes: number,
  patience: Patience,
): Promise<OpenBody> {
  const body = intake.watch(rawBody(request));
  try {
    // A compressed file is one more layer of the request, within the same limits as the others.
    const layers = inflaters(request.raw, [...statedCodings(request), byMagic()], intake);
    const ownLayer = layers.splice(-1);
    const file = new FormFile(inflated(body, layers, maxBodyBytes, request.header("content-length")));
    await file.open(patience).catch((error) => {
      file.cancel(error);
      throw error;
    });
    return { source: inflated(file, ownLayer, maxBodyBytes), lateFailure: () => file.lateFailure };
  } catch (error) {
    return { source: { ...refusing(body, error), contentType: undefined } };
  }
}

function statedCodings(request: HonoRequest): Coding[] {
  const stated = request.header("content-encoding");
  return stated ? codingsOf(stated).map(allowingEmpty) : [];
}

/** `sent` with its layers undone, and held to `maxBodyBytes`. Throws if its stated length is too much already. */
function inflated(
  sent: ByteSource,
  layers: ReturnType<typeof inflaters>,
  maxBodyBytes: number,
  statedLength?: string,
): ByteSource {
  const tooLarge = () =>
    new DeserializationError("too_large", `the body is larger than maxBodyBytes (${maxBodyBytes})`);
  // Compressed layers have a limit too, since any amount of them can stand for nothing at all.
  const maxCompressed = Math.ceil(maxBodyBytes * COMPRESSION_OVERHEAD.factor) + COMPRESSION_OVERHEAD.bytes;
  if (Number(statedLength) > (layers.length ? maxCompressed : maxBodyBytes)) throw tooLarge();
  const plain = layers.reduce((outer, inflate) => inflate(limited(outer, maxCompressed, tooLarge)), sent);
  return limited(plain, maxBodyBytes, tooLarge, layers.length ? NaN : Number(statedLength));
}

function refusing(source: ByteSource, error: unknown): ByteSource {
  return { ...source, read: () => Promise.reject(error) };
}

/** Gives exactly `limit` bytes before it fails, so that the same records arrive however the body is cut. */
function limited(source: ByteSource, limit: number, tooLarge: () => Error, statedLength = NaN): ByteSource {
  let room = limit;
  return {
    ...source,
    isSpent: () => limit - room === statedLength,
    async read() {
      if (room < 0) throw tooLarge();
      const chunk = await source.read();
      if (!chunk) return;
      room -= chunk.length;
      return room < 0 ? chunk.subarray(0, Math.max(0, chunk.length + room)) : chunk;
    },
  };
}
