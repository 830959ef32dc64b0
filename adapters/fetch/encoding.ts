// Whether a body is still compressed. A server gets a request as it was sent, but of a response `fetch` undoes
// some encodings and may keep their header.
import { ZSTD_MAGIC } from "../../src/framing/text_start.ts";
import { DeserializationError } from "../../src/errors.ts";
import type { ByteSource } from "../../src/stream/source.ts";
import { isWorkerd } from "../runtime/detect.ts";

type Message = Pick<Request | Response, "headers"> & { readonly status?: number; readonly url?: string };

/** The Content-Encoding, unless it says that there is none. */
export function statedEncoding({ headers }: Message): string | undefined {
  const header = headers.get("content-encoding")?.toLowerCase();
  return header && header !== "identity" ? header : undefined;
}

/** A response that the program made by itself has no URL. */
export function wasFetched({ status, url }: Message): boolean {
  return status !== undefined && Boolean(url);
}

/** The encoding that a body is sure to be in. Where there is none, its first bytes may yet show one. */
export function knownEncoding(message: Message): string | undefined {
  const encoding = statedEncoding(message);
  if (!encoding || message.status === undefined) return encoding;
  // Deno and workerd undo a lone gzip or br, and the others all that they know. Which know zstd keeps changing.
  const undoesFew = "Deno" in globalThis || isWorkerd();
  return undoesFew && wasFetched(message) && /^(deflate|x-gzip|.*,.*\b(gzip|deflate|br|zstd))$/.test(encoding)
    ? encoding
    : undefined;
}

/** The body, which fails if it is still compressed: `onError` would set all of it aside as bad messages. */
export function refusingCompressed(message: Message, body: ByteSource): ByteSource {
  const refusal = () => {
    const [kind, advice] = message.status === undefined ? ["request", "use ingest(), or "] : ["response", ""];
    const reason = `the ${kind} is compressed (${
      statedEncoding(message)
    }): ${advice}pass it through decompress()`;
    return new DeserializationError("unsupported", reason);
  };
  if (knownEncoding(message)) return { ...body, read: () => Promise.reject(refusal()) };
  if (statedEncoding(message) !== "zstd") return body;

  const start: number[] = [];
  return {
    ...body,
    async read() {
      const chunk = await body.read();
      if (chunk) start.push(...chunk.subarray(0, ZSTD_MAGIC.length - start.length));
      if (ZSTD_MAGIC.every((byte, i) => start[i] === byte)) throw refusal();
      return chunk;
    },
  };
}
