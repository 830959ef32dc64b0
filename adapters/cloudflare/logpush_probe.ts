import { joinBytes } from "../../src/bytes/join.ts";
import type { ByteSource } from "../../src/stream/source.ts";

/** The bodies with which Logpush validates a destination: the documented one, and two that receivers have met. */
const PROBES = ['{"content":"tests"}', '{"content":"test","filename":"test.txt"}', "test"];
const MAX_PROBE_BYTES = 64;

/** The source, or an empty one if all of it is a probe. Only bytes that may yet be a probe are held back. */
export function withoutProbe(source: ByteSource): ByteSource {
  const chunks = chunksUnlessProbe(source);
  return { read: async () => (await chunks.next()).value, cancel: (reason) => source.cancel(reason) };
}

async function* chunksUnlessProbe(source: ByteSource): AsyncGenerator<Uint8Array, undefined> {
  let start: Uint8Array = new Uint8Array();
  const text = () => new TextDecoder().decode(start).trim();
  let chunk;
  while (start.length <= MAX_PROBE_BYTES && PROBES.some((probe) => probe.startsWith(text()))) {
    if (!(chunk = await source.read())) break;
    start = joinBytes([start, chunk]);
  }
  if (!chunk && PROBES.includes(text())) return;
  yield start;
  while (chunk && (chunk = await source.read())) yield chunk;
}
