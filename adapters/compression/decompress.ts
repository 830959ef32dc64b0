import { checkPositive } from "../../src/stream/options.ts";
import { bodySource, type Bytes, hasBody, sourceOf } from "../fetch/body.ts";
import { knownEncoding, statedEncoding, wasFetched } from "../fetch/encoding.ts";
import { allowingEmpty, byMagic, type Coding, codingsOf, decompressSource } from "./codings.ts";
import { DEFAULT_MAX_WINDOW_BYTES } from "./window.ts";

/** Options for {@link decompress}. */
export interface DecompressOptions {
  /** The most history that zstd data may ask to have kept in memory. The default is 32 MiB. */
  readonly maxWindowBytes?: number;
}

/** Decompressed bytes, in chunks of 64 KiB at most. */
export interface DecompressedStream extends ReadableStream<Uint8Array> {
  /** The source's Content-Type, by which `decode` chooses a framing. */
  readonly contentType?: string;
}

/**
 * The bytes of a compressed source, made only as fast as they are read. Input that is cut fails the stream
 * with a `truncated` error, and damage or trailing bytes with a `malformed` one, after the bytes before them.
 *
 * @param encoding As in Content-Encoding: `"gzip"`, `"deflate"`, `"br"`, `"zstd"`, or a list in the order
 * they were applied. Without it a request goes by its header, and a response by what `fetch` has not undone.
 * Otherwise gzip and zstd are known by their first bytes, and anything else passes through unchanged.
 */
export function decompress(
  source: Bytes,
  encoding?: string | null,
  { maxWindowBytes = DEFAULT_MAX_WINDOW_BYTES }: DecompressOptions = {},
): DecompressedStream {
  checkPositive({ maxWindowBytes });
  const codings = codingsFor(source, encoding);
  const sent = hasBody(source) ? bodySource(source) : sourceOf(source);
  const window = { maxBytes: maxWindowBytes };
  const bytes = codings.reduce((outer, coding) => decompressSource(outer, coding, window), sent);
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      try {
        const piece = await bytes.read();
        if (piece) controller.enqueue(piece);
        else controller.close();
      } catch (error) {
        bytes.cancel(error);
        throw error;
      }
    },
    cancel: (reason) => bytes.cancel(reason),
  }, { highWaterMark: 0 });
  return Object.assign(stream, { contentType: bytes.contentType });
}

function codingsFor(source: Bytes, given?: string | null): Coding[] {
  if (!hasBody(source)) return typeof given === "string" ? codingsOf(given) : [byMagic()];
  const stated = statedEncoding(source);
  // A fetched response's own header may name what `fetch` has undone already.
  if (typeof given === "string" && !(wasFetched(source) && given.toLowerCase() === stated)) {
    return codingsOf(given);
  }
  const known = knownEncoding(source);
  return known ? codingsOf(known).map(allowingEmpty) : [byMagic({ orZlib: stated === "deflate" })];
}
